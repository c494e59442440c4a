//! Reads the project's manifests, such as `Cargo.toml` and `package.json`.

use serde::{Deserialize, Serialize};

use super::{go, javascript, python, rust};
use crate::recall::deps::paths::file_name;

/// What the project's manifests say about where modules are.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct ProjectLayout {
    pub go: go::Modules,
    pub python: python::Roots,
    pub rust: rust::Crates,
    pub script: javascript::Packages,
}

impl ProjectLayout {
    pub(crate) fn is_manifest(path: &str) -> bool {
        let name = file_name(path);
        matches!(name, "go.mod" | "Cargo.toml" | "package.json" | "pyproject.toml" | "setup.py" | "setup.cfg")
            || ((name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json"))
    }

    /// Reads the given manifests. One that does not parse is skipped, as someone may be editing it.
    pub(crate) fn read<'a>(manifests: impl Iterator<Item = &'a str>, read: &dyn Fn(&str) -> Option<String>) -> Self {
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
