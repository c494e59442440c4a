//! Detects an unattended flight that makes no progress. Several turns in a row without effect earn a strike, as in
//! baseball, and [`STRIKES_TO_HALT`] of them halt the flight. This is unrelated to the mode named `strike`.

use serde::{Deserialize, Serialize};

use crate::flight::bounded::keep_latest;
use crate::guard::shell::Script;
use crate::hosts::digest;
use crate::hosts::event::{Action, Call, Outcome};

pub(crate) const STRIKES_TO_HALT: u32 = 3;
/// This many turns in a row with an effect take a strike away.
const TURNS_TO_FORGIVE: u32 = 5;

/// Parts of the names of tools that only look, or only keep notes.
const READING_TOOLS: [&str; 12] =
    ["read", "grep", "glob", "search", "fetch", "list", "get", "view", "find", "why", "recall", "checkpoint"];
const WAITING_TOOLS: [&str; 5] = ["wait", "sleep", "monitor", "output", "schedule"];

/// What a call achieved. A turn counts as the best of its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Achieved {
    None,
    Waiting,
    Effect,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stall {
    pub strikes: u32,
    turn: Option<Achieved>,
    idle_turns: u32,
    good_turns: u32,
    /// Digests of recent calls, each with a digest of how it ended.
    recent: Vec<(u64, u64)>,
}

impl Stall {
    pub fn after_call(&mut self, call: &Call, outcome: &Outcome, script: Option<&Script>) {
        let named = |parts: &[&str]| parts.iter().any(|part| call.tool.to_lowercase().contains(part));
        let progress = match (&call.action, script) {
            (Action::Shell { command }, Some(script)) => self.of_command(command, script, outcome),
            _ if outcome.failed => Achieved::None,
            (Action::Edit { paths, written, .. }, _) if self.is_news(digest(paths), digest(written)) => {
                Achieved::Effect
            }
            (Action::Other, _) if named(&WAITING_TOOLS) => Achieved::Waiting,
            (Action::Other, _)
                if !named(&READING_TOOLS) && self.is_news(digest(&call.tool), digest(call.input.to_string())) =>
            {
                Achieved::Effect
            }
            _ => Achieved::None,
        };
        self.turn = self.turn.max(Some(progress));
    }

    fn of_command(&mut self, command: &str, script: &Script, outcome: &Outcome) -> Achieved {
        // Timings differ from run to run, so digits are left out of a result.
        let result = digest((outcome.failed, outcome.output.replace(|digit: char| digit.is_ascii_digit(), "")));
        let is_news = !script.only_reads() && self.is_news(digest(command), result);
        if is_news && !outcome.failed {
            Achieved::Effect
        } else if is_news || script.commands.iter().any(|command| matches!(&*command.program, "sleep" | "wait")) {
            // A new failure is at least new information, so it does not count against the flight.
            Achieved::Waiting
        } else {
            Achieved::None
        }
    }

    /// False if the same call ended the same way last time.
    fn is_news(&mut self, call: u64, result: u64) -> bool {
        let repeated = self.recent.contains(&(call, result));
        self.recent.retain(|(known, _)| *known != call);
        keep_latest(&mut self.recent, (call, result), 16);
        !repeated
    }

    /// Ends a turn, and returns whether it earned a strike. A turn that made no calls, or only waited, is not counted.
    pub fn end_turn(&mut self, turns_per_strike: u32) -> bool {
        match self.turn.take() {
            Some(Achieved::None) => (self.idle_turns, self.good_turns) = (self.idle_turns + 1, 0),
            Some(Achieved::Effect) => (self.idle_turns, self.good_turns) = (0, self.good_turns + 1),
            Some(Achieved::Waiting) | None => {}
        }
        if self.good_turns >= TURNS_TO_FORGIVE {
            (self.strikes, self.good_turns) = (self.strikes.saturating_sub(1), 0);
        }
        let struck = self.idle_turns >= turns_per_strike;
        if struck {
            (self.strikes, self.idle_turns) = (self.strikes + 1, 0);
        }
        struck
    }
}
