//! What the brief says of the installation. It runs at each session's start, so it starts no child process.

use super::{hooks, options};
use crate::messages::say;
use crate::recorder::Recorder;

pub fn brief_notices(recorder: &Recorder) -> Vec<String> {
    let (repo, lang) = (recorder.repo(), recorder.lang());
    let mut notices = Vec::new();
    let missing = hooks::missing(repo);
    if !missing.is_empty() && !hooks::are_turned_off(repo) {
        let names = missing.join(", ");
        let mend = if options::is_installed(repo) { "`git flightwake doctor --fix`" } else { "`git flightwake init`" };
        let mut notice = say!(lang, git_hooks_missing, names, mend);
        if let Some((file, lines)) = hooks::lefthook_lines(repo, &missing) {
            notice += &say!(lang, lefthook_replaces_hooks, file, lines);
        }
        notices.push(notice);
    }
    if recorder.has_unimported_edits() {
        let notice = say!(lang, edits_not_imported);
        notices.push(notice);
    }
    notices
}
