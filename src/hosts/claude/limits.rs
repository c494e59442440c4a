//! When Claude Code compacts its context.

use std::env;
use std::path::Path;

use serde_json::Value;

use super::settings::{LOCAL, SHARED, USER};
use crate::hosts::json;

/// The user's own limit in tokens, from the environment or else from the settings file that wins.
pub(crate) fn configured(project: &Path, user_folder: &Path) -> Option<u64> {
    let setting = |path: &Path| match json::read_settings(path)?.get("autoCompactWindow")? {
        Value::String(text) => parse_tokens(text),
        number => parse_tokens(&number.to_string()),
    };
    let files = [project.join(LOCAL), project.join(SHARED), user_folder.join(USER)];
    let variable = env::var("CLAUDE_CODE_AUTO_COMPACT_WINDOW").ok().and_then(|text| parse_tokens(&text));
    variable.or_else(|| files.iter().find_map(|path| setting(path)))
}

/// Claude Code reserves part of a large window, and compacts some way before what is left is full.
pub(crate) fn trigger(window: Option<u64>, limit: Option<u64>) -> Option<u64> {
    let usable = window.map(|window| if window > 200_000 { window - 33_000 } else { window });
    let full = limit.into_iter().chain(usable).min()?;
    Some(full - (full / 3).min(32_000))
}

/// Claude Code accepts `500k` and `1M`, and reads a bare number from 100 to 1000 as thousands.
fn parse_tokens(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let number: f64 = text.trim_end_matches(['k', 'm']).parse().ok()?;
    let unit = match text.chars().last()? {
        'm' => 1e6,
        last if last == 'k' || number <= 1000.0 => 1e3,
        _ => 1.0,
    };
    Some((number * unit) as u64).filter(|&tokens| tokens >= 100_000)
}
