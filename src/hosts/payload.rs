//! A hook's standard input, as a neutral event.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::json::{self, string};
use super::{Host, MCP_SERVER, tools, transcript};
use crate::error::{Context, Error, Result};
use crate::hosts::digest;
use crate::hosts::event::{Action, Call, Event, EventKind, Outcome, Source};

pub struct Payload {
    /// The event's name in the host's spelling, which the answer must repeat.
    pub name: String,
    pub event: Event,
}

/// `Ok(None)` is an event that we have no use for.
pub fn parse(input: &[u8], declared: Option<Host>) -> Result<Option<Payload>> {
    let mut payload = json::parse(input).context(|| "the hook's input is not JSON")?;
    let required = |keys: &[&str]| {
        let missing = || Error::new(format!("the hook's input has no {}", keys[0]));
        string(&payload, keys).map(str::to_owned).ok_or_else(missing)
    };
    let name = required(&["hook_event_name"])?;
    let host = identify(&payload, &name, declared);
    let session = required(if host == Host::Cursor { &["conversation_id", "session_id"] } else { &["session_id"] })?;
    if is_before_tool(&name) {
        required(&["tool_name"])?;
    }
    let project = match host {
        Host::Claude => env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from),
        Host::Cursor => payload["workspace_roots"][0].as_str().map(PathBuf::from),
        // Their `cwd` is where they were started.
        Host::Codex | Host::Gemini => None,
    };
    let cwd = match string(&payload, &["cwd"]).map(PathBuf::from).or_else(|| project.clone()) {
        Some(cwd) => cwd,
        None => env::current_dir()?,
    };
    let transcript = string(&payload, &["transcript_path"]).map(PathBuf::from);
    let Some(kind) = kind(&name, host, &mut payload, &cwd, transcript.as_deref()) else { return Ok(None) };
    let turn = match (&kind, host) {
        (EventKind::Prompt(text), Host::Gemini) => Some(transcript::turn_named_by(text)),
        _ => string(&payload, &["prompt_id", "turn_id", "generation_id"]).map(str::to_owned),
    };
    let stamp = string(&payload, &["tool_use_id", "timestamp"]).map(digest);
    let subagent = string(&payload, &["agent_id", "subagent_id"]).map(str::to_owned);
    let window = payload["context_window"]["context_window_size"].as_u64().or(payload["context_window_size"].as_u64());
    let event = Event { host, session, cwd, project, transcript, turn, subagent, window, stamp, kind };
    Ok(Some(Payload { name, event }))
}

/// What can be answered in place of a payload that [`parse`] refused, given its [top level](super::Skim). `None` if it
/// is known not to announce a tool call.
pub fn unreadable_call(top_level: &Value, declared: Option<Host>) -> Option<Payload> {
    let given_name = string(top_level, &["hook_event_name"]);
    let has_result = ["tool_response", "tool_output"].iter().any(|key| top_level.get(key).is_some());
    if given_name.map_or(has_result, |name| !is_before_tool(name)) {
        return None;
    }
    let host = identify(top_level, given_name.unwrap_or_default(), declared);
    let name = super::events(host).iter().find(|name| is_before_tool(name))?;
    let stand_in = serde_json::json!({"hook_event_name": name, "session_id": "-", "tool_name": "-", "cwd": "."});
    parse(stand_in.to_string().as_bytes(), Some(host)).ok()?
}

fn is_before_tool(name: &str) -> bool {
    ["PreToolUse", "BeforeTool"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// The payload outranks `--host`: Cursor runs Claude Code's hooks, and Codex loads its plugins.
fn identify(payload: &Value, name: &str, declared: Option<Host>) -> Host {
    let has = |key: &str| !payload[key].is_null();
    let transcript = string(payload, &["transcript_path"]).and_then(|path| Path::new(path).file_name()?.to_str());
    if has("cursor_version") || has("conversation_id") {
        Host::Cursor
    } else if has("turn_id") || transcript.is_some_and(|file| file.starts_with("rollout-")) {
        Host::Codex
    } else if name.starts_with("Before") || name.starts_with("After") {
        Host::Gemini
    } else {
        declared.unwrap_or(if has("timestamp") { Host::Gemini } else { Host::Claude })
    }
}

fn kind(name: &str, host: Host, payload: &mut Value, cwd: &Path, transcript: Option<&Path>) -> Option<EventKind> {
    let mut call = || {
        let input = payload.get_mut("tool_input").map(Value::take).unwrap_or_default();
        Some(tools::call(string(payload, &["tool_use_id"]), string(payload, &["tool_name"])?, input, cwd))
    };
    Some(match name.to_ascii_lowercase().as_str() {
        _ if is_before_tool(name) => EventKind::BeforeTool(call()?),
        "posttooluse" | "aftertool" => {
            let mut call = call()?;
            tools::name_new_task(&mut call, || payload["tool_response"].clone());
            let outcome = outcome(host, &call, payload, transcript);
            EventKind::AfterTool(call, outcome)
        }
        "posttoolusefailure" => {
            let call = call()?;
            let outcome = match string(payload, &["error", "error_message"]).unwrap_or_default() {
                // Being interrupted teaches nothing about the command.
                _ if payload["is_interrupt"] == true => Outcome::failure(""),
                error if host == Host::Claude => tools::claude_failure(error),
                error => Outcome::failure(error),
            };
            EventKind::AfterTool(call, outcome)
        }
        "sessionstart" => EventKind::Start(match payload["source"].as_str() {
            Some("resume") => Source::Resume,
            Some("compact") => Source::Compact,
            _ => Source::Startup,
        }),
        "subagentstart" => EventKind::SubagentStart,
        "userpromptsubmit" | "beforeagent" | "beforesubmitprompt" => {
            EventKind::Prompt(tools::typed(payload["prompt"].as_str().unwrap_or_default()).to_owned())
        }
        "afteragentresponse" => EventKind::Replied(string(payload, &["text"])?.to_owned()),
        "stop" | "afteragent" => EventKind::Stop {
            reply: string(payload, &["last_assistant_message"]).map(str::to_owned).or_else(|| {
                // Gemini CLI runs all of a turn's replies together.
                let all = string(payload, &["prompt_response"])?.trim_end();
                let last = transcript.and_then(|path| transcript::last_reply(host, path));
                Some(last.filter(|last| all.ends_with(last.trim_end())).unwrap_or(all.to_owned()))
            }),
            continued: payload["stop_hook_active"] == true
                || payload["loop_count"].as_u64().is_some_and(|count| count > 0)
                || string(payload, &["status"]).is_some_and(|status| status != "completed"),
        },
        "precompact" => EventKind::BeforeCompaction { automatic: payload["trigger"] != "manual" },
        "sessionend" => EventKind::End,
        _ => return None,
    })
}

/// An event after a tool does not mean that the tool succeeded, and each host hides the exit code somewhere else.
fn outcome(host: Host, call: &Call, payload: &Value, transcript: Option<&Path>) -> Outcome {
    let response = &payload["tool_response"];
    if host == Host::Gemini && !response["error"].is_null() {
        return Outcome::failure(string(&response["error"], &["message"]).unwrap_or_default());
    }
    if !matches!(call.action, Action::Shell { .. }) {
        let is_our_writer =
            call.tool.contains(MCP_SERVER) && ["decide", "trap"].iter().any(|it| call.tool.ends_with(it));
        return Outcome {
            output: if is_our_writer { response.to_string() } else { String::new() },
            ..Outcome::default()
        };
    }
    let streams = |result: &Value| {
        ["stdout", "output", "stderr"].iter().filter_map(|key| string(result, &[key])).collect::<Vec<_>>().join("\n")
    };
    match host {
        Host::Claude => tools::claude_command(response, streams(response)),
        Host::Gemini => tools::gemini_command(&response["llmContent"]),
        Host::Codex => {
            let exit = transcript.zip(call.id.as_deref()).and_then(|(path, id)| transcript::codex_exit_code(path, id));
            // With a transcript, no exit code means that the sandbox refused the command.
            let finished = !transcript.is_some_and(Path::exists);
            Outcome { finished, ..Outcome::of_command(exit, json::text(response)) }
        }
        Host::Cursor => {
            let text = json::text(&payload["tool_output"]);
            match json::parse(text.as_bytes()) {
                Ok(result) if result.is_object() => {
                    Outcome::of_command(result["exitCode"].as_i64().map(|code| code as i32), streams(&result))
                }
                _ => Outcome::of_command(None, text),
            }
        }
    }
}
