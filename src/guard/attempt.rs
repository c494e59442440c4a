//! A tool call that is about to run, as the limiter and the rules see it.

use std::path::Path;

use serde_json::Value;

use super::shell::{self, Command, Script};

#[derive(Clone, Debug)]
pub struct Attempt<'a> {
    /// The host's name for the tool.
    pub tool: &'a str,
    pub input: &'a Value,
    pub act: Act,
    cwd: String,
    root: String,
}

/// What a tool call does: run a shell command, edit files, read a file, or something else.
#[derive(Clone, Debug)]
pub enum Act {
    Shell(Script),
    Edit(Vec<String>),
    Read(String),
    Other,
}

impl Act {
    pub fn edit<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self::Edit(paths.into_iter().map(|path| slashed(path.as_ref())).collect())
    }

    pub fn read(path: &Path) -> Self {
        Self::Read(slashed(path))
    }
}

impl<'a> Attempt<'a> {
    pub fn new(tool: &'a str, input: &'a Value, act: Act, cwd: &Path, root: &Path) -> Self {
        Self { tool, input, act, cwd: slashed(cwd), root: shell::join("", &slashed(root)) }
    }

    pub fn commands(&self) -> &[Command] {
        if let Act::Shell(script) = &self.act { &script.commands } else { &[] }
    }

    pub fn absolute(&self, path: &str) -> String {
        shell::join(&self.cwd, path)
    }

    /// An absolute path as seen from the root of the work tree, if it is inside.
    pub fn in_tree<'p>(&self, absolute: &'p str) -> Option<&'p str> {
        absolute.strip_prefix(&self.root)?.strip_prefix('/')
    }

    /// The files on this machine that it is known to write, as absolute paths.
    pub fn written(&self) -> Vec<String> {
        match &self.act {
            Act::Shell(script) => script.written().map(|path| self.absolute(&path)).collect(),
            Act::Edit(paths) => paths.iter().map(|path| self.absolute(path)).collect(),
            Act::Read(_) | Act::Other => Vec::new(),
        }
    }

    /// The paths outside the work tree that the call writes, or passes to a command that may change something.
    pub fn paths_outside_tree(&self) -> Vec<String> {
        let acting = self.commands().iter().filter(|command| command.may_change_something() && !command.remote);
        let named = acting.flat_map(|command| command.args.iter().chain([&command.directory]));
        let named =
            named.filter(|word| word.starts_with('/') || word.starts_with("..")).map(|path| self.absolute(path));
        let mut paths: Vec<_> = self.written().into_iter().chain(named).collect();
        paths.retain(|path| *path != self.root && self.in_tree(path).is_none());
        paths.dedup();
        paths
    }
}

/// Writes a path with forward slashes. Outside Windows paths, a backslash is part of a file's name and is kept.
fn slashed(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(windows) || shell::has_drive(&path) { path.replace('\\', "/") } else { path.into_owned() }
}
