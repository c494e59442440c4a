//! Asks `git blame` or `git log` which commits wrote a file or some of its lines.

use super::child::{Git, Running};
use super::{Oid, Repo};
use crate::error::Result;

/// Limits how far `git log` goes back.
const MAX_COMMITS: &str = "--max-count=200";

/// A commit with the ranges of lines that it last changed, if those are known. `None` stands for uncommitted lines.
pub(crate) type Blamed = (Option<Oid>, Vec<(u32, u32)>);

/// A `git blame` or `git log` that runs in the background.
pub struct RunningBlame(Result<Running>);

impl Repo {
    /// Starts finding the last commit to change each line of a file, or each of the given lines.
    pub fn start_blame(&self, file: &str, lines: Option<(u32, u32)>) -> RunningBlame {
        let range = lines.map(|(first, last)| format!("-L{first},{last}"));
        // Ignoring white space lets a line keep its commit through a change of indentation.
        RunningBlame(self.git().args(["blame", "--incremental", "-w"]).args(range).args(["--", file]).start())
    }

    /// Starts listing the commits that ever changed some lines of a file.
    pub fn start_line_log(&self, file: &str, (first, last): (u32, u32)) -> RunningBlame {
        RunningBlame(self.log_of_ids().args([format!("-L{first},{last}:{file}")]).start())
    }

    /// Starts listing the commits that ever changed a path. An empty path is the whole repository.
    pub fn start_path_log(&self, path: &str, follow_renames: bool) -> RunningBlame {
        let path = if path.is_empty() { "." } else { path };
        RunningBlame(self.log_of_ids().args(follow_renames.then_some("--follow")).args(["--", path]).start())
    }

    fn log_of_ids(&self) -> Git {
        self.git().args(["--literal-pathspecs", "log", "--no-show-signature", "--format=%H", "-s", MAX_COMMITS])
    }
}

impl RunningBlame {
    /// Waits for git, and returns each commit that it named, once.
    pub fn wait(self) -> Result<Vec<Blamed>> {
        Ok(commits_in(&self.0?.text()?))
    }
}

/// Reads the lines that begin with a commit: `ID` from log, and `ID OLD-LINE LINE COUNT` from blame.
fn commits_in(printed: &str) -> Vec<Blamed> {
    let mut commits: Vec<Blamed> = Vec::new();
    for line in printed.lines() {
        let mut words = line.split(' ');
        let Some(id) = words.next().and_then(|word| word.parse::<Oid>().ok()) else { continue };
        let commit = Some(id).filter(|id| !id.0.is_null());
        let known = commits.iter().rposition(|(known, _)| *known == commit);
        let runs = match known {
            Some(at) => &mut commits[at].1,
            None => &mut commits.push_mut((commit, Vec::new())).1,
        };
        if let [_, first, count] = words.filter_map(|word| word.parse::<u32>().ok()).collect::<Vec<_>>()[..] {
            runs.insert(runs.partition_point(|run| run.0 < first), (first, first + count.saturating_sub(1)));
        }
    }
    commits
}
