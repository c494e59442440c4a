//! Claude Code's transcript: a tree of lines, one for each block of a message. A rewind shows only as a fork.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Item, Mark, Reading, Usage, remember};
use crate::hosts::digest;
use crate::hosts::event::{Action, Outcome};
use crate::hosts::json::Lazy;
use crate::hosts::tools;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row<'a> {
    r#type: &'a str,
    subtype: Option<&'a str>,
    uuid: Option<&'a str>,
    parent_uuid: Option<&'a str>,
    prompt_id: Option<&'a str>,
    session_id: Option<&'a str>,
    timestamp: Option<&'a str>,
    #[serde(borrow)]
    cwd: Cow<'a, str>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    #[serde(borrow)]
    message: Message<'a>,
    #[serde(borrow)]
    tool_use_result: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    id: Option<&'a str>,
    model: Option<&'a str>,
    #[serde(borrow)]
    content: Lazy<'a>,
    usage: Option<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input_tokens: u32,
    cache_creation_input_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    output_tokens: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    r#type: &'a str,
    id: Option<&'a str>,
    name: &'a str,
    tool_use_id: Option<&'a str>,
    is_error: Option<bool>,
    #[serde(borrow)]
    text: Lazy<'a>,
    #[serde(borrow)]
    input: Lazy<'a>,
    #[serde(borrow)]
    content: Lazy<'a>,
}

pub fn read_line(reading: &mut Reading<'_>, line: &str) -> serde_json::Result<()> {
    // Copies of whole API requests are most of a file's bytes.
    if line.starts_with(r#"{"type":"api-request"#) || line.starts_with(r#"{"type":"file-history"#) {
        return Ok(());
    }
    let row: Row<'_> = serde_json::from_str(line)?;
    let mark = Mark { time: row.timestamp, key: row.uuid };
    if row.uuid.is_none() && !matches!(row.r#type, "user" | "assistant" | "system") {
        return Ok(());
    }
    reading.cursor.linked |= row.parent_uuid.is_some();
    if let Some(id) = row.session_id.filter(|_| !reading.cursor.announced && !row.cwd.is_empty()) {
        reading.announce(mark, id, Some(PathBuf::from(&*row.cwd)));
    }
    let content = row.message.content;
    let blocks: Vec<Block<'_>> =
        if content.raw().starts_with('[') { serde_json::from_str(content.raw())? } else { Vec::new() };
    match row.r#type {
        "assistant" => assistant(reading, mark, &row, &blocks),
        "user" if blocks.iter().any(|block| block.r#type == "tool_result") => results(reading, mark, &row, &blocks),
        "user" if !row.is_meta && !row.is_compact_summary && !row.is_sidechain => prompt(reading, mark, &row),
        "system" if row.subtype == Some("compact_boundary") => reading.give(mark, Item::Compaction),
        // A session that is resumed after a rewind forks with its start-up hooks, before any prompt.
        "attachment" if row.parent_uuid.is_some() && !row.is_sidechain => {
            reading.rewind_to(mark, digest(row.parent_uuid));
        }
        _ => {}
    }
    Ok(())
}

/// A prompt with the parent of an earlier prompt takes its place.
fn prompt(reading: &mut Reading<'_>, mark: Mark<'_>, row: &Row<'_>) {
    let text = row.message.content.text();
    let turn = row.prompt_id.or(row.uuid).map_or_else(|| reading.at.to_string(), str::to_owned);
    let known = reading.cursor.turns.iter().any(|(known, _)| *known == turn);
    let text = tools::typed(&text);
    if !text.is_empty() {
        if !known && reading.cursor.linked {
            reading.rewind_to(mark, digest(row.parent_uuid));
        }
        reading.prompt(mark, text, turn, digest(row.parent_uuid));
    }
}

fn assistant(reading: &mut Reading<'_>, mark: Mark<'_>, row: &Row<'_>, blocks: &[Block<'_>]) {
    if let Some(tokens) = &row.message.usage {
        let cached = [tokens.cache_creation_input_tokens, tokens.cache_read_input_tokens];
        let input = u64::from(tokens.input_tokens) + cached.into_iter().flatten().map(u64::from).sum::<u64>();
        let (output, model) = (u64::from(tokens.output_tokens), row.message.model.map(str::to_owned));
        let usage = Usage { context: input + output, input, output, window: None, model };
        reading.usage(mark, row.message.id.or(row.uuid).map_or(reading.at, digest), usage);
    }
    if !reading.wants_everything() {
        return;
    }
    for block in blocks {
        match block.r#type {
            "text" => reading.reply(mark, block.text.text()),
            "tool_use" => {
                let call = tools::call(block.id, block.name, block.input.value(), Path::new(&*row.cwd));
                remember(&mut reading.unanswered, (reading.at, call));
            }
            _ => {}
        }
    }
}

fn results(reading: &mut Reading<'_>, mark: Mark<'_>, row: &Row<'_>, blocks: &[Block<'_>]) {
    for block in blocks.iter().filter(|block| block.r#type == "tool_result") {
        let asked = reading.unanswered.iter().position(|(_, call)| call.id.as_deref() == block.tool_use_id);
        let Some((_, mut call)) = asked.and_then(|index| reading.unanswered.remove(index)) else { continue };
        tools::name_new_task(&mut call, || row.tool_use_result.value());
        let outcome = match call.action {
            _ if block.is_error == Some(true) => tools::claude_failure(&block.content.text()),
            Action::Shell { .. } => tools::claude_command(&row.tool_use_result.value(), block.content.text()),
            _ => Outcome::default(),
        };
        reading.give(Mark { key: block.tool_use_id, ..mark }, Item::Tool(call, outcome));
    }
}
