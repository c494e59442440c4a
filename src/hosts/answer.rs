//! What a hook answers to one event, just before it is put in a host's JSON.

use serde_json::{Map, Value};

/// The parts of a [`Reply`](super::event::Reply) that its event can take. Some hosts discard a whole answer for one key
/// that they do not expect, so the other parts have been left out.
pub struct Answer<'a> {
    /// The host's name for the event.
    pub event_name: &'a str,
    /// Text for the model.
    pub context: Option<String>,
    /// Why the tool must not run.
    pub deny: Option<String>,
    /// Why the agent must not stop yet.
    pub block: Option<String>,
    /// Text for the person.
    pub notice: Option<String>,
}

impl Answer<'_> {
    /// The JSON that most hosts understand.
    pub fn in_common_form(self) -> Map<String, Value> {
        let mut specific = object([
            ("permissionDecision", self.deny.as_ref().map(|_| "deny".to_owned())),
            ("permissionDecisionReason", self.deny),
            ("additionalContext", self.context),
        ]);
        let mut fields = object([
            ("decision", self.block.as_ref().map(|_| "block".to_owned())),
            ("reason", self.block),
            ("systemMessage", self.notice),
        ]);
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), self.event_name.into());
            fields.insert("hookSpecificOutput".into(), specific.into());
        }
        fields
    }
}

/// A JSON object of those fields that have a value.
pub(crate) fn object<const N: usize>(fields: [(&str, Option<String>); N]) -> Map<String, Value> {
    fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.into()))).collect()
}
