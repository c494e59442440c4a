//! What each host's tools do, and how their results are worded. Hooks and transcripts share these shapes.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::json::{self, string};
use crate::hosts::event::{Action, Call, Outcome, Task, TaskChange, TaskStatus};

/// No two hosts give one name to tools that differ, so the name alone decides.
pub fn call(id: Option<&str>, tool: &str, input: Value, cwd: &Path) -> Call {
    let action = action(tool, &input, cwd).unwrap_or(Action::Other);
    Call { id: id.map(str::to_owned), tool: tool.to_owned(), input, action }
}

fn action(tool: &str, input: &Value, cwd: &Path) -> Option<Action> {
    let path = || {
        let keys = ["file_path", "notebook_path", "absolute_path", "path", "target_file"];
        string(input, &keys).map(|path| absolute(cwd, path))
    };
    Some(match tool {
        "Bash" | "PowerShell" | "Shell" | "run_shell_command" | "shell" | "shell_command" | "local_shell"
        | "exec_command" => {
            let command = match string(input, &["command", "cmd"]) {
                Some(line) => line.to_owned(),
                None => {
                    command_line(&input["command"].as_array()?.iter().filter_map(Value::as_str).collect::<Vec<_>>())
                }
            };
            Action::Shell { command }
        }
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" | "StrReplace" | "Delete" | "write_file" | "replace" => {
            let edits = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
            let keys = ["content", "contents", "new_string", "new_source"];
            let written: Vec<_> = edits.iter().filter_map(|edit| string(edit, &keys)).collect();
            Action::Edit { paths: vec![path()?], written: written.join("\n") }
        }
        "apply_patch" => patch(string(input, &["command", "input"])?, cwd),
        "Read" | "read_file" => Action::Read { path: path()? },
        "TodoWrite" | "write_todos" | "update_plan" => {
            let steps = input.get("todos").or(input.get("plan"))?.as_array()?;
            let tasks = steps.iter().enumerate().filter_map(|(index, step)| {
                let subject = string(step, &["content", "description", "step"])?.to_owned();
                Some(Task { id: index.to_string(), subject, status: status(step).unwrap_or(TaskStatus::Pending) })
            });
            Action::Tasks(TaskChange::Replace(tasks.collect()))
        }
        "TaskCreate" | "TaskUpdate" => Action::Tasks(TaskChange::Set {
            id: task_id(&input["taskId"]),
            subject: string(input, &["subject"]).map(str::to_owned),
            status: status(input),
        }),
        _ => return None,
    })
}

/// Codex gives a command as a program and its arguments, which are usually a shell and its script.
pub fn command_line(words: &[impl AsRef<str>]) -> String {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    match words[..] {
        [shell, flag, script] if shell.ends_with("sh") && flag.starts_with('-') && flag.ends_with('c') => script.into(),
        _ => shlex::try_join(words.iter().copied()).unwrap_or_else(|_| words.join(" ")),
    }
}

fn status(task: &Value) -> Option<TaskStatus> {
    Some(match task["status"].as_str()? {
        "in_progress" => TaskStatus::InProgress,
        "completed" => TaskStatus::Completed,
        "deleted" | "cancelled" => TaskStatus::Dropped,
        _ => TaskStatus::Pending,
    })
}

fn task_id(id: &Value) -> String {
    id.as_str().map(str::to_owned).or(id.as_u64().map(|id| id.to_string())).unwrap_or_default()
}

/// A new task's id is known only from the result of the call that made it.
pub fn name_new_task(call: &mut Call, result: impl FnOnce() -> Value) {
    if let Action::Tasks(TaskChange::Set { id, .. }) = &mut call.action
        && id.is_empty()
    {
        *id = task_id(&result()["task"]["id"]);
    }
}

fn patch(patch: &str, cwd: &Path) -> Action {
    const HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
    let named = patch.lines().filter_map(|line| HEADERS.iter().find_map(|header| line.strip_prefix(header)));
    Action::Edit { paths: named.map(|path| absolute(cwd, path.trim())).collect(), written: added_lines(patch) }
}

pub fn added_lines(diff: &str) -> String {
    diff.lines().filter_map(|line| line.strip_prefix('+')).collect::<Vec<_>>().join("\n")
}

/// Resolves `..` by name alone, since the file may not exist yet.
fn absolute(cwd: &Path, path: &str) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in cwd.join(path).components() {
        if part != Component::ParentDir || !resolved.pop() {
            resolved.push(part);
        }
    }
    resolved
}

/// Claude Code words a failed command as `Exit code 3\n<output>`.
pub fn claude_failure(error: &str) -> Outcome {
    let (first, output) = error.split_once('\n').unwrap_or((error, ""));
    match first.strip_prefix("Exit code ").and_then(|code| code.trim().parse().ok()) {
        Some(code) => Outcome::of_command(Some(code), output),
        None => Outcome::failure(error),
    }
}

/// A command that Claude Code reports as done may be running in the background, or be a `grep` that found nothing.
pub fn claude_command(result: &Value, output: String) -> Outcome {
    let unknown = ["backgroundTaskId", "returnCodeInterpretation"].iter().any(|key| !result[key].is_null());
    Outcome::of_command((!unknown && result["interrupted"] != true).then_some(0), output)
}

/// Gemini CLI words a command's result as `Output: …`, then one line each for the exit code, signal and process ids.
pub fn gemini_command(content: &Value) -> Outcome {
    let content = json::text(content);
    let text = content.trim().trim_start_matches("<untrusted_context>").trim_end_matches("</untrusted_context>");
    let Some(mut output) = text.trim().strip_prefix("Output: ") else {
        let exit = text.lines().rev().find_map(|line| line.strip_prefix("Exit Code: ")?.trim().parse().ok());
        return Outcome::of_command(exit, text.trim());
    };
    let mut exit = Some(0);
    for label in ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "] {
        let Some((before, last)) = output.rsplit_once('\n') else { break };
        let Some(value) = last.strip_prefix(label) else { continue };
        output = before;
        match label {
            "Exit Code: " => exit = value.parse().ok(),
            "Signal: " => exit = None,
            _ => {}
        }
    }
    Outcome::of_command(exit, if output == "(empty)" { "" } else { output })
}

/// A prompt without the blocks that hosts and hooks put around it. Empty if the person typed nothing.
pub fn typed(prompt: &str) -> &str {
    const WRAPPERS: [&str; 4] = ["hook_context", "session_context", "system-reminder", "ide_opened_file"];
    const NOT_TYPED: [&str; 9] = [
        "flightwake: ",
        "<command-",
        "<local-command-",
        "<bash-",
        "<task-notification",
        "<teammate-message",
        "<hook_prompt",
        "<session_context",
        "[Request interrupted",
    ];
    let mut rest = prompt.trim();
    while let Some((_, after)) = WRAPPERS
        .iter()
        .find(|tag| rest.strip_prefix('<').is_some_and(|opened| opened.starts_with(**tag)))
        .and_then(|tag| rest.split_once(&format!("</{tag}>")))
    {
        rest = after.trim_start();
    }
    if NOT_TYPED.iter().any(|opening| rest.starts_with(opening)) {
        return "";
    }
    rest.split_once("<hook_context>").map_or(rest, |(before, _)| before.trim_end())
}
