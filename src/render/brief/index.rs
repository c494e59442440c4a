//! The brief's *index*: a line for each fact, trap, decision and discard in force.
//!
//! Breadth comes before depth. Every item gets a short line before any gets a longer one, except for the few that bear
//! on the work in hand. If even the short lines do not fit, the likeliest are kept and the rest are summed up.

use super::line::{Detail, NAME_CHARS, line};
use super::topics::{self, Topic};
use crate::entry::{Item, Kind};
use crate::messages::{Lang, say};
use crate::render::budget::{Section, chars};

/// The kinds that the index lists, in its order.
pub(crate) const KINDS: [Kind; 4] = [Kind::Fact, Kind::Trap, Kind::Decision, Kind::Discard];
/// Titles are cut this short if that lets every item be named.
const LEAST_NAME_CHARS: usize = 32;
/// Enough for the heading of each kind.
const HEADINGS_CHARS: usize = 70;
/// The percentage of the index that may go to spelling out what bears on the work in hand, ahead of naming the rest.
const IN_HAND_SHARE: usize = 25;
/// The percentage of the index that may go to summing up what it cannot name.
const TOPICS_SHARE: usize = 15;

/// The items of one kind that are worth showing, best first, and how many are live in all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub items: Vec<Item>,
    /// How many of the first items bear on the work in hand.
    pub in_hand: usize,
    pub total: usize,
}

/// The items of one kind, under a heading.
pub(super) struct Group<'b> {
    pub heading: &'static str,
    pub kind: Kind,
    pub selection: &'b Selection,
}

pub(super) struct Index<'b> {
    pub groups: Vec<Group<'b>>,
    pub topics: &'b [Topic],
    pub lang: Lang,
}

/// An item's place in the index, and its line once it has one.
struct Slot<'b> {
    group: usize,
    item: &'b Item,
    is_in_hand: bool,
    line: Option<String>,
}

impl<'b> Index<'b> {
    /// The items, likeliest to be needed first: those in hand, and then the best that is left of each kind in turn.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = &'b Item> + use<'b> {
        self.slots().into_iter().map(|slot| slot.item)
    }

    fn slots(&self) -> Vec<Slot<'b>> {
        let mut slots = Vec::new();
        for (group, Group { selection, .. }) in self.groups.iter().enumerate() {
            for (at, item) in selection.items.iter().enumerate() {
                slots.push((at, Slot { group, item, is_in_hand: at < selection.in_hand, line: None }));
            }
        }
        slots.sort_by_key(|(at, slot)| (slot.item.is_outdated(), !slot.is_in_hand, *at));
        slots.into_iter().map(|(_, slot)| slot).collect()
    }

    /// The whole index at one level of detail, as ordinary sections.
    pub(crate) fn sections(&self, detail: Detail) -> Vec<Section> {
        let mut slots = self.slots();
        slots.iter_mut().for_each(|slot| slot.line = Some(line(slot.item, detail, self.lang)));
        self.sections_of(&slots)
    }

    fn sections_of(&self, slots: &[Slot<'_>]) -> Vec<Section> {
        let section = |(at, group): (usize, &Group<'_>)| {
            let lines = slots.iter().filter(|slot| slot.group == at).filter_map(|slot| slot.line.clone()).collect();
            Section::new(group.heading, format!("log --kind {}", group.kind), 25, lines).of(group.selection.total)
        };
        self.groups.iter().enumerate().map(section).collect()
    }

    fn text_of(&self, slots: &[Slot<'_>]) -> String {
        self.sections_of(slots).iter().map(|section| section.whole(self.lang)).collect()
    }

    /// The characters that the whole index takes at one level of detail.
    pub(crate) fn size(&self, detail: Detail) -> usize {
        self.sections(detail).iter().map(|section| chars(&section.whole(self.lang))).sum()
    }

    /// Whether every live item was read, so that all could be named.
    pub(crate) fn is_complete(&self) -> bool {
        self.groups.iter().all(|group| group.selection.items.len() >= group.selection.total)
    }

    /// The length to cut titles to: the usual one, unless a shorter one lets every item be named in `budget`.
    fn name_chars(&self, budget: usize) -> usize {
        let names_all = |length: &usize| self.is_complete() && self.size(Detail::Name(*length)) <= budget;
        name_lengths().find(names_all).unwrap_or(NAME_CHARS)
    }

    /// Formats the index in at most `budget` characters, if its headings fit. `later` more will follow it.
    pub(crate) fn render(&self, budget: usize, later: usize) -> String {
        let (lang, mut slots) = (self.lang, self.slots());
        if self.is_complete() && self.size(Detail::FULL) <= budget {
            return self.sections(Detail::FULL).iter().map(|section| section.whole(lang)).collect();
        }
        let how_to_open = format!("\n{}\n", say!(lang, index_how_to_open));
        let budget = budget.saturating_sub(chars(&how_to_open));
        // An index in two parts has its headings twice, and lines that count what the first part leaves out.
        let later = later.saturating_sub(chars(&say!(lang, index_continued)) + 2 * chars(&self.text_of(&slots)));
        let name = Detail::Name(self.name_chars(budget + later));
        let names = if self.is_complete() { self.size(name) } else { usize::MAX };
        let will_name_all = names <= budget + later;
        let topics = if will_name_all { String::new() } else { self.topics_text(budget * TOPICS_SHARE / 100) };

        let mut room = Room { left: budget.saturating_sub(chars(&topics) + chars(&self.text_of(&slots))), lang };
        let in_hand = slots.iter().take_while(|slot| slot.is_in_hand).count();
        if names <= budget {
            // No line has to count the rest, so the room that those lines would take is free too.
            slots.iter_mut().for_each(|slot| slot.line = Some(line(slot.item, name, lang)));
            room.left = budget - names;
        } else {
            let spare = if will_name_all { budget + later - names } else { usize::MAX };
            let mut ahead = Room { left: spare.min(room.left * IN_HAND_SHARE / 100), lang };
            room.left -= ahead.left;
            ahead.spend(&mut slots[..in_hand], Detail::FULL);
            room.left += ahead.left;
            for slot in &mut slots {
                if !room.lengthen(slot, name) {
                    break;
                }
            }
        }
        if slots.iter().all(|slot| slot.line.is_some()) {
            room.spend(&mut slots[..in_hand], Detail::FULL);
            room.spend(&mut slots, Detail::Gist);
            room.spend(&mut slots, Detail::FULL);
        }
        self.text_of(&slots) + &topics + &how_to_open
    }

    fn topics_text(&self, budget: usize) -> String {
        let heading = format!("\n## {}\n", say!(self.lang, heading_topics));
        let list = topics::summary(self.topics, budget.saturating_sub(chars(&heading) + 3));
        if list.is_empty() { list } else { format!("{heading}- {list}\n") }
    }
}

/// Whether naming these items would take most of a budget, so that reading more is no use.
pub(crate) fn fill<'i>(items: impl Iterator<Item = &'i Item>, budget: usize) -> bool {
    let size = |item| chars(&line(item, Detail::Name(NAME_CHARS), Lang::En)) + 1;
    items.map(size).sum::<usize>() >= budget * 85 / 100
}

/// The lengths to which titles may be cut, longest first.
fn name_lengths() -> impl Iterator<Item = usize> {
    (LEAST_NAME_CHARS..=NAME_CHARS).rev().step_by(8)
}

/// The characters that are still free.
struct Room {
    left: usize,
    lang: Lang,
}

impl Room {
    /// Gives a slot a line of this detail, unless it has a longer one. Returns false if that does not fit.
    fn lengthen(&mut self, slot: &mut Slot<'_>, detail: Detail) -> bool {
        let longer = line(slot.item, detail, self.lang);
        let (old, new) = (slot.line.as_deref().map_or(0, |line| chars(line) + 1), chars(&longer) + 1);
        let fits = new <= old + self.left;
        if fits && new > old {
            self.left -= new - old;
            slot.line = Some(longer);
        }
        fits
    }

    /// Lengthens each line for which there is room, in order.
    fn spend(&mut self, slots: &mut [Slot<'_>], detail: Detail) {
        for slot in slots {
            self.lengthen(slot, detail);
        }
    }
}

/// Names as many of the items as fit in `budget` characters, for an index that did not fit in the brief.
pub(crate) fn continuation(items: &[Item], budget: usize, lang: Lang) -> Option<String> {
    let heading = say!(lang, index_continued);
    let mut left = budget.checked_sub(chars(&heading))?;
    let size = |length| items.iter().map(|item| chars(&line(item, Detail::Name(length), lang)) + 1).sum::<usize>();
    let name_chars = name_lengths().find(|&length| size(length) + HEADINGS_CHARS <= left).unwrap_or(NAME_CHARS);
    let mut groups = KINDS.map(|kind| (kind, Vec::new()));
    for item in items {
        let Some((kind, lines)) = groups.iter_mut().find(|(kind, _)| *kind == item.kind()) else { continue };
        let named = line(item, Detail::Name(name_chars), lang);
        let opening = if lines.is_empty() { chars(heading_of(*kind, lang)) + "\n## ".len() } else { 0 };
        let Some(rest) = left.checked_sub(opening + chars(&named) + 1) else { break };
        left = rest;
        lines.push(named);
    }
    let filled = groups.iter().filter(|(_, lines)| !lines.is_empty());
    let body: String =
        filled.map(|(kind, lines)| format!("\n## {}\n{}", heading_of(*kind, lang), lines.join("\n"))).collect();
    (!body.is_empty()).then(|| heading + &body)
}

/// The heading for one of [`KINDS`].
pub(super) fn heading_of(kind: Kind, lang: Lang) -> &'static str {
    match kind {
        Kind::Fact => lang.messages().heading_facts,
        Kind::Trap => lang.messages().heading_traps,
        Kind::Decision => lang.messages().heading_decisions,
        _ => lang.messages().heading_discards,
    }
}
