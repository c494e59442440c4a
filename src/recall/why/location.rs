//! Parses the file and lines that `why` is asked about, and traces them to the commits that wrote them.

use std::fmt::{self, Display};

use super::symbol;
use crate::error::{Error, Result};
use crate::git::blame::{Blamed, RunningBlame};
use crate::git::{Oid, Repo};

/// A file or folder, or some lines of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CodeLocation {
    /// The path from the repository's root. Empty for the root itself.
    pub path: String,
    /// The first and last line, counting from 1.
    pub lines: Option<(u32, u32)>,
}

impl CodeLocation {
    /// Reads a path with or without lines, `SYMBOL`, or `PATH:SYMBOL`. A path that exists wins over a symbol.
    pub(crate) fn find(repo: &Repo, typed: &str, from_root: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let exists = |path: &str| repo.root().is_none_or(|root| root.join(path).exists());
        let place = Self::parse(typed, &from_root)?;
        let bare = typed.trim_end_matches("()");
        if place.lines.is_some() || exists(&place.path) {
            return Ok(place);
        }
        if symbol::is_symbol(bare) {
            // With no definition, it may be a file that has been deleted.
            return Ok(Self::of_symbol(repo, bare, "")?.unwrap_or(place));
        }
        let Some((path, name)) = bare.split_once(':').filter(|(_, name)| symbol::is_symbol(name)) else {
            return Ok(place);
        };
        let within = Self::parse(path, from_root)?.path;
        Self::of_symbol(repo, name, &within)?.ok_or_else(|| {
            Error::new(format!("no definition of '{name}' was found in {path}"))
                .hint("name its lines, as in src/main.rs:10-20")
        })
    }

    /// Where a symbol is defined. If that is in several places, the error lists them.
    fn of_symbol(repo: &Repo, symbol: &str, within: &str) -> Result<Option<Self>> {
        let definitions = symbol::definitions(repo, symbol, within)?.into_iter();
        let mut found: Vec<_> = definitions.map(|(path, lines)| Self { path, lines: Some(lines) }).collect();
        if found.len() > 1 {
            let error = Error::new(format!("'{symbol}' is defined in {} places; name one", found.len()));
            return Err(found
                .iter()
                .take(10)
                .fold(error, |error, place| error.hint(format!("git flightwake why {place}"))));
        }
        Ok(found.pop())
    }

    /// Reads `PATH[:LINE[-LINE]]`, and also what compilers, git and forges write: `:LINE:COLUMN`, `:A,B` and `#L1-L2`.
    fn parse(typed: &str, from_root: impl Fn(&str) -> Result<String>) -> Result<Self> {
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

    /// Starts `git blame` or `git log` in the background. It is the slowest part of `why`, so it runs while the store
    /// is opened.
    pub(crate) fn trace(self, repo: &Repo, whole_history: bool) -> Trace {
        let is_file = repo.root().map_or(self.lines.is_some(), |root| root.join(&self.path).is_file());
        let git = match self.lines {
            lines if is_file && !whole_history => repo.start_blame(&self.path, lines),
            Some(lines) => repo.start_line_log(&self.path, lines),
            None => repo.start_path_log(&self.path, is_file),
        };
        Trace { location: self, git }
    }
}

impl Display for CodeLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines {
            None if self.path.is_empty() => f.write_str("."),
            None => f.write_str(&self.path),
            Some((first, last)) if first == last => write!(f, "{}:{first}", self.path),
            Some((first, last)) => write!(f, "{}:{first}-{last}", self.path),
        }
    }
}

/// Splits what was typed into a path and its line range, if it has one.
fn split(typed: &str) -> (&str, Option<(u32, u32)>) {
    let number = |text: &str| text.trim_start_matches('L').parse::<u32>().ok();
    let Some((path, suffix)) = typed.trim_end_matches(':').rsplit_once([':', '#']) else { return (typed, None) };
    let (first, last) = suffix.split_once(['-', ',']).unwrap_or((suffix, suffix));
    let Some(lines) = number(first).zip(number(last)) else { return (typed, None) };
    let before_column = path.rsplit_once(':').and_then(|(path, line)| Some((path, number(line)?)));
    before_column.map_or((path, Some(lines)), |(path, line)| (path, Some((line, line))))
}

/// A location whose commits git is still working out.
pub(crate) struct Trace {
    pub location: CodeLocation,
    git: RunningBlame,
}

impl Trace {
    /// Waits for git. Code that is not committed, or does not exist, is no error; a line past the end of the file is.
    pub(super) fn finish(self, repo: &Repo, head: Option<Oid>) -> Result<Vec<Blamed>> {
        let Self { location, git } = self;
        let on_disk = || repo.root().map(|root| root.join(&location.path));
        let is_committed = || head.map_or(Ok(None), |head| repo.tree_entry(repo.commit(head)?.tree, &location.path));
        let error = match git.wait() {
            Ok(commits) if !commits.is_empty() => return Ok(commits),
            other => other.err(),
        };
        let length = on_disk()
            .and_then(|file| std::fs::read(file).ok())
            .map(|bytes| String::from_utf8_lossy(&bytes).lines().count());
        match (location.lines.zip(length), error) {
            (Some(((first, _), length)), _) if first as usize > length => {
                Err(Error::new(format!("{} ends at line {length}", location.path))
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
