//! All that the guards say to an agent. Text from elsewhere is quoted, and on one line.

use super::claims::Claim;
use super::habit::Change;
use super::melee::Melee;
use super::stall::STRIKES_TO_HALT;
use crate::flight::excerpt;
use crate::guard::rules::Rule;
use crate::render::Lang;
use crate::say;

pub fn charge(lang: Lang, subject: &str, charge: &str, score: u32, limit: u32) -> String {
    say!(
        lang,
        "`{subject}` ({charge}) takes this flight's score to {score}; the limit is {limit}.",
        "`{subject}`({charge})使本次飛行的分數達到 {score},上限是 {limit}。",
        "`{subject}`({charge})使本次飞行的分数达到 {score},上限是 {limit}。",
        "`{subject}`({charge})でこのフライトのスコアは {score} になります(上限 {limit})。"
    )
}

pub fn caution(lang: Lang, unattended: bool) -> String {
    if unattended {
        return say!(
            lang,
            "A call that reaches the limit will be denied.",
            "達到上限的呼叫會被拒絕。",
            "达到上限的调用会被拒绝。",
            "上限に達する呼び出しは拒否されます。"
        );
    }
    say!(
        lang,
        "Ask the user before more like it, unless they asked for this.",
        "除非這是使用者要求的,再做類似的事之前請先詢問。",
        "除非这是用户要求的,再做类似的事之前请先询问。",
        "ユーザーの依頼でない限り、同様の操作の前に確認してください。"
    )
}

pub fn declare_a_melee(lang: Lang) -> String {
    say!(
        lang,
        "Declare an agreed series up front with `git flightwake melee enter`.",
        "已同意的一連串操作,請先用 `git flightwake melee enter` 宣告。",
        "已同意的一连串操作,请先用 `git flightwake melee enter` 声明。",
        "合意済みの一連の操作は、先に `git flightwake melee enter` で宣言してください。"
    )
}

pub fn denied(lang: Lang, reason: &str) -> String {
    say!(
        lang,
        "flightwake denied this call in an unattended flight: {reason} Do not try another way; go on with other work, and report what is left.",
        "flightwake 在無人看管的飛行中拒絕了這次呼叫:{reason} 不要改用其他方法;請繼續其他工作,並回報未完成的部分。",
        "flightwake 在无人看管的飞行中拒绝了这次调用:{reason} 不要改用其他方法;请继续其他工作,并报告未完成的部分。",
        "無人フライトのため flightwake がこの呼び出しを拒否しました:{reason} 別の方法は試さず、他の作業を続け、残りを報告してください。"
    )
}

pub fn how_to_permit(lang: Lang) -> String {
    say!(
        lang,
        "A person can permit it with flightwake.allow or a melee.",
        "需由人透過 flightwake.allow 或 melee 允許。",
        "需由人通过 flightwake.allow 或 melee 允许。",
        "人が flightwake.allow または melee で許可できます。"
    )
}

pub fn rule(lang: Lang, Rule { id, text, why, author, .. }: &Rule, subject: &str) -> String {
    say!(
        lang,
        "`{subject}` matches rule {id}, recorded by {author:?}: {text:?} (why: {why:?}).",
        "`{subject}` 符合 {author:?} 記錄的規則 {id}:{text:?}(原因:{why:?})。",
        "`{subject}` 符合 {author:?} 记录的规则 {id}:{text:?}(原因:{why:?})。",
        "`{subject}` は {author:?} が記録したルール {id} に該当します:{text:?}(理由:{why:?})。"
    )
}

pub fn reserved(lang: Lang, command: &str) -> String {
    let reason = say!(
        lang,
        "only a person may run `{command}`.",
        "只有人可以執行 `{command}`。",
        "只有人可以执行 `{command}`。",
        "`{command}` を実行できるのは人だけです。"
    );
    denied(lang, &reason)
}

pub fn unread(lang: Lang) -> String {
    say!(
        lang,
        "Split this command: it is too long or too deeply nested for flightwake to price, so it was denied.",
        "請拆開這個指令:它太長或巢狀太深,flightwake 無法計分,因此拒絕。",
        "请拆开这条命令:它太长或嵌套太深,flightwake 无法计分,因此拒绝。",
        "コマンドを分割してください。長すぎるか入れ子が深すぎて flightwake が評価できないため、拒否しました。"
    )
}

pub fn unreadable_call(lang: Lang) -> String {
    say!(
        lang,
        "Make this call smaller or simpler: flightwake could not read it, so it was denied.",
        "請縮小或簡化這次呼叫:flightwake 無法讀取,因此拒絕。",
        "请缩小或简化这次调用:flightwake 无法读取,因此拒绝。",
        "呼び出しを小さく、または単純にしてください。flightwake が読み取れないため、拒否しました。"
    )
}

pub fn make_a_claim(lang: Lang) -> String {
    say!(
        lang,
        "Check that it worked: `git flightwake claim ACTION --probe CMD --contains TEXT` before such a call, `git flightwake verify` after.",
        "請確認結果:這類呼叫之前用 `git flightwake claim ACTION --probe CMD --contains TEXT`,之後用 `git flightwake verify`。",
        "请确认结果:这类调用之前用 `git flightwake claim ACTION --probe CMD --contains TEXT`,之后用 `git flightwake verify`。",
        "結果を確認してください:この種の呼び出しの前に `git flightwake claim ACTION --probe CMD --contains TEXT`、後に `git flightwake verify`。"
    )
}

pub fn open_claims(lang: Lang, actions: &str) -> String {
    say!(
        lang,
        "Run `git flightwake verify` before you finish. These claims are not verified: {actions}. Tell the user of any that is not met.",
        "結束前請執行 `git flightwake verify`。這些宣告尚未驗證:{actions}。未達成的請告知使用者。",
        "结束前请执行 `git flightwake verify`。这些声明尚未验证:{actions}。未达成的请告知用户。",
        "終了前に `git flightwake verify` を実行してください。未検証のクレーム:{actions}。満たされないものはユーザーに伝えてください。"
    )
}

pub fn unmet_heading(lang: Lang) -> String {
    say!(
        lang,
        "Unmet claims (`git flightwake verify` probes them again)",
        "未達成的宣告(`git flightwake verify` 會再次檢查)",
        "未达成的声明(`git flightwake verify` 会再次检查)",
        "未達成のクレーム(`git flightwake verify` で再確認)"
    )
}

pub fn unmet(lang: Lang, claim: &Claim) -> String {
    let found = match &claim.verified {
        Some(reading) => format!("{}: {:?}", reading.result, excerpt(&reading.evidence, 100)),
        None => say!(lang, "never verified", "從未驗證", "从未验证", "未検証"),
    };
    let (action, probe) = (excerpt(&claim.action, 160), excerpt(&claim.probe, 120));
    format!("- {action:?}: `{probe}` → {} ({found})", excerpt(&claim.expect.to_string(), 100))
}

pub fn land(lang: Lang, calls: u64, budget: u64) -> String {
    if calls >= budget {
        return say!(
            lang,
            "Land now: the budget of {budget} tool calls is spent. Write a record or handoff, and stop.",
            "請立即降落:{budget} 次工具呼叫的預算已用完。寫下 record 或 handoff 後停止。",
            "请立即降落:{budget} 次工具调用的预算已用完。写下 record 或 handoff 后停止。",
            "今すぐ着陸してください:ツール呼び出し {budget} 回の予算を使い切りました。record か handoff を書いて終了してください。"
        );
    }
    say!(
        lang,
        "Finish this step, then land: {calls} of {budget} tool calls are spent. Start nothing new, and write a record or handoff.",
        "完成這一步後請降落:{budget} 次工具呼叫已用掉 {calls} 次。不要開始新工作,並寫下 record 或 handoff。",
        "完成这一步后请降落:{budget} 次工具调用已用掉 {calls} 次。不要开始新工作,并写下 record 或 handoff。",
        "このステップを終えたら着陸してください:ツール呼び出し {budget} 回のうち {calls} 回を使いました。新しい作業は始めず、record か handoff を書いてください。"
    )
}

pub fn strike(lang: Lang, strikes: u32) -> String {
    say!(
        lang,
        "Change your approach, or write a handoff and stop: the last turns had no effect. This is strike {strikes}; {STRIKES_TO_HALT} halt the flight.",
        "請換個做法,或寫下 handoff 後停止:最近幾輪毫無進展。這是第 {strikes} 次警告,{STRIKES_TO_HALT} 次就會中止飛行。",
        "请换个做法,或写下 handoff 后停止:最近几轮毫无进展。这是第 {strikes} 次警告,{STRIKES_TO_HALT} 次就会中止飞行。",
        "やり方を変えるか、handoff を書いて終了してください:直近のターンに進展がありません。{strikes} 回目の警告です。{STRIKES_TO_HALT} 回でフライトを停止します。"
    )
}

pub fn halted(lang: Lang) -> String {
    say!(
        lang,
        "Save what blocks you with `git flightwake checkpoint` or the checkpoint tool, then stop. This flight is halted for making no progress: all else is denied until a person runs `git flightwake release`.",
        "請用 `git flightwake checkpoint` 或 checkpoint 工具記下卡住的原因,然後停止。本次飛行因毫無進展而中止:在有人執行 `git flightwake release` 之前,其他呼叫都會被拒絕。",
        "请用 `git flightwake checkpoint` 或 checkpoint 工具记下卡住的原因,然后停止。本次飞行因毫无进展而中止:在有人执行 `git flightwake release` 之前,其他调用都会被拒绝。",
        "行き詰まった原因を `git flightwake checkpoint` か checkpoint ツールで保存し、終了してください。進展がないためフライトを停止しました。人が `git flightwake release` を実行するまで、他の呼び出しは拒否されます。"
    )
}

pub fn in_melee(lang: Lang, Melee { action, exit_route, .. }: &Melee) -> String {
    say!(
        lang,
        "A melee is open: {action:?}, with the exit route {exit_route:?}. End it with `git flightwake melee leave`.",
        "melee 進行中:{action:?},退路是 {exit_route:?}。用 `git flightwake melee leave` 結束。",
        "melee 进行中:{action:?},退路是 {exit_route:?}。用 `git flightwake melee leave` 结束。",
        "melee が進行中です:{action:?}(退路:{exit_route:?})。`git flightwake melee leave` で終了します。"
    )
}

pub fn broken_rules(lang: Lang, ids: &str) -> String {
    say!(
        lang,
        "These rules have a broken pattern, so their detectors are skipped: {ids}. See `git flightwake rule list`.",
        "這些規則的樣式有誤,已略過其偵測器:{ids}。見 `git flightwake rule list`。",
        "这些规则的模式有误,已跳过其检测器:{ids}。见 `git flightwake rule list`。",
        "次のルールはパターンが壊れているため検出を省略します:{ids}。`git flightwake rule list` を参照。"
    )
}

pub fn changed(lang: Lang, path: &str, change: &Change) -> String {
    let opening = if change.by_a_person {
        say!(
            lang,
            "Keep this change, and follow its lead: a person corrected what you wrote in {path}.",
            "請保留這項修改並照此做:有人修正了你在 {path} 寫的內容。",
            "请保留这项修改并照此做:有人修正了你在 {path} 写的内容。",
            "この変更を残し、それに倣ってください:{path} にあなたが書いた内容を人が修正しました。"
        )
    } else {
        say!(
            lang,
            "Do not undo this by accident: {path} has changed since an agent last wrote it.",
            "別不小心還原了:{path} 在 agent 上次寫入後有變動。",
            "别不小心还原了:{path} 在 agent 上次写入后有变动。",
            "誤って元に戻さないでください:{path} はエージェントが最後に書いた後に変更されています。"
        )
    };
    format!("{opening}\n{}", change.diff.trim_end())
}

pub fn not_filed(lang: Lang, cause: &str) -> String {
    say!(
        lang,
        "flightwake could not file that command's result: {cause}",
        "flightwake 無法存下該指令的結果:{cause}",
        "flightwake 无法保存该命令的结果:{cause}",
        "flightwake はそのコマンドの結果を保存できませんでした:{cause}"
    )
}
