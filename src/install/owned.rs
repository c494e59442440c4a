//! The one list of what we own in the work tree. `init` writes nowhere else there.

use std::path::Path;

use super::files;
use super::options::Options;
use super::part::Part;
use super::part::json::{self, Setting};
use super::{settings, templates};
use crate::hosts;
use crate::hosts::Host::{self, Claude, Codex, Cursor, Gemini};

pub const INSTRUCTION_FILES: [&str; 5] =
    ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"];

pub const CLAUDE_SHARED: &str = ".claude/settings.json";
pub const CLAUDE_LOCAL: &str = ".claude/settings.local.json";

/// Our part of one file.
pub struct Piece {
    /// From the root of the work tree.
    pub path: String,
    pub what: &'static str,
    pub part: Part,
    pub want: Want,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Want {
    Present,
    /// It is for a host that was not asked for, and may be a teammate's.
    Either,
    Absent,
}

pub fn pieces(root: &Path, options: &Options) -> Vec<Piece> {
    let asked = |hosts: &[Host]| hosts.iter().any(|host| options.hosts.contains(host));
    let mut pieces = Vec::new();
    let mut own = |path: &str, what, part, wanted: bool| {
        // Claude Code itself notes in the local settings that our server, or one of its tools, was approved.
        let is_installed_there = || path != CLAUDE_LOCAL || json::runs(&files::peek(&root.join(path)), "hook agent");
        let left_from_private =
            !options.private && path.contains(".local.") && asked(&[Claude]) && is_installed_there();
        let want = match (wanted, left_from_private) {
            (true, _) => Want::Present,
            (false, true) => Want::Absent,
            (false, false) => Want::Either,
        };
        pieces.push(Piece { path: path.to_owned(), what, part, want });
    };

    let real = |path: &str| files::real(&root.join(path)).ok();
    let homes: Vec<_> = options.hosts.iter().map(|&host| (host, instruction_file(root, host, options))).collect();
    for path in INSTRUCTION_FILES {
        let readers: Vec<_> =
            homes.iter().filter(|(_, home)| real(home) == real(path)).map(|&(host, _)| host).collect();
        let wanted = homes.iter().any(|&(_, home)| home == path);
        own(path, "instructions", Part::Instructions(templates::instructions(options.lang, &readers)), wanted);
    }

    for (folder, readers) in [(".claude", &[Claude][..]), (".agents", &[Codex, Gemini, Cursor])] {
        for (name, text) in templates::skills(options.lang) {
            own(&format!("{folder}/skills/{name}/SKILL.md"), "skill", Part::Skill(text), asked(readers));
        }
    }

    let claude = settings::claude(options.recall, options.statusline && other_status_line(root).is_none());
    for (path, private) in [(CLAUDE_SHARED, false), (CLAUDE_LOCAL, true)] {
        own(path, "hooks, allow rules", Part::Json(claude.clone()), asked(&[Claude]) && options.private == private);
    }
    for (host, path, what, part) in [
        (Claude, ".mcp.json", "MCP server", Part::Json(vec![settings::server(Claude)])),
        (Codex, hooks_file(Codex), "hooks", Part::Json(vec![settings::hooks(Codex)])),
        (Codex, ".codex/config.toml", "MCP server", Part::CodexServer),
        (
            Gemini,
            hooks_file(Gemini),
            "hooks, MCP server",
            Part::Json(vec![settings::hooks(Gemini), settings::server(Gemini)]),
        ),
        (Cursor, hooks_file(Cursor), "hooks", Part::Json(vec![Setting::Version, settings::hooks(Cursor)])),
        (Cursor, ".cursor/mcp.json", "MCP server", Part::Json(vec![settings::server(Cursor)])),
    ] {
        own(path, what, part, asked(&[host]));
    }
    pieces
}

/// Where a host's shared hooks are.
pub fn hooks_file(host: Host) -> &'static str {
    match host {
        Claude => CLAUDE_SHARED,
        Codex => ".codex/hooks.json",
        Gemini => ".gemini/settings.json",
        Cursor => ".cursor/hooks.json",
    }
}

/// The files and folders that show a host to be in use.
pub fn signs(host: Host) -> &'static [&'static str] {
    match host {
        Claude => &["CLAUDE.md", "CLAUDE.local.md", ".claude"],
        Codex => &["AGENTS.md", ".codex"],
        Gemini => &["GEMINI.md", ".gemini"],
        Cursor => &[".cursor", ".cursorrules"],
    }
}

/// The file in which a host will find the instruction block, once.
fn instruction_file(root: &Path, host: Host, options: &Options) -> &'static str {
    let own: &[&str] = match host {
        Claude if options.private => return "CLAUDE.local.md",
        Claude => &["CLAUDE.md", ".claude/CLAUDE.md"],
        Gemini => &["GEMINI.md"],
        Codex | Cursor => return "AGENTS.md",
    };
    let text = |path: &str| files::peek(&root.join(path));
    let exists = |path: &str| files::exists(&root.join(path));
    if let Some(path) = own.iter().find(|path| text(path).contains("<!-- flightwake:begin")) {
        return path;
    }
    match own.iter().find(|path| exists(path)) {
        Some(path) if stands_for_agents_md(&text(path)) => "AGENTS.md",
        Some(path) => path,
        // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so making one would hide the user's text.
        None if host == Claude && exists("AGENTS.md") => "AGENTS.md",
        None => own[0],
    }
}

/// It imports AGENTS.md, or is a link to it as git checks one out where there are no links.
fn stands_for_agents_md(text: &str) -> bool {
    text == "AGENTS.md"
        || text.lines().any(|line| matches!(line.trim(), "@AGENTS.md" | "@./AGENTS.md" | "@../AGENTS.md"))
}

/// The settings file, the user's own included, whose status line ours would replace or hide.
pub fn other_status_line(root: &Path) -> Option<std::path::PathBuf> {
    let places = [root.join(CLAUDE_LOCAL), root.join(CLAUDE_SHARED), hosts::folder(Claude).join("settings.json")];
    let (path, command) = places.into_iter().find_map(|path| {
        let command = json::status_line(&files::Style::split(&files::peek(&path)).1)?;
        Some((path, command))
    })?;
    (!json::runs(&command, "statusline") && !super::npm::is_command(&command)).then_some(path)
}
