//! Rust: crates by their names in `Cargo.toml`, and the files that `mod` declarations load.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item};

use super::Files;
use crate::recall::deps::paths::{ancestors, file_name, join, parent};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Crates {
    /// The root file of each library, by the name that code knows it by.
    libraries: BTreeMap<String, String>,
    /// Dependencies that go by another name than their package's.
    renamed: BTreeMap<String, String>,
}

impl Crates {
    pub(crate) fn add(&mut self, manifest: &str, text: &str) {
        let settings = text.parse::<DocumentMut>().unwrap_or_default();
        let setting = |table: &str, key: &str| settings.get(table)?.get(key)?.as_str();
        if let Some(name) = setting("lib", "name").or(setting("package", "name")) {
            let root = join(parent(manifest), setting("lib", "path").unwrap_or("src/lib.rs"));
            self.libraries.insert(name.replace('-', "_"), root);
        }
        let shared = settings.get("workspace").and_then(|workspace| workspace.get("dependencies"));
        let tables = [settings.get("dependencies"), settings.get("dev-dependencies"), shared];
        for (alias, dependency) in
            tables.into_iter().flatten().filter_map(Item::as_table_like).flat_map(|table| table.iter())
        {
            if let Some(package) = dependency.get("package").and_then(Item::as_str) {
                self.renamed.insert(alias.replace('-', "_"), package.replace('-', "_"));
            }
        }
    }

    pub(crate) fn library(&self, name: &str) -> Option<&str> {
        self.libraries.get(name).or_else(|| self.libraries.get(self.renamed.get(name)?)).map(String::as_str)
    }

    /// The file that `mod name;` loads from inside the inline modules `scope` of `file`.
    ///
    /// A crate's root, a `mod.rs` and a file loaded by `#[path]` keep their modules beside them, and any other file in
    /// a folder of its own name. Code that compiles has the file in the right place, so both are tried.
    pub(crate) fn declared(
        files: &dyn Files,
        file: &str,
        scope: &str,
        name: &str,
        path_attribute: &str,
    ) -> Option<String> {
        let is_index = matches!(file_name(file), "mod.rs" | "lib.rs" | "main.rs")
            || (!path_attribute.is_empty() && scope.is_empty());
        let folders = file.strip_suffix(".rs").filter(|_| !is_index).into_iter().chain([parent(file)]);
        let names = match path_attribute {
            "" => vec![format!("{name}.rs"), format!("{name}/mod.rs")],
            path => vec![path.into()],
        };
        let mut candidates = folders.flat_map(|folder| names.iter().map(move |name| join(&join(folder, scope), name)));
        candidates.find(|candidate| candidate != file && files.is_file(candidate))
    }

    /// The file of a module written from a crate's root, going by file names alone.
    pub(crate) fn by_convention(&self, files: &dyn Files, importer: &str, module: &str) -> Option<String> {
        let mut segments = module.split('.');
        let root = match segments.next()? {
            "crate" if importer.contains("src/bin/") => return None,
            "crate" => {
                let source = ancestors(importer).find(|folder| file_name(folder) == "src")?;
                let mut roots: Vec<_> = ["lib.rs", "main.rs"].map(|name| join(source, name)).into();
                roots.retain(|root| files.is_file(root));
                // With both a library and a program, the root itself could be either.
                roots.pop().filter(|_| roots.is_empty() || module != "crate")?
            }
            name => self.library(name)?.into(),
        };
        segments.try_fold(root, |file, name| Self::declared(files, &file, "", name, ""))
    }
}
