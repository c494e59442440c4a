//! Matches a failed command's output against a trap, by the trap's `--error` pattern or by text that its symptom
//! quotes.

use crate::entry::pattern;
use crate::entry::text::ends;
use crate::guard::prefilter::{self, lowercase};
use crate::store::TrapErrors;

/// How much of each end of a long output is searched.
const REACH: usize = 16_000;

pub struct FailedOutput {
    command: String,
    output: String,
    lowered: String,
    /// A Bloom filter of the four-byte sequences in the lower-cased output. It rules out most traps without a search.
    runs: Vec<bool>,
}

const RUN_BITS: u32 = 15;

fn runs(text: &str) -> impl Iterator<Item = usize> {
    let slot =
        |run: &[u8]| u32::from_le_bytes([run[0], run[1], run[2], run[3]]).wrapping_mul(0x9e37_79b1) >> (32 - RUN_BITS);
    text.as_bytes().windows(4).map(move |run| slot(run) as usize)
}

impl FailedOutput {
    pub fn new(command: &str, output: &str) -> Self {
        let output = ends(output, REACH).replace("\r\n", "\n");
        let (lowered, mut present) = (lowercase(&output), vec![false; 1 << RUN_BITS]);
        runs(&lowered).for_each(|run| present[run] = true);
        Self { command: lowercase(command), lowered, output, runs: present }
    }

    fn has(&self, lowered: &str) -> bool {
        runs(lowered).all(|run| self.runs[run]) && self.lowered.contains(lowered)
    }

    pub fn is(&self, cue: &TrapErrors) -> bool {
        cue.error.as_deref().is_some_and(|pattern| self.matches(pattern))
            || cue.symptom.as_deref().is_some_and(|symptom| self.shows(symptom))
    }

    /// Compiling a pattern costs more than a whole hook, so only one whose literal text is there gets that far.
    fn matches(&self, pattern: &str) -> bool {
        self.has(&lowercase(plain_opening(pattern)))
            && prefilter::of_regex(pattern).iter().all(|clause| clause.iter().any(|literal| self.has(literal)))
            && pattern::regex(pattern, false).is_ok_and(|regex| regex.is_match(&self.output))
    }

    /// Whether the output contains the symptom, or a quotation from it that looks like an error message and is not just
    /// the command itself.
    fn shows(&self, symptom: &str) -> bool {
        let is_distinct = |text: &&str| {
            let is_code = text.len() >= 6
                && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
            is_code
                || text.len() >= 10
                    && (text.contains(' ')
                        || !text.is_ascii()
                        || text.ends_with("Error")
                        || text.ends_with("Exception"))
        };
        let whole = Some(symptom.trim().trim_end_matches(['.', '。']))
            .filter(|whole| whole.len() >= 15 || is_distinct(whole) && !whole.contains(' '));
        let quoted =
            [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('「', '」')].into_iter().flat_map(|(open, close)| {
                let mut rest = symptom;
                std::iter::from_fn(move || {
                    let (text, after) = rest.split_once(open)?.1.trim_start_matches(open).split_once(close)?;
                    rest = after.trim_start_matches(close);
                    Some(text.trim())
                })
            });
        let mut texts = quoted.filter(is_distinct).chain(whole).map(lowercase);
        texts.any(|text| self.has(&text) && !self.command.contains(&text))
    }
}

/// The text that a pattern certainly opens with. It rules out most of a large store without parsing any pattern.
fn plain_opening(pattern: &str) -> &str {
    if pattern.contains('|') {
        return "";
    }
    let pattern = pattern.trim_start_matches('^');
    let end = pattern.find(['\\', '.', '+', '*', '?', '(', '[', '{', '^', '$']).unwrap_or(pattern.len());
    let is_optional = pattern[end..].starts_with(['*', '?', '{']);
    &pattern[..if is_optional { pattern.floor_char_boundary(end.saturating_sub(1)) } else { end }]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::flight::analysis::{symptom, test_run};
    use crate::git::Oid;
    use crate::guard::shell;
    use crate::hosts::event::Outcome;

    #[test]
    fn a_trap_is_known_by_its_pattern_or_by_what_its_symptom_quotes() {
        let printed = "\x1b[31merror\x1b[0m: database is locked (5)\r\nrerun with cargo test\n找不到設定檔";
        let failure = FailedOutput::new("cargo test", &Outcome::of_command(Some(1), printed).output);
        let is = |error: Option<&str>, symptom: Option<&str>| {
            failure.is(&TrapErrors {
                id: Oid::digest([""]),
                error: error.map(Into::into),
                symptom: symptom.map(Into::into),
            })
        };
        for pattern in [r"^error: database is locked \(\d\)$", "databases? is", "nothing|locked", "(?i)DATABASE"] {
            assert!(is(Some(pattern), None), "{pattern}");
        }
        assert!(!is(Some("database is busy"), None) && !is(Some("locked ("), None));
        assert!(
            is(None, Some("Tests die with \"database is locked\"")) && is(None, Some("啟動時出現「找不到設定檔」"))
        );
        assert!(is(None, Some("Database is locked.")) && !is(None, Some("is locked")));
        assert!(!is(None, Some("`cargo test` hangs with an `error`")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_output_is_read_safely_and_its_own_symptom_matches_it(
            text in r#"(error: |cannot |Traceback|KeyError: | passed|[0-9]{1,25}|[ \n`'"「」/\\(){}|*?é完.-]|[a-z]{1,5}){0,60}"#,
        ) {
            let failure = FailedOutput::new("make", &text);
            failure.is(&TrapErrors { id: Oid::digest([""]), error: Some(text.clone()), symptom: Some(text.clone()) });
            test_run::of("pytest | tail", &shell::read("pytest | tail"), &Outcome::of_command(Some(0), &*text), Vec::new);
            if let Some(found) = symptom::of(&text) {
                prop_assert!(failure.matches(&symptom::pattern(&found.line)), "{found:?}");
            }
        }
    }
}
