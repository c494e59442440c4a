//! Notices that an edit or a command brings in something that was discarded or decided against.
//!
//! Only a name in a place that brings something in counts: a package that is installed, a line of a manifest, an import
//! or a container image. The same word in a comment or a string says nothing.

use super::Change;
use crate::entry::rejected::{options, plain_name};
use crate::entry::{Field, Item, Status};
use crate::error::Result;
use crate::guard::command_table::Risk;
use crate::guard::shell::Script;
use crate::recall::text::{has_word, is_ordinary};
use crate::recorder::Recorder;
use crate::store::Cue;

const MOST_NAMES: usize = 64;
const MOST_ITEMS_FOR_A_NAME: usize = 4;
/// An ordinary word, such as `time`, is taken for a dependency's name only in an option of at most this many words.
const SHORT_OPTION: usize = 4;
const MANIFESTS: &str = "Cargo.toml package.json pyproject.toml Pipfile setup.cfg go.mod Gemfile composer.json pom.xml \
    build.gradle build.gradle.kts pubspec.yaml Package.swift Podfile mix.exs idf_component.yml vcpkg.json conanfile.txt";
/// Keys of a manifest that name no dependency, and words that come before a name.
const NOT_NAMES: &str = "name version description license edition main type scripts dependencies features default path \
    require gem pod implementation api artifactid groupid dependency package url from";

/// The packages that a script installs, and the images that it runs.
pub(crate) fn names_in_script(script: &Script) -> Vec<String> {
    let mut names = Vec::new();
    for command in &script.commands {
        let operands = command.arguments.operands.as_slice();
        match (command.program.as_str(), operands) {
            ("docker" | "podman", [verb, image, ..]) if verb == "run" || verb == "pull" => names.extend(package(image)),
            _ if command.effects.kinds.contains(&Risk::Dependency) => {
                let is_verb = |word: &&String| has_word("install i in add a get require inject pip tool global", word);
                names.extend(operands.iter().filter(|word| !is_verb(word)).filter_map(|word| package(word)));
            }
            _ => {}
        }
    }
    names
}

/// The dependencies that a change adds to a file which did not mention them.
pub(crate) fn names_in_change(path: &str, change: &Change) -> Vec<String> {
    let file = path.rsplit('/').next().unwrap_or(path);
    let is_manifest = MANIFESTS.split(' ').any(|name| name == file) || file.starts_with("requirements");
    if !is_manifest && [".md", ".txt", ".rst"].iter().any(|prose| file.ends_with(prose)) {
        return Vec::new();
    }
    let named = |line: &&str| if is_manifest { declared(line) } else { imported(line).into_iter().collect() };
    let mut names: Vec<_> = change.added.iter().flat_map(named).take(MOST_NAMES).collect();
    if !names.is_empty() {
        let there: Vec<_> = change.before.lines().map(str::trim).flat_map(|line| named(&line)).collect();
        names.retain(|name| !there.contains(name));
    }
    names
}

/// The packages that a line of a manifest declares: its first name, or each one of a list.
fn declared(line: &str) -> Vec<String> {
    if line.starts_with(['#', '/']) {
        return Vec::new();
    }
    let line =
        line.strip_prefix('[').and_then(|table| table.split_once("dependencies.")).map_or(line, |(_, name)| name);
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"@/-_.".contains(c)).filter_map(package);
    let is_key = |word: &String| NOT_NAMES.split(' ').any(|key| key == word);
    match words.next() {
        Some(key) if key.ends_with("dependencies") || line.contains(':') && key == "implementation" => words.collect(),
        Some(key) if ["name", "description", "license", "main", "type"].contains(&key.as_str()) => Vec::new(),
        first => first.into_iter().chain(words).filter(|word| !is_key(word)).take(1).collect(),
    }
}

/// The package that a line of code imports, or the image that it names.
fn imported(line: &str) -> Option<String> {
    let quoted = |text: &str| package(text.split(['"', '\'']).nth(1).filter(|path| !path.starts_with(['.', '/']))?);
    let (first, rest) = line.strip_prefix("pub ").unwrap_or(line).split_once(' ').unwrap_or((line, ""));
    let root = || package(rest.split([' ', '.', ':', ';', ',']).next()?);
    match first {
        "import" | "require" | "}" if rest.contains(['"', '\'']) && (first != "}" || rest.starts_with("from")) => {
            quoted(rest)
        }
        "import" => root(),
        "from" if rest.contains(" import") => root(),
        "use" if rest.contains("::") || rest.ends_with(';') => root(),
        "#include" => package(rest.trim_matches(['<', '>', '"']).split(['/', '.']).next()?),
        "image:" | "FROM" => package(rest.split(' ').next()?.trim_matches(['"', '\''])),
        // A line of Go's import block.
        _ if rest.is_empty() && first.starts_with("\"github.com/") => quoted(first),
        _ => quoted(line.split_once("require(")?.1),
    }
}

/// The name in `moment@2`, `redis[hiredis]>=5`, `@scope/name`, `github.com/a/name/v2` or `lodash/fp`.
fn package(spec: &str) -> Option<String> {
    let path = spec.trim_start_matches('@').split(['@', '=', '<', '>', '~', '[', ':', '!']).next()?;
    let is_version = |part: &&str| part.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let mut parts = path.split('/').filter(|part| !is_version(part));
    let first = parts.next()?;
    let name = if spec.starts_with('@') || first.contains('.') { parts.next_back().unwrap_or(first) } else { first };
    Some(plain_name(name)).filter(|name| name.len() > 1)
}

/// The active discards and decisions that turn down one of the names, each with that name. `path` is the file that
/// would have it, if that is known.
pub(crate) fn turning_down(recorder: &Recorder, names: &[String], path: Option<&str>) -> Result<Vec<(String, Item)>> {
    let mut found: Vec<(String, Item)> = Vec::new();
    for name in names.iter().take(MOST_NAMES) {
        // `go-redis` and `redis-py` bring in Redis.
        let bound = name.strip_prefix("go-").or(name.strip_prefix("python-")).or(name.strip_prefix("node-"));
        let bound =
            bound.or_else(|| ["-py", "-rs", "-js", "-go", "-binary"].iter().find_map(|end| name.strip_suffix(end)));
        let spellings: Vec<_> = [name.as_str()].into_iter().chain(bound).collect();
        for id in recorder.store().cued(Cue::Rejected, &spellings, MOST_ITEMS_FOR_A_NAME)? {
            let Some(item) = recorder.item(id)?.filter(|item| item.status == Status::Active) else { continue };
            let is_in = |option: &Vec<String>| {
                let is_named = |spelling: &&str| option.iter().any(|word| word == spelling);
                spellings.iter().any(is_named) && (option.len() <= SHORT_OPTION || !is_ordinary(name))
            };
            // An ordinary word in an entry about other files is most likely not this dependency.
            let is_elsewhere =
                !item.content.all(Field::Path).is_empty() && path.is_some_and(|path| !item.is_about(path));
            let is_new = found.iter().all(|(_, known)| known.id != id);
            if is_new && options(&item).iter().any(is_in) && !(is_elsewhere && is_ordinary(name)) {
                found.push((name.clone(), item));
            }
        }
    }
    Ok(found)
}
