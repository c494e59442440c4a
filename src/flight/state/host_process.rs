//! Identifies the host's process. That distinguishes a killed flight from an idle one, and lets a command find its
//! flight when the host sets no session variable.

use serde::{Deserialize, Serialize};

use crate::git::Process;

/// Programs that may run between a host and its hook, and are not the host.
const INTERMEDIARIES: [&str; 11] =
    ["git", "timeout", "nice", "sh", "bash", "dash", "zsh", "ksh", "fish", "env", "busybox"];

/// A process. Its start time is included because process ids are reused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostProcess {
    pid: u32,
    started: String,
    /// The pid namespace that `pid` belongs to.
    space: String,
}

impl HostProcess {
    /// The processes that this one descends from, nearest first, shells and git left out.
    pub fn ancestors() -> impl Iterator<Item = Self> {
        let space = namespace();
        let hosts = Process::ancestors().filter(|process| !INTERMEDIARIES.contains(&process.name.as_str()));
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
