//! Codex's tools. It edits files with patches, and has no tool for reading one.

use std::path::Path;

use serde_json::Value;

use crate::hosts::event::Action;
use crate::hosts::json::string;
use crate::hosts::tools::{self, absolute};

pub(crate) fn action(tool: &str, input: &Value, cwd: &Path) -> Option<Action> {
    match tool {
        "Bash" | "shell" | "shell_command" | "local_shell" | "exec_command" => tools::shell(input),
        "apply_patch" => Some(patch(string(input, &["command", "input"])?, cwd)),
        "update_plan" => tools::task_list(input),
        _ => None,
    }
}

fn patch(patch: &str, cwd: &Path) -> Action {
    const HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
    let named = patch.lines().filter_map(|line| HEADERS.iter().find_map(|header| line.strip_prefix(header)));
    let paths = named.map(|path| absolute(cwd, path.trim())).collect();
    Action::Edit { paths, replaced: Some(lines_marked(patch, '-')), written: added_lines(patch) }
}

pub(crate) fn added_lines(diff: &str) -> String {
    lines_marked(diff, '+')
}

fn lines_marked(diff: &str, mark: char) -> String {
    diff.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n")
}
