//! JavaScript and TypeScript: relative paths, `tsconfig` aliases, and the repository's own packages.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Files;
use crate::recall::deps::paths::{ancestors, file_name, join, parent, strip_path_prefix};

const MAX_EXTENDS: usize = 8;
const TYPESCRIPT_EXTENSIONS: [&str; 8] = ["ts", "tsx", "d.ts", "js", "jsx", "mjs", "cjs", "json"];
const JAVASCRIPT_EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "json", "ts", "tsx", "d.ts"];
const BUILD_FOLDERS: [&str; 4] = ["dist", "build", "lib", "out"];

/// A name with at most one `*`, and the paths that it stands for.
type Aliases = Vec<(String, Vec<String>)>;

/// The project's `package.json` and `tsconfig.json` files.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Packages {
    /// By the folder of the `package.json`.
    packages: BTreeMap<String, Package>,
    /// By the folder of the `tsconfig.json`.
    aliases: BTreeMap<String, Aliases>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Package {
    name: String,
    main: Vec<String>,
    types: Vec<String>,
    /// Both `exports` and `imports`, whose keys begin with `.` and `#`.
    subpaths: Aliases,
}

/// The options of a `tsconfig.json` that affect imports, including those that it inherits through `extends`.
#[derive(Default)]
struct TsConfig {
    base_url: Option<String>,
    /// `paths`, with the folder of the file that set it.
    paths: Option<(String, Value)>,
}

impl TsConfig {
    fn read(&mut self, path: &str, read: &dyn Fn(&str) -> Option<String>, budget: &mut usize) {
        let Some(text) = read(path).or_else(|| read(&format!("{path}.json"))).filter(|_| *budget > 0) else { return };
        *budget -= 1;
        let json: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default();
        for base in strings(&json["extends"]).iter().filter(|base| base.starts_with('.')) {
            self.read(&join(parent(path), base), read, budget);
        }
        let options = &json["compilerOptions"];
        if let Some(base_url) = options["baseUrl"].as_str() {
            self.base_url = Some(join(parent(path), base_url));
        }
        if options["paths"].is_object() {
            self.paths = Some((parent(path).into(), options["paths"].clone()));
        }
    }
}

/// Every string in a value, whatever conditions it stands under.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn aliases(folder: &str, map: &Value) -> Aliases {
    let targets = |value| strings(value).iter().map(|target| join(folder, target)).collect();
    map.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), targets(value))).collect()
}

/// The paths that `name` may stand for, the closest match first.
fn expand(aliases: &Aliases, name: &str) -> Vec<String> {
    let starred = |pattern: &str| match pattern.split_once('*') {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == name).then_some(""),
    };
    let mut matches: Vec<_> =
        aliases.iter().filter_map(|(pattern, targets)| Some((starred(pattern)?, targets))).collect();
    matches.sort_by_key(|(star, _)| star.len());
    matches.iter().flat_map(|(star, targets)| targets.iter().map(|target| target.replace('*', star))).collect()
}

impl Packages {
    pub(crate) fn add_package(&mut self, manifest: &str, text: &str) {
        let json: Value = serde_json::from_str(text).unwrap_or_default();
        let folder = parent(manifest);
        let entries =
            |keys: &[&str]| keys.iter().filter_map(|key| json[key].as_str()).map(|path| join(folder, path)).collect();
        let exports = &json["exports"];
        let mut subpaths = match exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.'))) {
            true => aliases(folder, exports),
            false => aliases(folder, &serde_json::json!({ ".": exports })),
        };
        subpaths.extend(aliases(folder, &json["imports"]));
        let name = json["name"].as_str().unwrap_or_default().into();
        let (main, types) = (entries(&["source", "main", "module"]), entries(&["types", "typings"]));
        self.packages.insert(folder.into(), Package { name, main, types, subpaths });
    }

    pub(crate) fn add_config(&mut self, path: &str, read: &dyn Fn(&str) -> Option<String>) {
        let mut config = TsConfig::default();
        config.read(path, read, &mut { MAX_EXTENDS });
        let known = self.aliases.entry(parent(path).into()).or_default();
        if let Some((folder, paths)) = &config.paths {
            known.extend(aliases(config.base_url.as_ref().unwrap_or(folder), paths));
        }
        known.extend(config.base_url.map(|base| ("*".into(), vec![join(&base, "*")])));
    }

    /// The file that `importer` gets when it imports `name`.
    pub(crate) fn module(&self, files: &dyn Files, importer: &str, name: &str) -> Option<String> {
        let name = name.split('?').next()?;
        let is_typescript = importer.trim_end_matches('x').ends_with("ts");
        if matches!(name.split('/').next(), Some("." | "..")) {
            let path = join(parent(importer), name);
            let only_folder = matches!(file_name(name), "" | "." | "..");
            return find_file(files, &path, is_typescript)
                .filter(|_| !only_folder)
                .or_else(|| self.entry_point(files, &path, is_typescript));
        }
        let load = |path: &String| {
            find_file(files, path, is_typescript).or_else(|| self.entry_point(files, path, is_typescript))
        };
        let aliased = ancestors(importer)
            .filter_map(|folder| self.aliases.get(folder))
            .find(|known| !known.is_empty())
            .map(|known| expand(known, name));
        aliased.iter().flatten().find_map(load).or_else(|| {
            let (folder, package, rest) = match name.starts_with('#') {
                true => {
                    ancestors(importer).find_map(|folder| Some((folder, self.packages.get(folder)?, name.into())))?
                }
                false => self.packages.iter().filter(|(_, package)| !package.name.is_empty()).find_map(
                    |(folder, package)| {
                        Some((folder.as_str(), package, format!(".{}", strip_path_prefix(name, &package.name)?)))
                    },
                )?,
            };
            let mut targets = expand(&package.subpaths, &rest);
            targets.sort_by_key(|target| !is_typescript && target.ends_with(".d.ts"));
            targets.push(join(folder, &rest));
            targets.iter().find_map(|target| load(target).or_else(|| source_of(files, folder, target)))
        })
    }

    /// The file that importing a folder gives: its package's entry point, or else its `index` file.
    fn entry_point(&self, files: &dyn Files, folder: &str, is_typescript: bool) -> Option<String> {
        let package = self.packages.get(folder).into_iter();
        let mut entries =
            package.flat_map(|package| package.types.iter().filter(|_| is_typescript).chain(&package.main));
        let index = |folder: &str| find_file(files, &join(folder, "index"), is_typescript);
        entries
            .find_map(|entry| {
                find_file(files, entry, is_typescript)
                    .or_else(|| index(entry))
                    .or_else(|| source_of(files, folder, entry))
            })
            .or_else(|| index(folder))
    }
}

/// The file at `path`, trying each extension that an import may leave out.
fn find_file(files: &dyn Files, path: &str, is_typescript: bool) -> Option<String> {
    // TypeScript imports a file by the name that it will have once compiled.
    let (stem, sources): (_, &[&str]) = match path.rsplit_once('.') {
        Some((stem, "js" | "jsx")) => (stem, &["ts", "tsx", "d.ts"]),
        Some((stem, "mjs")) => (stem, &["mts", "d.mts"]),
        Some((stem, "cjs")) => (stem, &["cts", "d.cts"]),
        _ => (path, &[]),
    };
    let mut candidates: Vec<_> = sources.iter().map(|extension| format!("{stem}.{extension}")).collect();
    candidates.insert(if is_typescript { sources.len() } else { 0 }, path.into());
    candidates.extend(
        if is_typescript { TYPESCRIPT_EXTENSIONS } else { JAVASCRIPT_EXTENSIONS }
            .map(|extension| format!("{path}.{extension}")),
    );
    candidates.into_iter().find(|candidate| files.is_file(candidate))
}

/// Maps a package's build output, which is not in the repository, to its source: `dist/esm/a.js` to `src/a.ts`.
fn source_of(files: &dyn Files, package: &str, built: &str) -> Option<String> {
    let (top, rest) = built.strip_prefix(package)?.trim_start_matches('/').split_once('/')?;
    let rest = ["esm/", "cjs/", "types/", "src/"].iter().find_map(|format| rest.strip_prefix(format)).unwrap_or(rest);
    let stem = [".d.ts", ".d.mts", ".js", ".mjs", ".cjs"].iter().find_map(|suffix| rest.strip_suffix(suffix))?;
    find_file(files, &join(package, &format!("src/{stem}")), true).filter(|_| BUILD_FOLDERS.contains(&top))
}
