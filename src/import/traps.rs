//! TRAPS.md: where one trap ends and the next begins.

use super::layout::Layout;
use super::lines::{self, Line};
use super::{Draft, Reading, front, sheet};
use crate::entry::{Field, Kind};

pub fn read(file: &str, all: &[Line], reading: &mut Reading) {
    // Each trap's first line, and the line that names it.
    let (mut starts, mut at) = (Vec::new(), 0);
    while at < all.len() {
        let named = front::block(&all[at..]).and_then(|(block, length)| Some((block.iter().find(is_name)?, length)));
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
        // A rule or a heading just above the next trap is not part of this one.
        let is_between = |line: &&Line| line.text.is_empty() || line.is_rule() || line.heading().is_some();
        let end_of_text = end - all[start + 1..end].iter().rev().take_while(is_between).count();
        stray.extend(all[end_of_text..end].iter().filter(|line| !line.is_rule()));
        let mut draft = Draft::new(Kind::Trap, file, name);
        sheet::read(&all[start..end_of_text], &mut draft, reading);
        if draft.mark.is_none() && draft.content.get(Field::Title).is_none() {
            let is_template = all[start..end_of_text].iter().any(|line| line.text.contains("{{"));
            let is_unfilled = Layout::of(Kind::Trap).slots.iter().all(|&(field, _)| draft.content.get(field).is_none());
            if draft.content.is_empty() || (is_template && is_unfilled) {
                continue;
            }
            let made = format!("unnamed-{:06x}", super::sum(&draft.content).0 >> 40);
            reading.notice(file, name.number, format!("the trap has no name; kept as {made}"));
            draft.add(Field::Title, &made);
        }
        reading.keep(draft);
    }
    reading.keep_stray(Kind::Trap, file, &stray);
}

fn is_name(line: &&Line) -> bool {
    front::key_and_value(line.text).is_some_and(|(key, _)| key.eq_ignore_ascii_case("name"))
}

/// A heading with a symptom right under it is a trap without front matter.
fn is_headed_trap(from: &[Line]) -> bool {
    let names_symptom = |line: &Line| {
        let name = line.heading().map(|(_, text)| text).or_else(|| Some(lines::label(line.bare()?, true)?.name));
        name.and_then(|name| Layout::of(Kind::Trap).slot_named(name)).is_some_and(|(field, _)| field == Field::Symptom)
    };
    from[0].heading().is_some() && from[1..].iter().find(|line| !line.text.is_empty()).is_some_and(names_symptom)
}
