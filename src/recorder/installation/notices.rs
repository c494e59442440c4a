//! What the brief says of the installation. It runs at each session's start, so it starts no child process.

use super::{hook_routes, settings};
use crate::messages::say;
use crate::recorder::Recorder;

/// Warns of git hooks that are missing, and of Markdown edits that have not been imported.
pub(crate) fn for_brief(recorder: &Recorder) -> Vec<String> {
    let (repo, lang) = (recorder.repo(), recorder.lang());
    let mut notices = Vec::new();
    let missing = hook_routes::missing(repo);
    if !missing.is_empty() && !hook_routes::are_turned_off(repo) {
        let names = missing.join(", ");
        let mend = if settings::is_installed(repo) { "`git flightwake doctor --fix`" } else { "`git flightwake init`" };
        let mut notice = say!(lang, git_hooks_missing, names, mend);
        if let Some((file, lines)) = hook_routes::lefthook_lines(repo, &missing) {
            notice += &say!(lang, lefthook_replaces_hooks, file, lines);
        }
        notices.push(notice);
    }
    if recorder.importer().has_unimported_edits() {
        notices.push(say!(lang, edits_not_imported));
    }
    notices
}
