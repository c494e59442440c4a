//! The error messages that a trap quotes, and the words by which the index finds the trap from a command's output.

use super::prefilter::{self, lowercase};

/// A key is the start of a word, so that a pattern which ends inside a word still has one.
const KEY_BYTES: usize = 4;
const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];

/// The symptom itself, and each quotation in it, if they look like error messages.
pub(crate) fn quoted_in(symptom: &str) -> Vec<&str> {
    let is_distinct = |text: &&str| {
        let is_phrase = text.contains(' ') || !text.is_ascii() || is_exception(text);
        text.len() >= 6 && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
            || text.len() >= 10 && is_phrase
    };
    let whole = Some(symptom.trim().trim_end_matches(['.', '。']))
        .filter(|whole| whole.len() >= 15 || is_distinct(whole) && !whole.contains(' '));
    let quoted = QUOTES.into_iter().flat_map(|(open, close)| {
        let mut rest = symptom;
        std::iter::from_fn(move || {
            let (text, after) = rest.split_once(open)?.1.trim_start_matches(open).split_once(close)?;
            rest = after.trim_start_matches(close);
            Some(text.trim())
        })
    });
    quoted.filter(is_distinct).chain(whole).collect()
}

fn is_exception(word: &str) -> bool {
    word.ends_with("Error") || word.ends_with("Exception")
}

/// The messages that another error may resemble: those that the symptom quotes, and a pattern that is only text.
pub(crate) fn messages(pattern: Option<&str>, symptom: Option<&str>) -> Vec<String> {
    let is_text = |pattern: &&str| !pattern.replace("\\.", "").contains(['\\', '*', '+', '?', '|', '[', '{', '^', '$']);
    let pasted = pattern.filter(is_text).map(|pattern| pattern.replace('\\', ""));
    symptom.into_iter().flat_map(quoted_in).map(String::from).chain(pasted).collect()
}

/// A word of an error message.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    /// In lower case.
    pub text: String,
    /// Whether it is a name, number or path, which may differ the next time.
    pub varies: bool,
}

/// Splits a message into words. A quotation is one word, and so is each character of a script without spaces.
pub(crate) fn words(message: &str) -> Vec<Word> {
    let is_separator = |c: char| c.is_whitespace() || ",;()[]{}=".contains(c);
    let is_unspaced = |c: char| c >= '\u{2e80}';
    let (mut words, mut rest) = (Vec::new(), message);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        // GNU tools open a quotation with a backtick and close it with an apostrophe.
        let closes = |c: char| QUOTES.contains(&(first, c)) || matches!((first, c), ('`', '\'') | ('<', '>'));
        let opens = first == '<' || QUOTES.iter().any(|&(open, _)| open == first);
        if let Some((quoted, after)) = opens.then(|| after.split_once(closes)).flatten() {
            words.push(Word { text: lowercase(quoted), varies: true });
            rest = after;
        } else if is_separator(first) || is_unspaced(first) {
            words.extend(first.is_alphanumeric().then(|| Word { text: first.into(), varies: false }));
            rest = after;
        } else {
            let (word, after) = rest.split_at(rest.find(|c| is_separator(c) || is_unspaced(c)).unwrap_or(rest.len()));
            let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/');
            words.extend((!word.is_empty()).then(|| Word { text: lowercase(word), varies: varies(word) }));
            rest = after;
        }
    }
    words
}

fn varies(word: &str) -> bool {
    // `E0502` and `ORA-00942` say which error it is.
    let number = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let is_code =
        number.len() < word.len() && number.len() >= 3 && number.trim_start_matches('-').parse::<u32>().is_ok();
    let is_plain = word.chars().all(|c| c.is_alphabetic() || c == '\'') && !super::mentions::has_code_shape(word);
    !(is_plain || is_code || is_exception(word))
}

/// Every key that a text has. A trap is found by looking up those of an output.
pub(crate) fn keys_in(text: &str) -> Vec<String> {
    let text = lowercase(text);
    let mut keys = Vec::new();
    for (_, run) in runs(&text) {
        let key = key_of(run);
        // A pattern may end inside a number.
        let shortest = if key.starts_with(|c: char| c.is_ascii_digit()) { 1 } else { key.len() };
        keys.extend((shortest..=key.len()).map(|length| &key[..length]));
    }
    keys.sort_unstable();
    keys.dedup();
    keys.into_iter().map(String::from).collect()
}

/// Keys that any output has if it contains this text at the start of a word.
pub(crate) fn keys_of_quotation(text: &str) -> Vec<String> {
    certain_keys(&format!(" {}", lowercase(text)))
}

/// One list of keys for each way in which a pattern can match. An output that matches in that way has all of them.
pub(crate) fn keys_of_pattern(pattern: &str) -> Vec<Vec<String>> {
    let clauses = prefilter::of_regex(pattern);
    let required = clauses.iter().filter(|clause| clause.len() == 1).flat_map(|clause| certain_keys(&clause[0]));
    let mut choices = clauses.iter().map(|clause| clause.iter().map(|text| certain_keys(text)).collect::<Vec<_>>());
    match required.collect::<Vec<_>>() {
        none if none.is_empty() => choices.find(|ways| ways.iter().all(|keys| !keys.is_empty())).unwrap_or(vec![none]),
        keys => vec![keys],
    }
}

/// The keys of a piece of a longer text. Its first and last runs may go on outside it.
fn certain_keys(piece: &str) -> Vec<String> {
    let is_certain = |&(at, run): &(usize, &str)| {
        let is_long_enough = run.len() >= KEY_BYTES || run.starts_with(|c: char| c.is_ascii_digit());
        !run.is_ascii() || at > 0 && (at + run.len() < piece.len() || is_long_enough)
    };
    runs(piece).filter(is_certain).map(|(_, run)| key_of(run).to_owned()).collect()
}

fn key_of(run: &str) -> &str {
    &run[..run.floor_char_boundary(KEY_BYTES)]
}

/// Each run of ASCII letters, each run of digits, and each other letter by itself, with its offset.
fn runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(char::is_alphanumeric)?;
        let first = text[start..].chars().next()?;
        let is_alike = |c: char| c.is_ascii_alphanumeric() && c.is_ascii_digit() == first.is_ascii_digit();
        let length = if first.is_ascii() { text[start..].find(|c| !is_alike(c)) } else { Some(first.len_utf8()) };
        end = length.map_or(text.len(), |length| start + length);
        Some((start, &text[start..end]))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_output_has_the_keys_of_any_pattern_that_it_matches(parts in prop::array::uniform3("[abB12 :é完'<]{0,9}")) {
            let (output, pattern) = (parts.concat(), regex::escape(&parts[1]));
            words(&output);
            let keys = keys_in(&output);
            prop_assert!(keys_of_pattern(&pattern).iter().any(|way| way.iter().all(|key| keys.contains(key))));
        }
    }
}
