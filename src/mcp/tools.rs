//! The tools, as a model sees them. Every character here is in its context for the whole session.

use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use self::Shape::{Flag, List, Number, OneOf, Required, Text, Texts};
use super::{Call, flying, reading, writing};
use crate::error::Result;
use crate::hosts::{MCP_RECALL_TOOLS, MCP_TOOLS};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    pub parameters: &'static [(&'static str, Shape)],
    only_reads: bool,
    pub run: fn(&Call<'_>) -> Result<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Text that must be given.
    Required,
    Text,
    List,
    /// Seldom more than one, so it is offered as text, which is shorter to describe. A list is taken too.
    Texts,
    Flag,
    Number,
    OneOf(&'static [&'static str]),
}

static TOOLS: &[Tool] = &[
    Tool {
        name: "record",
        description: "Wrap up; drafts itself.",
        parameters: &[
            ("summary", Text),
            ("state", Text),
            ("next", List),
            ("done", List),
            ("health", OneOf(&["green", "yellow", "red"])),
            ("tests", Text),
            ("prod", Text),
        ],
        only_reads: false,
        run: writing::record,
    },
    Tool {
        name: "handoff",
        description: "Hand over work.",
        parameters: &[("scope", Required), ("done_when", Required), ("next", Texts), ("questions", Texts)],
        only_reads: false,
        run: writing::handoff,
    },
    Tool {
        name: "decide",
        description: "Log a decision.",
        parameters: &[("what", Required), ("why", Required), ("instead_of", Texts), ("paths", List), ("discard", Flag)],
        only_reads: false,
        run: writing::decide,
    },
    Tool {
        name: "trap",
        description: "Log a pitfall; quote its error.",
        parameters: &[
            ("name", Required),
            ("symptom", Required),
            ("cause", Required),
            ("fix", Text),
            ("confidence", OneOf(&["suspected", "probable", "confirmed"])),
            ("paths", List),
        ],
        only_reads: false,
        run: writing::trap,
    },
    Tool {
        name: "memory",
        description: "Facts, rules, any id.",
        parameters: &[
            ("op", OneOf(&["recall", "brief", "remember", "rule", "revise", "retire", "restore", "accept", "dismiss"])),
            ("id", Text),
            ("text", Text),
            ("why", Text),
        ],
        only_reads: false,
        run: writing::memory,
    },
    Tool {
        name: "search",
        description: "Find entries.",
        parameters: &[("query", Required)],
        only_reads: true,
        run: reading::search,
    },
    Tool {
        name: "why",
        description: "Explain PATH[:LINE].",
        parameters: &[("path", Required)],
        only_reads: true,
        run: reading::why,
    },
    Tool {
        name: "checkpoint",
        description: "Save; drafts itself.",
        parameters: &[
            ("op", OneOf(&["save", "list", "restore"])),
            ("n", Number),
            ("task", Text),
            ("step", Text),
            ("pending", List),
            ("warnings", Texts),
            ("context", Texts),
        ],
        only_reads: false,
        run: flying::checkpoint,
    },
    Tool {
        name: "compact_now",
        description: "Save, then compact.",
        parameters: &[],
        only_reads: false,
        run: flying::compact_now,
    },
    Tool {
        name: "mine",
        description: "Search past conversations here. replay takes a path as query.",
        parameters: &[
            ("op", OneOf(&["search", "decisions", "errors", "struggles", "replay", "timeline", "status"])),
            ("query", Text),
            ("kind", OneOf(&["decision", "next-step", "error", "narration"])),
        ],
        only_reads: true,
        run: reading::mine,
    },
    Tool {
        name: "deps",
        description: "map: a symbol's definitions and uses. impact: a file's dependents.",
        parameters: &[("op", OneOf(&["map", "impact"])), ("target", Required)],
        only_reads: true,
        run: reading::deps,
    },
];

pub fn offered(has_recall: bool) -> Vec<&'static Tool> {
    let is_offered =
        |tool: &&Tool| MCP_TOOLS.contains(&tool.name) || has_recall && MCP_RECALL_TOOLS.contains(&tool.name);
    TOOLS.iter().filter(is_offered).collect()
}

impl Tool {
    pub fn definition(&self) -> model::Tool {
        let properties: JsonObject =
            self.parameters.iter().map(|&(name, shape)| (name.into(), shape.schema())).collect();
        let required: Vec<_> =
            self.parameters.iter().filter(|(_, shape)| *shape == Required).map(|(name, _)| *name).collect();
        let mut schema =
            JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        // No write destroys anything: a change is another entry. Codex asks no approval for such a tool if it also
        // stays local. That a tool writes is the protocol's default, and goes unsaid.
        let hints = ToolAnnotations::new();
        let hints = if self.only_reads { hints.read_only(true) } else { hints.destructive(false).open_world(false) };
        model::Tool::new(self.name, self.description, schema).annotate(hints)
    }
}

impl Shape {
    fn schema(self) -> Value {
        match self {
            Required | Text | Texts => json!({"type": "string"}),
            List => json!({"type": "array", "items": {"type": "string"}}),
            Flag => json!({"type": "boolean"}),
            Number => json!({"type": "integer"}),
            OneOf(words) => json!({"type": "string", "enum": words}),
        }
    }
}
