//! The host's process. It tells a flight that was killed from one that is only idle, and a command which flight it
//! runs in when the host does not say.

use serde::{Deserialize, Serialize};

use crate::git::Process;

/// What may stand between a host and its hook.
const GO_BETWEENS: [&str; 11] =
    ["git", "timeout", "nice", "sh", "bash", "dash", "zsh", "ksh", "fish", "env", "busybox"];

/// One run of one process: ids are reused, so its start time is part of its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Client {
    pid: u32,
    started: String,
    /// The namespace in which `pid` means something.
    space: String,
}

impl Client {
    /// The processes that this one descends from, nearest first, shells and git left out.
    pub fn ancestors() -> impl Iterator<Item = Self> {
        let space = namespace();
        let hosts = Process::ancestors().filter(|process| !GO_BETWEENS.contains(&process.name.as_str()));
        hosts.map(move |process| Self { pid: process.id, started: process.started, space: space.clone() })
    }

    /// `None` when that cannot be seen from here, as from another container.
    pub fn is_running(&self) -> Option<bool> {
        (self.space == namespace())
            .then(|| Process::find(self.pid).is_some_and(|process| process.started == self.started))
    }
}

fn namespace() -> String {
    std::fs::read_link("/proc/self/ns/pid").unwrap_or_default().to_string_lossy().into_owned()
}
