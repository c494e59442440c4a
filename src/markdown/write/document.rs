//! Writes one entry in full: front matter, a title, then labelled fields and sections.

use super::front_matter::{self, Extras, indented};
use crate::entry::schema::Placement;
use crate::entry::{Content, Field, Kind};
use crate::markdown::layout::{Cursor, Layout, Opening};
use crate::markdown::normalize::normalized;
use crate::markdown::syntax::{escape, lines, words};

/// An entry for an editor, with its kind's usual fields even where they are empty. `lang` is a code such as `zh-TW`.
pub fn form(kind: Kind, content: &Content, lang: &str) -> String {
    let blanks = kind.fields_where(|it| it.is_in_form);
    write(kind, &normalized(content), &Extras { blanks, ..Extras::default() }, lang)
}

pub(crate) fn write(kind: Kind, content: &Content, extras: &Extras, lang: &str) -> String {
    let layout = &Layout::of(kind);
    let shown = |field| content.get(field).is_some() || extras.blanks.contains(&field);
    let mut page = front_matter::write(layout, content, extras);
    extras.comments.iter().for_each(|comment| page.extend([comment, "\n"]));
    if layout.is_titled() && shown(Field::Title) {
        let mut title = one_line(content.get(Field::Title).unwrap_or_default());
        if matches!(layout.opening(&format!("# {title}"), Cursor::START, false), Some(Opening::Section { .. })) {
            title = escape::hide_first(&title);
        }
        page += &format!("\n# {title}\n");
    }
    let mut at = Cursor::START;
    for &(field, placement) in layout.slots.iter().filter(|&&(field, _)| shown(field)) {
        let name = words::word(lang, field.label_key()).unwrap_or(field.name());
        let text = escape::protect(content.get(field).unwrap_or_default());
        let first = text.split('\n').next().unwrap_or_default();
        // Notes that start with a heading of their own need none of ours, unless it would be read as the title.
        let may_be_title = at == Cursor::START && (content.get(Field::Title).is_none() || !first.starts_with("## "));
        let repeats_title = lines::heading(first).is_some_and(|(_, text)| Some(text) == content.get(Field::Title));
        let is_headed = matches!(layout.opening(first, at, false), Some(Opening::Own(_)));
        page.push('\n');
        // With no bold label in the entry, import would take a plain `Why:` in the notes for a label.
        let needs_label = matches!(kind, Kind::Trap | Kind::Fact);
        if field == Field::Body && !needs_label && is_headed && !may_be_title && !repeats_title {
            page += &block(layout, &text, &mut at, field);
            continue;
        }
        let level = match placement {
            Placement::Section => layout.section_level(),
            Placement::Label if layout.is_sectioned() => at.level,
            Placement::Label => 0,
        };
        at = Cursor { field, level };
        let starts_block = field.is_list() || lines::fence(first).is_some() || lines::list_item(first).is_some();
        match placement {
            Placement::Section => page += &format!("{} {name}\n\n", "#".repeat(level)),
            Placement::Label if starts_block => page += &format!("**{name}**:\n"),
            Placement::Label => {
                page += &format!("**{name}**: {first}\n");
                if let Some((_, rest)) = text.split_once('\n') {
                    page += &block(layout, rest, &mut at, field);
                }
                continue;
            }
        }
        if field.is_list() {
            page += &list(layout, field, content.all(field));
        } else if !text.is_empty() {
            page += &block(layout, &text, &mut at, field);
        }
    }
    page.trim_start().to_owned()
}

/// Escapes text to fit on one line, for a heading or a cell.
pub(crate) fn one_line(text: &str) -> String {
    // Between backticks, `<br>` would be read back as a mention of the tag, so use an entity there.
    let protected = escape::protect(text).replace("`\n`", &format!("`{}`", escape::entity('\n')));
    escape::join_lines(&protected, "<br>")
}

/// The lines of `field`, with a backslash before each that would otherwise be structure.
fn block(layout: &Layout, protected: &str, at: &mut Cursor, field: Field) -> String {
    let is_free = field == Field::Body && layout.kind != Kind::Trap;
    let mut written = String::new();
    for line in lines::split(protected) {
        let is_structure = line.outside_fence().is_some_and(|text| match layout.opening(text, *at, false) {
            Some(Opening::Own(cursor)) if is_free => {
                *at = cursor;
                false
            }
            Some(_) => true,
            None => {
                escape::is_backslashed(text)
                    || lines::fence(text).is_some()
                    || lines::is_conflict_marker(text)
                    || lines::opens_boilerplate(text)
                    || (text.starts_with("<!--") && !text.contains("-->"))
                    || (!is_free && (lines::is_horizontal_rule(text) || text.starts_with("===")))
            }
        });
        written.extend([if is_structure { "\\" } else { "" }, line.text, "\n"]);
    }
    written
}

fn list(layout: &Layout, field: Field, items: &[String]) -> String {
    let mut written = String::new();
    for (at, item) in items.iter().enumerate() {
        let (bullet, checkbox) = match field {
            Field::Next => (format!("{}. ", at + 1), ""),
            Field::Doing => ("- ".into(), "[ ] "),
            Field::Done => ("- ".into(), "[x] "),
            _ => ("- ".into(), ""),
        };
        let mut text = escape::protect(item);
        // A bullet that starts in bold could be read as a label.
        if lines::label(text.split('\n').next().unwrap_or_default(), false)
            .is_some_and(|label| layout.slot_named(label.name).is_some())
        {
            text = escape::hide_first(&text);
        }
        written.extend([&bullet, checkbox, &indented(&text, bullet.len()), "\n"]);
    }
    written
}
