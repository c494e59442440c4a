//! Each host's hook payloads and transcripts, to and from the neutral types of [`crate::flight`].

mod answer;
mod digest;
pub mod event;
pub mod json;
mod limits;
pub mod mining;
mod payload;
mod skim;
pub mod status;
mod tools;
pub mod transcript;

use std::env;
use std::path::PathBuf;

pub use answer::answer;
pub use limits::compaction_limit;
pub use payload::{Payload, parse, unreadable_call};
pub use skim::Skim;

pub use digest::digest;
pub use event::Host;

/// The name under which hosts know `git flightwake mcp`.
pub const MCP_SERVER: &str = "flightwake";

/// The tools that the server always offers. None runs a command or uses the network.
pub const MCP_TOOLS: &[&str] =
    &["record", "handoff", "decide", "trap", "memory", "search", "why", "checkpoint", "compact_now"];

/// The tools that `init --with recall` adds.
pub const MCP_RECALL_TOOLS: &[&str] = &["mine", "deps"];

/// The events for which a host must run `hook agent`, in its own spelling.
pub fn events(host: Host) -> &'static [&'static str] {
    match host {
        Host::Claude => &[
            "SessionStart",
            "SubagentStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "PostToolUseFailure",
            "Stop",
            "PreCompact",
            "SessionEnd",
        ],
        Host::Codex => &[
            "SessionStart",
            "SubagentStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "Stop",
            "PreCompact",
            "SessionEnd",
        ],
        // PreCompress fires before every model call, so it tells nothing.
        Host::Gemini => &["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"],
        Host::Cursor => &[
            "sessionStart",
            "beforeSubmitPrompt",
            "preToolUse",
            "postToolUse",
            "postToolUseFailure",
            "afterAgentResponse",
            "preCompact",
            "stop",
            "sessionEnd",
        ],
    }
}

/// Where a host keeps the user's own settings and transcripts.
pub fn folder(host: Host) -> PathBuf {
    let set = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = env::home_dir().unwrap_or_default();
    match host {
        Host::Claude => set("CLAUDE_CONFIG_DIR").unwrap_or(home.join(".claude")),
        Host::Codex => set("CODEX_HOME").unwrap_or(home.join(".codex")),
        Host::Gemini => set("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini"),
        Host::Cursor => home.join(".cursor"),
    }
}
