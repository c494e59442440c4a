//! Claude Code's tools, and how it words their results. Its hooks and its transcripts use the same shapes.

use std::path::Path;

use serde_json::Value;

use crate::hosts::event::{Action, Outcome};
use crate::hosts::tools;

pub(crate) fn action(tool: &str, input: &Value, cwd: &Path) -> Option<Action> {
    match tool {
        "Bash" | "PowerShell" => tools::shell(input),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => tools::edit(input, cwd),
        "Read" => tools::read(input, cwd),
        "TodoWrite" => tools::task_list(input),
        "TaskCreate" | "TaskUpdate" => Some(tools::single_task(input)),
        _ => None,
    }
}

/// Claude Code words a failed command as `Exit code 3\n<output>`.
pub(crate) fn error_outcome(error: &str) -> Outcome {
    let (first, output) = error.split_once('\n').unwrap_or((error, ""));
    match first.strip_prefix("Exit code ").and_then(|code| code.trim().parse().ok()) {
        Some(code) => Outcome::of_command(Some(code), output),
        None => Outcome::failure(error),
    }
}

/// A command that Claude Code reports as done may be running in the background, or be a `grep` that found nothing.
pub(crate) fn command_outcome(result: &Value, output: String) -> Outcome {
    let unknown = ["backgroundTaskId", "returnCodeInterpretation"].iter().any(|key| !result[key].is_null());
    Outcome::of_command((!unknown && result["interrupted"] != true).then_some(0), output)
}
