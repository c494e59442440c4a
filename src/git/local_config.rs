//! Reading and changing the repository's own config file, through git.

use super::Repo;
use crate::error::Result;

impl Repo {
    /// Every key and value in the file as it is now. A key with no value reads as "true".
    pub fn local_config(&self) -> Result<Vec<(String, String)>> {
        let listed = self.git().args(["config", "--local", "--null", "--list"]).text()?;
        let pairs = listed.split_terminator('\0').map(|item| item.split_once('\n').unwrap_or((item, "true")));
        Ok(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    /// Runs `git config --local` with these arguments. They are strings, not a typed edit, so that our `--dry-run` can
    /// print them.
    pub fn edit_local_config(&self, args: &[String]) -> Result<()> {
        self.git().args(["config", "--local"]).args(args).text().map(drop).map_err(|error| {
            let lock = self.common_dir().join("config.lock");
            if lock.exists() { error.hint(format!("if no git is running, remove {}", lock.display())) } else { error }
        })
    }
}
