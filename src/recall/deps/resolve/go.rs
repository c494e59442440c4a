//! Go: an import path is a module's path from `go.mod`, followed by a folder.

use serde::{Deserialize, Serialize};

use crate::recall::deps::paths::{join, parent, strip_path_prefix};

/// Each module's path, with its folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Modules(Vec<(String, String)>);

impl Modules {
    pub(crate) fn add(&mut self, manifest: &str, text: &str) {
        for line in text.lines() {
            let words: Vec<_> = line.split("//").next().unwrap_or_default().split_whitespace().collect();
            let (module, folder) = match words[..] {
                ["module", module] => (module, "."),
                ["replace", module, .., "=>", folder] | [module, .., "=>", folder] if folder.starts_with('.') => {
                    (module, folder)
                }
                _ => continue,
            };
            self.0.push((module.trim_matches('"').into(), join(parent(manifest), folder)));
        }
    }

    /// Where the package would be, if its module is one of the project's.
    pub(crate) fn folder(&self, import: &str) -> Option<String> {
        let matches = self.0.iter().filter_map(|(module, folder)| Some((strip_path_prefix(import, module)?, folder)));
        matches.min_by_key(|(rest, _)| rest.len()).map(|(rest, folder)| join(folder, rest))
    }
}
