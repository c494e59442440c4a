//! Finds the lines that define a symbol.

use crate::entry::mentions::is_word_character;
use crate::error::Result;
use crate::git::Repo;
use crate::outline::{Language, MAX_SOURCE_BYTES, Source, may_be_code};
use crate::recall::edit::work_tree_text;
use crate::recall::text::has_word;

/// The most files with the name in them that are read.
const MOST_FILES: usize = 200;

/// Whether the text is a name such as `parse`, `Parser.parse` or `Parser::parse`.
pub(crate) fn is_symbol(text: &str) -> bool {
    let is_name = |name: &str| name.chars().all(is_word_character) && name.starts_with(|c: char| !c.is_ascii_digit());
    text.replace("::", ".").split('.').all(is_name)
}

/// The path, and the first and last line, of each definition of a symbol in the file or folder `within`. That is empty
/// for the whole repository.
pub(crate) fn definitions(repo: &Repo, symbol: &str, within: &str) -> Result<Vec<(String, (u32, u32))>> {
    let qualified = symbol.replace("::", ".");
    let name = qualified.rsplit('.').next().unwrap_or_default();
    let mut found = Vec::new();
    let is_within = |path: &String| std::path::Path::new(path).starts_with(within);
    for path in repo.files_with_words(&[name])?.into_iter().filter(is_within).take(MOST_FILES) {
        let source = work_tree_text(repo, &path);
        if !may_be_code(&path)
            || source.len() as u64 > MAX_SOURCE_BYTES
            || !qualified.split('.').all(|part| has_word(&source, part))
        {
            continue;
        }
        let lines: Vec<_> = source.lines().collect();
        let starts: Vec<u32> = match Language::of(&path) {
            Some(language) => {
                let definitions = language.outline(&source).definitions.into_iter();
                definitions
                    .filter(|it| it.name == qualified || it.qualified_name() == qualified)
                    .map(|it| it.line)
                    .collect()
            }
            None => {
                let start = Source::new(&path, source.clone().into()).definition(name);
                start.map(|at| source[..at].matches('\n').count() as u32 + 1).into_iter().collect()
            }
        };
        let span = |first: u32| (first, first + block_length(lines.get(first as usize - 1..).unwrap_or_default()) - 1);
        found.extend(starts.into_iter().map(|first| (path.clone(), span(first))));
    }
    Ok(found)
}

/// How many lines the block that begins at the first line has: those that are indented further, and its brackets.
fn block_length(lines: &[&str]) -> u32 {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (depth, mut length) = (lines.first().map_or(0, |line| indent(line)), 1);
    for (number, line) in (1..).zip(lines).skip(1).filter(|(_, line)| !line.trim().is_empty()) {
        let is_bracket = line.trim_start().starts_with(['{', '}', ')', ']']) || ["end", "where"].contains(&line.trim());
        if indent(line) < depth || indent(line) == depth && !is_bracket {
            break;
        }
        length = number;
    }
    length
}
