//! Making text fit to show. What is stored has passed no review, so it may not move a cursor, reorder a line or hide.

use std::borrow::Cow;

/// Escapes and other controls, marks that reorder text, and the invisible tag characters.
fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{e0000}'..='\u{e007f}')
}

/// The text with its lines and tabs, and a replacement character for anything unsafe.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

/// Inert, and with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    inert(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// On one line, and clipped.
pub fn short(text: &str, limit: usize) -> String {
    clip(&one_line(text), limit).into_owned()
}

/// At most `limit` characters, ending in an ellipsis if any were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect::<String>().into()
}

/// At most the last `bytes`.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// At most the first and the last `bytes`, which is where a long output says what happened.
pub fn ends(text: &str, bytes: usize) -> String {
    let (head, rest) = text.split_at(text.floor_char_boundary(bytes));
    [head, tail(rest, bytes)].concat()
}

/// A program's output without its colours, which can split a word, a number or a secret in two.
pub fn uncoloured(output: String) -> String {
    if output.contains('\x1b') { anstream::adapter::strip_str(&output).to_string() } else { output }
}

/// As in `1 file` and `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Joins words as a sentence would, as in `green, yellow or red`.
pub fn listing<S: std::borrow::Borrow<str>>(words: &[S], conjunction: &str) -> String {
    match words {
        [] | [_] => words.concat(),
        [most @ .., last] => format!("{} {conjunction} {}", most.join(", "), last.borrow()),
    }
}
