//! Front matter that is valid YAML, and that import reads back exactly.

use crate::entry::{Content, Field};
use crate::markdown::keys;
use crate::markdown::layout::Layout;
use crate::markdown::syntax::escape;

/// Keys that import reads as part of an entry's header.
const RESERVED: [&str; 8] =
    ["date", "updated", "discovered", "author", "status", "superseded_by", "latest_record", keys::FIRST_SAID];

pub(crate) fn write(layout: &Layout, content: &Content, extras: &Extras) -> String {
    let is_placed =
        |field| layout.slots.iter().any(|slot| slot.0 == field) || (field == Field::Title && layout.is_titled());
    let mut fields: Vec<_> = content.fields().map(|(field, _)| field).chain(extras.blanks.iter().copied()).collect();
    fields.sort();
    fields.dedup();
    let mut keys = Vec::new();
    for field in fields.into_iter().filter(|&field| !is_placed(field)) {
        let (key, values) = (keys::key_of(field, layout.kind), content.all(field));
        match (field, values) {
            (Field::Meta, _) => keys.extend(values.iter().map(|pair| meta(layout, pair))),
            (_, []) => keys.push(format!("{key}: ")),
            _ if field.is_list() => {
                let items: Vec<_> = values
                    .iter()
                    .map(|item| quoted_unless(item, |text| is_plain(text) && !text.contains(LIST_SIGNS)))
                    .collect();
                keys.push(format!("{key}: [{}]", items.join(", ")));
            }
            (_, [word, ..]) if field.choices().is_some() => {
                keys.push(format!(
                    "{key}: {}",
                    quoted_unless(word, |word| word.bytes().all(|b| b.is_ascii_lowercase()))
                ));
            }
            (_, [text, ..]) => keys.push(format!("{key}: {}", scalar(text))),
        }
    }
    // A trap starts with its name.
    let named = usize::from(keys.first().is_some_and(|key| key.starts_with("name:")));
    keys.splice(named..named, extras.keys.iter().cloned());
    if keys.is_empty() { String::new() } else { format!("---\n{}\n---\n", keys.join("\n")) }
}

const LIST_SIGNS: [char; 9] = [',', '，', '、', '[', ']', '{', '}', '(', ')'];

fn is_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || "./(".contains(c))
        && !text.starts_with("//")
        && !text.starts_with(keys::SEE_VERIFY)
        && !text.ends_with(':')
        && !text.contains(['\n', '\t', '#'])
        && !text.contains(": ")
}

fn quoted_unless(text: &str, is_plain: impl Fn(&str) -> bool) -> String {
    let protected = escape::protect(text);
    if is_plain(&protected) { protected } else { serde_json::Value::from(protected).to_string() }
}

/// A single value as YAML: plain, quoted, or a block if it has several lines.
pub(crate) fn scalar(text: &str) -> String {
    match text.contains('\n') {
        true => format!("|-\n  {}", indented(&escape::protect(text), 2)),
        false => quoted_unless(text, is_plain),
    }
}

/// Writes a pair from [`Field::Meta`] as it was imported, unless import would give that key another meaning.
fn meta(layout: &Layout, pair: &str) -> String {
    let is_free =
        |key: &str| !RESERVED.contains(&key.to_lowercase().as_str()) && keys::field_of(key, layout.kind).is_none();
    let is_flat_list = |value: &str| {
        let inside = value.strip_prefix('[').and_then(|value| value.strip_suffix(']'));
        inside.is_some_and(|inside| is_plain(inside) && !inside.contains(['[', ']', '{', '}']))
    };
    match keys::key_and_value(pair) {
        Some((key, value)) if is_free(key) && pair == format!("{key}: {value}") && !value.contains("{{") => {
            format!("{key}: {}", if is_flat_list(value) { escape::protect(value) } else { scalar(value) })
        }
        _ => format!("meta: {}", quoted_unless(pair, |_| false)),
    }
}

/// What a document has besides the entry's content.
#[derive(Default)]
pub(crate) struct Extras {
    /// Lines of front matter that come from the entry's header.
    pub keys: Vec<String>,
    /// Comments, for just under the front matter.
    pub comments: Vec<String>,
    /// Fields to show even when they are empty.
    pub blanks: Vec<Field>,
}

/// The text with every line but the first and the empty ones indented.
pub(crate) fn indented(text: &str, width: usize) -> String {
    let indent = |(at, line): (usize, &str)| match line {
        _ if at == 0 || line.is_empty() => line.to_owned(),
        _ => " ".repeat(width) + line,
    };
    text.split('\n').enumerate().map(indent).collect::<Vec<_>>().join("\n")
}
