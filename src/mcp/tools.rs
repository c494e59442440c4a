//! The list of tools, as a model sees it. Every character of it stays in the model's context for the whole session.

use rmcp::model::{self, JsonObject, ToolAnnotations};
use strum::VariantNames;

use super::call::Call;
use super::parameters::Shape::{Flag, List, Number, OneOf, Required, Text, Texts};
use super::parameters::{self, Parameter};
use super::{flying, reading, writing};
use crate::entry::{Health, Kind};
use crate::error::Result;
use crate::hosts::{MCP_RECALL_TOOLS, MCP_TOOLS};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    /// The kind of entry whose fields are this tool's first arguments.
    writes: Option<Kind>,
    other_parameters: &'static [Parameter],
    only_reads: bool,
    pub run: fn(&Call<'_>) -> Result<String>,
}

static TOOLS: &[Tool] = &[
    Tool {
        name: "record",
        description: "Wrap up; drafts itself.",
        writes: None,
        other_parameters: &[
            ("summary", Text),
            ("state", Text),
            ("next", List),
            ("done", List),
            ("health", OneOf(Health::VARIANTS)),
            ("tests", Text),
            ("prod", Text),
        ],
        only_reads: false,
        run: writing::record,
    },
    Tool {
        name: "handoff",
        description: "Hand over work.",
        writes: Some(Kind::Handoff),
        other_parameters: &[],
        only_reads: false,
        run: writing::handoff,
    },
    Tool {
        name: "decide",
        description: "Log a decision.",
        writes: Some(Kind::Decision),
        other_parameters: &[("discard", Flag)],
        only_reads: false,
        run: writing::decide,
    },
    Tool {
        name: "trap",
        description: "Log a pitfall; quote its error.",
        writes: Some(Kind::Trap),
        other_parameters: &[],
        only_reads: false,
        run: writing::trap,
    },
    Tool {
        name: "memory",
        description: "Facts, rules, any id.",
        writes: None,
        other_parameters: &[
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
        writes: None,
        other_parameters: &[("query", Required)],
        only_reads: true,
        run: reading::search,
    },
    Tool {
        name: "why",
        description: "Explain PATH[:LINE].",
        writes: None,
        other_parameters: &[("path", Required)],
        only_reads: true,
        run: reading::why,
    },
    Tool {
        name: "checkpoint",
        description: "Save; drafts itself.",
        writes: None,
        other_parameters: &[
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
        writes: None,
        other_parameters: &[],
        only_reads: false,
        run: flying::compact_now,
    },
    Tool {
        name: "mine",
        description: "Search past conversations here. replay takes a path as query.",
        writes: None,
        other_parameters: &[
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
        writes: None,
        other_parameters: &[("op", OneOf(&["map", "impact"])), ("target", Required)],
        only_reads: true,
        run: reading::deps,
    },
];

/// The tools that this repository offers. Some exist only when recall is turned on.
pub fn offered(has_recall: bool) -> Vec<&'static Tool> {
    let is_offered =
        |tool: &&Tool| MCP_TOOLS.contains(&tool.name) || has_recall && MCP_RECALL_TOOLS.contains(&tool.name);
    TOOLS.iter().filter(is_offered).collect()
}

impl Tool {
    pub fn parameters(&self) -> Vec<Parameter> {
        self.writes.into_iter().flat_map(parameters::of_kind).chain(self.other_parameters.iter().copied()).collect()
    }

    /// The tool's entry in the answer to `tools/list`.
    pub fn definition(&self) -> model::Tool {
        let parameters = self.parameters();
        let properties: JsonObject = parameters.iter().map(|&(name, shape)| (name.into(), shape.schema())).collect();
        let required: Vec<_> =
            parameters.iter().filter(|(_, shape)| *shape == Required).map(|(name, _)| *name).collect();
        let mut schema =
            JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        // No write destroys anything, since a change is another entry, and hosts may skip the approval prompt for such
        // a tool if it also stays local. The protocol assumes that a tool writes unless told otherwise.
        let hints = ToolAnnotations::new();
        let hints = if self.only_reads { hints.read_only(true) } else { hints.destructive(false).open_world(false) };
        model::Tool::new(self.name, self.description, schema).annotate(hints)
    }
}
