//! The Claude Code plugin and its marketplace, made from the definitions that `init` uses.
//!
//! Claude Code reads them from `hooks/` in this repository, and a test keeps those files equal to these.

use serde_json::{Value, json};

use super::part::json::{self, Setting};
use super::{settings, templates};
use crate::error::Result;
use crate::hosts::Host;
use crate::render::Lang;

const NAME: &str = "flightwake";
const DESCRIPTION: &str =
    "Briefs each session from the repository's records, and records new ones. Needs git-flightwake on PATH.";
const COMPACT: &str = "Lets the compact_now tool compact an interactive session and resume its work.";

/// Each file's path below `hooks/`, and its text.
pub fn files() -> Result<Vec<(String, String)>> {
    let pretty = |value: Value| format!("{value:#}\n");
    let holding =
        |setting: Setting| -> Result<String> { Ok(json::add("", &[setting], false)?.text.unwrap_or_default()) };
    let owner = json!({"name": env!("CARGO_PKG_NAME")});
    let marketplace = json!({
        "name": env!("CARGO_PKG_NAME"),
        "owner": owner,
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "plugins": [
            {"name": NAME, "source": "./plugin", "description": DESCRIPTION},
            {"name": "flightwake-compact", "source": "./compact", "description": COMPACT},
        ],
    });
    let manifest = json!({
        "name": NAME,
        "version": env!("CARGO_PKG_VERSION"),
        "description": DESCRIPTION,
        "author": owner,
        "license": env!("CARGO_PKG_LICENSE"),
    });
    let mut files = vec![
        (".claude-plugin/marketplace.json".to_owned(), pretty(marketplace)),
        ("plugin/.claude-plugin/plugin.json".to_owned(), pretty(manifest)),
        ("plugin/hooks/hooks.json".to_owned(), holding(settings::plugin_hooks())?),
        ("plugin/.mcp.json".to_owned(), holding(settings::server(Host::Claude))?),
    ];
    files.extend(templates::skills(Lang::En).map(|(name, text)| (format!("plugin/skills/{name}/SKILL.md"), text)));
    Ok(files)
}
