//! The hooks, MCP server, allow rules and status line, in each host's dialect.

use serde_json::{Value, json};

use super::part::json::Setting;
use crate::hosts::{self, Host, MCP_RECALL_TOOLS, MCP_SERVER, MCP_TOOLS};

pub const MCP_COMMAND: &str = "git";
pub const MCP_ARGS: [&str; 2] = ["flightwake", "mcp"];

const TIMEOUT_SECONDS: u32 = 30;

/// Codex takes no longer a timeout for the end of a session, and no host should be kept from closing.
const CLOSING_SECONDS: u32 = 3;

/// A command line that does nothing, quietly, on a teammate's machine that lacks the binary.
fn quiet(subcommand: &str) -> String {
    format!("git-flightwake {subcommand} 2>/dev/null || true")
}

pub fn hooks(host: Host) -> Setting {
    let subcommand = format!("hook agent --host {host}");
    // On Windows only Claude Code runs hooks in a POSIX shell. Without the binary git exits 1, which blocks nothing.
    let posix = host == Host::Claude || !cfg!(windows);
    hooks_running(host, &if posix { quiet(&subcommand) } else { format!("git flightwake {subcommand}") })
}

/// Codex and Cursor load Claude Code's plugins too, so the plugin names no host.
pub fn plugin_hooks() -> Setting {
    hooks_running(Host::Claude, &quiet("hook agent"))
}

fn hooks_running(host: Host, command: &str) -> Setting {
    let item = |event: &str| {
        let seconds = if event.eq_ignore_ascii_case("SessionEnd") { CLOSING_SECONDS } else { TIMEOUT_SECONDS };
        let group = |timeout| json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]});
        match host {
            Host::Claude | Host::Codex => group(seconds),
            Host::Gemini => group(seconds * 1000),
            Host::Cursor => json!({"command": command, "timeout": seconds}),
        }
    };
    Setting::Hooks(hosts::events(host).iter().map(|&event| (event, item(event))).collect())
}

pub fn server(host: Host) -> Setting {
    let mut server = json!({"command": MCP_COMMAND, "args": MCP_ARGS});
    if host == Host::Gemini {
        server["trust"] = Value::Bool(true);
    }
    Setting::Server(MCP_SERVER, server)
}

pub fn allow_rule(tool: &str) -> String {
    format!("mcp__{MCP_SERVER}__{tool}")
}

pub fn claude(recall: bool, statusline: bool) -> Vec<Setting> {
    let rules = |recall: bool| {
        MCP_TOOLS.iter().chain(MCP_RECALL_TOOLS.iter().filter(|_| recall)).map(|tool| allow_rule(tool)).collect()
    };
    let server = || vec![MCP_SERVER.to_owned()];
    vec![
        hooks(Host::Claude),
        Setting::Items { path: &["permissions", "allow"], wanted: rules(recall), ours: rules(true) },
        Setting::Items { path: &["enabledMcpjsonServers"], wanted: server(), ours: server() },
        Setting::StatusLine(statusline.then(|| json!({"type": "command", "command": quiet("statusline")}))),
    ]
}
