//! Puts entries before the agent, once each.

use super::rewritten::rewritten_file;
use crate::entry::Item;
use crate::error::Result;
use crate::flight::hook_run::HookRun;
use crate::messages::say;
use crate::render::brief::item_line;

pub(crate) const MOST_AT_ONCE: usize = 3;

/// Whether this agent has been given the item in full. A subagent has a context of its own, so it is told for itself.
pub(crate) fn was_told(hook: &HookRun<'_>, item: &Item) -> bool {
    hook.flight.has_said((item.id, &hook.event.subagent))
}

/// Says those of the items that have not been said before, and returns whether there were any. `touched` are the files
/// at hand.
pub(crate) fn tell(hook: &mut HookRun<'_>, heading: String, mut items: Vec<Item>, touched: &[String]) -> Result<bool> {
    items.retain(|item| !was_told(hook, item));
    if !items.is_empty() {
        let text = paragraph(hook, heading, &items, touched)?;
        hook.reply.context.push(text);
    }
    Ok(!items.is_empty())
}

/// The heading and a line for each item. From now on the items count as told.
pub(crate) fn paragraph(hook: &mut HookRun<'_>, heading: String, items: &[Item], touched: &[String]) -> Result<String> {
    let (recorder, lang) = (hook.recorder()?, hook.lang);
    let mut lines = vec![heading];
    for item in items {
        hook.flight.first_time((item.id, &hook.event.subagent));
        let rewritten = rewritten_file(&recorder, item, touched).map(|file| say!(lang, suffix_file_changed, file));
        let line = item_line(item, lang);
        hook.flight.state.briefing.note_given(&line, &hook.event.subagent);
        lines.push(line + &rewritten.unwrap_or_default());
    }
    Ok(lines.join("\n"))
}
