//! `init`, `update`, `uninstall` and `doctor`, from one list of what we own.
//!
//! That list is [`owned`] for the work tree, [`config`] for git's config and [`hooks`] for git's hooks. Each compares
//! what is there with what is wanted, and adds the difference to a [`plan::Plan`]. `init` and `update` carry the plan
//! out, `doctor` reports it, and `uninstall` is the plan for wanting nothing.

mod config;
pub mod doctor;
mod hooks;
mod manual;
mod npm;
mod options;
mod originals;
mod owned;
pub mod part;
mod plan;
pub mod plugin;
pub mod stamp;
mod templates;
mod worktree;

use std::path::Path;
use std::rc::Rc;

use serde::Serialize;

pub use hooks::binary;
pub use options::{Request, parse_hosts};
pub use plan::{Change, Verb};
pub use templates::{instructions, skills};

use config::LocalConfig;
use hooks::binary_on_path;
use options::Options;
use plan::Plan;

use crate::error::{Error, Result};
use crate::git::{Repo, WriteLock};
use crate::hosts::{Host, HostId, in_words};
use crate::recall::deps;
use crate::recorder::Recorder;
use crate::recorder::exchange::FOLDER;
use crate::recorder::installation::settings::{AGENTS, PRIVATE, is_installed};
use crate::recorder::installation::{files, hook_routes};
use crate::store;

/// What a command did.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub changes: Vec<Change>,
    /// What was done to the records.
    pub done: Vec<String>,
    /// What was left alone, or is for the user to do.
    pub notes: Vec<String>,
    /// Whether files changed that teammates should have too.
    pub to_commit: bool,
    /// Parts of the work that failed while the rest went on.
    #[serde(skip)]
    pub failures: Vec<Error>,
}

impl Report {
    fn of(mut plan: Plan) -> Result<Self> {
        plan.carry_out()?;
        Ok(Self { changes: plan.changes, notes: plan.notes, failures: plan.refusals, ..Self::default() })
    }
}

/// Sets the clone up, and brings in the records that the remote and `.flightwake/` have.
pub fn init(repo: &Repo, request: &Request) -> Result<Report> {
    let mut report = set_up(repo, request, true)?;
    let repo = Rc::new(reopened(repo)?);
    if !report.changes.is_empty() {
        report.notes.extend(manual::advice(&repo));
    }
    let recorder = Recorder::of(Rc::clone(&repo))?;
    if recorder.store().remote().is_some() {
        match recorder.syncer().fetch() {
            Ok(0) => {}
            Ok(count) => report.done.push(format!("fetched {count} {}", if count == 1 { "entry" } else { "entries" })),
            Err(error) => report.notes.push(format!("{}; run `git flightwake sync` later", error.message)),
        }
    }
    // In a long history this takes seconds, which are better spent here than in an agent's first write.
    report.notes.extend(recorder.history().uncovered(0).err().map(|error| error.message));
    if request.recall && repo.root().is_some() {
        // The hook that warns of dependents never parses the tree itself.
        report.notes.extend(deps::refresh(&repo).err().map(|error| error.message));
    }
    if repo.root().is_some_and(|root| root.join(FOLDER).is_dir()) {
        let via = crate::flight::via::of_command(&repo);
        match Recorder::of(repo).map(|it| it.via(via)).and_then(|recorder| {
            recorder.importer().import(&crate::recorder::exchange::default_folder(recorder.repo())?)
        }) {
            Ok(imported) if imported.is_empty() => {}
            Ok(imported) => {
                report.done.push(format!("{imported} from {FOLDER}/, which is unchanged"));
                report.notes.extend(imported.notices.iter().map(|notice| format!("{FOLDER}/{notice}")));
            }
            Err(error) => report.failures.push(error.hint("all else is set up; then run `git flightwake import`")),
        }
    }
    Ok(report)
}

/// If any file must be refused, nothing changes.
fn set_up(repo: &Repo, request: &Request, detect: bool) -> Result<Report> {
    let (_lock, repo) = &locked(repo)?;
    let options = Options::resolve(repo, request, detect)?;
    let mut plan = plan_for(repo, &options, request.force)?;
    if let Some(error) = together(std::mem::take(&mut plan.refusals)) {
        return Err(error.hint("nothing was changed; mend that and run this again, or leave that host out of --agents"));
    }
    manual::install(&mut plan);
    advise(&mut plan, &options, request);
    let mut report = Report { to_commit: plan.shares_files, ..Report::of(plan)? };
    report.notes.extend(advice_on_hooks(&reopened(repo)?));
    Ok(report)
}

/// Refreshes what `init` wrote, with the options that it was given.
pub fn update(repo: &Repo, force: bool) -> Result<Report> {
    if !is_installed(repo) {
        return Err(Error::new("flightwake is not set up in this clone").hint("git flightwake init"));
    }
    set_up(repo, &Request { force, ..Request::default() }, false)
}

/// Where `init` has run, makes `git fetch` bring the entries of a remote that was added or renamed since.
///
/// Nothing that calls this depends on it, so a failure is only noted for `doctor`.
pub fn connect_remote(repo: &Repo) {
    let connect = || -> Result<()> {
        if !is_installed(repo) || config::missing_refspec(repo)?.is_none() {
            return Ok(());
        }
        let (_lock, repo) = &locked(repo)?;
        let mut plan = Plan::new(repo);
        LocalConfig::read(repo)?.connect_remote(&mut plan)?;
        plan.carry_out()
    };
    if let Err(error) = connect() {
        store::faults::note(repo, "fetch refspec", &error.message);
    }
}

/// Takes out all that it can. Records stay, and private ones stay private, unless they are about to be purged.
pub fn uninstall(repo: &Repo, purge: bool, force: bool) -> Result<Report> {
    let (lock, repo) = locked(repo)?;
    let repo = &repo;
    let private = store::remote::is_private(repo)?;
    let keep_private = private && !purge && repo.resolve(store::LOG_REF)?.is_some();
    let config = LocalConfig::read(repo)?;
    let mut plan = Plan::new(repo);
    worktree::uninstall(&mut plan, private, force)?;
    hooks::uninstall(&mut plan, &config)?;
    manual::uninstall(&mut plan, &config);
    sweep(&mut plan);
    if purge {
        // The records go before the setting that keeps them private.
        plan.carry_out()?;
        drop(lock);
        store::purge(repo)?;
    }
    config.disconnect(&mut plan, keep_private, purge);
    if keep_private {
        plan.notes.push(format!("{} stays set, so that the records stay private", PRIVATE));
    }
    Report::of(plan)
}

/// Removes what hooks, and runs that were killed, have left in each worktree's git dir.
fn sweep(plan: &mut Plan) {
    let (common, linked) = (plan.repo.common_dir(), plan.repo.common_dir().join("worktrees"));
    for dir in files::names_in(&linked).iter().map(|name| linked.join(name)).chain([common.to_owned()]) {
        for name in
            files::names_in(&dir).iter().filter(|name| *name == hook_routes::SEEN || name.starts_with(files::DRAFT))
        {
            plan.remove(&dir.join(name));
        }
    }
}

/// Several errors as one.
pub fn together(errors: Vec<Error>) -> Option<Error> {
    errors.into_iter().reduce(|first, next| Error { message: format!("{first}\nerror: {}", next.message), ..next })
}

fn plan_for<'r>(repo: &'r Repo, options: &Options, force: bool) -> Result<Plan<'r>> {
    let config = LocalConfig::read(repo)?;
    let mut plan = Plan::new(repo);
    config.keep_options(&mut plan, options);
    config.connect(&mut plan)?;
    hooks::install(&mut plan, &config)?;
    worktree::install(&mut plan, options, force)?;
    Ok(plan)
}

fn advise(plan: &mut Plan, options: &Options, request: &Request) {
    if options.private_like_npm {
        plan.notes.push(format!(
            "{}/ is ignored by git, so this installation is private too, and nothing will be published. To share: git \
             config {} false, then git flightwake init",
            FOLDER, PRIVATE
        ));
    }
    let Some(root) = plan.repo.root() else { return };
    plan.notes.extend(npm::old_checks(root));
    if plan.shares_files
        && request.hosts.is_none()
        && plan.repo.config(AGENTS).is_none()
        && options.hosts == options::default_hosts()
        && let [first, rest @ ..] = &HostId::matching(|host| !options.hosts.contains(&host))[..]
    {
        let rest: Vec<_> = rest.iter().map(|host| host.name()).collect();
        plan.notes.push(format!(
            "only {} was set up; for another agent: git flightwake init --agents {first} (or {})",
            in_words(&options.hosts, Host::title, "and"),
            rest.join(", ")
        ));
    }
    if request.statusline {
        plan.notes.extend(advice_on_status_line(plan, root, options));
    }
    for setup in HostId::ALL.iter().map(|host| host.setup()) {
        if plan.changes.iter().any(|change| change.target == setup.hooks_file) {
            plan.notes.extend(setup.note_on_new_hooks.map(str::to_owned));
        }
    }
    if !options.hosts.is_empty() && binary_on_path().is_none() {
        plan.notes.push("agents look for git-flightwake on PATH, where it is not; add its folder".into());
    }
}

/// Why `--statusline` had no effect, if it had none.
fn advice_on_status_line(plan: &Plan, root: &Path, options: &Options) -> Option<String> {
    let capable = HostId::with_status_line();
    let Some(&host) = capable.iter().find(|host| options.hosts.contains(host)) else {
        let (titles, first) = (in_words(&capable, Host::title, "or"), capable.first()?);
        return Some(format!("only {titles} has a status line; to set it up: git flightwake init --agents {first}"));
    };
    let note = "has another status line, which was kept. To show ours too, have it run `git flightwake statusline`";
    Some(format!("{} {note}", plan.shown(&owned::other_status_line(root, host)?)))
}

/// What is left to say of the git hooks once all that can be done has been.
fn advice_on_hooks(repo: &Repo) -> Option<String> {
    if hook_routes::are_turned_off(repo) && !hook_routes::missing(repo).is_empty() {
        return Some("core.hooksPath turns git hooks off here, ours too. Publish with `git flightwake sync`".into());
    }
    let (file, lines) = hook_routes::lefthook_lines(repo, &hook_routes::NAMES)?;
    Some(format!("lefthook takes its hooks back each time that it installs. To stay in them, add to {file}: {lines}"))
}

/// Worktrees share hooks and config, and are often set up all at once. A plan holds only while nobody else acts.
fn locked(repo: &Repo) -> Result<(WriteLock, Repo)> {
    Ok((repo.write_lock()?, reopened(repo)?))
}

/// The repository with its config as it is now.
pub fn reopened(repo: &Repo) -> Result<Repo> {
    Repo::discover(repo.root().unwrap_or(repo.git_dir()))
}
