//! The files of the hosts' plugins. Hosts read them from `hooks/` in this repository, and a test keeps those current.

use super::part::json;
use super::templates;
use crate::error::Result;
use crate::hosts::HostId;
use crate::messages::Lang;

/// Each file's path below `hooks/`, and its text.
pub fn files() -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for plugin in HostId::ALL.iter().filter_map(|host| host.plugin()) {
        files.extend(plugin.manifests.into_iter().map(|(path, value)| (path.to_owned(), format!("{value:#}\n"))));
        for (path, setting) in plugin.settings {
            files.push((path.to_owned(), json::add("", &[setting], false)?.text.unwrap_or_default()));
        }
        let folder = plugin.skills_folder;
        files.extend(templates::skills(Lang::En).map(|(name, text)| (format!("{folder}/{name}/SKILL.md"), text)));
    }
    Ok(files)
}
