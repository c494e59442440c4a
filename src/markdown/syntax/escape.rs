//! Escapes text so that it is not read as Markdown structure, and undoes those escapes.
//!
//! Every escape is valid Markdown for the same text. Reading undoes only the exact forms that writing makes, so
//! `&amp;` and `&#39;` in a hand-written file stay as they are.

use std::fmt::Write;

use super::lines::{self, ID_COMMENT_START};

const BREAKS: [&str; 3] = ["<br>", "<br/>", "<br />"];

/// The HTML entity for a character, as in `&#x003C;`.
pub(crate) fn entity(c: char) -> String {
    format!("&#x{:04X};", u32::from(c))
}

/// Replaces the first character of [`protect`]ed text with an entity, so that the text is not read as a keyword.
pub(crate) fn hide_first(protected: &str) -> String {
    // An entity has four digits, which is too few for an emoji.
    match protected.chars().find(|c| c.len_utf16() == 1) {
        Some(first) => protected.replacen(first, &entity(first), 1),
        None => protected.to_owned(),
    }
}

/// The character whose [`entity`] begins `text`.
fn leading_entity(text: &str) -> Option<char> {
    let digits = text.strip_prefix("&#x")?.get(..5)?.strip_suffix(';')?;
    digits.bytes().all(|b| matches!(b, b'0'..=b'9' | b'A'..=b'F')).then_some(())?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// Escapes what is unsafe in any position: control characters, id comments, template placeholders, and the trailing
/// spaces that editors trim.
pub(crate) fn protect(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split('\n') {
        let item = lines::list_item(line.trim_start()).map_or(line.trim_start(), |item| lines::checkbox(item).1);
        for (at, c) in line.char_indices() {
            let rest = &line[at..];
            let unsafe_here = match c {
                '&' => leading_entity(rest).is_some(),
                '<' => rest.starts_with(ID_COMMENT_START.trim_end()),
                '{' => rest.len() == item.len() && rest.starts_with("{{"),
                '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' => true,
                _ => (c.is_control() && c != '\t') || (c.is_whitespace() && rest.len() == c.len_utf8()),
            };
            let _ = if unsafe_here { safe.write_str(&entity(c)) } else { safe.write_char(c) };
        }
        safe.push('\n');
    }
    safe.pop();
    safe
}

/// Undoes [`protect`] and every other use of [`entity`].
pub(crate) fn restore(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find("&#x") {
        plain.push_str(&rest[..at]);
        let found = leading_entity(&rest[at..]);
        plain.push(found.unwrap_or('&'));
        rest = &rest[at + if found.is_some() { 8 } else { 1 }..];
    }
    plain + rest
}

/// Protected text on one line, for a heading or a cell, with `newline` for each line's end.
pub(crate) fn join_lines(protected: &str, newline: &str) -> String {
    let hidden = BREAKS.iter().fold(protected.to_owned(), |text, tag| text.replace(tag, &(entity('<') + &tag[1..])));
    hidden.replace('\n', newline)
}

/// Undoes [`join_lines`]. A `<br>` that is alone in a code span is a mention of the tag, and is kept.
pub(crate) fn split_lines(text: &str) -> String {
    let mut text = text.to_owned();
    for tag in BREAKS {
        if text.contains(tag) {
            let quoted = format!("`{tag}`");
            text = text.split(&quoted).map(|part| part.replace(tag, "\n")).collect::<Vec<_>>().join(&quoted);
        }
    }
    text
}

/// Whether the line starts with a backslash that escapes Markdown structure.
pub(crate) fn is_backslashed(line: &str) -> bool {
    line.starts_with('\\') && line.trim_start_matches('\\').starts_with(['#', '*', '-', '+', '<', '`', '~', '='])
}
