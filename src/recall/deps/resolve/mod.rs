//! From a module's name, as an import writes it, to its file, by each language's own rules.
//!
//! Resolution asks only whether paths exist, so it works as well on the disk, for a hook, as on a listing.

mod go;
mod python;
mod rust;
mod script;

use serde::{Deserialize, Serialize};

pub use self::rust::Crates;
use super::paths::file_name;

/// What resolution needs to know of the work tree.
pub trait Files {
    fn is_file(&self, path: &str) -> bool;
    fn is_folder(&self, path: &str) -> bool;
}

/// What the project's manifests say about where modules are.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    pub go: go::Modules,
    pub python: python::Roots,
    pub rust: rust::Crates,
    pub script: script::Packages,
}

impl Layout {
    pub fn is_manifest(path: &str) -> bool {
        let name = file_name(path);
        matches!(name, "go.mod" | "Cargo.toml" | "package.json" | "pyproject.toml" | "setup.py" | "setup.cfg")
            || ((name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json"))
    }

    /// A manifest that does not parse says nothing, as it may be in the middle of an edit.
    pub fn read<'a>(manifests: impl Iterator<Item = &'a str>, read: &dyn Fn(&str) -> Option<String>) -> Self {
        let read = |path: &str| read(path).map(|text| text.trim_start_matches('\u{feff}').to_owned());
        let mut layout = Self::default();
        for path in manifests {
            let text = read(path).unwrap_or_default();
            match file_name(path) {
                "go.mod" => layout.go.add(path, &text),
                "Cargo.toml" => layout.rust.add(path, &text),
                "package.json" => layout.script.add_package(path, &text),
                "pyproject.toml" | "setup.py" | "setup.cfg" => layout.python.add(path, &text),
                _ => layout.script.add_config(path, &read),
            }
        }
        layout
    }
}

/// What is left of `name` after `prefix`, if that ends between two of its `/`-separated parts.
fn below<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    name.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}
