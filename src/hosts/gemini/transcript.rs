//! Gemini CLI's transcript: a log of updates, in which a message is written again each time that it grows.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::tools;
use crate::hosts::digest;
use crate::hosts::event::{Action, Call, Outcome};
use crate::hosts::json::Lazy;
use crate::hosts::tools::typed_text;
use crate::hosts::transcript::parser::{LineInfo, Parser};
use crate::hosts::transcript::{self, Bookmark, Format, Item, Line, Usage, Want};

pub(crate) struct Transcript;

impl Format for Transcript {
    fn folder(&self) -> &'static str {
        "tmp"
    }

    fn file_ending(&self, session: &str) -> Option<String> {
        Some(format!("-{}.jsonl", session.get(..8)?))
    }

    /// The project's path is in a file beside the `chats` folder, and nowhere in a transcript.
    fn started_in(&self, transcript: &Path) -> Option<PathBuf> {
        let chats = transcript.ancestors().find(|dir| dir.ends_with("chats"))?;
        Some(std::fs::read_to_string(chats.with_file_name(".project_root")).ok()?.trim().into())
    }

    fn implied_cwd(&self, transcript: &Path) -> Option<PathBuf> {
        self.started_in(transcript)
    }

    fn parse_line(&self, parser: &mut Parser<'_>, line: &str) -> serde_json::Result<()> {
        parse_line(parser, line)
    }
}

/// One line of the file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row<'a> {
    r#type: &'a str,
    id: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(alias = "startTime")]
    timestamp: Option<&'a str>,
    model: Option<&'a str>,
    tokens: Option<Tokens>,
    #[serde(borrow)]
    content: Lazy<'a>,
    #[serde(borrow)]
    tool_calls: Vec<ToolCall<'a>>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Option<&'a str>,
    #[serde(rename = "$patch")]
    patch: Option<Patch>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input: u64,
    output: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolCall<'a> {
    id: &'a str,
    name: &'a str,
    status: &'a str,
    #[serde(borrow)]
    args: Lazy<'a>,
    #[serde(borrow)]
    result: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Patch {
    remove_ids: Vec<serde::de::IgnoredAny>,
}

/// What the client writes in the model's name after a summary.
const ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";

fn parse_line(parser: &mut Parser<'_>, line: &str) -> serde_json::Result<()> {
    if line.starts_with(r#"{"$set""#) {
        return Ok(());
    }
    let row: Row<'_> = serde_json::from_str(line)?;
    let info = LineInfo { time: row.timestamp, key: row.id };
    if let Some(id) = row.session_id {
        parser.session(info, id, parser.cwd.clone());
    } else if row.rewind_to.is_some() {
        parser.rewind_to(info, digest(row.rewind_to));
    } else if row.patch.as_ref().is_some_and(|patch| !patch.remove_ids.is_empty()) {
        parser.emit(info, Item::Compaction);
    } else if row.r#type == "user" && !row.content.raw().starts_with(r#"[{"functionResponse""#) {
        let text = row.content.text();
        let text = typed_text(&text);
        if !text.is_empty() && !text.contains("<state_snapshot>") && parser.is_first_sight(digest(row.id)) {
            parser.prompt(info, text, turn_id(text), digest(row.id));
        }
    } else if row.r#type == "gemini" {
        response(parser, info, &row);
    }
    Ok(())
}

fn response(parser: &mut Parser<'_>, info: LineInfo<'_>, row: &Row<'_>) {
    if let Some(Tokens { input, output }) = row.tokens {
        let model = row.model.map(str::to_owned);
        let usage = Usage { context: input.saturating_add(output), input, output, window: None, model };
        parser.usage(info, digest(row.id), usage);
    }
    if !parser.wants_everything() {
        return;
    }
    let text = row.content.text();
    if !text.is_empty() && text != ACKNOWLEDGEMENT && parser.is_first_sight(digest(row.id)) {
        parser.reply(info, text);
    }
    for used in row.tool_calls.iter().filter(|used| matches!(used.status, "success" | "error")) {
        if !parser.is_first_sight(digest(used.id)) {
            continue;
        }
        let cwd = parser.cwd.as_deref().unwrap_or(Path::new(""));
        let input = used.args.value();
        let action = tools::action(used.name, &input, cwd);
        let call = Call::new(Some(used.id), used.name, input, action);
        let response = |key: &str| used.result.value()[0]["functionResponse"]["response"][key].clone();
        let outcome = match call.action {
            _ if used.status == "error" => Outcome::failure(response("error").as_str().unwrap_or_default()),
            Action::Shell { .. } => tools::command_outcome(&response("output")),
            _ => Outcome::default(),
        };
        parser.emit(LineInfo { key: Some(used.id), ..info }, Item::Tool(call, outcome));
    }
}

/// The agent's last reply, if it is near the end of the file.
pub(crate) fn last_reply(path: &Path) -> Option<String> {
    let mut bookmark = Bookmark { offset: path.metadata().ok()?.len().saturating_sub(64 << 10), ..Bookmark::default() };
    let mut last = None;
    let mut keep = |line: Line| {
        if let Item::Reply(text) = line.item {
            last = Some(text);
        }
    };
    transcript::read(&Transcript, path, &mut bookmark, Want::Everything, &mut keep).ok().and(last)
}

/// Gemini CLI has no turn ids, so its hooks and its transcript agree on a turn by the prompt's text.
pub(crate) fn turn_id(prompt: &str) -> String {
    format!("{:x}", digest(prompt))
}
