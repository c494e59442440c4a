//! Finds and fills the `{name}` placeholders of a message.

use std::fmt::{Display, Write};

/// Replaces each placeholder with its value. Braces inside a value are left as they are.
pub(crate) fn fill(text: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut filled = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, name, after)) = split_at_first(rest) {
        filled += before;
        if let Some((_, value)) = values.iter().find(|(known, _)| *known == name) {
            // Writing to a `String` cannot fail.
            let _ = write!(filled, "{value}");
        }
        rest = after;
    }
    filled + rest
}

/// Whether every placeholder of `text` is among `names`, and every name is used. `say!` runs this at compile time,
/// where iterators are not available.
pub(crate) const fn are_exactly(mut text: &str, names: &[&str]) -> bool {
    // Bit `n` is set once `names[n]` has been seen.
    let mut used = 0_u64;
    while let Some((_, name, after)) = split_at_first(text) {
        let mut index = 0;
        while index < names.len() && !names[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        used |= 1 << index;
        text = after;
    }
    used == (1 << names.len()) - 1
}

/// Splits `a {name} b` into `a `, `name` and ` b`.
const fn split_at_first(text: &str) -> Option<(&str, &str, &str)> {
    let Some((before, rest)) = split_once(text, b'{') else { return None };
    let Some((name, after)) = split_once(rest, b'}') else { return None };
    Some((before, name, after))
}

/// `str::split_once` for constants.
const fn split_once(text: &str, delimiter: u8) -> Option<(&str, &str)> {
    let mut at = 0;
    while at < text.len() {
        if text.as_bytes()[at] == delimiter {
            return Some((text.split_at(at).0, text.split_at(at + 1).1));
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::messages::Lang;

    fn names(text: &str) -> BTreeSet<&str> {
        text.split('{').skip(1).map(|rest| rest.split_once('}').expect("a closing brace").0).collect()
    }

    #[test]
    fn every_language_has_the_english_placeholders() {
        for lang in Lang::ALL {
            for ((key, text), (_, english)) in lang.messages().all().into_iter().zip(Lang::En.messages().all()) {
                assert_eq!(names(text), names(english), "{key} in {lang}");
                assert!(!text.is_empty() && names(text).iter().all(|name| *name == name.to_lowercase()), "{key}");
            }
        }
    }

    #[test]
    fn a_missing_or_spare_argument_is_noticed() {
        assert!(are_exactly("{b} of {a}, {b}", &["a", "b"]));
        assert!(!are_exactly("{a} of {b}", &["a"]));
        assert!(!are_exactly("{a}", &["a", "b"]));
    }

    #[test]
    fn a_value_that_looks_like_a_placeholder_stays_text() {
        assert_eq!(fill("{a} 與 {b}", &[("a", &"{b}"), ("b", &2)]), "{b} 與 2");
    }
}
