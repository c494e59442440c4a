//! Getting ready for a compaction: the pressure marks, and `compact_now`.
//!
//! Models act on a note's first words, so only the last call opens with an order.

use super::pressure::Mark;
use crate::error::Result;
use crate::flight::event::EventKind;
use crate::flight::pipeline::Moment;
use crate::flight::{Compaction, Flight, Host};
use crate::render::Lang;
use crate::say;

pub fn on_event(moment: &mut Moment<'_>) -> Result<()> {
    let (event, lang, state) = (moment.event, moment.lang, &mut moment.flight.state);
    if event.subagent.is_some() {
        // Only the main agent may end its own turn in a compaction.
        let asked = matches!(&event.kind, EventKind::AfterTool(call, _) if call.tool.ends_with("compact_now"));
        if asked && state.compaction == Compaction::Requested {
            state.compaction = Compaction::Available;
        }
        return Ok(());
    }
    if !matches!(event.kind, EventKind::Prompt(_) | EventKind::AfterTool(..)) || !event.carries_context() {
        return Ok(());
    }
    state.gauge.fixed = moment.repo.config_number("flightwake.compactAt")?;
    let early = moment.repo.config_number("flightwake.earlyMark")?;
    let (Some(mark), Some(fill)) = (state.gauge.take_mark(event.host, early), state.fill()) else { return Ok(()) };
    let tool = if state.compaction == Compaction::Unavailable { "checkpoint" } else { "compact_now" };
    moment.reply.context.push(match mark {
        Mark::Early => say!(lang,
            "flightwake: no hurry, but context is {fill}% of the way to compaction. The end of a step is a good time to call `{tool}`.",
            "flightwake:不急,不過上下文已用到壓縮點的 {fill}%。做完一個步驟時,適合呼叫 `{tool}`。",
            "flightwake:不急,不过上下文已用到压缩点的 {fill}%。做完一个步骤时,适合调用 `{tool}`。",
            "flightwake:急ぎませんが、コンテキストは圧縮点の {fill}% です。ステップの区切りで `{tool}` を呼ぶとよいでしょう。"),
        Mark::HeadsUp => say!(lang,
            "flightwake: context is {fill}% of the way to compaction. Carry on with this step, and start nothing long.",
            "flightwake:上下文已用到壓縮點的 {fill}%。請繼續目前的步驟,不要開始長的工作。",
            "flightwake:上下文已用到压缩点的 {fill}%。请继续当前的步骤,不要开始长的工作。",
            "flightwake:コンテキストは圧縮点の {fill}% です。今のステップを続け、長い作業は始めないでください。"),
        Mark::LastCall => say!(lang,
            "flightwake: finish this step, then call `{tool}`. Last call: context is {fill}% of the way to compaction.",
            "flightwake:請完成這個步驟,然後呼叫 `{tool}`。最後提醒:上下文已用到壓縮點的 {fill}%。",
            "flightwake:请完成这个步骤,然后调用 `{tool}`。最后提醒:上下文已用到压缩点的 {fill}%。",
            "flightwake:このステップを終えたら `{tool}` を呼んでください。最終通知:コンテキストは圧縮点の {fill}% です。"),
    });
    Ok(())
}

/// Asks for a compaction at the end of this turn, and says what happens next.
pub fn request(flight: &mut Flight, lang: Lang) -> Result<String> {
    let state = &mut flight.state;
    if state.compaction == Compaction::Unavailable {
        let command = match state.host.or(state.unhooked) {
            Some(Host::Gemini) => "/compress",
            Some(Host::Cursor) => "/summarize",
            _ => "/compact",
        };
        return Ok(say!(
            lang,
            "This session cannot be compacted from here. Ask the user to type {command}; the checkpoint comes back afterwards.",
            "無法從這裡壓縮這個工作階段。請使用者輸入 {command};之後檢查點會自動帶回。",
            "无法从这里压缩本次会话。请用户输入 {command};之后检查点会自动带回。",
            "このセッションはここからは圧縮できません。ユーザーに {command} の入力を依頼してください。その後チェックポイントが戻ります。"
        ));
    }
    state.compaction = Compaction::Requested;
    flight.save()?;
    Ok(say!(
        lang,
        "End your turn now. The conversation is then compacted, and the work resumes by itself.",
        "請現在結束這一輪。對話接著會被壓縮,工作會自動繼續。",
        "请现在结束这一轮。对话接着会被压缩,工作会自动继续。",
        "今すぐターンを終えてください。会話が圧縮され、作業は自動で再開します。"
    ))
}

/// The plugin module says that it can start a compaction.
pub fn ready(flight: &mut Flight) -> Result<()> {
    if flight.state.compaction == Compaction::Unavailable {
        flight.state.compaction = Compaction::Available;
    }
    flight.save()
}

/// If a compaction is due, the prompt with which to resume after it.
pub fn due(flight: &mut Flight, lang: Lang) -> Result<Option<String>> {
    if flight.state.compaction != Compaction::Requested {
        return Ok(None);
    }
    let prompt = say!(
        lang,
        "Carry on from the flightwake checkpoint.",
        "請從 flightwake 檢查點繼續。",
        "请从 flightwake 检查点继续。",
        "flightwake のチェックポイントから続けてください。"
    );
    flight.state.own_prompt = Some(prompt.clone());
    flight.save()?;
    Ok(Some(prompt))
}
