//! The one-line warnings that the edit hook may give. To stay fast, they use the cache without updating it and read
//! only a few named files.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};

use super::paths;
use super::resolve::{Files, ProjectLayout};
use super::work_tree::Disk;
use crate::error::Result;
use crate::outline::{Import, ImportedItem, Language};
use crate::recall::text::has_word;

const WIDELY_USED: u32 = 10;
const MAX_IMPORT_BYTES: usize = 4096;

/// Says that many files use `path`, if they did when the graph was last brought up to date.
pub(crate) fn widely_used(db: &Connection, root: &Path, path: &str) -> Result<Option<String>> {
    let users: u32 = db.query_row(
        "SELECT count(*) FROM links WHERE tree = (SELECT id FROM trees WHERE root = ?1) AND target = ?2 AND source != ?2",
        params![root.to_string_lossy(), path],
        |row| row.get(0),
    )?;
    Ok((users >= WIDELY_USED)
        .then(|| format!("{users} files depend on {path}; `git flightwake deps impact` lists them and its tests.")))
}

/// Says that one of the `statements` written to `path` imports, from one of the project's modules, a name that is not there.
pub(crate) fn undefined_import(db: &Connection, root: &Path, path: &str, statements: &str) -> Result<Option<String>> {
    let Some(language) = Language::of(path).filter(|_| !statements.is_empty()) else { return Ok(None) };
    let sql = "SELECT layout FROM trees WHERE root = ?";
    let layout: Option<String> = db.query_row(sql, [root.to_string_lossy()], |row| row.get(0)).optional()?;
    let Some(layout) = layout else { return Ok(None) };
    let edit = EditedFile { disk: Disk(root), layout: serde_json::from_str(&layout)?, path, language };
    Ok(language.outline(statements).imports.iter().find_map(|import| edit.check_import(import)))
}

/// Extracts the import statements from a fragment of code. Parsing the whole fragment would be too slow for a hook.
pub(crate) fn import_statements(written: &str) -> String {
    let (mut kept, mut open) = (String::new(), 0_isize);
    for line in written.lines().map(str::trim) {
        let starts = ["import ", "from ", "use ", "pub use ", "export {"].iter().any(|word| line.starts_with(word));
        if (open > 0 || starts || line.contains("} = require(")) && kept.len() + line.len() < MAX_IMPORT_BYTES {
            open =
                (open + line.matches(['(', '{']).count() as isize - line.matches([')', '}']).count() as isize).max(0);
            kept.extend([line, "\n"]);
        }
    }
    kept
}

struct EditedFile<'a> {
    disk: Disk<'a>,
    layout: ProjectLayout,
    path: &'a str,
    language: Language,
}

impl EditedFile<'_> {
    /// Returns a warning if the import names something that does not exist. It reads the module from disk, because the
    /// cache may be older than the definition.
    fn check_import(&self, import: &Import) -> Option<String> {
        let Self { disk, layout, path, language } = self;
        if *language == Language::Go {
            let folder = layout.go.folder(&import.module).filter(|folder| !disk.is_folder(folder))?;
            return Some(format!("{path} imports {}, but there is no folder {folder}.", import.module));
        }
        let ImportedItem::Name(name) = &import.item else { return None };
        let module = match language {
            Language::Rust => layout.rust.by_convention(disk, path, &import.module)?,
            Language::Python => layout.python.module(disk, path, &import.module)?,
            _ => layout.script.module(disk, path, &import.module).filter(|_| name != "default")?,
        };
        let text = disk.text(&module).filter(|_| module != *path)?;
        let is_submodule = || {
            let folder = disk.0.join(paths::parent(&module)).read_dir().into_iter().flatten().flatten();
            // A compiled extension is `name.cpython-312-….so`.
            let mut stems = folder.map(|entry| entry.file_name().to_string_lossy().split('.').next().map(String::from));
            paths::file_name(&module).starts_with("__init__.") && stems.any(|stem| stem.as_ref() == Some(name))
        };
        if has_word(&text, name) || is_submodule() {
            return None;
        }
        let outline = Language::of(&module)?.outline(&text);
        let has_glob =
            outline.imports.iter().any(|import| import.item == ImportedItem::Everything && import.scope.is_empty());
        // `#[macro_export]` puts a macro at its crate's root, wherever it is written.
        let may_be_macro =
            *language == Language::Rust && !import.module.contains('.') && name.starts_with(char::is_lowercase);
        if outline.open || has_glob || may_be_macro {
            return None;
        }
        let defined: Vec<_> =
            outline.definitions.iter().filter(|item| item.owner.is_empty()).map(|item| &*item.name).collect();
        let near = similar::get_close_matches(name.as_str(), &defined, 1, 0.7);
        let hint = near.first().map_or(String::new(), |near| format!(" It has {near}."));
        Some(format!("{path} imports {name}, which {module} does not define.{hint}"))
    }
}
