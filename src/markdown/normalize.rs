//! Puts content in the one form that survives a trip through Markdown, so that two versions can be compared.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::entry::{Content, Key};

/// Joins repeated values of a single-valued field, and removes carriage returns at line ends. Content that we wrote
/// ourselves is already in this form.
pub fn normalized(content: &Content) -> Content {
    let mut normalized = Content::default();
    for (field, values) in content.fields() {
        let joined = (!field.is_list() && values.len() > 1).then(|| [values.join("\n\n")]);
        for value in joined.as_ref().map_or(values, |joined| joined) {
            normalized
                .push(field, value.split('\n').map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n"));
        }
    }
    normalized
}

/// A hash of the content that is the same before export and after import, unless the text was edited.
pub(crate) fn checksum(content: &Content) -> Key {
    Key::of(normalized(content).values().flat_map(|(field, value)| [field.name().to_owned(), to_nfc(value)]))
}

/// Converts to Unicode's composed form. macOS stores accents as separate characters, above all in file names.
pub(crate) fn to_nfc(text: &str) -> String {
    if is_nfc_quick(text.chars()) == IsNormalized::Yes { text.to_owned() } else { text.nfc().collect() }
}
