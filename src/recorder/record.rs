//! Wrapping up: a record and a STATE in one write, or a STATE alone.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::run::Job;
use super::write::{validate, validate_values};
use super::{Draft, Recorder, Written};
use crate::entry::text::{clip, one_line, short};
use crate::entry::{Content, Entry, Field, Health, Item, Kind, Run, Status, secrets};
use crate::error::{Error, Result};
use crate::git::{Commit, Oid};
use crate::render::standing::Standing;

/// A record names the files of this many of its commits, and this many files.
const MAX_COMMITS: usize = 250;
const MAX_FILES: usize = 200;
/// How many uncovered commits are searched for its own, which a large pull may have buried.
const MAX_SEARCHED: usize = 2000;
const OUTPUT_LINES: usize = 15;

/// A command that was run, or seen to run, on known contents.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Measured {
    pub command: String,
    pub run: Run,
    /// Its last lines, with secrets masked.
    pub output: String,
    pub tree: Option<Oid>,
}

/// How the next STATE differs from the current one. What it does not name is carried forward.
#[derive(Clone, Debug, Default)]
pub struct StateChange {
    /// Where we are.
    pub state: Option<String>,
    /// Replaces the next steps, unless empty.
    pub next: Vec<String>,
    /// Opens items.
    pub doing: Vec<String>,
    /// Closes open items, each by a part of its text, or handoffs by id.
    pub done: Vec<String>,
    /// Adds standing facts.
    pub facts: Vec<String>,
    pub health: Option<Health>,
    /// Stated evidence.
    pub tests: Option<String>,
    pub measured: Option<Measured>,
    /// The whole STATE, in place of what would be carried forward.
    pub replacement: Option<Content>,
}

impl StateChange {
    pub fn is_empty(&self) -> bool {
        [&self.next, &self.doing, &self.done, &self.facts].iter().all(|list| list.is_empty())
            && (&self.state, self.health, &self.tests, &self.replacement) == (&None, None, &None, &None)
            && self.measured.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Wrapup {
    /// The record. A title of several lines is split into a title and a summary.
    pub draft: Draft,
    pub change: StateChange,
}

impl Recorder {
    /// Runs a command as evidence. It is for the user's own shell only, never a hook or MCP.
    /// `at` is the revision that the evidence is to be about, if not HEAD.
    pub fn measure(&self, command: &str, at: Option<&str>) -> Result<Measured> {
        if at.map(|at| self.repo().commit_named(at)).transpose()?.is_some_and(|at| Some(at) != self.head().commit) {
            return Err(Error::usage("--verify runs on the work tree, which is not the commit that --at names")
                .hint("check that commit out first, or state what passed there with --tests"));
        }
        self.store().admit(
            &self.entry(Kind::Record, Content::default().with(Field::Verify, [command]), Default::default())?,
            &[],
        )?;
        if command.trim().is_empty() {
            return Err(Error::usage("--verify needs a command").hint("for example: --verify 'cargo test'"));
        }
        let tree = self.contents_hash()?;
        let ran = Job::shell(command).merged().run()?;
        Ok(Measured { command: command.to_owned(), run: ran.run, output: ran.last_lines(OUTPUT_LINES), tree })
    }

    /// The tree that evidence gathered now is about.
    pub fn contents_hash(&self) -> Result<Option<Oid>> {
        if self.repo().uncommitted()?.is_empty() { self.head_tree() } else { self.repo().worktree_hash().map(Some) }
    }

    fn head_tree(&self) -> Result<Option<Oid>> {
        self.head().commit.map(|commit| Ok(self.repo().commit(commit)?.tree)).transpose()
    }

    /// Refuses now what [`Self::record`] would refuse after a long test run.
    pub fn rehearse(&self, wrapup: &Wrapup) -> Result<()> {
        let mut wrapup = wrapup.clone();
        let passed =
            Measured { command: "true".into(), run: Run { exit: 0, millis: 0 }, output: String::new(), tree: None };
        wrapup.change.measured = Some(passed);
        let (entries, carried) = self.wrap_up(wrapup, &[])?;
        entries.iter().try_for_each(|entry| self.store().admit(entry, &carried))
    }

    pub fn record(&self, wrapup: Wrapup) -> Result<Written> {
        let is_here = wrapup.draft.at.is_none();
        // Where git is not on PATH, the work tree is taken to be clean.
        let uncommitted = if is_here { self.repo().uncommitted().unwrap_or_default() } else { Vec::new() };
        let uncommitted: Vec<_> = uncommitted.into_iter().map(|file| file.path).collect();
        let _turn = self.turn()?;
        let (entries, carried) = self.reading(|| self.wrap_up(wrapup, &uncommitted))?;
        let (stored, is_ready) = self.deliver(&entries, &carried)?;
        if is_here {
            if uncommitted.is_empty() {
                self.stop_awaiting_commit();
            }
            self.await_commit(&stored, !uncommitted.is_empty());
        }
        Ok(Written { id: stored[0].id(), kind: Kind::Record, is_ready })
    }

    /// The record, the STATE and the closings of handoffs; and the secrets that the STATE only carries forward.
    fn wrap_up(
        &self,
        Wrapup { mut draft, change }: Wrapup,
        uncommitted: &[String],
    ) -> Result<(Vec<Entry>, Vec<String>)> {
        let elsewhere = draft.at.as_deref().map(|revision| self.view_at(revision)).transpose()?;
        let view = elsewhere.as_ref().unwrap_or(self);
        let content = &mut draft.content;
        if let Some((title, rest)) = content.get(Field::Title).and_then(|text| text.split_once('\n')) {
            let (title, summary) =
                (title.to_owned(), [rest.trim(), content.get(Field::Summary).unwrap_or_default()].join("\n\n"));
            content.set(Field::Title, [title]);
            content.set(Field::Summary, [summary]);
        }
        validate(Kind::Record, content)?;
        let standing = view.standing()?;
        let anchor = self.anchor_for(draft.at.as_deref(), true)?;
        let mut state = self.entry(Kind::State, Content::default(), anchor.clone())?;
        let closings = view.carry_forward(&mut state, &standing, &change)?;
        view.attach_evidence(&mut state, &change, !uncommitted.is_empty())?;
        refuse_unproven_production(content, change.measured.is_some() || state.content.get(Field::Tests).is_some())?;

        view.describe_work(content, uncommitted, standing.state().is_none())?;
        for field in [Field::Health, Field::Done, Field::Tests, Field::Verify] {
            content.set(field, state.content.all(field));
        }
        content.set(Field::Next, &change.next);
        content.set(Field::Doing, &change.doing);
        content.set(Field::Output, change.measured.as_ref().map(|measured| &measured.output));
        let mut record =
            Entry::new(Kind::Record, state.header.time, state.header.author.clone(), anchor, draft.content);
        (record.header.run, record.header.tested) = (state.header.run, state.header.tested);
        self.supersede(&mut record, &draft.supersedes)?;
        state.header.record = Some(self.store().id_of(&record)?);
        Ok(([record, state].into_iter().chain(closings).collect(), carried_secrets(&standing)))
    }

    /// The current STATEs as one, for an editor.
    pub fn editable_state(&self) -> Result<Content> {
        let standing = self.standing()?;
        let tests = standing.state().and_then(|state| state.content.get(Field::Tests));
        Ok(carried(&standing.states)
            .with(Field::Health, standing.health().map(|health| health.to_string()))
            .with(Field::Tests, tests))
    }

    /// Writes a STATE with no record. Health and evidence are carried forward only if no commit has outdated them.
    pub fn set_state(&self, change: &StateChange, draft: &Draft) -> Result<Written> {
        let has_evidence = change.measured.is_some() || change.tests.is_some();
        let is_dirty = has_evidence && draft.at.is_none() && !self.repo().uncommitted().unwrap_or_default().is_empty();
        let _turn = self.turn()?;
        let elsewhere = draft.at.as_deref().map(|revision| self.view_at(revision)).transpose()?;
        let view = elsewhere.as_ref().unwrap_or(self);
        let standing = view.standing()?;
        let mut state = self.entry(Kind::State, Content::default(), self.anchor_for(draft.at.as_deref(), true)?)?;
        let closings = view.carry_forward(&mut state, &standing, change)?;
        state.content.apply(&draft.content);
        self.supersede(&mut state, &draft.supersedes)?;
        state.header.record = standing.state().and_then(|current| current.header.record);

        let mut change = change.clone();
        let unchanged = standing.state().filter(|_| standing.lag_count() == Some(0) && standing.states.len() == 1);
        if let Some(current) = unchanged.filter(|_| !has_evidence) {
            let stated = || standing.record.as_ref().filter(|_| current.header.id.is_some())?.content.get(Field::Tests);
            change.tests = current.content.get(Field::Tests).or_else(stated).map(str::to_owned);
            change.measured = current.header.run.zip(current.content.get(Field::Verify)).map(|(run, command)| {
                Measured { command: command.to_owned(), run, output: String::new(), tree: current.header.tested }
            });
            let is_proven = change.tests.is_some() || change.measured.is_some();
            change.health =
                change.health.or(current.content.health().filter(|&health| health != Health::Green || is_proven));
        } else if !has_evidence {
            // New commits may have broken what was green, and nothing says that they mended what was red.
            change.health = change.health.or(standing.health().filter(|&health| health == Health::Red));
        }
        view.attach_evidence(&mut state, &change, is_dirty)?;
        if let Some(current) = unchanged.filter(|_| !has_evidence) {
            state.header.tested = current.header.tested;
        }
        validate_values(&state.content)?;
        let entries: Vec<_> = [state].into_iter().chain(closings).collect();
        let (stored, is_ready) = self.deliver(&entries, &carried_secrets(&standing))?;
        self.await_commit(&stored, false);
        Ok(Written { id: stored[0].id(), kind: Kind::State, is_ready })
    }

    /// Fills a new STATE from the current ones and the change. Returns the entries that close handoffs.
    fn carry_forward(&self, state: &mut Entry, standing: &Standing, change: &StateChange) -> Result<Vec<Entry>> {
        state.header.follows = standing.states.iter().map(|current| current.id).collect();
        let content = &mut state.content;
        *content = change.replacement.clone().unwrap_or_else(|| carried(&standing.states));
        if let Some(text) = &change.state {
            content.set(Field::State, [text]);
        }
        let mut closings = Vec::new();
        for name in &change.done {
            match self.close(content, name)? {
                Closed::Item(text) => content.push(Field::Done, text),
                Closed::Handoff(handoff) => {
                    closings.push(self.change(
                        Kind::Retire,
                        &handoff,
                        Content::default(),
                        state.header.anchor.clone(),
                    )?);
                }
            }
        }
        if !change.next.is_empty() {
            content.set(Field::Next, &change.next);
        }
        for (field, added) in [(Field::Doing, &change.doing), (Field::Fact, &change.facts)] {
            let all =
                distinct(content.all(field).iter().map(String::as_str).chain(added.iter().map(|text| text.trim())));
            content.set(field, all);
        }
        Ok(closings)
    }

    /// Takes out of `content` the open item that `name` is, or else is a part of; or finds the handoff that it names.
    fn close(&self, content: &mut Content, name: &str) -> Result<Closed> {
        let open =
            distinct([Field::Doing, Field::Next].into_iter().flat_map(|field| content.all(field)).map(String::as_str));
        let wanted = name.trim().to_lowercase();
        let like =
            |test: &dyn Fn(&str) -> bool| open.iter().filter(|item| test(&item.to_lowercase())).collect::<Vec<_>>();
        let mut found = like(&|item| item == wanted);
        if found.is_empty() {
            let is_open_handoff = |item: &Item| item.kind() == Kind::Handoff && item.status == Status::Active;
            if let Some(handoff) = self.find(name).ok().filter(|item| wanted.len() >= 4 && is_open_handoff(item)) {
                return Ok(Closed::Handoff(Box::new(handoff)));
            }
            found = like(&|item| !wanted.is_empty() && item.contains(&wanted));
        }
        let [item] = found[..] else {
            let problem = if found.is_empty() { "no open item or handoff matches" } else { "several open items match" };
            let error = Error::new(format!("{problem} --done '{}'", clip(&secrets::mask(&one_line(name)), 80)));
            let choices = if found.is_empty() { open.iter().collect() } else { found };
            let error =
                choices.iter().take(10).fold(error, |error, item| error.hint(format!("open: {}", short(item, 100))));
            return Err(error.hint("see what is open with `git flightwake state`"));
        };
        for field in [Field::Doing, Field::Next] {
            let rest: Vec<_> = content.all(field).iter().filter(|other| *other != item).cloned().collect();
            content.set(field, rest);
        }
        Ok(Closed::Item(item.clone()))
    }

    /// Health is a claim that needs evidence.
    fn attach_evidence(&self, state: &mut Entry, change: &StateChange, is_dirty: bool) -> Result<()> {
        state.content.set(Field::Tests, &change.tests);
        let (measured, is_stated) = (change.measured.as_ref(), state.content.get(Field::Tests).is_some());
        let health = match (change.health, measured) {
            (Some(Health::Green), Some(measured)) if measured.run.exit != 0 => {
                return Err(Error::new(format!(
                    "health cannot be green: the command failed with exit {}",
                    measured.run.exit
                ))
                .hint("mend the failure, or leave --health out to record red"));
            }
            (Some(Health::Green), None) if !is_stated => {
                return Err(Error::new("health green needs evidence")
                    .hint("measure it with --verify 'COMMAND', or state it with --tests 'WHAT PASSED'"));
            }
            (Some(health), _) => health,
            (None, Some(measured)) if measured.run.exit == 0 => Health::Green,
            (None, Some(_)) => Health::Red,
            (None, None) => Health::Yellow,
        };
        state.content.set(Field::Health, [health.to_string()]);
        state.content.set(Field::Verify, measured.map(|measured| &measured.command));
        state.header.run = measured.map(|measured| measured.run);
        state.header.tested = match measured {
            Some(measured) => measured.tree,
            None if is_stated && is_dirty => {
                self.store().db().let_writers_in()?;
                Some(self.repo().worktree_hash()?)
            }
            None => self.head_tree()?.filter(|_| is_stated),
        };
        Ok(())
    }

    /// The commits that a record tells of, newest first, and their number. They are those that no STATE has covered,
    /// less what is only in this history because it was pulled, or is older than the recorder.
    fn commits_to_record(&self, is_first: bool) -> Result<(Vec<Oid>, usize)> {
        let (repo, (uncovered, count)) = (self.repo(), self.history.uncovered(MAX_SEARCHED)?);
        let off_trunk = self.history.off_trunk(&uncovered)?;
        let (me, yesterday) = (repo.author()?.email, repo.now() - chrono::Duration::days(1));
        // An agent may commit here under a name of its own.
        let made_here = LazyCell::new(|| {
            let moves = repo.recent_moves("HEAD", MAX_SEARCHED).into_iter();
            moves.filter(|step| step.is_commit() || step.is_replay()).map(|step| step.to).collect::<BTreeSet<_>>()
        });
        let is_own = |commit: &Commit| {
            let is_mine = || commit.author.email.eq_ignore_ascii_case(&me) || made_here.contains(&commit.id);
            off_trunk.contains(&commit.id) || (!is_first || commit.committed > yesterday) && is_mine()
        };
        let read = uncovered.iter().map(|&commit| repo.commit(commit)).collect::<Result<Vec<_>>>()?;
        let own: Vec<_> = read.iter().filter(|it| it.parents.len() < 2 && is_own(it)).map(|it| it.id).collect();
        // With no work of its own, a record catches up on what others left unrecorded.
        let is_catching_up = own.is_empty() && !is_first && count <= MAX_COMMITS;
        let (mut commits, count) =
            if is_catching_up || read.iter().all(is_own) { (uncovered, count) } else { (own.clone(), own.len()) };
        commits.truncate(MAX_COMMITS);
        Ok((commits, count))
    }

    /// Fills in a record's commit range and files.
    fn describe_work(&self, content: &mut Content, uncommitted: &[String], is_first: bool) -> Result<()> {
        let (commits, count) = self.commits_to_record(is_first)?;
        let mut files: BTreeSet<_> = uncommitted.iter().cloned().collect();
        for &commit in &commits {
            if files.len() < MAX_FILES {
                files.extend(self.files_of(commit)?);
            }
        }
        if let (Some(newest), Some(&oldest), None) = (commits.first(), commits.last(), content.get(Field::Range)) {
            let from = self
                .repo()
                .commit(oldest)?
                .parents
                .first()
                .filter(|_| count == commits.len())
                .map(|parent| format!("{parent}.."));
            content.push(Field::Range, format!("{}{newest}", from.unwrap_or_default()));
            content.push(Field::Meta, format!("commits: {count}"));
        }
        content.set(Field::File, files.iter().take(MAX_FILES).map(|file| secrets::mask(file)));
        Ok(())
    }
}

enum Closed {
    Item(String),
    Handoff(Box<Item>),
}

/// What a STATE hands on: the newest one's text, and the lists of all, less what any of them has just closed.
fn carried(states: &[Item]) -> Content {
    let all = |field| states.iter().flat_map(move |state| state.content.all(field)).map(String::as_str);
    let closed: BTreeSet<_> = all(Field::Done).filter(|_| states.len() > 1).collect();
    let mut content = Content::default();
    for field in [Field::State, Field::Body] {
        content.set(field, all(field).next());
    }
    for field in [Field::Doing, Field::Next, Field::Fact] {
        content.set(field, distinct(all(field).filter(|item| !closed.contains(item))));
    }
    content
}

/// A teammate's allowed false alarm, carried forward, must not block everyone else's records.
fn carried_secrets(standing: &Standing) -> Vec<String> {
    let texts = standing.states.iter().flat_map(|state| state.content.values());
    texts.flat_map(|(_, text)| secrets::find(text)).map(|secret| secret.fingerprint).collect()
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.filter(|text| seen.insert(*text)).map(str::to_owned).collect()
}

pub(super) fn refuse_unproven_production(content: &Content, has_evidence: bool) -> Result<()> {
    if content.get(Field::Prod).is_some_and(|prod| !prod.eq_ignore_ascii_case("none")) && !has_evidence {
        return Err(Error::new("a production change (--prod) needs evidence")
            .hint("measure it with --verify 'COMMAND', or state it with --tests 'WHAT YOU CHECKED'"));
    }
    Ok(())
}
