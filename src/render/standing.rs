//! Where a history stands: its STATE, that STATE's health and evidence, and its lag.

use crate::entry::text::short;
use crate::entry::{Content, Field, Health, Item, Run};
use crate::history::Lag;
use crate::messages::{Lang, say};

#[derive(Clone, Debug)]
pub struct Standing {
    /// The current STATEs, newest first; several after a merge, and none before the first record.
    pub states: Vec<Item>,
    /// The newest STATE's record.
    pub record: Option<Item>,
    /// None where there is no STATE.
    pub lag: Option<Lag>,
    pub threshold: usize,
    /// Commits that count as lag came with a fetch that left the remote's entries behind.
    pub may_lack_entries: bool,
}

/// How the reason for a health starts among a STATE's `meta` values, as flightwake's Markdown has it.
const HEALTH_NOTE: &str = "health_note: ";

pub fn health_note(state: &Content) -> Option<String> {
    // The comment in flightwake's template lists the choices, and is no reason.
    let is_legend = |note: &str| ["green", "yellow", "red", "|"].iter().all(|word| note.contains(word));
    let notes = state.all(Field::Meta).iter().filter_map(|pair| pair.strip_prefix(HEALTH_NOTE));
    let notes: Vec<_> = notes.filter(|note| !is_legend(note)).collect();
    (!notes.is_empty()).then(|| notes.join("; "))
}

pub fn set_health_note(state: &mut Content, note: Option<&str>) {
    let others = state.all(Field::Meta).iter().filter(|pair| !pair.starts_with(HEALTH_NOTE)).cloned();
    let pairs: Vec<_> = others.chain(note.map(|note| format!("{HEALTH_NOTE}{note}"))).collect();
    state.set(Field::Meta, pairs);
}

pub fn fetch_advice(lang: Lang) -> String {
    say!(lang, pull_may_lack_entries)
}

/// What a health rests on.
pub enum Evidence<'a> {
    Measured { command: &'a str, run: Run },
    Stated(&'a str),
    None,
}

impl Standing {
    pub fn state(&self) -> Option<&Item> {
        self.states.first()
    }

    /// The STATE with the worst health, and among equals the newest.
    fn worst(&self) -> Option<&Item> {
        self.states.iter().rev().max_by_key(|state| state.content.health().unwrap_or(Health::Yellow))
    }

    pub fn health(&self) -> Option<Health> {
        self.worst()?.content.health()
    }

    pub fn lag_count(&self) -> Option<usize> {
        self.lag.as_ref().map(|lag| lag.count)
    }

    pub fn is_stale(&self) -> bool {
        self.lag_count().is_some_and(|lag| lag >= self.threshold)
    }

    /// What to say beside a stale verdict that fetching might overturn.
    pub fn fetch_advice(&self, lang: Lang) -> Option<String> {
        (self.may_lack_entries && self.is_stale()).then(|| fetch_advice(lang))
    }

    pub fn evidence(&self) -> Evidence<'_> {
        let Some(state) = self.worst() else { return Evidence::None };
        // An imported STATE has its evidence in its record.
        let record =
            self.record.iter().filter(|record| state.header.id.is_some() && state.header.record == Some(record.id));
        let found = [state].into_iter().chain(record).find_map(|item| {
            match (item.header.run, item.content.get(Field::Verify)) {
                (Some(run), Some(command)) => Some(Evidence::Measured { command, run }),
                _ => item.content.get(Field::Tests).map(Evidence::Stated),
            }
        });
        found.unwrap_or(Evidence::None)
    }

    /// The reason for the health: what an observed run lacks, or what an imported STATE says.
    pub fn health_note(&self) -> Option<String> {
        health_note(&self.worst()?.content)
    }

    /// Evidence is outdated by commits that count as lag.
    pub fn evidence_is_outdated(&self) -> bool {
        !matches!(self.evidence(), Evidence::None) && self.lag_count().is_some_and(|lag| lag > 0)
    }

    /// The evidence in a few words, such as ``measured: `cargo test` passed in 4.2 s``.
    pub fn evidence_text(&self, lang: Lang) -> String {
        let text = match self.evidence() {
            Evidence::Measured { command, run } => {
                let (command, seconds, exit) = (short(command, 160), run.millis as f64 / 1000.0, run.exit);
                if exit == 0 {
                    say!(lang, evidence_passed, command, seconds = format_args!("{seconds:.1}"))
                } else {
                    say!(lang, evidence_failed, command, exit)
                }
            }
            Evidence::Stated(tests) => {
                let tests = short(tests, 240);
                say!(lang, evidence_stated, tests)
            }
            Evidence::None => say!(lang, no_evidence),
        };
        let text = match self.health_note() {
            Some(note) => format!("{text}; {}", short(&note, 240)),
            None => text,
        };
        if self.evidence_is_outdated() {
            return say!(lang, evidence_outdated, text);
        }
        text
    }
}
