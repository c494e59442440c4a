//! Proving that a hook reaches the binary, by having git run it. Nobody else's hook is run.

use std::time::Duration;

use crate::error::Result;
use crate::git::Repo;
use crate::git::transfer::PUBLISHING;
use crate::recorder::installation::files;
use crate::recorder::installation::hook_routes::{Route, route};

const DEADLINE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probed {
    Fires,
    /// The user's own hook calls us, and running it might do anything.
    ByHand,
    Silent,
}

pub fn probe(repo: &Repo, hook: &str) -> Result<Probed> {
    let witness = tempfile::NamedTempFile::new()?;
    let mut git = repo.git().env("FLIGHTWAKE_PROBE", witness.path()).env(PUBLISHING, "");
    git = match route(repo, hook) {
        None => return Ok(Probed::Silent),
        Some(Route::ByHand) => return Ok(Probed::ByHand),
        Some(Route::Configured) => {
            let listed = repo.git().args(["hook", "list", "-z", hook]).text().unwrap_or_default();
            let others = listed.split_terminator('\0').filter(|name| *name != format!("flightwake-{hook}"));
            let off = others.flat_map(|name| ["-c".to_owned(), format!("hook.{name}.enabled=false")]);
            git.args(off).args(["-c", "core.hooksPath=/dev/null", "hook", "run", hook])
        }
        Some(Route::Script(path)) if path.ends_with(hook) && is_only_route(repo, hook) => {
            git.args(["hook", "run", hook])
        }
        // git would run the user's checks as well, so it is given the script alone.
        Some(Route::Script(path)) => git.env("FLIGHTWAKE_SCRIPT", path).args([
            "-c",
            "alias.flightwake-probe=!\"$FLIGHTWAKE_SCRIPT\"",
            "flightwake-probe",
        ]),
    };
    git.deadline(DEADLINE).output()?;
    Ok(if files::peek(witness.path()).contains(hook) { Probed::Fires } else { Probed::Silent })
}

/// Whether this git has `hook run`, and no configured hook that it would run too.
fn is_only_route(repo: &Repo, hook: &str) -> bool {
    let usage = repo.git().args(["hook", "-h"]).output().is_ok_and(|usage| usage.status.code() != Some(1));
    usage
        && repo.git().args(["hook", "list", "-z", hook]).text().map_or(true, |listed| listed.matches('\0').count() <= 1)
}
