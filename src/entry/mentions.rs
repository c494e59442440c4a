//! The words of an item's text that look like the name of a file or of a symbol. Whether the repository has anything of
//! that name is for the caller to find out.

use super::{Content, Field};

/// More names than this in one item are a listing, not its subject.
const MAX_NAMES: usize = 24;
const LONGEST_NAME: usize = 200;

/// The fields that say what an item is about. Others hold commands' output, patterns, or what was turned down.
const PROSE: [Field; 13] = [
    Field::Title,
    Field::Why,
    Field::Symptom,
    Field::Cause,
    Field::Fix,
    Field::Evidence,
    Field::Scope,
    Field::DoneWhen,
    Field::State,
    Field::Doing,
    Field::Next,
    Field::Fact,
    Field::Body,
];

/// Names in the order of their first mention, once each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mentions {
    /// Paths, or the ends of paths: `src/db.rs`, `db.rs`, `src/store`, `Makefile`.
    pub files: Vec<String>,
    /// Words that are written as code: in backticks, with `()`, or in `snake_case` or `camelCase`.
    pub symbols: Vec<String>,
}

pub(crate) fn of(content: &Content) -> Mentions {
    let mut mentions = Mentions::default();
    for text in PROSE.into_iter().flat_map(|field| content.all(field)) {
        // A fenced block is a quotation. Of the rest, every second piece is in backticks.
        for unfenced in text.split("```").step_by(2) {
            for (at, piece) in unfenced.split('`').enumerate() {
                mentions.read(piece, at % 2 == 1);
            }
        }
    }
    mentions
}

/// Whether the character can be part of a symbol's name.
pub(crate) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

impl Mentions {
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.symbols.is_empty()
    }

    fn read(&mut self, piece: &str, is_quoted: bool) {
        // In `cargo test` or `file not found`, the words are no more code than they would be outside the backticks.
        let before_arguments = piece.split('(').next().unwrap_or_default();
        let is_one_name = is_quoted && !before_arguments.trim().contains(char::is_whitespace);
        for chunk in piece.split_whitespace().filter(|chunk| !chunk.contains("://")) {
            // A path with other letters than ASCII is found whole, and one inside unspaced text by its ASCII part.
            let is_boundary = |c: char| !(c.is_ascii_alphanumeric() || "._-/@+".contains(c));
            let whole = chunk.trim_matches(['(', ')', '"', '\'', ',', ';', ':']);
            let is_unusual_path = !whole.is_ascii() || whole.contains('[');
            for word in chunk.split(is_boundary).chain(is_unusual_path.then_some(whole)) {
                let word = word.trim_end_matches(['.', ',']).trim_start_matches("./");
                if looks_like_file(word) {
                    add(&mut self.files, word.trim_end_matches('/'));
                }
            }
            if !chunk.contains('/') {
                self.read_symbols(chunk, is_one_name);
            }
        }
    }

    fn read_symbols(&mut self, chunk: &str, is_one_name: bool) {
        let mut start = 0;
        for piece in chunk.split_inclusive(|c| !is_word_character(c)) {
            let word = piece.trim_end_matches(|c| !is_word_character(c));
            let (before, after) = (&chunk[..start], &chunk[start + word.len()..]);
            start += piece.len();
            let is_qualifier = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word_character));
            let is_marked = after.starts_with("()") || (is_one_name && !before.contains('('));
            let is_code = match is_qualifier {
                // `Parser` in `Parser.parse` is a symbol. `lazy_import` in `lazy_import.py` is not.
                true => word.starts_with(char::is_uppercase) && (is_marked || has_code_shape(word)),
                false => is_marked || has_code_shape(word),
            };
            let is_flag_or_slug = before.ends_with('-') || (after.starts_with('-') && !after.starts_with("->"));
            if is_code && !is_flag_or_slug && word.len() > 2 && !word.starts_with(|c: char| c.is_ascii_digit()) {
                add(&mut self.symbols, word);
            }
        }
    }
}

fn looks_like_file(word: &str) -> bool {
    let is_named = word.contains(['.', '/']) || (word.ends_with("file") && word.starts_with(char::is_uppercase));
    is_named && word.contains(char::is_alphabetic) && !word.starts_with('/')
}

/// Whether the word has an underscore, or a capital after a small letter.
pub(crate) fn has_code_shape(word: &str) -> bool {
    let has_hump = word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    has_hump || (word.contains('_') && word.contains(char::is_alphabetic))
}

fn add(names: &mut Vec<String>, name: &str) {
    if names.len() < MAX_NAMES && name.len() <= LONGEST_NAME && !names.iter().any(|known| known == name) {
        names.push(name.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(text: &str) -> Mentions {
        of(&Content::default().with(Field::Title, [text]))
    }

    #[test]
    fn symbols_are_words_written_as_code() {
        let found =
            mentions("`retry` calls parse_duration, flush() and `Parser.read(text)`; see getUser. Run `make all`.");
        assert_eq!(found.symbols, ["retry", "parse_duration", "flush", "Parser", "read", "getUser"]);
        assert_eq!(mentions("在parse_duration裡").symbols, ["parse_duration"]);
        assert!(mentions("`--dry-run` in lazy_import.py, a/b_c and https://x.test/a_b").symbols.is_empty());
    }

    #[test]
    fn files_have_a_dot_or_a_slash() {
        let found = mentions("See ./src/db.rs:12, (`lazy.py`), the Makefile and src/store/. A file in 1.2 is not.");
        assert_eq!(found.files, ["src/db.rs", "lazy.py", "Makefile", "src/store"]);
    }
}
