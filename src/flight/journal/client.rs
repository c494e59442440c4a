//! The host's process. It tells a flight that was killed from one that is only idle, and a command which flight it
//! runs in when the host does not say.

use serde::{Deserialize, Serialize};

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

struct Process {
    name: String,
    parent: u32,
    started: String,
}

impl Client {
    /// The processes that this one descends from, nearest first, shells and git left out.
    pub fn ancestors() -> impl Iterator<Item = Self> {
        let space = namespace();
        let step = |pid: u32| Some((pid, process(pid).filter(|_| pid > 0)?));
        std::iter::successors(step(std::process::id()), move |(_, child)| step(child.parent))
            .skip(1)
            .take(32)
            .filter(|(_, process)| !GO_BETWEENS.contains(&process.name.as_str()))
            .map(move |(pid, process)| Self { pid, started: process.started, space: space.clone() })
    }

    /// `None` when that cannot be seen from here, as from another container.
    pub fn is_running(&self) -> Option<bool> {
        (self.space == namespace()).then(|| process(self.pid).is_some_and(|process| process.started == self.started))
    }
}

fn namespace() -> String {
    std::fs::read_link("/proc/self/ns/pid").unwrap_or_default().to_string_lossy().into_owned()
}

/// `None` for a process that has gone, even if its parent has yet to collect it.
#[cfg(target_os = "linux")]
fn process(pid: u32) -> Option<Process> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(')')?;
    let fields: Vec<_> = rest.split_whitespace().collect();
    let process =
        Process { name: name.into(), parent: fields.get(1)?.parse().ok()?, started: fields.get(19)?.to_string() };
    (fields[0] != "Z").then_some(process)
}

#[cfg(not(target_os = "linux"))]
fn process(pid: u32) -> Option<Process> {
    let mut ps = std::process::Command::new("ps");
    ps.env("LC_ALL", "C").env("TZ", "UTC").args(["-o", "ppid=,lstart=,comm=", "-p", &pid.to_string()]);
    let line = String::from_utf8(ps.output().ok()?.stdout).ok()?;
    let fields: Vec<_> = line.split_whitespace().collect();
    let name = fields.last()?.rsplit('/').next()?.trim_start_matches('-').to_owned();
    Some(Process { name, parent: fields[0].parse().ok()?, started: fields.get(1..6)?.join(" ") })
}
