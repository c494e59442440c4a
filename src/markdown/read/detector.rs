//! Reads a rule's detector, the patterns that it watches for, when a person wrote them as labelled lines in its text.

use crate::entry::{Content, Field, Kind};
use crate::markdown::keys;
use crate::markdown::syntax::lines;

/// Moves lines such as `**Command:** ssh` and `- Deny: yes` out of a rule's text and into their fields. This is done
/// only if there is a `Deny` line, because left as text it would look like a denial but have no effect.
pub(crate) fn move_to_fields(content: &mut Content) {
    let prose = [Field::Why, Field::Body].map(|field| (field, content.all(field).join("\n\n")));
    let mut all_lines = prose.iter().flat_map(|(_, text)| text.lines());
    let says_deny = |(field, value): (Field, &str)| field == Field::Deny && !value.contains(' ');
    if content.get(Field::Deny).is_some() || !all_lines.any(|line| labelled_field(line).is_some_and(says_deny)) {
        return;
    }
    for (field, text) in &prose {
        let mut kept = Vec::new();
        for line in text.lines() {
            match labelled_field(line).filter(|&(part, _)| part.is_list() || content.get(part).is_none()) {
                Some((Field::Path, globs)) => {
                    // A comma inside a glob's braces has no space after it.
                    globs.split(", ").for_each(|glob| content.push(Field::Path, without_backticks(glob)));
                }
                Some((part, value)) => content.push(part, without_backticks(value)),
                None => kept.push(line),
            }
        }
        content.set(*field, [kept.join("\n")]);
    }
}

fn labelled_field(line: &str) -> Option<(Field, &str)> {
    let line = line.trim();
    let (key, value) = lines::list_item(line).unwrap_or(line).split_once([':', '：'])?;
    let field = keys::field_of(key.trim_matches(['*', ' ']), Kind::Rule)?;
    let value = if key.starts_with("**") && !key.ends_with("**") { value.trim_start_matches("**") } else { value };
    let is_part = matches!(field, Field::Tool | Field::Command | Field::Input | Field::Path | Field::Deny);
    is_part.then_some((field, value.trim()))
}

fn without_backticks(value: &str) -> &str {
    value.trim().trim_matches('`')
}
