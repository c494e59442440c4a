//! What became of a symbol that a change took out of its file: it moved, it was renamed, or neither.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::symbol::{Presence, Source};
use crate::entry::mentions::is_word_character;

/// This many lines of a definition are compared.
const BODY_LINES: usize = 60;
/// Bodies that share this much are the same code, if they are long enough to tell.
const ALIKE: f32 = 0.75;
/// Bodies that share less than this are different code, whatever else suggests a rename.
const UNLIKE: f32 = 0.4;
const WORDS_ENOUGH_TO_TELL: usize = 8;

/// A file before and after a change. A side on which it does not exist is empty.
pub(crate) struct Edit {
    pub before: Rc<Source>,
    pub after: Rc<Source>,
}

/// The words of one definition, without its name.
pub(crate) struct Body<'s>(HashMap<&'s str, usize>);

impl<'s> Body<'s> {
    /// The definition's first line and the lines that are indented under it.
    pub(crate) fn of(source: &'s Source, name: &str) -> Option<Self> {
        let mut lines = source.text[source.definition(name)?..].lines();
        let first = lines.next()?;
        let indent = |line: &str| line.len() - line.trim_start().len();
        let is_inside = |line: &&str| {
            line.trim().is_empty() || indent(line) > indent(first) || line.trim_start().starts_with(['{', ')', '#'])
        };
        let mut counts = HashMap::new();
        for word in lines.take_while(is_inside).take(BODY_LINES).chain([first]).flat_map(words) {
            *counts.entry(word).or_default() += 1;
        }
        counts.remove(name);
        Some(Self(counts))
    }

    fn len(&self) -> usize {
        self.0.values().sum()
    }

    /// The share of their words that two bodies have in common, from 0 to 1.
    fn likeness(&self, other: &Body) -> f32 {
        let shared: usize = self.0.iter().map(|(word, &count)| count.min(*other.0.get(word).unwrap_or(&0))).sum();
        2.0 * shared as f32 / (self.len() + other.len()).max(1) as f32
    }

    /// Whether little of one body is left in the other.
    pub(crate) fn is_unlike(&self, other: &Body) -> bool {
        self.likeness(other) < UNLIKE
    }
}

/// The file that `edits` gave the symbol to, under the same name.
pub(crate) fn new_file<'e>(old: &Source, name: &str, edits: &'e [Edit]) -> Option<&'e str> {
    let Some(body) = Body::of(old, name) else {
        let is_new = |edit: &&Edit| edit.before.uses(name).next().is_none() && edit.after.uses(name).next().is_some();
        return edits.iter().find(is_new).map(|edit| edit.after.path.as_str());
    };
    let gained = edits.iter().filter_map(|edit| {
        let new = Body::of(&edit.after, name)?;
        let likeness = body.likeness(&new);
        // A file that already had something of this name, such as another type's method, must now have this one.
        let had = Body::of(&edit.before, name).map(|had| body.likeness(&had));
        had.is_none_or(|had| likeness >= ALIKE && likeness > had).then_some((likeness, edit.after.path.as_str()))
    });
    gained.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, path)| path)
}

/// The file and the name of the one definition that `edits` put in the symbol's place.
pub(crate) fn new_name<'e>(old: &Source, name: &str, edits: &'e [Edit]) -> Option<(&'e str, &'e str)> {
    let body = Body::of(old, name)?;
    let substitutes = substitutes(name, edits);
    let mut candidates = Vec::new();
    for edit in edits {
        let is_same_file = edit.after.path == old.path;
        let known: HashSet<_> = edit.before.text.lines().collect();
        let added = edit.after.text.lines().filter(|line| !known.contains(line));
        for word in added.flat_map(words).collect::<BTreeSet<_>>() {
            let is_substitute = substitutes.contains(word);
            let is_related = is_substitute || share_a_part(name, word);
            let is_new = || edit.before.presence(word) != Presence::Defined && old.presence(word) != Presence::Defined;
            let Some(new) = (is_same_file || is_related).then(|| Body::of(&edit.after, word)).flatten() else {
                continue;
            };
            let likeness = body.likeness(&new);
            let is_telling = body.len() >= WORDS_ENOUGH_TO_TELL || (is_related && is_same_file);
            let is_in_place =
                || is_same_file && neighbours(old, name).is_some_and(|it| Some(it) == neighbours(&edit.after, word));
            let is_evident = likeness >= UNLIKE && (is_substitute || (is_telling && is_in_place()));
            if ((likeness >= ALIKE && is_telling) || is_evident) && is_new() {
                let score = likeness + f32::from(u8::from(is_substitute)) + name_likeness(name, word) / 4.0;
                candidates.push((score, edit.after.path.as_str(), word));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    match candidates[..] {
        [best, second, ..] if best.0 == second.0 && best.2 != second.2 => None,
        _ => candidates.first().map(|&(_, path, word)| (path, word)),
    }
}

/// The words that took the name's place in lines that used it and are otherwise unchanged.
fn substitutes<'e>(name: &str, edits: &'e [Edit]) -> HashSet<&'e str> {
    let mut found = HashSet::new();
    for Edit { before, after } in edits {
        let definition = before.evident_definition(name);
        for at in before.uses(name).filter(|&at| Some(before.line_start(at)) != definition).take(20) {
            let start = before.text[before.line_start(at)..at].trim_start();
            let end = before.text[at + name.len()..].lines().next().unwrap_or_default();
            let between = |line: &'e str| line.trim_start().strip_prefix(start)?.strip_suffix(end);
            let is_new_line = |line: &&'e str| between(line).is_some() && !before.text.contains(*line);
            found.extend(after.text.lines().filter(is_new_line).filter_map(between));
        }
    }
    found
}

/// The three lines before a definition's first line and the two after it, which a rename in place leaves alone.
fn neighbours<'s>(source: &'s Source, name: &str) -> Option<Vec<&'s str>> {
    let (before, after) = source.text.split_at(source.definition(name)?);
    let has_words = |line: &&str| line.contains(is_word_character);
    let above = before.lines().rev().filter(has_words).take(3);
    Some(above.chain(after.lines().skip(1).filter(has_words).take(2)).collect())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

fn share_a_part(a: &str, b: &str) -> bool {
    let parts = |name: &str| {
        let spaced = name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c)]).flatten();
        let name = if name.contains(char::is_lowercase) { spaced.collect() } else { name.to_owned() };
        name.to_lowercase().split('_').filter(|part| part.len() > 2).map(str::to_owned).collect::<HashSet<_>>()
    };
    !parts(a).is_disjoint(&parts(b))
}

fn name_likeness(a: &str, b: &str) -> f32 {
    similar::TextDiff::from_chars(a, b).ratio()
}

/// Whether one file could be the other, renamed.
pub(crate) fn share_most_lines(old: &Source, new: &Source) -> bool {
    let (old, new): (HashSet<_>, HashSet<_>) = (old.text.lines().collect(), new.text.lines().collect());
    2 * old.intersection(&new).count() >= old.len().max(new.len())
}
