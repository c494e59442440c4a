//! The system's table of processes, for learning who is above a hook.

/// Enough for a host or a hook manager, with their shells.
const MAX_ANCESTORS: usize = 32;

pub struct Process {
    pub id: u32,
    pub name: String,
    /// Ids are reused, so this tells one run from another.
    pub started: String,
    parent: u32,
}

impl Process {
    /// The processes that this one descends from, nearest first.
    pub fn ancestors() -> impl Iterator<Item = Self> {
        let parent = |child: &Self| Self::find(Some(child.parent).filter(|&id| id > 0)?);
        std::iter::successors(Self::find(std::process::id()), parent).skip(1).take(MAX_ANCESTORS)
    }
}

#[cfg(target_os = "linux")]
impl Process {
    /// None for a process that has gone, even if its parent has yet to collect it.
    pub fn find(id: u32) -> Option<Self> {
        let stat = read(id, "stat")?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<_> = rest.split_whitespace().collect();
        let (parent, started) = (fields.get(1)?.parse().ok()?, fields.get(19)?.to_string());
        (fields[0] != "Z").then(|| Self { id, name: name.into(), started, parent })
    }

    pub fn command_line(&self) -> Option<Vec<String>> {
        Some(read(self.id, "cmdline")?.split_terminator('\0').map(str::to_owned).collect())
    }
}

#[cfg(target_os = "linux")]
fn read(id: u32, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&std::fs::read(format!("/proc/{id}/{file}")).ok()?).into_owned())
}

#[cfg(not(target_os = "linux"))]
impl Process {
    /// None for a process that has gone.
    pub fn find(id: u32) -> Option<Self> {
        let fields = ps(id, "ppid=,lstart=,comm=")?;
        let name = fields.last()?.rsplit('/').next()?.trim_start_matches('-').to_owned();
        Some(Self { id, name, started: fields.get(1..6)?.join(" "), parent: fields[0].parse().ok()? })
    }

    pub fn command_line(&self) -> Option<Vec<String>> {
        ps(self.id, "args=")
    }
}

#[cfg(not(target_os = "linux"))]
fn ps(id: u32, columns: &str) -> Option<Vec<String>> {
    let mut ps = std::process::Command::new("ps");
    ps.env("LC_ALL", "C").env("TZ", "UTC").args(["-ww", "-o", columns, "-p", &id.to_string()]);
    Some(String::from_utf8_lossy(&ps.output().ok()?.stdout).split_whitespace().map(str::to_owned).collect())
}
