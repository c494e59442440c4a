//! Python: relative imports, and absolute ones along the `sys.path` that running or installing the project gives.

use serde::{Deserialize, Serialize};

use super::Files;
use crate::recall::deps::paths::{ancestors, join, parent};

/// Folders that installing one of the repository's projects puts on the path.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Roots(Vec<String>);

impl Roots {
    pub(crate) fn add(&mut self, manifest: &str, text: &str) {
        let settings = text.parse::<toml_edit::DocumentMut>().unwrap_or_default();
        let keys = [
            "setuptools.packages.find.where",
            "setuptools.package-dir.",
            "pytest.ini_options.pythonpath",
            "maturin.python-source",
        ];
        let named =
            keys.iter().filter_map(|key| key.split('.').try_fold(settings.get("tool")?, |item, part| item.get(part)));
        let named = named
            .flat_map(|item| item.as_array().into_iter().flatten().filter_map(|v| v.as_str()).chain(item.as_str()));
        self.0.extend(named.chain(["src", ".", "lib"]).map(|folder| join(parent(manifest), folder)));
    }

    /// The module's file or, for a namespace package, its folder.
    pub(crate) fn module(&self, files: &dyn Files, importer: &str, name: &str) -> Option<String> {
        let dotted = name.trim_start_matches('.');
        let relative = dotted.replace('.', "/");
        if let Some(up) = (name.len() - dotted.len()).checked_sub(1) {
            return Self::module_at(files, &join(ancestors(importer).nth(up)?, &relative), !dotted.is_empty());
        }
        // A folder inside a package is never on the path, so `import json` there is not its neighbour `json.py`.
        let folders: Vec<_> = ancestors(importer).collect();
        let is_package = |folder: &&str| !folder.is_empty() && files.is_file(&join(folder, "__init__.py"));
        let outside = folders.iter().rposition(is_package).map_or(0, |outermost| outermost + 1);
        let mut installed: Vec<_> = self.0.iter().map(String::as_str).collect();
        installed.sort_by_key(|root| folders.iter().position(|folder| *folder == parent(root)).unwrap_or(usize::MAX));
        let roots = [folders[outside]].into_iter().chain(installed).chain(["", "src"]);
        let found: Vec<_> = roots.filter_map(|root| Self::module_at(files, &join(root, &relative), true)).collect();
        found.iter().find(|path| files.is_file(path)).or(found.first()).cloned()
    }

    /// The submodule `name` of the package at `package`, which is its `__init__` file or its folder.
    pub(crate) fn submodule(&self, files: &dyn Files, package: &str, name: &str) -> Option<String> {
        let folder = package.strip_suffix("__init__.py").or(package.strip_suffix("__init__.pyi")).unwrap_or(package);
        Self::module_at(files, &join(folder, name), true)
    }

    fn module_at(files: &dyn Files, path: &str, may_be_file: bool) -> Option<String> {
        let packages = ["__init__.py", "__init__.pyi"].map(|name| join(path, name));
        let plain = ["py", "pyi"].into_iter().filter(|_| may_be_file).map(|extension| format!("{path}.{extension}"));
        packages
            .into_iter()
            .chain(plain)
            .find(|file| files.is_file(file))
            .or_else(|| files.is_folder(path).then(|| path.into()))
    }
}
