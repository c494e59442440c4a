//! Warnings about an edit that come from the import graph. They need `init --with recall`.

use crate::error::Result;
use crate::flight::hook_run::HookRun;
use crate::hosts::event::{Action, Call, EventKind};
use crate::recall;

/// The most files of one call that are checked.
const MOST_FILES: usize = 3;

/// Warns that a widely used file is being edited, or that an edit imports a name that nothing defines.
pub(crate) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let EventKind::AfterTool(Call { action: Action::Edit { written, .. }, .. }, _) = &hook.event.kind else {
        return Ok(());
    };
    if !recall::is_enabled(&hook.repo) {
        return Ok(());
    }
    // A patch's added lines are not told apart by file, so they are checked only when it has one.
    let written = if hook.call.edited.len() == 1 { written } else { "" };
    for path in hook.call.edited.iter().take(MOST_FILES) {
        let is_first = hook.flight.state.reminders.first_look(("dependents", path));
        let notice = recall::deps::notice(&hook.repo, path, written, is_first).ok().flatten();
        hook.reply.context.extend(notice.filter(|notice| hook.flight.first_time(notice)));
    }
    Ok(())
}
