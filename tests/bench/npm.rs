//! The npm package flightwake, as a peer. `FLIGHTWAKE_NPM` names its folder.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::{Bench, Case, on_path, skipped};
use crate::support::Repo;

pub struct Npm {
    hooks: PathBuf,
    /// Its best case: two commits, the last of which adds STATE.
    repo: Repo,
}

impl Npm {
    /// None, with a row that says so, if it is not there to compare `label` with.
    pub fn beside(bench: &Bench, label: &str) -> Option<Self> {
        let Some(folder) = std::env::var_os("FLIGHTWAKE_NPM") else {
            skipped(label, "FLIGHTWAKE_NPM is not set");
            return None;
        };
        let repo = bench.world.repo(&format!("npm beside {label}")).with_env("FLIGHTWAKE_NO_UPDATE_CHECK", "1");
        repo.commit(".flightwake/STATE.md", "---\nhealth: green\n---\n", "Add STATE");
        Some(Self { hooks: Path::new(&folder).join("hooks"), repo })
    }

    pub fn statusline(&self, label: &str, transcript: &Path) -> Case<'_> {
        let input = json!({"workspace": {"project_dir": self.repo.path}, "transcript_path": transcript, "cwd": self.repo.path,
            "context_window": {"context_window_size": 1_000_000, "current_usage": {"input_tokens": 50_000}}});
        self.script(label, "statusline.mjs", None).stdin(move |_| input.to_string())
    }

    pub fn check(&self) -> Case<'_> {
        self.script("npm `state-check.mjs --ci`", "state-check.mjs", Some("--ci"))
    }

    fn script(&self, label: &str, name: &'static str, flag: Option<&'static str>) -> Case<'_> {
        Case::new(label, move |_| {
            let mut command = self.repo.command(on_path("node"));
            command.arg(self.hooks.join(name)).args(flag);
            command
        })
    }
}
