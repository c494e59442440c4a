//! A question or a pasted error, as weighted terms. There is no syntax: every character is just text.

use super::words::{self, Role};

/// Bounds the cost of a pasted log. An error's own words come first, and its stack trace after.
const MAX_TERMS: usize = 96;
const MIN_PREFIX_LETTERS: usize = 4;

/// Words that ask a question without saying what it is about.
const FILLER: &str = "a about all an and any are aren as at be been but by can could d did didn do does doesn don for from \
    had has have how i if in into is isn it its ll m me my not of on or our re s should so t than that the their them then \
    there these they this those to us ve was wasn we were what when where which who why will with would you your";
const UNSPACED_FILLER: &str = "為什麼 为什么 怎麼辦 怎么办 怎麼 怎么 什麼 什么 為何 为何 如何 是否 是不是 會不會 会不会 可以 我們 我们 \
    嗎 吗 呢 なぜ どうして どうやって ですか ますか について";

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub weight: f32,
    /// Whether it makes a document a match, as against only raising one.
    pub qualifies: bool,
    /// Whether longer terms that begin with it count too, as `postgresql` does for `postgres`.
    pub is_prefix: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub(super) terms: Vec<Term>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let subject = UNSPACED_FILLER.split(' ').fold(text.to_owned(), |text, filler| text.replace(filler, " "));
        let query = Self::of(&subject, &|word| FILLER.split(' ').any(|filler| filler.eq_ignore_ascii_case(word)));
        if query.is_empty() { Self::of(text, &|_| false) } else { query }
    }

    fn of(text: &str, is_filler: &dyn Fn(&str) -> bool) -> Self {
        let mut terms: Vec<Term> = Vec::new();
        words::split(text, &mut |_, word, role| {
            if terms.len() >= MAX_TERMS || is_filler(word) {
                return;
            }
            let text = words::term(word);
            // Hiragana mostly spells grammar, so a pair of them says little.
            let is_grammar = word.chars().all(|c| matches!(c, '\u{3041}'..='\u{3096}'));
            let weight = match role {
                Role::Whole => 1.0,
                Role::Part => 0.7,
                Role::Character => 0.3,
            } * if is_grammar { 0.3 } else { 1.0 };
            let is_prefix = role == Role::Whole && text.is_ascii() && text.len() >= MIN_PREFIX_LETTERS;
            let term = Term { text, weight, qualifies: role != Role::Character, is_prefix };
            match terms.iter_mut().find(|known| known.text == term.text) {
                Some(known) if known.weight < weight => *known = term,
                Some(_) => {}
                None => terms.push(term),
            }
        });
        Self { terms }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Which of the terms that make a match this word is a form of.
    pub(super) fn position_of(&self, word: &str) -> Option<usize> {
        let initial = word.as_bytes()[0].to_ascii_lowercase();
        if word.is_ascii() && !self.terms.iter().any(|term| term.text.as_bytes().first() == Some(&initial)) {
            return None;
        }
        let text = words::term(word);
        self.terms
            .iter()
            .position(|term| term.qualifies && (term.text == text || (term.is_prefix && text.starts_with(&term.text))))
    }
}
