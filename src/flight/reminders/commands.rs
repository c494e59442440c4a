//! Finds the traps that name a command which is about to run.

use std::collections::BTreeSet;

use super::telling;
use crate::entry::{Field, Item, Status, commands};
use crate::error::Result;
use crate::flight::hook_run::HookRun;
use crate::guard::command_prefix;
use crate::guard::shell::Script;
use crate::messages::say;
use crate::store::Cue;

/// The traps in force whose `--command` the script runs.
pub(crate) fn traps_at(hook: &mut HookRun<'_>, script: &Script) -> Result<Vec<Item>> {
    let words = script.commands.iter().flat_map(|command| [&command.program].into_iter().chain(&command.args));
    let mut keys: BTreeSet<_> = words.flat_map(|word| commands::keys(word)).collect();
    // A prefix without letters is filed under the empty key.
    keys.insert(String::new());
    let is_run = |trap: &Item| {
        let mut prefixes = trap.content.all(Field::Commands).iter();
        trap.status == Status::Active && prefixes.any(|prefix| command_prefix::is_run_by(prefix, script))
    };
    let recorder = hook.recorder()?;
    recorder.store().db().read(|| {
        let mut traps = Vec::new();
        for id in recorder.store().cued(Cue::Command, &keys, usize::MAX)? {
            traps.extend(recorder.item(id)?.filter(is_run));
        }
        Ok(traps)
    })
}

/// Tells the agent of those traps, once each.
pub(crate) fn remind(hook: &mut HookRun<'_>, mut traps: Vec<Item>) -> Result<()> {
    traps.sort_by_key(|trap| std::cmp::Reverse((!trap.is_outdated(), trap.content.confidence(), trap.header.time)));
    traps.retain(|trap| !super::own_writes::is_in_context(hook, trap.id) && !telling::was_told(hook, trap));
    traps.truncate(telling::MOST_AT_ONCE);
    telling::tell(hook, say!(hook.lang, command_matches_trap), traps, &[]).map(drop)
}
