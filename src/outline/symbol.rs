//! Whether a file defines a name, only uses it, or lacks it.
//!
//! Most definitions are recognised by the shape of their line, in any language. A file is parsed only when it has the
//! name and no such line, so checking a name that is still defined costs one substring search.

use std::cell::OnceCell;

use super::language::{Language, MAX_SOURCE_BYTES};
use super::types::Outline;
use crate::entry::mentions::is_word_character;

/// Words that are followed by the name that they define.
const DEFINERS: [&str; 25] = [
    "def",
    "class",
    "fn",
    "func",
    "function",
    "trait",
    "interface",
    "module",
    "mod",
    "define",
    "macro_rules",
    "fun",
    "sub",
    "proc",
    "defp",
    "defn",
    "defmacro",
    "defmodule",
    "namespace",
    "protocol",
    "object",
    "record",
    "alias",
    "attr_reader",
    "attr_accessor",
];
/// Words that define a type, but in C also come before each use of one.
const TYPE_TAGS: [&str; 4] = ["struct", "enum", "union", "type"];
/// Words that may come before a call, and so never before the name in a C-like function definition.
const BEFORE_A_CALL: [&str; 12] =
    ["return", "if", "else", "while", "for", "switch", "match", "new", "await", "throw", "case", "in"];
const PROSE_ENDINGS: [&str; 10] = ["md", "mdx", "markdown", "txt", "rst", "adoc", "po", "lock", "svg", "snap"];
/// A definition's parameters end within this many bytes.
const LONGEST_PARAMETERS: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    /// The file lacks the word, or has it only in comments.
    Absent,
    Used,
    Defined,
}

/// A file's text, with its outline once that has been needed.
pub(crate) struct Source {
    pub path: String,
    pub text: String,
    outline: OnceCell<Option<Outline>>,
}

/// Whether a file of this name may define symbols, unlike documentation and generated lists.
pub(crate) fn may_be_code(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((stem, ending)) => !PROSE_ENDINGS.contains(&ending) && !stem.ends_with(".min"),
        None => name.contains(char::is_lowercase) && name != "ChangeLog",
    }
}

impl Source {
    /// Bytes that are not text, or too many to be written by hand, make an empty source.
    pub(crate) fn new(path: &str, bytes: Vec<u8>) -> Self {
        let is_text = bytes.len() as u64 <= MAX_SOURCE_BYTES && !bytes[..bytes.len().min(8000)].contains(&0);
        let lossy = |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into_owned();
        let text = if is_text { String::from_utf8(bytes).unwrap_or_else(lossy) } else { String::new() };
        let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
        Self { path: path.to_owned(), text, outline: OnceCell::new() }
    }

    pub(crate) fn is_parsed(&self) -> bool {
        Language::of(&self.path).is_some()
    }

    pub(crate) fn presence(&self, name: &str) -> Presence {
        match self.uses(name).next() {
            None => Presence::Absent,
            Some(_) if self.definition(name).is_some() => Presence::Defined,
            Some(_) => Presence::Used,
        }
    }

    /// Where the first line that defines the name begins.
    pub(crate) fn definition(&self, name: &str) -> Option<usize> {
        self.evident_definition(name).or_else(|| {
            self.uses(name).next()?;
            let line = self.outline()?.definitions.iter().find(|found| found.name == name)?.line as usize;
            Some(self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum())
        })
    }

    /// As [`Self::definition`], without parsing.
    pub(crate) fn evident_definition(&self, name: &str) -> Option<usize> {
        let is_code = may_be_code(&self.path);
        self.uses(name).find(|&at| is_code && self.is_defined_at(at, name)).map(|at| self.line_start(at))
    }

    /// Whether the file may get the name from somewhere that cannot be seen: an import, a macro, or, in a language that
    /// is not parsed, anywhere at all.
    pub(crate) fn may_provide(&self, name: &str) -> bool {
        let is_assigned = |at: usize| is_assignment(self.text[at + name.len()..].trim_start_matches(' '));
        let is_bound = |outline: &Outline| outline.open || outline.imports.iter().any(|it| it.binding == name);
        self.uses(name).next().is_some() && (self.outline().is_none_or(is_bound) || self.uses(name).any(is_assigned))
    }

    /// The offsets at which the name is a whole word outside a comment.
    pub(crate) fn uses<'s>(&'s self, name: &'s str) -> impl Iterator<Item = usize> + 's {
        memchr::memmem::find_iter(self.text.as_bytes(), name).filter(move |&at| {
            let (before, after) = (&self.text[..at], &self.text[at + name.len()..]);
            // A `$` before a word is its sigil in PHP and the shell.
            !before.ends_with(|c| c != '$' && is_word_character(c))
                && !after.starts_with(is_word_character)
                && !self.is_in_comment(at)
        })
    }

    pub(crate) fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn outline(&self) -> Option<&Outline> {
        self.outline.get_or_init(|| Some(Language::of(&self.path)?.outline(&self.text))).as_ref()
    }

    fn is_in_comment(&self, at: usize) -> bool {
        let before = self.text[self.line_start(at)..at].trim_start();
        let is_directive = before.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("define"));
        let is_open_block = before.starts_with("/*") && !before.contains("*/");
        may_be_code(&self.path)
            && !is_directive
            && (is_open_block || ["//", "# ", "* ", "-- "].iter().any(|start| before.starts_with(start)))
    }

    fn is_defined_at(&self, at: usize, name: &str) -> bool {
        let (before, rest) = (&self.text[self.line_start(at)..at], &self.text[at + name.len()..]);
        let after = rest.lines().next().unwrap_or_default().trim();
        let words: Vec<_> = before.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()).collect();
        let is_import =
            matches!(words.first(), Some(&("import" | "use" | "from" | "extern"))) || after.contains("require(");
        if is_import || words.len() > 7 || before.contains(['"', '\'', '`']) {
            return false;
        }
        // In `def self.name`, `function* name` and `alias :name`, the keyword is still the word before the name.
        let lead = before.trim_end_matches("self.").trim_end_matches([' ', '\t', '*', '!', ':']);
        let keyword = words.iter().rfind(|word| **word != "self").copied().filter(|word| lead.ends_with(word));
        let starts_a_phrase = after.starts_with(char::is_lowercase) && !after.starts_with("extends");
        match keyword {
            Some(word) if DEFINERS.contains(&word) => word == "define" || !starts_a_phrase,
            Some(word) if TYPE_TAGS.contains(&word) => after.is_empty() || after.starts_with(['{', '<', '=', ':']),
            _ if words.first() == Some(&"func") && lead.ends_with(')') => after.starts_with('('),
            _ if words.first() == Some(&"typedef") => after.starts_with([';', '[']) || before.ends_with("(*"),
            _ if before.trim_end() == "}" => after == ";",
            _ if is_assignment(after) => {
                let is_outermost = !before.starts_with([' ', '\t']) && !before.contains('.');
                let is_constant = !name.contains(char::is_lowercase) && !before.contains('.');
                let is_function = after[1..].trim_start().starts_with("function");
                !before.contains(['(', ',']) && (is_outermost || is_constant || is_function)
            }
            _ => {
                let is_type = |c: char| is_word_character(c) || " \t*&<>[]:,?".contains(c);
                before.chars().all(is_type)
                    && !words.iter().any(|word| BEFORE_A_CALL.contains(word))
                    && !self.path.ends_with(".rb")
                    && has_parameters_and_body(rest)
            }
        }
    }
}

fn is_assignment(after: &str) -> bool {
    after.starts_with('=') && !after[1..].starts_with(['=', '>', '~'])
}

/// Whether the text starts as `(int a) {` or `(a) throws B {` does.
fn has_parameters_and_body(text: &str) -> bool {
    let (text, mut depth) = (text.trim_start_matches(' '), 0);
    let closes = |byte: u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    let end = text.starts_with('(').then(|| text.bytes().take(LONGEST_PARAMETERS).position(closes)).flatten();
    end.is_some_and(|end| {
        let on_its_line = |c: char| is_word_character(c) || " \t:,.<>[]".contains(c);
        text[end + 1..].trim_start_matches(on_its_line).trim_start().starts_with('{')
    })
}

#[cfg(test)]
mod tests {
    use super::Presence::*;
    use super::*;

    #[test]
    fn tells_definitions_from_uses_and_comments() {
        let cases = [
            ("a.c", "static int\nfoo(int a,\n    int b)\n{\n}", Defined),
            ("a.c", "\u{feff}#define foo 1\r\n", Defined),
            ("a.c", "struct foo {\n};", Defined),
            ("a.h", "int foo(int a);\nstruct foo *x;", Used),
            ("a.c", "  if (foo(1)) {\n}", Used),
            ("a.c", "/*\n * foo() is gone\n */ int foo_bar;", Absent),
            ("A.java", "  public List<A> foo(int a) throws B {", Defined),
            ("a.rb", "  def self.foo(a)\n  end", Defined),
            ("a.rb", "  foo(a) { b }", Used),
            ("a.sh", "foo() {\n}", Defined),
            ("a.go", "func (r *T) foo() (int, error) {}", Defined),
            ("a.go", "package a\ntype T struct {\n\tfoo int\n}", Defined),
            ("a.js", "const foo = require('b');", Used),
            ("a.py", "from b import foo\nfoo()", Used),
        ];
        for (path, text, expected) in cases {
            assert_eq!(Source::new(path, text.into()).presence("foo"), expected, "{text}");
        }
    }
}
