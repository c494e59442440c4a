//! Proving that a hook reaches the binary, by having git run it. Nobody else's hook is run.

use crate::error::Result;
use crate::git::{HookRun, Repo};
use crate::recorder::installation::files;
use crate::recorder::installation::hook_routes::{Route, route};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Probed {
    Fires,
    /// The user's own hook calls us, and running it might do anything.
    ByHand,
    Silent,
}

pub(crate) fn probe(repo: &Repo, hook: &str) -> Result<Probed> {
    let witness = tempfile::NamedTempFile::new()?;
    let (route, name) = (route(repo, hook), format!("flightwake-{hook}"));
    let run = match &route {
        None => return Ok(Probed::Silent),
        Some(Route::ByHand) => return Ok(Probed::ByHand),
        Some(Route::Configured) => HookRun::Configured { event: hook, name: &name },
        Some(Route::Script(path)) if path.ends_with(hook) && is_only_route(repo, hook) => HookRun::Event(hook),
        // git would run the user's checks as well, so it is given the script alone.
        Some(Route::Script(path)) => HookRun::Script(path),
    };
    repo.probe_hook(run, witness.path())?;
    Ok(if files::peek(witness.path()).contains(hook) { Probed::Fires } else { Probed::Silent })
}

/// Whether this git has `hook run`, and no configured hook that it would run too.
fn is_only_route(repo: &Repo, hook: &str) -> bool {
    repo.can_run_hooks() && repo.list_hooks(hook).len() <= 1
}
