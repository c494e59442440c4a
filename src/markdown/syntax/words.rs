//! The headings and labels of the Markdown layout, from `templates/*/export.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use crate::messages::Lang;

/// Each key's spellings in all languages, simplified, with and without their parentheses.
static SPELLINGS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut spellings: HashMap<_, Vec<_>> = HashMap::new();
    for (key, words) in Lang::ALL.into_iter().flat_map(rows) {
        for word in words.split(" ; ") {
            let bare = (!matches!(key, "template" | "legend")).then(|| qualified(word).0);
            spellings.entry(key).or_default().extend([word].into_iter().chain(bare).map(simplify));
        }
    }
    spellings.values_mut().for_each(Vec::dedup);
    spellings
});

fn rows(lang: Lang) -> impl Iterator<Item = (&'static str, &'static str)> {
    lang.templates().export_words.lines().filter_map(|line| line.split_once(" = "))
}

/// What export writes for `key` in the language with this code.
pub(crate) fn word(lang: &str, key: &str) -> Option<&'static str> {
    rows(lang.parse().unwrap_or_default()).find(|(name, _)| *name == key)?.1.split(" ; ").next()
}

/// Removes what people vary in a label: case, width, spacing, emphasis, a leading emoji or number, and a final colon.
pub(crate) fn simplify(text: &str) -> String {
    let letters = text.nfkc().flat_map(char::to_lowercase).map(|c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other,
    });
    let kept = letters.skip_while(|c| !c.is_alphabetic()).filter(|&c| !c.is_whitespace() && !"*_`".contains(c));
    kept.collect::<String>().trim_end_matches(':').to_owned()
}

fn spellings(key: &str) -> &'static [String] {
    SPELLINGS.get(key).map_or(&[], Vec::as_slice)
}

/// Whether the templates have any word for `key`.
pub(crate) fn has(key: &str) -> bool {
    !spellings(key).is_empty()
}

/// Whether text that was passed through [`simplify`] is a word for `key`.
pub(crate) fn means(simplified: &str, key: &str) -> bool {
    spellings(key).iter().any(|word| word == simplified)
}

/// Whether `text` begins with a word for `key`.
pub(crate) fn begins(text: &str, key: &str) -> bool {
    let simplified = simplify(&text.chars().take(80).collect::<String>());
    spellings(key).iter().any(|word| simplified.starts_with(word))
}

/// `根因(推測)` is `根因` with the qualifier `(推測)`.
pub(crate) fn qualified(text: &str) -> (&str, &str) {
    let (name, qualifier) = text.split_at(text.find(['(', '（']).unwrap_or(text.len()));
    (name.trim(), qualifier.trim())
}

/// The text up to its first punctuation that ends a clause.
pub(crate) fn first_clause(text: &str) -> &str {
    let text = text.trim_start_matches(['(', '（']);
    let clause =
        text.split(['(', '（', ')', '）', ':', '：', ';', '；', ',', '，', '。', '—', '–']).next().unwrap_or(text);
    [" - ", " / ", ". "]
        .iter()
        .fold(clause, |clause, end| clause.split(end).next().unwrap_or(clause))
        .trim_end_matches('.')
}

/// The first word in Latin letters, in lower case, and the text after it.
pub(crate) fn first_word(text: &str) -> (String, &str) {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    (word.to_lowercase(), if rest.contains(char::is_alphanumeric) { rest } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_every_word() {
        let keys = |lang| rows(lang).map(|(key, _)| key).collect::<Vec<_>>();
        for lang in Lang::ALL {
            assert_eq!(keys(lang), keys(Lang::En), "{lang}");
        }
    }
}
