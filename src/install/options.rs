//! The options of an installation: what was asked for now, else what was chosen before, else what the files show.

use std::path::Path;

use clap::ValueEnum;

use super::config::{AGENTS, DISPLAY_REF, LANG, PRIVATE, STATUSLINE};
use super::owned::{self, CLAUDE_LOCAL, CLAUDE_SHARED, INSTRUCTION_FILES};
use super::part::block::INSTRUCTIONS;
use super::part::{json, stamp};
use super::{files, npm, settings};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::hosts::{Host, MCP_RECALL_TOOLS};
use crate::recall;
use crate::render::Lang;

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub hosts: Option<Vec<Host>>,
    pub lang: Option<Lang>,
    pub private: bool,
    pub statusline: bool,
    pub recall: bool,
    /// Replace what the user has edited.
    pub force: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub hosts: Vec<Host>,
    /// The hosts are a choice to remember, and not only what was found set up.
    pub hosts_are_chosen: bool,
    pub lang: Lang,
    pub private: bool,
    /// Nobody asked for privacy, but the npm package's records were kept private.
    pub private_like_npm: bool,
    pub statusline: bool,
    pub recall: bool,
}

impl Options {
    /// Only `init` may `detect`: choose hosts that nobody has set up, or find that an installed clone should be private.
    pub fn resolve(repo: &Repo, request: &Request, detect: bool) -> Result<Self> {
        let text = |path: &str| repo.root().map(|root| files::peek(&root.join(path))).unwrap_or_default();
        let claude = text(CLAUDE_SHARED) + &text(CLAUDE_LOCAL);
        let chosen = repo.config_bool(PRIVATE)?;
        let private_like_npm =
            !request.private && chosen.is_none() && (detect || !is_installed(repo)) && npm::was_private(repo)?;
        let lang = match (request.lang, repo.config(LANG)) {
            (Some(lang), _) => lang,
            (None, Some(name)) => name.parse().map_err(|_| bad_setting(LANG, &name, "--lang en"))?,
            (None, None) => INSTRUCTION_FILES.iter().find_map(|path| lang_of(&text(path))).unwrap_or_default(),
        };
        let has_status_line = json::runs(&claude, "statusline") || claude.contains(npm::STATUS_LINE);
        Ok(Self {
            hosts: hosts(repo, request, detect)?,
            hosts_are_chosen: detect,
            lang,
            private: request.private || chosen == Some(true) || private_like_npm,
            private_like_npm,
            statusline: request.statusline || repo.config_bool(STATUSLINE)?.unwrap_or(has_status_line),
            recall: request.recall
                || recall::is_enabled(repo)
                || MCP_RECALL_TOOLS.iter().any(|tool| claude.contains(&settings::allow_rule(tool))),
        })
    }
}

/// Whether `init` or `doctor --fix` has run in this clone.
pub fn is_installed(repo: &Repo) -> bool {
    repo.config(AGENTS).is_some() || repo.config_all(DISPLAY_REF.0).iter().any(|value| value == DISPLAY_REF.1)
}

/// The hosts of a list such as `claude,codex`, or of `none`.
pub fn parse_hosts(list: &str) -> Result<Vec<Host>, String> {
    let names = list.split([',', ' ']).filter(|name| !name.is_empty());
    if list.trim().eq_ignore_ascii_case("none") {
        return Ok(Vec::new());
    }
    let unknown = |name: &str| format!("'{name}' is not one of claude, codex, gemini and cursor, or none alone");
    let hosts: Vec<_> =
        names.map(|name| Host::from_str(name, true).map_err(|_| unknown(name))).collect::<Result<_, _>>()?;
    if hosts.is_empty() { Err(unknown(list)) } else { Ok(hosts) }
}

/// Naming a host adds it to those chosen before. Only `uninstall` takes one out.
fn hosts(repo: &Repo, request: &Request, detect: bool) -> Result<Vec<Host>> {
    let before =
        repo.config(AGENTS).map(|list| parse_hosts(&list).map_err(|_| bad_setting(AGENTS, &list, "--agents LIST")));
    let wanted = match (&request.hosts, before, repo.root()) {
        (Some(asked), ..) if asked.is_empty() => Vec::new(),
        (Some(asked), before, _) => [asked.clone(), before.and_then(Result::ok).unwrap_or_default()].concat(),
        (None, Some(before), _) => before?,
        (None, None, Some(root)) => found(root, detect),
        (None, None, None) => Vec::new(),
    };
    Ok(Host::ALL.into_iter().filter(|host| wanted.contains(host)).collect())
}

/// The hosts that a teammate set up, so that a second `init` changes no shared file; else those in use.
fn found(root: &Path, detect: bool) -> Vec<Host> {
    let those = |test: &dyn Fn(Host) -> bool| Host::ALL.into_iter().filter(|&host| test(host)).collect::<Vec<_>>();
    let set_up = those(&|host| json::runs(&files::peek(&root.join(owned::hooks_file(host))), "hook agent"));
    if !set_up.is_empty() || !detect {
        return set_up;
    }
    let in_use = those(&|host| owned::signs(host).iter().any(|path| files::exists(&root.join(path))));
    if in_use.is_empty() { vec![Host::Codex] } else { in_use }
}

fn lang_of(instruction_file: &str) -> Option<Lang> {
    let text = files::Style::split(instruction_file).1;
    let block = INSTRUCTIONS.find(&text).ok()??;
    if npm::is_block(&block) { npm::lang(&block) } else { stamp::lang(block.body) }
}

fn bad_setting(key: &str, value: &str, flag: &str) -> Error {
    Error::new(format!("the setting {key} cannot be '{value}'")).hint(format!("git flightwake init {flag}"))
}
