//! Splits `TRAPS.md` into traps, and parses each one.

use super::parsed::{ParsedEntry, ParsedFiles};
use super::{document, front_matter};
use crate::entry::{Field, Kind};
use crate::markdown::keys;
use crate::markdown::layout::Layout;
use crate::markdown::normalize::checksum;
use crate::markdown::syntax::lines::{self, Line};

pub(crate) fn read(file: &str, all: &[Line], output: &mut ParsedFiles) {
    // Each trap's first line, and the line that names it.
    let (mut starts, mut at) = (Vec::new(), 0);
    while at < all.len() {
        let named =
            front_matter::block(&all[at..]).and_then(|(block, length)| Some((block.iter().find(is_name)?, length)));
        if let Some((name, length)) = named {
            starts.push((at, name));
            at += length + all[at + length..].iter().take_while(|line| line.text.is_empty()).count();
            at += usize::from(all.get(at).is_some_and(|line| line.heading().is_some()));
        } else {
            starts.extend(is_headed_trap(&all[at..]).then_some((at, &all[at])));
            at += 1;
        }
    }
    let mut stray = all[..starts.first().map_or(all.len(), |&(at, _)| at)].to_vec();
    let ends = starts.iter().skip(1).map(|&(at, _)| at).chain([all.len()]);
    for (&(start, name), end) in starts.iter().zip(ends) {
        // A horizontal rule or a heading just above the next trap is not part of this one.
        let is_between = |line: &&Line| line.text.is_empty() || line.is_horizontal_rule() || line.heading().is_some();
        let end_of_text = end - all[start + 1..end].iter().rev().take_while(is_between).count();
        stray.extend(all[end_of_text..end].iter().filter(|line| !line.is_horizontal_rule()));
        let mut parsed = ParsedEntry::new(Kind::Trap, file, name);
        document::read(&all[start..end_of_text], &mut parsed, output);
        if parsed.id_comment.is_none() && parsed.content.get(Field::Title).is_none() {
            let is_template = all[start..end_of_text].iter().any(|line| line.text.contains("{{"));
            let is_unfilled =
                Layout::of(Kind::Trap).slots.iter().all(|&(field, _)| parsed.content.get(field).is_none());
            if parsed.content.is_empty() || (is_template && is_unfilled) {
                continue;
            }
            let made = format!("unnamed-{:06x}", checksum(&parsed.content).0 >> 40);
            output.notice(file, name.number, format!("the trap has no name; kept as {made}"));
            parsed.add(Field::Title, &made);
        }
        output.keep(parsed);
    }
    output.keep_stray(Kind::Trap, file, &stray);
}

fn is_name(line: &&Line) -> bool {
    keys::key_and_value(line.text).is_some_and(|(key, _)| key.eq_ignore_ascii_case("name"))
}

/// A heading with a symptom right under it is a trap without front matter.
fn is_headed_trap(from: &[Line]) -> bool {
    let names_symptom = |line: &Line| {
        let name =
            line.heading().map(|(_, text)| text).or_else(|| Some(lines::label(line.outside_fence()?, true)?.name));
        name.and_then(|name| Layout::of(Kind::Trap).slot_named(name)).is_some_and(|(field, _)| field == Field::Symptom)
    };
    from[0].heading().is_some() && from[1..].iter().find(|line| !line.text.is_empty()).is_some_and(names_symptom)
}
