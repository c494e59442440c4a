//! The commands that git and the agent hosts call.

mod after_push;
mod agent;
mod git;
mod statusline;

use std::io::IsTerminal;
use std::path::Path;
use std::rc::Rc;

use super::{Context, DONE, Outcome};
use crate::error::{Error, Result};
use crate::flight::Flights;
use crate::git::Repo;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Answer an event from git or from an agent host; it always exits 0
    #[command(subcommand)]
    Hook(Hook),
    /// Print one line for an agent host's status bar, from the JSON on standard input
    Statusline,
    /// Serve the flightwake tools to an agent host over standard input and output
    Mcp,
}

#[derive(clap::Subcommand)]
pub enum Hook {
    Agent(agent::Args),
    #[command(flatten)]
    Git(git::Hook),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Hook(Hook::Agent(args)) => agent::run(&args, context),
            Self::Hook(Hook::Git(hook)) => git::run(&hook, context),
            Self::Statusline => statusline::run(context),
            Self::Mcp => crate::mcp::serve().and(DONE),
        }
    }
}

/// What the host sent. A terminal would never send anything, and is not waited for.
fn host_input(context: &Context) -> Result<&[u8]> {
    if std::io::stdin().is_terminal() {
        return Err(Error::usage("standard input is a terminal, where an agent host's JSON was expected"));
    }
    context.stdin()
}

/// A session stays with the repository that it began in, wherever the agent has wandered. Within that repository it
/// follows the agent from one worktree to another.
fn session_repo(session: Option<&str>, cwd: &Path, project: Option<&Path>) -> Result<Rc<Repo>> {
    let here = Repo::discover(cwd);
    let has_flight = |repo: &Repo| session.is_some_and(|id| Flights::of(repo).has(id));
    let elsewhere = project.filter(|&project| project != cwd && !here.as_ref().is_ok_and(has_flight));
    let home = elsewhere.and_then(|project| Repo::discover(project).ok());
    let is_other = |home: &Repo| !here.as_ref().is_ok_and(|here| here.common_dir() == home.common_dir());
    home.filter(is_other).map_or(here, Ok).map(Rc::new)
}
