//! What the brief says of the installation. It runs at each session's start, so it starts no child process.

use super::{hooks, options};
use crate::recorder::Recorder;
use crate::say;

pub fn brief_notices(recorder: &Recorder) -> Vec<String> {
    let (repo, lang) = (recorder.repo(), recorder.lang());
    let mut notices = Vec::new();
    let missing = hooks::missing(repo);
    if !missing.is_empty() && !hooks::are_turned_off(repo) {
        let names = missing.join(", ");
        let mend = if options::is_installed(repo) { "`git flightwake doctor --fix`" } else { "`git flightwake init`" };
        let mut notice = say!(
            lang,
            "Git hooks missing ({names}): entries may not follow commits or be published. Run {mend}.",
            "缺少 git hook（{names}）：條目可能不會跟著 commit 走，也不會發布。請執行 {mend}。",
            "缺少 git 钩子（{names}）：条目可能不会跟随提交，也不会发布。请运行 {mend}。",
            "git フックがありません（{names}）。エントリがコミットに付かず、公開されないことがあります。{mend} を実行してください。"
        );
        if let Some((file, lines)) = hooks::lefthook_lines(repo, &missing) {
            notice += &say!(
                lang,
                " lefthook will take them again unless you add to {file}: {lines}",
                "若不想再被 lefthook 取代，請在 {file} 加入：{lines}",
                "如果不想再被 lefthook 替换，请在 {file} 加入：{lines}",
                "lefthook に再び置き換えられないよう、{file} に追加してください: {lines}"
            );
        }
        notices.push(notice);
    }
    if recorder.has_unimported_edits() {
        let notice = say!(
            lang,
            ".flightwake/ has edits that are not in this brief. Run `git flightwake import`.",
            ".flightwake/ 有尚未納入這份簡報的修改。請執行 `git flightwake import`。",
            ".flightwake/ 有尚未纳入这份简报的修改。请运行 `git flightwake import`。",
            ".flightwake/ にこのブリーフへ未反映の編集があります。`git flightwake import` を実行してください。"
        );
        notices.push(notice);
    }
    notices
}
