//! Puts content in the one form that survives a trip through Markdown, so that two versions can be compared.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::entry::{Content, Key};

/// Content as Markdown can hold it. Only an entry that another program wrote is changed by this.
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

pub fn checksum(content: &Content) -> Key {
    Key::of(normalized(content).values().flat_map(|(field, value)| [field.name().to_owned(), to_nfc(value)]))
}

/// The same text whichever way a system spells its accents: macOS takes them apart, in file names above all.
pub fn to_nfc(text: &str) -> String {
    if is_nfc_quick(text.chars()) == IsNormalized::Yes { text.to_owned() } else { text.nfc().collect() }
}
