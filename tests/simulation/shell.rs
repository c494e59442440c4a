//! Runs shell commands in a scratch folder with a scratch home, and keeps a transcript that can be run again.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Shell {
    root: tempfile::TempDir,
    transcript: RefCell<Vec<String>>,
}

impl Shell {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let binary = std::env::var("FLIGHTWAKE_BIN").unwrap_or(env!("CARGO_BIN_EXE_git-flightwake").into());
        let binary = Path::new(&binary).canonicalize().expect("FLIGHTWAKE_BIN must name a file");
        std::os::unix::fs::symlink(binary, root.path().join("git-flightwake")).unwrap();
        let header = "export HOME=$(mktemp -d) GIT_CONFIG_NOSYSTEM=1 GIT_EDITOR=true";
        Self { root, transcript: RefCell::new(vec![header.into()]) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn output(&self, dir: &str, script: &str) -> Output {
        Command::new("sh")
            .args(["-c", script])
            .current_dir(self.path(dir))
            .env_clear()
            .env("PATH", format!("{}:{}", self.root.path().display(), std::env::var("PATH").unwrap()))
            .env("HOME", self.root.path())
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")])
            .output()
            .unwrap()
    }

    /// Runs a command that belongs in the transcript, and says whether it succeeded.
    pub fn attempt(&self, dir: &str, script: &str) -> bool {
        let output = self.output(dir, script);
        let mut line = format!("cd ~/{dir}; {script}");
        if !output.status.success() {
            line += &format!(" # failed: {}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or(""));
        }
        self.transcript.borrow_mut().push(line);
        output.status.success()
    }

    /// Runs a command that has no reason to fail.
    pub fn run(&self, dir: &str, script: &str) {
        assert!(self.attempt(dir, script), "a command failed:\n{}", self.transcript());
    }

    /// The output of a command that changes nothing, which is left out of the transcript.
    pub fn read(&self, dir: &str, script: &str) -> String {
        String::from_utf8_lossy(&self.output(dir, script).stdout).trim().to_owned()
    }

    pub fn transcript(&self) -> String {
        self.transcript.borrow().join("\n")
    }
}
