//! The entry points, which turn the text of a command into a [`Script`].

use super::script::Script;
use super::walker::{Surroundings, Walker};
use crate::guard::command_table::CommandTable;

/// Reads `source` with the built-in knowledge of tools.
pub fn read(source: &str) -> Script {
    read_with(source, &CommandTable::default())
}

pub fn read_with(source: &str, table: &CommandTable) -> Script {
    let mut walker = Walker::new(table);
    walker.script(&source.trim_start_matches('\u{feff}').replace("\r\n", "\n"), &Surroundings::default());
    walker.found
}

/// The words of each command that would run, with wrappers taken away.
pub fn commands(source: &str) -> Vec<Vec<String>> {
    let run = read(source).commands.into_iter().filter(|command| !command.wraps && !command.program.is_empty());
    run.map(|command| std::iter::once(command.program).chain(command.args).collect()).collect()
}
