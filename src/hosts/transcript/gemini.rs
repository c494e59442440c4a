//! Gemini CLI's transcript: a log of updates, in which a message is written again each time that it grows.

use std::path::Path;

use serde::Deserialize;

use super::{Item, Mark, Reading, Usage, turn_named_by};
use crate::hosts::digest;
use crate::hosts::event::{Action, Outcome};
use crate::hosts::json::Lazy;
use crate::hosts::tools;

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

pub fn read_line(reading: &mut Reading<'_>, line: &str) -> serde_json::Result<()> {
    if line.starts_with(r#"{"$set""#) {
        return Ok(());
    }
    let row: Row<'_> = serde_json::from_str(line)?;
    let mark = Mark { time: row.timestamp, key: row.id };
    if let Some(id) = row.session_id {
        reading.announce(mark, id, reading.cwd.clone());
    } else if row.rewind_to.is_some() {
        reading.rewind_to(mark, digest(row.rewind_to));
    } else if row.patch.as_ref().is_some_and(|patch| !patch.remove_ids.is_empty()) {
        reading.give(mark, Item::Compaction);
    } else if row.r#type == "user" && !row.content.raw().starts_with(r#"[{"functionResponse""#) {
        let text = row.content.text();
        let text = tools::typed(&text);
        if !text.is_empty() && !text.contains("<state_snapshot>") && reading.first_time(digest(row.id)) {
            reading.prompt(mark, text, turn_named_by(text), digest(row.id));
        }
    } else if row.r#type == "gemini" {
        response(reading, mark, &row);
    }
    Ok(())
}

fn response(reading: &mut Reading<'_>, mark: Mark<'_>, row: &Row<'_>) {
    if let Some(Tokens { input, output }) = row.tokens {
        let model = row.model.map(str::to_owned);
        let usage = Usage { context: input.saturating_add(output), input, output, window: None, model };
        reading.usage(mark, digest(row.id), usage);
    }
    if !reading.wants_everything() {
        return;
    }
    let text = row.content.text();
    if !text.is_empty() && text != ACKNOWLEDGEMENT && reading.first_time(digest(row.id)) {
        reading.reply(mark, text);
    }
    for used in row.tool_calls.iter().filter(|used| matches!(used.status, "success" | "error")) {
        if !reading.first_time(digest(used.id)) {
            continue;
        }
        let cwd = reading.cwd.as_deref().unwrap_or(Path::new(""));
        let call = tools::call(Some(used.id), used.name, used.args.value(), cwd);
        let response = |key: &str| used.result.value()[0]["functionResponse"]["response"][key].clone();
        let outcome = match call.action {
            _ if used.status == "error" => Outcome::failure(response("error").as_str().unwrap_or_default()),
            Action::Shell { .. } => tools::gemini_command(&response("output")),
            _ => Outcome::default(),
        };
        reading.give(Mark { key: Some(used.id), ..mark }, Item::Tool(call, outcome));
    }
}
