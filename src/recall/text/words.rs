//! Splitting text into words, and reducing a word to the term under which it is indexed.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Anything longer is data, not a word.
const MAX_WORD_BYTES: usize = 64;

/// How a word that [`split`] found relates to the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordRole {
    /// A word or a whole identifier; in a script without spaces, two characters in a row or one that stands alone.
    Whole,
    /// A part of `snake_case`, `camelCase` or `kebab-case`.
    Part,
    /// One character among others in a script without spaces.
    Character,
}

/// Chinese, Japanese and Thai put no spaces between words, and Korean none before particles.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{e5b}' | '\u{3005}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

/// Whether `c` is a letter, digit or accent of a script that puts spaces between words.
fn is_word_character(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c))
    }
}

/// Calls `found` with each word and its byte offset. Words overlap: an identifier is given both whole and in parts.
pub(crate) fn split<'t>(text: &'t str, found: &mut impl FnMut(usize, &'t str, WordRole)) {
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        at = match c {
            c if is_word_character(c) => split_identifier(text, at, found),
            c if is_unspaced(c) => split_unspaced_run(text, at, found),
            c => at + c.len_utf8(),
        };
    }
}

/// Reports the word that begins at `start` and its parts. Returns the offset of its end.
fn split_identifier<'t>(text: &'t str, start: usize, found: &mut impl FnMut(usize, &'t str, WordRole)) -> usize {
    let mut emit = |from: usize, to: usize, role| {
        if (1..=MAX_WORD_BYTES).contains(&(to - from)) {
            found(from, &text[from..to], role);
        }
    };
    let (mut part, mut end, mut previous) = (start, start, ' ');
    let mut chars = text[start..].chars();
    while let Some(c) = chars.next() {
        if !c.is_ascii_lowercase() {
            let next = chars.clone().next().unwrap_or(' ');
            if matches!(c, '_' | '-') && is_word_character(next) {
                emit(part, end, WordRole::Part);
                part = end + 1;
            } else if c.is_uppercase() {
                // `HTTPServer` breaks before its last capital, but `ELBs` is a plural.
                let ends_acronym =
                    previous.is_uppercase() && chars.clone().take(2).filter(|c| c.is_lowercase()).count() == 2;
                if previous.is_lowercase() || (next.is_lowercase() && previous.is_ascii_digit()) || ends_acronym {
                    emit(part, end, WordRole::Part);
                    part = end;
                }
            } else if !(is_word_character(c) || (c == '.' && previous.is_ascii_digit() && next.is_ascii_digit())) {
                break;
            }
        }
        (end, previous) = (end + c.len_utf8(), c);
    }
    end += language_suffix(&text[part..end], &text[end..]).len();
    if part > start {
        emit(part, end, WordRole::Part);
    }
    emit(start, end, WordRole::Whole);
    end
}

/// The `++` or `#` at the start of `rest` that makes `word` another name, as in `C++`, `C++20`, `clang++` and `F#`.
fn language_suffix<'t>(word: &str, rest: &'t str) -> &'t str {
    match rest.as_bytes() {
        _ if !word.ends_with(|c: char| c.is_ascii_alphabetic()) => "",
        [b'+', b'+', ..] if ["c", "g", "clang", "libc", "libstdc"].iter().any(|it| it.eq_ignore_ascii_case(word)) => {
            &rest[..2]
        }
        [b'#', after @ ..] if word.len() == 1 && !after.first().is_some_and(u8::is_ascii_alphabetic) => &rest[..1],
        _ => "",
    }
}

/// Reports each character and each adjacent pair of the run that begins at `start`. Returns the offset of its end.
fn split_unspaced_run<'t>(text: &'t str, start: usize, found: &mut impl FnMut(usize, &'t str, WordRole)) -> usize {
    let is_voicing = |c: char| matches!(c, '\u{3099}' | '\u{309a}' | '\u{ff9e}' | '\u{ff9f}');
    let (mut previous, mut at) = (None, start);
    let mut chars = text[start..].chars().take_while(|&c| is_unspaced(c)).peekable();
    while let Some(c) = chars.next() {
        let end = at + c.len_utf8() + chars.next_if(|&next| is_voicing(next)).map_or(0, char::len_utf8);
        let is_alone = previous.is_none() && chars.peek().is_none();
        found(at, &text[at..end], if is_alone { WordRole::Whole } else { WordRole::Character });
        if let Some(from) = previous {
            found(from, &text[from..end], WordRole::Whole);
        }
        (previous, at) = (Some(at), end);
    }
    at
}

/// Whether `word` is in the text, other than as part of a longer identifier.
pub(crate) fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone = |at: usize| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins);
    !word.is_empty() && memchr::memmem::find_iter(text.as_bytes(), word).any(stands_alone)
}

/// A word without its case, width, accents and joiners.
pub(crate) fn normalize(word: &str) -> String {
    let mut plain = match word.is_ascii() {
        true => word.to_ascii_lowercase(),
        false => {
            word.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc().flat_map(char::to_lowercase).collect()
        }
    };
    plain.retain(|c| !matches!(c, '_' | '-'));
    plain
}

/// The normalised, stemmed form under which a word is indexed: `Retries` and `retry` both give `retri`.
pub(crate) fn term(word: &str) -> String {
    let plain = normalize(word);
    match plain.bytes().all(|byte| byte.is_ascii_lowercase()) {
        true => Stemmer::create(Algorithm::English).stem(&plain).into_owned(),
        false => plain,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn terms(text: &str) -> String {
        let mut all = Vec::new();
        split(text, &mut |_, word, _| all.push(term(word)));
        all.join(" ")
    }

    #[test]
    fn an_identifier_gives_its_parts_and_itself_in_any_style() {
        for written in ["retry_budget", "retryBudget", "RETRY_BUDGET", "retry-budget", "RetryBudget"] {
            assert_eq!(terms(written), "retri budget retrybudget");
        }
        assert_eq!(terms("HTTPServer ELBs v1.20.3."), "http server httpserver elb v1.20.3");
    }

    #[test]
    fn a_language_keeps_its_pluses_and_its_sharp() {
        assert_eq!(terms("C, C++20, c#/F# and Objective-C++"), "c c++ 20 c# f# and object c++ objectivec++");
        assert_eq!(terms("count++ page#top a#b"), "count page top a b");
    }

    #[test]
    fn width_accents_and_composition_make_no_difference() {
        assert_eq!(terms("ＡＰＩ Café cafe\u{301}"), "api cafe cafe");
        assert_eq!(terms("ﾊﾞｸﾞ"), terms("バグ"));
        assert_eq!(terms("ハ\u{3099}ク\u{3099}"), terms("バグ"));
    }

    #[test]
    fn unspaced_text_gives_characters_and_pairs() {
        assert_eq!(terms("用redis快取"), "用 redi 快 取 快取");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]
        #[test]
        fn every_word_is_where_it_is_said_to_be(text in "([aB1_. é快ﾞ\u{301}İ-]|\\PC){0,60}") {
            split(&text, &mut |at, word, _| {
                assert!(!word.is_empty() && text[at..].starts_with(word));
                term(word);
            });
        }
    }
}
