//! Tells the agent that it is bringing in something that was discarded or decided against.

use super::telling::{self, MOST_AT_ONCE};
use crate::entry::text::short;
use crate::error::Result;
use crate::flight::hook_run::HookRun;
use crate::guard::{Act, Attempt};
use crate::hosts::event::{Action, Call};
use crate::messages::say;
use crate::recall::edit::{Change, rejected, work_tree_text};

/// The most files of one command whose new text is looked at.
const MOST_FILES: usize = 3;

/// Looks at what a command installs, and at the text that it writes with `echo` or a here-document.
pub(crate) fn at_command(hook: &mut HookRun<'_>, call: &Call, attempt: &Attempt) -> Result<()> {
    let (Action::Shell { command }, Act::Shell(script)) = (&call.action, &attempt.act) else { return Ok(()) };
    for path in attempt.written().iter().filter_map(|path| attempt.in_tree(path)).take(MOST_FILES) {
        let echoes = script.commands.iter().filter(|command| matches!(command.program.as_str(), "echo" | "printf"));
        let echoed = echoes.map(|echo| echo.arguments.operands.join(" ").replace("\\n", "\n"));
        let here_document = command.split_once("<<").and_then(|(_, rest)| Some(rest.split_once('\n')?.1.to_owned()));
        let written = echoed.chain(here_document).collect::<Vec<_>>().join("\n");
        if !written.is_empty() {
            at_change(hook, path, &Change::new(&work_tree_text(&hook.repo, path), Some(""), &written))?;
        }
    }
    remind(hook, &rejected::names_in_script(script), None)
}

pub(crate) fn at_change(hook: &mut HookRun<'_>, path: &str, change: &Change) -> Result<()> {
    remind(hook, &rejected::names_in_change(path, change), Some(path))
}

/// It is said once, even if the entry was given earlier for another reason, since the agent is now going against it.
fn remind(hook: &mut HookRun<'_>, names: &[String], path: Option<&str>) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let recorder = hook.recorder()?;
    let found = recorder.store().db().read(|| rejected::turning_down(&recorder, names, path))?;
    let unsaid =
        found.into_iter().filter(|(_, item)| hook.flight.first_time(("rejected", item.id, &hook.event.subagent)));
    let (mut names, items): (Vec<_>, Vec<_>) = unsaid.take(MOST_AT_ONCE).unzip();
    if !items.is_empty() {
        names.dedup();
        let names = short(&names.join(", "), 200);
        let text = telling::paragraph(hook, say!(hook.lang, brings_in_rejected, names), &items, &[])?;
        hook.reply.context.push(text);
    }
    Ok(())
}
