//! A bare remote, its clones, and what a forge does to them.

use crate::support::{Repo, World};

pub struct Team {
    pub world: World,
    pub remote: Repo,
}

impl Team {
    pub fn new() -> Self {
        let world = World::new();
        Self { remote: world.remote(), world }
    }

    /// A clone after `init`.
    pub fn member(&self, name: &str) -> Repo {
        self.member_with(name, &[])
    }

    pub fn member_with(&self, name: &str, clone_flags: &[&str]) -> Repo {
        let repo = self.plain(name, clone_flags);
        repo.ok(&["init", "--agents", "none"]);
        repo
    }

    /// A clone that has never heard of us.
    pub fn plain(&self, name: &str, clone_flags: &[&str]) -> Repo {
        self.world.clone_of(&self.remote, name, clone_flags)
    }

    /// Runs `work` on `main` in a clone with no hooks and another committer, and pushes it.
    pub fn on_forge(&self, work: impl FnOnce(&Repo)) {
        let _ = std::fs::remove_dir_all(self.world.path().join("forge"));
        let forge = self.plain("forge", &[]).with_env("GIT_COMMITTER_NAME", "Forge");
        work(&forge);
        forge.git(&["push", "-q", "origin", "HEAD:main"]);
    }

    /// Squashes a branch onto `main` and deletes it.
    pub fn squash(&self, branch: &str, subject: &str) {
        self.on_forge(|forge| {
            forge.git(&["merge", "-q", "--squash", "-Xtheirs", &format!("origin/{branch}")]);
            forge.git(&["commit", "-q", "-m", subject]);
        });
        self.remote.git(&["branch", "-qD", branch]);
    }

    /// Whether the text is in any object on the remote, reachable or not.
    pub fn remote_has(&self, text: &str) -> bool {
        self.remote.git(&["cat-file", "--batch-all-objects", "--batch"]).contains(text)
    }

    /// Counts the connections that a clone makes from now on.
    pub fn count_connections(&self, repo: &Repo) -> impl Fn() -> usize + use<> {
        let tally = self.world.path().join("connections");
        for (key, program) in [("uploadpack", "upload-pack"), ("receivepack", "receive-pack")] {
            repo.git(&[
                "config",
                &format!("remote.origin.{key}"),
                &format!("echo >>'{}'; git {program}", tally.display()),
            ]);
        }
        move || std::fs::read(&tally).map_or(0, |bytes| bytes.len())
    }
}

pub fn branch(repo: &Repo, name: &str) {
    repo.git(&["checkout", "-q", "-b", name]);
}

pub fn push(repo: &Repo) -> String {
    repo.try_git(&["push", "-q", "-u", "origin", "HEAD"]).fails(0)
}

pub fn without_hooks(repo: &Repo) -> Repo {
    let settings = ["core.hooksPath=/dev/null".to_owned()];
    let configured = repo.try_git(&["config", "--name-only", "--get-regexp", r"^hook\..*\.event$"]).stdout;
    let off = configured.lines().map(|key| key.replace(".event", ".enabled=false"));
    repo.with_env(
        "GIT_CONFIG_PARAMETERS",
        settings.into_iter().chain(off).map(|setting| format!("'{setting}'")).collect::<Vec<_>>().join(" "),
    )
}

/// Thirty numbered lines, with some replaced.
pub fn lines(edits: &[(usize, &str)]) -> String {
    (1..=30)
        .map(|n| {
            edits.iter().find(|edit| edit.0 == n).map_or_else(|| format!("line {n}\n"), |edit| format!("{}\n", edit.1))
        })
        .collect()
}
