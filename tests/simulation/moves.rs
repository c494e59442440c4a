//! What the people of a team do. Each move runs real commands, and tells the oracle what it did.

use crate::checks::{Checks, Invariant, REMOTES, entry_ids};
use crate::oracle::{Commit, Entry, Kind, Words, Work, commits};
use crate::shell::Shell;

/// A move returns `None` if it cannot be made now.
type Move = fn(&mut Team) -> Option<()>;

/// Every seed makes these moves, by these weights.
const COMMON: &[(&str, usize, Move)] = &[
    ("decide", 6, |team| team.write(Kind::Decision, "decide TEXT --why reason")),
    ("trap", 3, |team| team.write(Kind::Trap, "trap TEXT --symptom seen --cause known")),
    ("record", 5, Team::record),
    ("edit", 4, Team::edit),
    ("commit", 8, |team| team.commit("git add -A")),
    ("new branch", 6, |team| team.start_branch(None)),
    ("switch", 4, Team::switch),
    ("push", 8, |team| team.push("git push -qf")),
    ("fetch and sync", 5, |team| team.sync(true)),
];

/// Each seed favours about a third of these and never makes the rest, so that rare moves meet each other.
const RARE: &[(&str, usize, Move)] = &[
    ("revise", 4, Team::revise),
    ("discard edits", 6, Team::discard_edits),
    ("commit beside edits", 3, |team| team.commit("true")),
    ("amend", 4, Team::amend),
    ("merge", 4, Team::merge),
    ("rebase", 4, |team| team.rebase("git rebase -q main")),
    ("rebase --onto", 4, |team| team.rebase("git rebase -q --onto main HEAD~")),
    ("pull", 8, Team::pull),
    ("partial cherry-pick", 12, Team::pick),
    ("revert", 3, Team::revert),
    ("forge squash", 10, Team::forge_squash),
    ("orphan branch", 2, Team::orphan),
    ("checkout -B", 8, Team::reset_branch),
    ("rename branch", 3, Team::rename_branch),
    ("delete branch", 5, Team::delete_branch),
    ("expire reflogs", 2, |team| team.attempt("git reflog expire --expire=now --all")),
    ("repoint remote", 2, Team::repoint),
    ("rename remote", 2, Team::rename_remote),
    ("push URLs", 2, Team::set_push_urls),
    ("push to another remote", 2, Team::push_elsewhere),
    ("push refused by a hook", 4, Team::push_refused_by_hook),
    ("push refused by the server", 2, Team::push_refused_by_server),
    ("mirror push", 2, Team::mirror),
    ("sync without a fetch", 4, |team| team.sync(false)),
    ("clone", 3, |team| team.add_clone("")),
    ("shallow clone", 3, |team| team.add_clone("--depth 1")),
    ("single-branch clone", 3, |team| team.add_clone("--single-branch")),
    ("bare clone with a worktree", 3, |team| team.add_clone("--bare")),
    ("clone of a clone", 3, Team::clone_a_clone),
    ("commit over a stash", 6, Team::commit_over_a_stash),
    ("discard", 3, |team| team.write(Kind::Discard, "discard TEXT --why reason")),
];

/// One clone and its worktree.
#[derive(Clone, Default)]
struct Member {
    worktree: String,
    git_dir: String,
    remote: String,
    url: &'static str,
    push_urls: Vec<&'static str>,
    has_own_hook: bool,
    branch: String,
    branches: Words,
    /// Branches that have no commit of their own.
    empty_branches: Words,
    uncommitted: Words,
}

pub struct Team {
    pub shell: Shell,
    pub checks: Checks,
    /// The member who makes the next move.
    me: Member,
    others: Vec<Member>,
    moves: Vec<(&'static str, usize, Move)>,
    random_state: u64,
    names_used: usize,
}

impl Team {
    pub fn new(seed: u64) -> Self {
        let shell = Shell::new();
        shell.run("", r"printf '[user]\nname=Dev\nemail=dev@example.com\n[maintenance]\nauto=false\n[receive]\nautogc=false\n' >.gitconfig");
        shell.run("", "git init -q --template= -b main forge && cd forge && echo work-0x >work-0x && git add . && git commit -qm Begin");
        for remote in REMOTES {
            shell.run("", &format!("git clone -q --template= --bare forge {remote}"));
        }
        let (me, checks) = Default::default();
        let mut team =
            Self { shell, checks, me, others: Vec::new(), moves: Vec::new(), random_state: seed, names_used: 0 };
        team.moves = RARE.iter().filter(|_| team.below(3) == 0).chain(COMMON).copied().collect();
        team.add_clone("");
        team.check();
        if team.below(3) > 0 {
            team.diverge();
        }
        team
    }

    /// Gives main and a branch commits of their own, which merges, rebases and picks need and chance seldom makes.
    fn diverge(&mut self) {
        self.start_branch(None);
        self.write(Kind::Trap, "trap TEXT --symptom seen --cause known");
        self.commit("true");
        self.commit("true");
        self.record();
        self.check();
        if self.below(2) == 0 {
            self.push("git push -qf");
            self.check();
        }
        self.switch();
        self.commit("true");
        if self.below(2) == 0 {
            self.switch();
        }
        self.check();
    }

    /// A random number below `limit`, by SplitMix64, so that a seed means the same with any version of any crate.
    fn below(&mut self, limit: usize) -> usize {
        self.random_state = self.random_state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random_state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % limit as u64) as usize
    }

    fn choose<T>(&mut self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn new_name(&mut self, prefix: &str) -> String {
        self.names_used += 1;
        format!("{prefix}-{}x", self.names_used)
    }

    pub fn random_move(&mut self) {
        if !self.others.is_empty() && self.below(5) == 0 {
            let index = self.below(self.others.len());
            std::mem::swap(&mut self.me, &mut self.others[index]);
        }
        loop {
            let weighted = self.moves.iter().flat_map(|entry| std::iter::repeat_n(*entry, entry.1)).collect();
            let (name, _, make) = self.choose(weighted).unwrap();
            let made = make(self).is_some();
            self.check();
            if made {
                return self.checks.figures.add(format!("move: {name}"), 1);
            }
        }
    }

    /// Ends a seed by pushing the current branch and syncing, so that its last writes are judged too.
    pub fn publish_everything(&mut self) {
        self.push("git push -qf");
        self.check();
        self.sync(true);
    }

    fn check(&mut self) {
        self.checks.after_move(&self.shell, &self.me.git_dir, &self.me.push_urls);
    }

    fn run(&self, script: &str) {
        self.shell.run(&self.me.worktree, script);
    }

    fn attempt(&self, script: &str) -> Option<()> {
        self.shell.attempt(&self.me.worktree, script).then_some(())
    }

    fn commits(&self, revisions: &str) -> Vec<Commit> {
        commits(&self.shell, &self.me.worktree, revisions)
    }

    fn head(&self) -> Commit {
        self.commits("-1 HEAD").remove(0)
    }

    fn other_branch(&mut self) -> Option<String> {
        self.choose(self.me.branches.iter().filter(|name| **name != self.me.branch).cloned().collect())
    }

    fn other_remote(&self) -> &'static str {
        REMOTES[usize::from(self.me.url == REMOTES[0])]
    }

    /// Leaves a branch that has no commit of its own, because the rules do not say what rewriting one means.
    fn enter_branch_with_commits(&mut self) -> Option<()> {
        if self.me.empty_branches.contains(&self.me.branch) {
            let name = self.choose(self.me.branches.difference(&self.me.empty_branches).cloned().collect())?;
            self.switch_to(name)?;
        }
        Some(())
    }

    // Writing entries

    fn write(&mut self, kind: Kind, arguments: &str) -> Option<()> {
        let text = self.new_name("text");
        self.attempt(&format!("git flightwake {} --json >~/{text}.json", arguments.replace("TEXT", &text)))?;
        let (me, head) = (&self.me, self.head());
        let dirty = !me.uncommitted.is_empty();
        let empty_branch = me.empty_branches.get(&me.branch).cloned();
        // A rebase that drops every commit leaves a branch with none of its own, which the moves do not keep track of.
        let on_main = format!("git branch --list main --contains {}", head.id);
        let may_be_empty =
            empty_branch.is_none() && me.branch != "main" && !self.shell.read(&me.worktree, &on_main).is_empty();
        let written_on = (head.id.clone(), me.branch.clone());
        let sent = self.checks.remotes.values().flat_map(|remote| &remote.sent).map(|it| it.id.clone());
        let here = self.shell.read(&me.worktree, "git rev-list --branches");
        let older_commits = sent.chain(here.lines().map(str::to_owned)).collect();
        let candidates = match &empty_branch {
            _ if dirty && matches!(kind, Kind::Decision | Kind::Revision) => Vec::new(),
            Some(name) => vec![Work::EmptyBranch(name.clone(), head)],
            None => vec![Work::Commit(head)],
        };
        if kind == Kind::Record && !dirty {
            self.checks.oracle.recorded_clean(&me.worktree);
        } else if kind == Kind::Record {
            self.checks.oracle.recorded_over(&me.worktree, &me.branch, &me.uncommitted, &candidates);
        }
        self.checks.figures.add(format!("entries written on a {} tree", if dirty { "dirty" } else { "clean" }), 1);
        self.checks.oracle.entries.push(Entry {
            text,
            kind,
            author: me.git_dir.clone(),
            candidates,
            waits_in: (dirty || matches!(kind, Kind::Decision | Kind::Discard | Kind::Trap))
                .then(|| me.worktree.clone()),
            empty_branch,
            uncommitted: me.uncommitted.clone(),
            shared: false,
            doubtful: may_be_empty,
            revises: None,
            written_on,
            older_commits,
            is_stashed: false,
        });
        Some(())
    }

    fn record(&mut self) -> Option<()> {
        let flag = self.choose(vec!["--state", "--doing", "--next", "--fact"])?;
        self.write(Kind::Record, &format!("record -m TEXT {flag} 'about TEXT'"))
    }

    fn revise(&mut self) -> Option<()> {
        let entries = self.checks.oracle.entries.iter().enumerate();
        let own = entries.filter(|(_, entry)| entry.author == self.me.git_dir && entry.kind == Kind::Decision);
        let (index, text) = self.choose(own.map(|(index, entry)| (index, entry.text.clone())).collect())?;
        self.write(Kind::Revision, &format!("revise $(grep -Eo '[0-9a-f]{{40}}' ~/{text}.json | head -1) --why TEXT"))?;
        self.checks.oracle.entries.last_mut()?.revises = Some(index);
        Some(())
    }

    // Making commits

    fn edit(&mut self) -> Option<()> {
        let work = self.new_name("work");
        self.run(&format!("echo {work} >{work}"));
        self.me.uncommitted.insert(work);
        Some(())
    }

    fn discard_edits(&mut self) -> Option<()> {
        let work = self.me.uncommitted.pop_first()?;
        self.attempt(&format!("rm {work}"))
    }

    fn commit_new_work(&mut self, prepare: &str, flags: &str, ordinary: bool) -> Option<()> {
        let work = self.new_name("work");
        self.attempt(&format!("{prepare} || {{ git reset -q --hard; false; }}"))?;
        self.run(&format!("echo {work} >{work} && git add {work} && git commit -q {}", flags.replace("WORK", &work)));
        self.head_moved(ordinary);
        Some(())
    }

    fn head_moved(&mut self, ordinary: bool) {
        let head = self.head();
        let (me, oracle) = (&mut self.me, &mut self.checks.oracle);
        me.uncommitted.retain(|work| !head.work.contains(work));
        me.empty_branches.remove(&me.branch);
        oracle.pick_may_be_the_work |= !ordinary && !oracle.picked.is_empty();
        oracle.committed(&me.git_dir, &me.worktree, &me.branch, &head, ordinary);
    }

    fn commit(&mut self, prepare: &str) -> Option<()> {
        self.commit_new_work(prepare, "-m WORK", true)
    }

    fn commit_over_a_stash(&mut self) -> Option<()> {
        (!self.me.uncommitted.is_empty()).then_some(())?;
        self.attempt("git stash -q --include-untracked")?;
        self.checks.oracle.stashed(&self.me.worktree);
        self.commit("true");
        self.attempt("git stash pop -q")
    }

    fn amend(&mut self) -> Option<()> {
        self.enter_branch_with_commits()?;
        (!self.head().parent.is_empty()).then_some(())?;
        self.commit_new_work("true", "--amend --no-edit", false)
    }

    /// Ends on a branch that lacks main's newest commit, so that there is something to merge or to rebase onto.
    fn fall_behind_main(&mut self) -> Option<()> {
        self.enter_branch_with_commits()?;
        if self.me.branch == "main" {
            self.start_branch(None)?;
            self.commit("true")?;
        }
        let branch = self.me.branch.clone();
        self.switch_to("main".into())?;
        self.commit("true")?;
        self.switch_to(branch)
    }

    fn merge(&mut self) -> Option<()> {
        self.fall_behind_main()?;
        if self.below(2) == 0 {
            self.switch_to("main".into())?;
        }
        let unmerged = self.shell.read(&self.me.worktree, "git branch --no-merged HEAD --format='%(refname:short)'");
        let branch = self.choose(unmerged.lines().collect())?;
        self.commit_new_work(&format!("git merge -q --no-ff --no-commit {branch}"), "-m WORK", false)
    }

    fn rebase(&mut self, command: &str) -> Option<()> {
        self.fall_behind_main()?;
        let before = self.head().id;
        self.attempt(&format!("{command} || {{ git rebase --abort; false; }}"))?;
        (self.head().id != before).then(|| self.head_moved(false))
    }

    fn pull(&mut self) -> Option<()> {
        self.rebase(&format!("git pull -q --rebase {} main", self.me.remote))
    }

    /// A seed picks only once, because several picks could add up to the whole branch.
    fn pick(&mut self) -> Option<()> {
        (self.checks.oracle.picked.is_empty() && self.me.uncommitted.is_empty()).then_some(())?;
        let branch = self.other_branch()?;
        let [tip, _, ..] = &self.commits(&format!("{branch} ^HEAD ^main"))[..] else { return None };
        self.attempt(&format!("git cherry-pick -x {branch} || {{ git reset -q --hard; false; }}"))?;
        self.head_moved(false);
        self.checks.oracle.picked = tip.work.clone();
        Some(())
    }

    /// The revert names the work that it removes, so that a squash of both commits is still a copy of both.
    fn revert(&mut self) -> Option<()> {
        self.enter_branch_with_commits()?;
        let head = self.head();
        (!head.parent.is_empty() && !head.is_pick).then_some(())?;
        let (file, work) = (self.new_name("reverted"), Vec::from_iter(head.work).join(" "));
        self.commit_new_work(&format!("git revert -n HEAD && echo {work} >{file} && git add {file}"), "-m WORK", true)
    }

    /// Squashes a pushed branch onto the remote's main line in a repository that has no hooks, and deletes it there.
    fn forge_squash(&mut self) -> Option<()> {
        let remote = self.me.url;
        let names = self.checks.remotes[remote].branches.iter().filter_map(|line| line.split(' ').next());
        let branch = self.choose(names.filter(|name| *name != "main").map(str::to_owned).collect())?;
        let script = format!(
            "git fetch -q ~/{remote} +main:refs/base +{branch}:refs/topic && git reset -q --hard refs/base && \
             git merge -q --squash refs/topic && git commit -qm 'Squash {branch}' && git push -q ~/{remote} main :{branch}"
        );
        self.shell.attempt("forge", &script).then_some(())
    }

    // Branches

    fn enter(&mut self, branch: String) {
        self.me.branches.insert(branch.clone());
        self.me.branch = branch;
    }

    fn start_branch(&mut self, existing: Option<String>) -> Option<()> {
        let name = existing.unwrap_or_else(|| self.new_name("topic"));
        let start = self.choose(vec!["main", "HEAD"])?;
        self.attempt(&format!("git checkout -q -B {name} {start}"))?;
        self.checks.oracle.branch_ended(&self.me.git_dir, &name, None);
        self.me.empty_branches.insert(name.clone());
        self.enter(name);
        Some(())
    }

    fn reset_branch(&mut self) -> Option<()> {
        let name = self.other_branch().filter(|name| name != "main")?;
        // Resetting a branch to where it already is changes nothing that git records.
        let tips = self.shell.read(&self.me.worktree, &format!("git rev-parse {name} main HEAD"));
        (tips.matches(tips.lines().next()?).count() == 1).then_some(())?;
        self.start_branch(Some(name))
    }

    fn switch(&mut self) -> Option<()> {
        let name = self.other_branch()?;
        self.switch_to(name)
    }

    fn switch_to(&mut self, name: String) -> Option<()> {
        self.attempt(&format!("git switch -q {name}")).map(|()| self.enter(name))
    }

    fn orphan(&mut self) -> Option<()> {
        let name = self.new_name("orphan");
        self.attempt(&format!("git switch -q --orphan {name}"))?;
        self.enter(name);
        self.commit("true")
    }

    fn rename_branch(&mut self) -> Option<()> {
        let (old, new) = (Some(self.me.branch.clone()).filter(|name| name != "main")?, self.new_name("topic"));
        self.run(&format!("git branch -m {new}"));
        self.checks.oracle.branch_ended(&self.me.git_dir, &old, Some(&new));
        self.me.branches.remove(&old);
        if self.me.empty_branches.remove(&old) {
            self.me.empty_branches.insert(new.clone());
        }
        self.enter(new);
        Some(())
    }

    fn delete_branch(&mut self) -> Option<()> {
        let name = self.other_branch().filter(|name| name != "main")?;
        self.run(&format!("git branch -qD {name}"));
        self.checks.oracle.branch_ended(&self.me.git_dir, &name, None);
        self.me.branches.remove(&name);
        Some(())
    }

    // Remotes

    fn repoint(&mut self) -> Option<()> {
        self.me.url = self.other_remote();
        self.me.push_urls = vec![self.me.url];
        let Member { remote, url, .. } = &self.me;
        self.attempt(&format!("git config --unset-all remote.{remote}.pushurl; git remote set-url {remote} ~/{url}"))
    }

    fn rename_remote(&mut self) -> Option<()> {
        let name = self.new_name("remote");
        self.run(&format!("git remote rename {} {name}", self.me.remote));
        self.me.remote = name;
        Some(())
    }

    fn set_push_urls(&mut self) -> Option<()> {
        self.me.push_urls = self.choose(vec![vec![self.other_remote()], REMOTES.to_vec()])?;
        let key = format!("remote.{}.pushurl", self.me.remote);
        let add: String = self.me.push_urls.iter().map(|url| format!("; git config --add {key} ~/{url}")).collect();
        self.attempt(&format!("git config --unset-all {key}{add}"))
    }

    /// Runs a push, which may fail, and waits for any child that publishes after git has exited.
    fn run_push(&self, script: &str) {
        self.attempt(script);
        if let Ok(file) = std::fs::File::open(self.shell.path(&self.me.git_dir).join("flightwake/after-push")) {
            file.lock().unwrap();
        }
    }

    fn push(&mut self, command: &str) -> Option<()> {
        self.run_push(&format!("{command} {} {}", self.me.remote, self.me.branch));
        Some(())
    }

    fn push_elsewhere(&mut self) -> Option<()> {
        self.run_push(&format!("git push -qf ~/{} {}", self.other_remote(), self.me.branch));
        Some(())
    }

    fn push_refused_by_hook(&mut self) -> Option<()> {
        self.me.has_own_hook.then(|| self.push("REFUSE=1 git push -qf"))?
    }

    /// The server keeps nothing of this push, but it was sent the work.
    fn push_refused_by_server(&mut self) -> Option<()> {
        let sent = self.commits("HEAD");
        for url in &self.me.push_urls {
            let remote = self.checks.remotes.get_mut(url)?;
            remote.sent.extend(sent.clone());
            remote.sent_branches.insert(self.me.branch.clone());
        }
        self.push("git push -qf --receive-pack='git -c receive.hideRefs=refs/heads receive-pack'")
    }

    fn mirror(&mut self) -> Option<()> {
        self.run_push(&format!("git push -q --mirror {}", self.me.remote));
        Some(())
    }

    fn sync(&mut self, fetch_first: bool) -> Option<()> {
        if fetch_first {
            self.attempt(&format!("git fetch -q {}", self.me.remote));
        }
        self.attempt("git flightwake sync --dry-run --json >~/plan.json");
        let plan = std::fs::read(self.shell.path("plan.json")).unwrap();
        let plan: serde_json::Value = serde_json::from_slice(&plan).unwrap_or_default();
        let listed = ["published", "may_leave"].into_iter().filter_map(|key| plan[key].as_array()).flatten();
        let named: Words = listed.filter_map(|entry| entry["id"].as_str()).map(str::to_owned).collect();
        self.check();
        let before: Vec<_> = self.me.push_urls.iter().map(|url| (*url, entry_ids(&self.shell, url))).collect();
        self.attempt("git flightwake sync");
        self.check();
        for (url, before) in before {
            if let Some(id) = entry_ids(&self.shell, url).difference(&before).find(|id| !named.contains(*id)) {
                self.checks.violated(Invariant::DryRunNamesAllThatLeaves, format!("{id} went to {url}; named: {plan}"));
            }
            if fetch_first {
                self.checks.after_sync(&self.me.git_dir, url);
            }
        }
        Some(())
    }

    // Clones

    fn add_clone(&mut self, flags: &str) -> Option<()> {
        self.join(flags, REMOTES[0])
    }

    /// Clones a member's repository, with the private entries in it, and then points the copy at a shared remote.
    fn clone_a_clone(&mut self) -> Option<()> {
        self.join("", &self.me.git_dir.clone())?;
        self.attempt(&format!("git remote set-url origin ~/{}", self.me.url))
    }

    fn join(&mut self, flags: &str, source: &str) -> Option<()> {
        (self.others.len() < 2).then_some(())?;
        let worktree = self.new_name("clone");
        let clone = format!("git clone -q --template= -b main {flags} file://$HOME/{source}");
        let (git_dir, script) = match flags {
            "--bare" => (
                format!("{worktree}.git"),
                format!("{clone} {worktree}.git && git -C {worktree}.git worktree add -q ../{worktree} main"),
            ),
            _ => (format!("{worktree}/.git"), format!("{clone} {worktree}")),
        };
        self.shell.run("", &script);
        let has_own_hook = self.below(2) == 0;
        if has_own_hook {
            let hook =
                r#"mkdir hooks && printf '#!/bin/sh\ntest -z "$REFUSE"\n' >hooks/pre-push && chmod +x hooks/pre-push"#;
            self.shell.run(&git_dir, hook);
        }
        let url = REMOTES[0];
        let member = Member {
            worktree,
            git_dir,
            remote: "origin".into(),
            url,
            push_urls: vec![url],
            has_own_hook,
            ..Member::default()
        };
        let previous = std::mem::replace(&mut self.me, member);
        self.others.extend(Some(previous).filter(|member| !member.worktree.is_empty()));
        self.enter("main".into());
        self.run("git flightwake init --agents none && git fetch -q origin");
        Some(())
    }
}
