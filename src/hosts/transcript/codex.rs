//! Codex's transcript. Its `item_completed` events are the source; the raw model items repeat them, plans excepted.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use memchr::memmem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Item, Mark, Reading, TAIL, Usage};
use crate::hosts::digest;
use crate::hosts::event::{Action, Call, Outcome};
use crate::hosts::json::{self, Lazy};
use crate::hosts::tools;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row<'a> {
    timestamp: Option<&'a str>,
    r#type: &'a str,
    #[serde(borrow)]
    payload: Payload<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    r#type: &'a str,
    id: Option<&'a str>,
    turn_id: Option<&'a str>,
    name: Option<&'a str>,
    cwd: Option<PathBuf>,
    model: Option<String>,
    num_turns: usize,
    info: Option<Info>,
    #[serde(borrow)]
    item: Completed<'a>,
    #[serde(borrow, alias = "arguments")]
    input: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    last_token_usage: Tokens,
    total_token_usage: Tokens,
    model_context_window: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input_tokens: u64,
    output_tokens: u64,
    total_tokens: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Completed<'a> {
    r#type: &'a str,
    id: Option<&'a str>,
    status: Option<&'a str>,
    server: &'a str,
    tool: &'a str,
    exit_code: Option<i32>,
    command: Vec<String>,
    #[serde(borrow)]
    content: Lazy<'a>,
    #[serde(borrow)]
    aggregated_output: Lazy<'a>,
    #[serde(borrow)]
    changes: Lazy<'a>,
    #[serde(borrow)]
    arguments: Lazy<'a>,
}

pub fn read_line(reading: &mut Reading<'_>, line: &str) -> serde_json::Result<()> {
    let opening = &line[..line.floor_char_boundary(160)];
    let raw = opening.contains(r#""type":"response_item""#);
    let plans = || reading.wants_everything() && opening.contains(r#"_call""#) && line.contains("update_plan");
    if raw && !plans() || opening.contains(r#""type":"world_state""#) {
        return Ok(());
    }
    let Row { timestamp, r#type, payload } = serde_json::from_str(line)?;
    let mark = Mark { time: timestamp, key: payload.item.id };
    match (r#type, payload.r#type) {
        ("session_meta", _) => reading.announce(mark, payload.id.unwrap_or_default(), payload.cwd),
        ("compacted", _) => reading.give(mark, Item::Compaction),
        ("turn_context", _) => reading.model = payload.model,
        ("event_msg", "item_completed") => completed(reading, mark, &payload),
        ("event_msg", "thread_rolled_back") => {
            reading.rewind_from(mark, reading.cursor.turns.len().saturating_sub(payload.num_turns));
        }
        ("event_msg", "token_count") => {
            let Some(Info { last_token_usage: last, total_token_usage, model_context_window: window }) = payload.info
            else {
                return Ok(());
            };
            let (input, output, model) = (last.input_tokens, last.output_tokens, reading.model.clone());
            let usage = Usage { context: last.total_tokens, input, output, window, model };
            reading.usage(mark, digest((total_token_usage.total_tokens, last.total_tokens)), usage);
        }
        ("response_item", "function_call" | "custom_tool_call") if reading.wants_everything() => {
            if let Some(plan) = plan(&payload) {
                let call = tools::call(payload.id, "update_plan", plan, Path::new(""));
                reading.give(Mark { key: payload.id, ..mark }, Item::Tool(call, Outcome::default()));
            }
        }
        _ => {}
    }
    Ok(())
}

fn completed(reading: &mut Reading<'_>, mark: Mark<'_>, payload: &Payload<'_>) {
    let item = &payload.item;
    let call = |tool: &str, input: Value| tools::call(item.id, tool, input, Path::new(""));
    let outcome = Outcome { failed: item.status.is_some_and(|status| status != "completed"), ..Outcome::default() };
    match item.r#type {
        "UserMessage" => {
            let text = item.content.text();
            let turn = payload.turn_id.or(item.id).unwrap_or_default();
            if !tools::typed(&text).is_empty() {
                reading.prompt(mark, tools::typed(&text), turn.to_owned(), 0);
            }
        }
        _ if !reading.wants_everything() => {}
        "AgentMessage" => reading.reply(mark, item.content.text()),
        "CommandExecution" => {
            let command = tools::command_line(&item.command);
            let outcome = Outcome::of_command(item.exit_code, item.aggregated_output.text());
            reading.give(mark, Item::Tool(call("Bash", json!({ "command": command })), outcome));
        }
        "FileChange" => {
            let (mut paths, mut written) = (Vec::new(), Vec::new());
            for (path, change) in item.changes.value().as_object().into_iter().flatten() {
                paths.extend([path.as_str()].into_iter().chain(change["move_path"].as_str()).map(PathBuf::from));
                written.extend(change["unified_diff"].as_str().map(tools::added_lines));
                written.extend(change["content"].as_str().filter(|_| change["type"] == "add").map(str::to_owned));
            }
            let action = Action::Edit { paths, written: written.join("\n") };
            reading.give(mark, Item::Tool(Call { action, ..call("apply_patch", Value::Null) }, outcome));
        }
        "McpToolCall" => {
            let name = format!("mcp__{}__{}", item.server, item.tool);
            reading.give(mark, Item::Tool(call(&name, item.arguments.value()), outcome));
        }
        _ => {}
    }
}

/// Current models update their plan from JavaScript, as `tools.update_plan({plan: […]})`.
fn plan(payload: &Payload<'_>) -> Option<Value> {
    let input = payload.input.text();
    if payload.name == Some("update_plan") {
        return json::parse(input.as_bytes()).ok();
    }
    let (_, rest) = input.rsplit_once("tools.update_plan(")?;
    let mut ends = rest.match_indices(')').map(|(at, _)| &rest[..at]).filter(|text| text.trim_end().ends_with('}'));
    ends.by_ref().take(8).find_map(|literal| jsonc_parser::parse_to_serde_value(literal, &Default::default()).ok())
}

/// The hook's payload has no exit code, but the transcript has it by the time that the hook runs.
pub fn exit_code(transcript: &Path, call: &str) -> Option<i32> {
    let (mut file, length) = super::open(transcript).ok()?;
    let needle = format!(r#""id":{}"#, json!(call));
    [32 << 10, 4 * TAIL].into_iter().find_map(|reach| {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(reach))).ok()?;
        file.by_ref().take(reach).read_to_end(&mut tail).ok()?;
        memmem::rfind_iter(&tail, &needle).find_map(|at| {
            let start = memchr::memrchr(b'\n', &tail[..at]).map_or(0, |newline| newline + 1);
            let row: Row<'_> = serde_json::Deserializer::from_slice(&tail[start..]).into_iter().next()?.ok()?;
            row.payload.item.exit_code
        })
    })
}
