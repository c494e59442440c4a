//! Picks the part of a text that best shows why it matched a query.

use std::ops::Range;

use serde::Serialize;

use super::{Query, words};
use crate::entry::text::one_line;

/// Counting bytes keeps Chinese and English excerpts to about the same width and token cost.
const EXCERPT_BYTES: usize = 180;
const BYTES_BEFORE_MATCH: usize = 30;
const MAX_MATCHES: usize = 400;

/// A short part of a text, with the positions of the words that matched.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Excerpt {
    /// One line.
    pub text: String,
    /// The matching words, as byte ranges in order.
    pub marks: Vec<Range<usize>>,
    /// How many different terms of the query it contains.
    #[serde(skip)]
    pub distinct_terms: u32,
}

impl Excerpt {
    pub(crate) fn new(text: &str, query: &Query) -> Self {
        let text = one_line(text);
        let mut matches: Vec<(Range<usize>, usize)> = Vec::new();
        words::split(&text, &mut |at, word, _| {
            if matches.len() < MAX_MATCHES {
                matches.extend(query.position_of(word).map(|term| (at..at + word.len(), term)));
            }
        });
        matches.sort_by_key(|(range, _)| range.start);
        let distinct_terms = |first: &usize| {
            let near = matches[*first..]
                .iter()
                .take_while(|(range, _)| range.end <= matches[*first].0.start + EXCERPT_BYTES - BYTES_BEFORE_MATCH);
            near.fold(0_u128, |seen, (_, term)| seen | 1 << term).count_ones()
        };
        let best = (0..matches.len()).rev().max_by_key(distinct_terms);
        let window = window(&text, best.map_or(0, |first| matches[first].0.start));

        let opening = if window.start > 0 { "…" } else { "" };
        let mut marks: Vec<Range<usize>> = Vec::new();
        for (range, _) in matches.iter().filter(|(range, _)| window.start <= range.start && range.end <= window.end) {
            let [start, end] = [range.start, range.end].map(|at| at - window.start + opening.len());
            match marks.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(end),
                _ => marks.push(start..end),
            }
        }
        let closing = if window.end < text.len() { "…" } else { "" };
        Self {
            text: format!("{opening}{}{closing}", &text[window]),
            marks,
            distinct_terms: best.as_ref().map_or(0, distinct_terms),
        }
    }

    /// The text, with `open` and `close` around each match.
    pub(crate) fn marked(&self, open: &str, close: &str) -> String {
        let (mut marked, mut done) = (String::new(), 0);
        for mark in &self.marks {
            marked.extend([&self.text[done..mark.start], open, &self.text[mark.clone()], close]);
            done = mark.end;
        }
        marked + &self.text[done..]
    }
}

/// About [`EXCERPT_BYTES`] bytes from a little before `focus`, cut between words where there are spaces.
fn window(text: &str, focus: usize) -> Range<usize> {
    let mut start =
        text.ceil_char_boundary(focus.saturating_sub(BYTES_BEFORE_MATCH).min(text.len().saturating_sub(EXCERPT_BYTES)));
    if start > 0 {
        start += text[start..focus].find(' ').map_or(0, |space| space + 1);
    }
    let end = text.floor_char_boundary(start + EXCERPT_BYTES);
    let space =
        text[start..end].rfind(' ').filter(|space| end < text.len() && space + BYTES_BEFORE_MATCH > EXCERPT_BYTES);
    start..space.map_or(end, |space| start + space)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn shows_the_stretch_with_the_most_different_words() {
        let text = format!("A lock. {} The writer locked\nthe queue. {}", "filler ".repeat(40), "more ".repeat(60));
        let marked = Excerpt::new(&text, &Query::new("who locks queues?")).marked("[", "]");
        assert!(marked.starts_with("…filler") && marked.ends_with("more…"), "{marked}");
        assert!(marked.contains("The writer [locked] the [queue]."), "{marked}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]
        #[test]
        fn any_query_marks_any_text(text in "([ab_ B快取\n\u{1b}]|\\PC){0,300}", query in "([ab_ 快取\"*]|\\PC){0,200}") {
            let excerpt = Excerpt::new(&text, &Query::new(&query));
            prop_assert_eq!(excerpt.marked("", ""), excerpt.text.as_str());
            prop_assert!(!excerpt.text.contains(char::is_control));
        }
    }
}
