//! Where a history stands: its STATE, that STATE's health and evidence, and its lag.

use super::Lang;
use crate::entry::text::short;
use crate::entry::{Field, Health, Item, Run};
use crate::history::Lag;
use crate::say;

#[derive(Clone, Debug)]
pub struct Standing {
    /// The current STATEs, newest first; several after a merge, and none before the first record.
    pub states: Vec<Item>,
    /// The newest STATE's record.
    pub record: Option<Item>,
    /// None where there is no STATE.
    pub lag: Option<Lag>,
    pub threshold: usize,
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
                    say!(
                        lang,
                        "measured: `{command}` passed in {seconds:.1} s",
                        "實測:`{command}` 通過,{seconds:.1} 秒",
                        "实测:`{command}` 通过,{seconds:.1} 秒",
                        "実測:`{command}` 成功、{seconds:.1} 秒"
                    )
                } else {
                    say!(
                        lang,
                        "measured: `{command}` failed with exit {exit}",
                        "實測:`{command}` 失敗,結束碼 {exit}",
                        "实测:`{command}` 失败,退出码 {exit}",
                        "実測:`{command}` 失敗、終了コード {exit}"
                    )
                }
            }
            Evidence::Stated(tests) => {
                let tests = short(tests, 240);
                say!(lang, "stated: {tests}", "自述:{tests}", "自述:{tests}", "申告:{tests}")
            }
            Evidence::None => say!(lang, "no evidence", "沒有證據", "没有证据", "証拠なし"),
        };
        if self.evidence_is_outdated() {
            return say!(
                lang,
                "{text}; outdated by later commits",
                "{text};已因後續 commit 過時",
                "{text};已因后续 commit 过时",
                "{text}。その後のコミットで古くなっています"
            );
        }
        text
    }
}
