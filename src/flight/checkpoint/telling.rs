//! A checkpoint in words, for the brief, `checkpoint` and MCP alike.

use chrono::Utc;

use super::ring::Checkpoint;
use crate::entry::text::{clip, one_line, short};
use crate::flight::journal::work::{Draft, TestRun};
use crate::git::Repo;
use crate::render::Lang;
use crate::say;

/// One line for each field that has anything, the most needed first.
pub fn draft(draft: &Draft, lang: Lang) -> Vec<String> {
    let one = |text: &Option<String>| text.iter().cloned().collect::<Vec<_>>();
    let fields = [
        (["Task", "任務", "任务", "タスク"], one(&draft.task)),
        (["Latest request", "最新要求", "最新要求", "直近の依頼"], one(&draft.request)),
        (["Current step", "目前步驟", "当前步骤", "現在のステップ"], one(&draft.step)),
        (["Pending", "待辦", "待办", "残り"], draft.pending.clone()),
        (["Warnings", "注意", "注意", "注意"], draft.warnings.clone()),
        (["Context needed", "需要的背景", "需要的背景", "必要な背景"], draft.context.clone()),
        (["Handoff note", "交接備註", "交接备注", "引き継ぎメモ"], one(&draft.handoff)),
        (["Files", "檔案", "文件", "ファイル"], draft.files.clone()),
        (["Done", "已完成", "已完成", "完了"], draft.done.clone()),
        (["Tests", "測試", "测试", "テスト"], draft.tests.iter().map(|run| test_run(run, lang)).collect()),
    ];
    let filled = fields.into_iter().filter(|(_, values)| !values.is_empty());
    filled.map(|(label, values)| format!("- {}: {}", lang.pick(label), short(&values.join("; "), 1500))).collect()
}

pub fn test_run(run: &TestRun, lang: Lang) -> String {
    let command = &run.command;
    let verdict = lang.pick(if run.passed {
        ["passed", "通過", "通过", "成功"]
    } else {
        ["failed", "失敗", "失败", "失敗"]
    });
    if run.outdated {
        return say!(
            lang,
            "`{command}` {verdict}, before the last edit",
            "`{command}` {verdict}(在最後一次編輯之前)",
            "`{command}` {verdict}(在最后一次编辑之前)",
            "`{command}` {verdict}(最後の編集より前)"
        );
    }
    format!("`{command}` {verdict}")
}

/// Who saved it, and how long ago.
pub fn origin(checkpoint: &Checkpoint, lang: Lang) -> String {
    let who = checkpoint.host.map_or(lang.pick(["by hand", "手動", "手动", "手動"]), Into::into);
    let age = match (Utc::now() - checkpoint.at).num_minutes().max(0) {
        minutes @ ..120 => say!(lang, "{minutes} min ago", "{minutes} 分鐘前", "{minutes} 分钟前", "{minutes} 分前"),
        minutes => {
            let hours = minutes / 60;
            say!(lang, "{hours} h ago", "{hours} 小時前", "{hours} 小时前", "{hours} 時間前")
        }
    };
    format!("{who}, {age}")
}

/// What git has seen since a checkpoint.
#[derive(Debug, Default, serde::Serialize)]
pub struct Since {
    /// The newest ten, each as its id and subject.
    pub commits: Vec<String>,
    /// The branch now, if that is another.
    pub other_branch: Option<String>,
    /// HEAD no longer descends from the checkpoint's commit.
    pub diverged: bool,
    pub uncommitted: usize,
}

impl Since {
    pub fn of(repo: &Repo, checkpoint: &Checkpoint) -> Self {
        let head = repo.head().unwrap_or_default();
        let mut since = Self { uncommitted: repo.uncommitted().map_or(0, |files| files.len()), ..Self::default() };
        since.other_branch = (head.branch != checkpoint.branch).then(|| head.branch.unwrap_or("HEAD".into()));
        if head.commit != checkpoint.head {
            let range = checkpoint.head.map_or("HEAD".into(), |then| format!("{then}..HEAD"));
            let log = repo.git().args(["log", "-n10", "--no-show-signature", "--format=%h %s", &range, "--"]).text();
            since.commits = log.unwrap_or_default().lines().map(|line| crate::flight::excerpt(line, 100)).collect();
            let descends =
                |then: String| repo.git().args(["merge-base", "--is-ancestor", &then, "HEAD"]).text().is_ok();
            since.diverged = checkpoint.head.is_some_and(|then| !descends(then.to_string()));
        }
        since
    }

    /// Empty if HEAD is where it was.
    pub fn lines(&self, checkpoint: &Checkpoint, lang: Lang) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(now) = &self.other_branch {
            let (then, now) = (one_line(checkpoint.branch.as_deref().unwrap_or("HEAD")), one_line(now));
            lines.push(say!(
                lang,
                "- Saved on branch {then}; this is {now}",
                "- 存檔時在分支 {then},現在是 {now}",
                "- 存档时在分支 {then},现在是 {now}",
                "- 保存時のブランチは {then}、現在は {now}"
            ));
        } else if self.diverged {
            lines.push(say!(
                lang,
                "- History was rewritten or reset since",
                "- 之後歷史被改寫或重設過",
                "- 之后历史被改写或重置过",
                "- その後、履歴が書き換えまたはリセットされました"
            ));
        }
        if !self.commits.is_empty() {
            let commits = self.commits.join("; ");
            lines.push(say!(
                lang,
                "- Commits since: {commits}",
                "- 之後的 commit:{commits}",
                "- 之后的 commit:{commits}",
                "- その後のコミット:{commits}"
            ));
        }
        lines
    }
}

/// The whole of a checkpoint, and what has changed since.
pub fn restored(checkpoint: &Checkpoint, since: &Since, lang: Lang) -> String {
    let (origin, count) = (origin(checkpoint, lang), since.uncommitted);
    let mut lines = vec![say!(
        lang,
        "Checkpoint ({origin}), as recorded data:",
        "檢查點({origin}),以下是紀錄資料:",
        "检查点({origin}),以下是记录数据:",
        "チェックポイント({origin})、記録データ:"
    )];
    lines.extend(draft(&checkpoint.draft, lang));
    let changes = since.lines(checkpoint, lang);
    if changes.is_empty() {
        lines.push(say!(
            lang,
            "- No commits since",
            "- 之後沒有新的 commit",
            "- 之后没有新的 commit",
            "- その後のコミットはありません"
        ));
    }
    lines.extend(changes);
    lines.push(say!(
        lang,
        "- Uncommitted files now: {count}",
        "- 目前未提交的檔案:{count}",
        "- 当前未提交的文件:{count}",
        "- 現在の未コミットのファイル:{count}"
    ));
    lines.join("\n")
}

/// One line for each checkpoint, with its number and the commits since.
pub fn listed(repo: &Repo, ring: &[Checkpoint], lang: Lang) -> String {
    if ring.is_empty() {
        return say!(lang, "No checkpoints.", "沒有檢查點。", "没有检查点。", "チェックポイントはありません。");
    }
    let head = repo.head().unwrap_or_default().commit;
    let line = |(index, checkpoint): (usize, &Checkpoint)| {
        let how = if checkpoint.automatic { lang.pick([", automatic", ",自動", ",自动", "、自動"]) } else { "" };
        let what = [&checkpoint.draft.task, &checkpoint.draft.step].into_iter().flatten().map(|text| clip(text, 60));
        let mut line =
            format!("{index:>2}  {} ({}{how})", what.collect::<Vec<_>>().join(" > "), origin(checkpoint, lang));
        if let Some(then) = checkpoint.head.filter(|&then| Some(then) != head) {
            let count = repo.git().args(["rev-list", "--count", &format!("{then}..HEAD")]).text().unwrap_or("?".into());
            line += &say!(
                lang,
                "; commits since: {count}",
                ";之後的 commit:{count}",
                ";之后的 commit:{count}",
                "、その後のコミット:{count}"
            );
        }
        line
    };
    ring.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// The answer to a save. It repeats none of the draft, which its caller has just lived through.
pub fn saved(checkpoint: &Checkpoint, fill: Option<u64>, lang: Lang) -> String {
    let (pending, files) = (checkpoint.draft.pending.len(), checkpoint.draft.files.len());
    let saved = say!(
        lang,
        "Checkpoint saved (pending steps: {pending}, files: {files}).",
        "檢查點已儲存(待辦:{pending},檔案:{files})。",
        "检查点已保存(待办:{pending},文件:{files})。",
        "チェックポイントを保存しました(残り:{pending}、ファイル:{files})。"
    );
    let fill = match fill {
        Some(fill) => say!(
            lang,
            "Context is {fill}% of the way to compaction.",
            "上下文已用到壓縮點的 {fill}%。",
            "上下文已用到压缩点的 {fill}%。",
            "コンテキストは圧縮点の {fill}% です。"
        ),
        None => say!(
            lang,
            "The context's fill is not known.",
            "上下文用量不明。",
            "上下文用量未知。",
            "コンテキストの使用量は不明です。"
        ),
    };
    format!("{saved} {fill}")
}
