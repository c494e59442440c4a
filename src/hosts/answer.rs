//! A neutral reply, as a hook's standard output.
//!
//! Codex voids an answer that has one key it does not know, so nothing is sent that the event does not take.

use serde_json::{Map, Value, json};

use super::{Host, Payload};
use crate::hosts::event::{EventKind, Reply};

/// `None` is silence.
pub fn answer(payload: &Payload, reply: &Reply) -> Option<String> {
    let event = &payload.event;
    let joined = |paragraphs: &[String]| (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"));
    let context = joined(&reply.context).filter(|_| event.carries_context());
    let block = joined(&reply.block).filter(|_| matches!(event.kind, EventKind::Stop { .. }));
    let deny = reply.deny.clone().filter(|_| matches!(event.kind, EventKind::BeforeTool(_)));
    let notice = reply.notice.clone().filter(|_| event.kind != EventKind::End);
    let word = |when: &Option<String>, word: &str| when.as_ref().map(|_| word.to_owned());

    let fields = if event.host == Host::Cursor {
        object([
            ("permission", word(&deny, "deny")),
            ("user_message", deny.clone().or(notice)),
            ("agent_message", deny),
            ("additional_context", context),
            ("followup_message", block),
        ])
    } else {
        let (plain_deny, deny) = if event.host == Host::Gemini { (deny, None) } else { (None, deny) };
        let mut specific = object([
            ("permissionDecision", word(&deny, "deny")),
            ("permissionDecisionReason", deny),
            ("additionalContext", context),
        ]);
        let mut fields = object([
            ("decision", word(&plain_deny, "deny").or(word(&block, "block"))),
            ("reason", plain_deny.or(block)),
            ("systemMessage", notice),
        ]);
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), json!(payload.name));
            fields.insert("hookSpecificOutput".into(), specific.into());
        }
        fields
    };
    (!fields.is_empty()).then(|| Value::Object(fields).to_string())
}

fn object<const N: usize>(fields: [(&str, Option<String>); N]) -> Map<String, Value> {
    fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.into()))).collect()
}
