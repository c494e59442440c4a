//! The JSON that a host sends to its status line command. Every host that has one uses the same shape.

use std::path::PathBuf;

use super::json::{self, string};

#[derive(Debug, Default, PartialEq)]
pub struct StatusInput {
    pub session: Option<String>,
    pub cwd: Option<PathBuf>,
    pub project: Option<PathBuf>,
    pub tokens: Option<u64>,
    pub window: Option<u64>,
}

/// Whatever is missing or unreadable is left out: the line is still worth showing without it.
pub fn parse(input: &[u8]) -> StatusInput {
    let input = json::parse(input).unwrap_or_default();
    let context = &input["context_window"];
    // The host's own `used_percentage` is not tokens over window, so it is the last resort.
    let parts = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let tokens = parts.iter().filter_map(|key| context["current_usage"][key].as_u64()).reduce(u64::saturating_add);
    let window = context["context_window_size"].as_u64().filter(|&window| window > 0);
    let estimate = || Some((context["used_percentage"].as_f64()? / 100.0 * window? as f64) as u64);
    StatusInput {
        session: string(&input, &["session_id"]).map(str::to_owned),
        cwd: string(&input["workspace"], &["current_dir"]).or(string(&input, &["cwd"])).map(PathBuf::from),
        project: string(&input["workspace"], &["project_dir"]).map(PathBuf::from),
        tokens: tokens.or(context["total_input_tokens"].as_u64()).or_else(estimate).filter(|&tokens| tokens > 0),
        window,
    }
}
