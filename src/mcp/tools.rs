//! The list of tools, as a model sees it. Every character of it stays in the model's context for the whole session.

use rmcp::model::{self, JsonObject, ToolAnnotations};

use super::call::Call;
use super::parameters::Shape::{Flag, List, Number, OneOf, ShortList, Text};
use super::parameters::{self, Parameter};
use super::{checkpoints, memory, reading, review, writing};
use crate::entry::Kind;
use crate::error::Result;
use crate::hosts::{MCP_RECALL_TOOLS, MCP_TOOLS};

/// Names the arguments that all writers share, once, as the server's instructions.
pub(crate) const INSTRUCTIONS: &str =
    "Writers also take paths, tags, supersedes, revisit (when to reconsider), at (commit).";

pub(crate) struct Tool {
    pub name: &'static str,
    description: &'static str,
    pub parameters: Vec<Parameter>,
    /// The tool takes more arguments for some operations, and refuses unknown ones itself.
    pub checks_own_arguments: bool,
    only_reads: bool,
    pub run: Handler,
}

type Handler = fn(&Call<'_>) -> Result<String>;

fn all() -> Vec<Tool> {
    let argument = Parameter::new;
    let memory = "Open entries by id. revise takes the writer's arguments; \
                  rule takes command (regex), deny.";
    vec![
        Tool::writer("record", "Log work; update STATE.", writing::record)
            .with(writing::record_parameters())
            .with(parameters::of_state()),
        Tool::writer("handoff", "Hand over open work.", writing::handoff).with(parameters::of_kind(Kind::Handoff)),
        Tool::writer("decide", "Log a choice made.", writing::decide)
            .with(parameters::of_kind(Kind::Decision))
            .with([argument("discard", Flag, "It was dropped")]),
        Tool::writer("trap", "Log a pitfall; `quote` its error.", writing::trap).with(parameters::of_kind(Kind::Trap)),
        Tool { checks_own_arguments: true, ..Tool::writer("memory", memory, memory::run) }.with(memory::parameters()),
        Tool::reader("search", "Find entries.", reading::search)
            .with([argument("query", Text, "Words or error").required()]),
        Tool::reader("why", "The entries behind code.", reading::why)
            .with([argument("path", Text, "PATH[:LINE]").required()]),
        Tool::writer("checkpoint", "Save progress; drafts itself.", checkpoints::checkpoint).with([
            argument("op", OneOf(&["save", "list", "restore"]), "Default: save"),
            argument("task", Text, "The goal"),
            argument("pending", List, "Steps left"),
            argument("n", Number, "The one to restore, by its number in the list").unlisted(),
            argument("step", Text, "The current step").unlisted(),
            argument("done", List, "Finished steps").unlisted(),
            argument("files", List, "Files in play").unlisted(),
            argument("warnings", ShortList, "What to beware of").unlisted(),
            argument("context", ShortList, "What whoever goes on must know or read").unlisted(),
            argument("handoff", Text, "A note to whoever goes on").unlisted(),
        ]),
        Tool::writer("review", "List entries that may be stale.", review::run).with([
            argument("keep", ShortList, "Id that is still true"),
            argument("why", Text, "The reason").unlisted(),
        ]),
        Tool::writer("compact_now", "Save, then compact context.", checkpoints::compact_now),
        Tool::reader("mine", "Search past conversations here.", reading::mine).with([
            argument(
                "op",
                OneOf(&["search", "decisions", "errors", "struggles", "replay", "timeline", "status"]),
                "Default: search",
            ),
            argument("query", Text, "Words; for replay, a path"),
            argument("kind", OneOf(&["decision", "next-step", "error", "narration"]), "Search only these"),
        ]),
        Tool::reader("deps", "How the code is connected.", reading::deps).with([
            argument("op", OneOf(&["map", "impact"]), "map (default): definitions and uses. impact: dependents"),
            argument("target", Text, "A symbol; for impact, a file").required(),
        ]),
    ]
}

/// The tools that this repository offers. Some exist only when recall is turned on.
pub(crate) fn offered(has_recall: bool) -> Vec<Tool> {
    let is_offered =
        |tool: &Tool| MCP_TOOLS.contains(&tool.name) || has_recall && MCP_RECALL_TOOLS.contains(&tool.name);
    all().into_iter().filter(is_offered).collect()
}

impl Tool {
    fn writer(name: &'static str, description: &'static str, run: Handler) -> Self {
        Self { name, description, parameters: Vec::new(), checks_own_arguments: false, only_reads: false, run }
    }

    fn reader(name: &'static str, description: &'static str, run: Handler) -> Self {
        Self { only_reads: true, ..Self::writer(name, description, run) }
    }

    fn with(mut self, parameters: impl IntoIterator<Item = Parameter>) -> Self {
        self.parameters.extend(parameters);
        self
    }

    /// The tool's entry in the answer to `tools/list`.
    pub(crate) fn definition(&self) -> model::Tool {
        let listed = || self.parameters.iter().filter(|it| it.is_listed);
        let properties: JsonObject = listed().map(|it| (it.name.clone(), it.schema())).collect();
        let required: Vec<_> = listed().filter(|it| it.is_required).map(|it| it.name.as_str()).collect();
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
