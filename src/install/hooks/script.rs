//! The shell of our git hooks, put together from `hooks/git/`.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::recorder::installation::files;
use crate::recorder::installation::hook_routes::{SEEN, this_git_was_seen};
use crate::recorder::installation::markers::SCRIPT;

const CALL: &str = include_str!("../../../hooks/git/call.sh");
const BESIDE: &str = include_str!("../../../hooks/git/beside.sh");
const FIND_THEIRS: &str = include_str!("../../../hooks/git/find-theirs.sh");

pub(crate) const SHEBANG: &str = "#!/bin/sh\n";

pub(crate) struct Scripts {
    /// This binary, quoted for the shell.
    binary: String,
    /// Hooks are both configured and in files.
    also_serves_old_git: bool,
}

impl Scripts {
    pub(crate) fn new(also_serves_old_git: bool) -> Result<Self> {
        let path = files::slashed(&binary()?);
        let quoted = shlex::try_quote(&path).map_err(|error| Error::new(format!("cannot quote {path}: {error}")))?;
        Ok(Self { binary: quoted.into_owned(), also_serves_old_git })
    }

    fn call(&self, separator: &str) -> String {
        let statements: Vec<_> = CALL.lines().filter(|line| !line.starts_with('#')).collect();
        statements.join(separator).replace("@BINARY@", &self.binary)
    }

    /// The value of `hook.<name>.command`, to which git adds the arguments.
    pub(crate) fn configured(&self, hook: &str) -> String {
        let sign = format!(
            r#"{} || [ -n "${{FLIGHTWAKE_PROBE-}}" ] || echo "$GIT_EXEC_PATH" 2>/dev/null >"${{GIT_DIR:-.git}}/{SEEN}"; "#,
            this_git_was_seen()
        );
        format!(
            "{}flightwake() {{ {}; }}; flightwake {hook}",
            if self.also_serves_old_git { &sign } else { "" },
            self.call("; ")
        )
    }

    /// The block of a script in the repository's hooks folder.
    pub(crate) fn for_slot(&self, hook: &str, kept: &str, over_lefthook: bool) -> String {
        let mut setup = format!("theirs={kept}");
        if over_lefthook {
            setup += "\n# LEFTHOOK: with this word here, lefthook replaces the file when it installs, and does not fail on it.";
        }
        if self.also_serves_old_git {
            setup += &format!("\n{} && ours=:", this_git_was_seen());
        }
        self.beside(hook, &setup)
    }

    /// A whole script for our own folder. It calls us too if `ours`.
    pub(crate) fn forwarder(&self, hook: &str, ours: bool) -> Result<String> {
        let find = FIND_THEIRS.replace('\r', "");
        if ours {
            return SCRIPT.put(SHEBANG, &self.beside(hook, find.trim_end()));
        }
        Ok(format!("{SHEBANG}{find}[ ! -x \"$theirs\" ] || exec \"$theirs\" \"$@\"\n"))
    }

    fn beside(&self, hook: &str, setup: &str) -> String {
        let script = BESIDE.replace('\r', "").replace("@HOOK@", hook).replace("@SETUP@", setup);
        script.replace("@CALL@", &self.call("\n\t"))
    }
}

/// This binary, by its name on PATH if it has one there: a package manager's link outlives the version behind it.
pub(crate) fn binary() -> Result<PathBuf> {
    let this = std::env::current_exe()?;
    let is_this = |path: &PathBuf| path.canonicalize().ok() == this.canonicalize().ok();
    Ok(binary_on_path().filter(is_this).unwrap_or(this))
}

/// What `git flightwake` runs.
pub(crate) fn binary_on_path() -> Option<PathBuf> {
    let name = format!("git-flightwake{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path)
        .map(|dir| dir.join(&name))
        .find(|path| path.is_absolute() && files::is_executable(path))
}
