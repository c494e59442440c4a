//! Lifts here-documents out of a script before it is parsed.
//!
//! The bash grammar misreads several valid forms (two here-documents on a line, a `;` after the marker, a body line
//! that begins like the terminator) and would then take a body for commands. So `cat <<EOF` is rewritten to `cat <
//! MARKER0`, which also means that a large body is never parsed. Line continuations are joined in the same pass.

use super::limits::{MAX_DEPTH, MAX_PARSED_BYTES};

/// On a pipeline with a syntax error, the parser's memory grows with the square of the pipeline's length.
const MAX_PIPES: usize = 4000;

/// The prefix of the made-up file name that replaces a here-document.
pub(crate) const MARKER: &str = "flightwake-heredoc-";

#[derive(Debug, Default)]
pub(crate) struct Heredoc {
    pub body: String,
    /// Its delimiter was not quoted, so substitutions in the body run.
    pub expands: bool,
}

struct Pending {
    index: usize,
    delimiter: String,
    strips_tabs: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Parentheses,
    Arithmetic,
    DoubleQuotes,
}

/// The script without its here-documents, which are added to `lifted`. None if it is too long or too deep.
pub(crate) fn lift(source: &str, lifted: &mut Vec<Heredoc>) -> Option<String> {
    let mut script = String::new();
    let mut within = Vec::new();
    let mut pending = Vec::new();
    let (mut rest, mut pipes) = (source, 0);
    while let Some(first) = rest.chars().next() {
        if within.len() > MAX_DEPTH || script.len() > MAX_PARSED_BYTES || pipes > MAX_PIPES {
            return None;
        }
        let top = within.last().copied();
        let in_code = top != Some(Enclosure::DoubleQuotes);
        let starts_word = script.chars().next_back().is_none_or(|last| " \t\n;&|(".contains(last));
        let mut length = first.len_utf8();
        match first {
            '\\' if rest.starts_with("\\\n") => {
                rest = &rest[2..];
                continue;
            }
            // `\rm` is `rm`, and the grammar would join it to the line before.
            '\\' if in_code && starts_word && rest[1..].starts_with(char::is_alphanumeric) => {
                rest = &rest[1..];
                continue;
            }
            '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            '"' if in_code => within.push(Enclosure::DoubleQuotes),
            '"' => _ = within.pop(),
            '\'' if in_code => length = single_quoted_length(rest, script.ends_with('$')),
            '#' if in_code && starts_word => length = rest.find('\n').unwrap_or(rest.len()),
            '(' if in_code || script.ends_with('$') => {
                let arithmetic = script.ends_with('(') || top == Some(Enclosure::Arithmetic);
                within.push(if arithmetic { Enclosure::Arithmetic } else { Enclosure::Parentheses });
            }
            ')' if in_code => _ = within.pop(),
            '|' if in_code => pipes += 1,
            '<' if rest.starts_with("<<<") => length = 3,
            '<' if in_code && top != Some(Enclosure::Arithmetic) && rest.starts_with("<<") => {
                let strips_tabs = rest[2..].starts_with('-');
                let marker = rest[2 + usize::from(strips_tabs)..].trim_start_matches([' ', '\t']);
                let (word, after) = marker.split_at(delimiter_length(marker));
                let delimiter = word.replace(['\'', '"', '\\'], "");
                script.push_str(&format!("< {MARKER}{}", lifted.len()));
                lifted.push(Heredoc { body: String::new(), expands: delimiter == word });
                pending.push(Pending { index: lifted.len() - 1, delimiter, strips_tabs });
                rest = after;
                continue;
            }
            '\n' if in_code => {
                script.push('\n');
                rest = &rest[1..];
                for heredoc in pending.drain(..) {
                    let (body, after) = split_body(rest, &heredoc, !within.is_empty());
                    lifted[heredoc.index].body = body.into();
                    rest = after;
                }
                continue;
            }
            _ => {}
        }
        script.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    Some(script)
}

fn single_quoted_length(text: &str, has_escapes: bool) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\'' => return at + 1,
            '\\' if has_escapes => _ = characters.next(),
            _ => {}
        }
    }
    text.len()
}

fn delimiter_length(text: &str) -> usize {
    let mut quote = None;
    let ends = |character: char| {
        if quote == Some(character) {
            quote = None;
        } else if quote.is_none() && matches!(character, '\'' | '"') {
            quote = Some(character);
        }
        character == '\n' || quote.is_none() && " \t;&|<>()".contains(character)
    };
    text.find(ends).unwrap_or(text.len())
}

/// The body, and what follows its terminator. As in the shell, one that is never closed takes all that is left.
fn split_body<'a>(text: &'a str, heredoc: &Pending, in_parentheses: bool) -> (&'a str, &'a str) {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let bare = if heredoc.strips_tabs { line.trim_start_matches('\t') } else { line };
        if let Some(after) = bare.strip_prefix(&heredoc.delimiter)
            && (matches!(after, "" | "\n") || in_parentheses && after.starts_with(')'))
        {
            return (&text[..start], &text[start + line.len() - after.len()..]);
        }
        start += line.len();
    }
    (text, "")
}
