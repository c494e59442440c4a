//! The user's own setting for when a host compacts.

use std::path::Path;
use std::{env, fs};

use serde_json::Value;

use super::{Host, folder};

/// In tokens. `None` leaves it to the host's default for the window.
pub fn compaction_limit(host: Host, project: &Path) -> Option<u64> {
    let json = |path: &Path| -> Option<Value> {
        jsonc_parser::parse_to_serde_value(&fs::read_to_string(path).ok()?, &Default::default()).ok()
    };
    let user = folder(host);
    match host {
        Host::Claude => {
            let files = ["settings.local.json", "settings.json"].map(|name| project.join(".claude").join(name));
            let setting = |path: &Path| match json(path)?.get("autoCompactWindow")? {
                Value::String(text) => tokens(text),
                number => tokens(&number.to_string()),
            };
            let variable = env::var("CLAUDE_CODE_AUTO_COMPACT_WINDOW").ok().and_then(|text| tokens(&text));
            variable.or_else(|| files.into_iter().chain([user.join("settings.json")]).find_map(|path| setting(&path)))
        }
        Host::Codex => [project.join(".codex"), user].iter().find_map(|folder| {
            let config: toml_edit::DocumentMut = fs::read_to_string(folder.join("config.toml")).ok()?.parse().ok()?;
            config.get("model_auto_compact_token_limit")?.as_integer()?.try_into().ok()
        }),
        Host::Gemini => [project.join(".gemini"), user].iter().find_map(|folder| {
            let share = json(&folder.join("settings.json"))?["model"]["compressionThreshold"].as_f64()?;
            Some((share * crate::flight::context::pressure::GEMINI_WINDOW as f64) as u64)
        }),
        Host::Cursor => None,
    }
}

/// Claude Code takes `500k`, `1M`, and 100 to 1000 as thousands.
fn tokens(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let number: f64 = text.trim_end_matches(['k', 'm']).parse().ok()?;
    let unit = match text.chars().last()? {
        'm' => 1e6,
        last if last == 'k' || number <= 1000.0 => 1e3,
        _ => 1.0,
    };
    Some((number * unit) as u64).filter(|&tokens| tokens >= 100_000)
}
