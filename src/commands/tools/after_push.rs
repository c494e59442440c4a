//! Publishing once `git push` has ended, for a push that another hook or git itself may still refuse after ours ran.
//!
//! The pre-push hook starts this program again as `hook after-push`, which waits for git to exit and then publishes
//! what the remote has the work of.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::commands::Context;
use crate::error::Result;
use crate::git::{Process, Repo, permissions};
use crate::recorder::Push;

/// The user's hook may run a whole test suite. After this long the entries are left for the next push or `sync`.
const PATIENCE: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The process id of `git push`
    process: u32,
    /// When that process started
    started: String,
    /// The push, as JSON
    push: String,
}

/// Starts the child and returns at once.
pub(crate) fn start(repo: &Repo, git: &Process, push: &Push) -> Result<()> {
    // The child holds this lock, through its standard input, for as long as it lives. A script can wait on it.
    let mut options = std::fs::File::options().read(true).write(true).clone();
    let lock = permissions::open(&repo.private_dir().join("after-push"), &mut options)?;
    lock.try_lock().ok();
    let mut child = Command::new(std::env::current_exe()?);
    child.args(["hook", "after-push", &git.id.to_string(), &git.started, &serde_json::to_string(push)?]);
    // git waits for whoever holds its pipes, and a hook inherits those to the remote as well as its own.
    #[cfg(unix)]
    close_fds::set_fds_cloexec(3, &[]);
    child.stdin(lock).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<()> {
    // With no terminal, ssh cannot ask for a passphrase over whatever the user does next.
    #[cfg(unix)]
    rustix::process::setsid().ok();
    let waiting_since = Instant::now();
    while Process::find(args.process).is_some_and(|git| git.started == args.started) {
        if waiting_since.elapsed() > PATIENCE {
            return Ok(());
        }
        std::thread::sleep((waiting_since.elapsed() / 20).clamp(Duration::from_millis(2), Duration::from_millis(250)));
    }
    context.recorder()?.git_hooks().after_push(&serde_json::from_str(&args.push)?)
}
