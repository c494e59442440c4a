//! The code that `why` is asked about, and the commits that made it.

use std::fmt::{self, Display};

use crate::error::{Error, Result};
use crate::git::child::Running;
use crate::git::{Oid, Repo};

/// How many commits are followed for a folder, a deleted file, or a place's whole history.
const MAX_COMMITS: &str = "--max-count=200";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From the root.
    pub path: String,
    /// The first and the last.
    pub lines: Option<(u32, u32)>,
}

impl Place {
    /// Reads `PATH[:LINE[-LINE]]`, and also what compilers, git and forges write: `:LINE:COLUMN`, `:A,B` and `#L1-L2`.
    pub fn parse(typed: &str, from_root: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let (path, lines) = if std::path::Path::new(typed).exists() { (typed, None) } else { split(typed) };
        if lines.is_some_and(|(first, last)| first == 0 || last < first) {
            return Err(
                Error::usage(format!("'{typed}' names no lines")).hint("lines count from 1, as in src/main.rs:10-20")
            );
        }
        Ok(Self {
            path: Some(from_root(path)?.trim_end_matches('/')).filter(|path| *path != ".").unwrap_or_default().into(),
            lines,
        })
    }

    /// Starts git on the place, which takes longer than all else that `why` does.
    pub fn trace(self, repo: &Repo, whole_history: bool) -> Trace {
        let range = self.lines.map(|(first, last)| format!("-L{first},{last}"));
        let is_file = repo.root().map_or(self.lines.is_some(), |root| root.join(&self.path).is_file());
        let log =
            || repo.git().args(["--literal-pathspecs", "log", "--no-show-signature", "--format=%H", "-s", MAX_COMMITS]);
        let mut git = match range {
            // Ignoring white space lets a line keep its commit through a change of indentation.
            _ if is_file && !whole_history => {
                repo.git().args(["blame", "--incremental", "-w"]).args(range).args(["--", &self.path])
            }
            Some(range) => log().args([format!("{range}:{}", self.path)]),
            None => log()
                .args(is_file.then_some("--follow"))
                .args(["--", if self.path.is_empty() { "." } else { &self.path }]),
        };
        Trace { place: self, git: git.start() }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines {
            None if self.path.is_empty() => f.write_str("."),
            None => f.write_str(&self.path),
            Some((first, last)) if first == last => write!(f, "{}:{first}", self.path),
            Some((first, last)) => write!(f, "{}:{first}-{last}", self.path),
        }
    }
}

fn split(typed: &str) -> (&str, Option<(u32, u32)>) {
    let number = |text: &str| text.trim_start_matches('L').parse::<u32>().ok();
    let Some((path, suffix)) = typed.trim_end_matches(':').rsplit_once([':', '#']) else { return (typed, None) };
    let (first, last) = suffix.split_once(['-', ',']).unwrap_or((suffix, suffix));
    let Some(lines) = number(first).zip(number(last)) else { return (typed, None) };
    let before_column = path.rsplit_once(':').and_then(|(path, line)| Some((path, number(line)?)));
    before_column.map_or((path, Some(lines)), |(path, line)| (path, Some((line, line))))
}

pub struct Trace {
    pub place: Place,
    git: Result<Running>,
}

/// A commit with the runs of lines that it last changed, if those are known. No commit stands for uncommitted lines.
pub type Blamed = (Option<Oid>, Vec<(u32, u32)>);

impl Trace {
    pub(super) fn finish(self, repo: &Repo, head: Option<Oid>) -> Result<Vec<Blamed>> {
        let Self { place, git } = self;
        let printed = git.and_then(Running::text);
        let on_disk = || repo.root().map(|root| root.join(&place.path));
        let is_committed = || head.map_or(Ok(None), |head| repo.tree_entry(repo.commit(head)?.tree, &place.path));
        let error = match printed.map(|printed| commits_in(&printed)) {
            Ok(commits) if !commits.is_empty() => return Ok(commits),
            other => other.err(),
        };
        let length = on_disk()
            .and_then(|file| std::fs::read(file).ok())
            .map(|bytes| String::from_utf8_lossy(&bytes).lines().count());
        match (place.lines.zip(length), error) {
            (Some(((first, _), length)), _) if first as usize > length => {
                Err(Error::new(format!("{} ends at line {length}", place.path))
                    .hint("name a line that it has, or none"))
            }
            (_, Some(error)) if is_committed()?.is_some() => Err(error),
            (_, error) if on_disk().is_some_and(|path| path.exists()) => {
                Ok(error.map(|_| (None, Vec::new())).into_iter().collect())
            }
            _ => Ok(Vec::new()),
        }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_places_as_tools_write_them() {
        for typed in ["a.rs:3-9", "a.rs:3,9", "a.rs#L3-L9"] {
            assert_eq!(split(typed), ("a.rs", Some((3, 9))));
        }
        for typed in ["a.rs:3", "a.rs:3:14", "a.rs:3:14:"] {
            assert_eq!(split(typed), ("a.rs", Some((3, 3))));
        }
        assert_eq!(split(r"C:\a#b.rs"), (r"C:\a#b.rs", None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]
        #[test]
        fn the_path_is_always_the_start_of_what_was_typed(typed in "([:#L,-]|[0-9]{1,12}|\\PC){0,8}") {
            prop_assert!(typed.starts_with(split(&typed).0));
        }
    }
}
