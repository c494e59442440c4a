//! Makes text safe and short enough to show. Stored text is untrusted, so it must not be able to move the cursor,
//! reorder a line or hide characters.

use std::borrow::Cow;

/// Whether it is a control character, a bidirectional override, or an invisible tag character.
fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{e0000}'..='\u{e007f}')
}

/// Replaces each unsafe character with U+FFFD. Newlines and tabs are kept.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

/// Like [`inert`], and also collapses each run of white space to one space.
pub fn one_line(text: &str) -> String {
    inert(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// Like [`one_line`], and also cuts the text to `limit` characters.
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

/// The end of the text, at most `bytes` long.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// Keeps the first and last `bytes` of the text and drops the middle. A long output usually says what happened at its
/// start or its end.
pub fn ends(text: &str, bytes: usize) -> String {
    let (head, rest) = text.split_at(text.floor_char_boundary(bytes));
    [head, tail(rest, bytes)].concat()
}

/// A program's output without its colours, which can split a word, a number or a secret in two.
pub fn uncoloured(output: String) -> String {
    if output.contains('\x1b') { anstream::adapter::strip_str(&output).to_string() } else { output }
}

/// A number with its noun, as in `1 file` and `2 files`.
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
