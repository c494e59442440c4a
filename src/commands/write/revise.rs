use super::field_flags::{Decision, FieldFlags, Handoff, Record, Trap};
use super::input::{Common, given, one};
use crate::commands::{Context, Outcome};
use crate::entry::{Content, Field, Kind};
use crate::guard::rules::Detector;
use crate::recorder::Revision;

/// Change an entry, which keeps its id and its history
///
/// It takes the flags of the command that wrote the entry. Each replaces that field, and an empty value clears it.
/// --at moves the entry to another commit.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Any unique prefix of the id, or a trap's name
    id: String,
    /// The new subject, name or text
    #[arg(conflicts_with = "title", allow_hyphen_values = true, value_parser = super::input::text)]
    text: Option<String>,
    /// The same, as a flag
    #[arg(short = 'm', long, aliases = ["message", "what", "name", "text"], value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The reason
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,
    /// For a rule, a pattern for a command that would run; for a trap, the start of one, which may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    command: Vec<String>,
    #[command(flatten)]
    common: Common,
    #[command(flatten, next_help_heading = "Decisions")]
    decision: FieldFlags<Decision>,
    #[command(flatten, next_help_heading = "Records")]
    record: FieldFlags<Record>,
    /// A tool that the detector watches
    #[arg(long, help_heading = "Rules")]
    tool: Vec<String>,
    /// A pattern for a tool's input
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Rules")]
    input: Option<String>,
    /// Deny a match in an unattended flight
    #[arg(long, help_heading = "Rules")]
    deny: bool,
    /// Only warn of a match
    #[arg(long, conflicts_with = "deny", help_heading = "Rules")]
    no_deny: bool,
    /// Remove the whole detector
    #[arg(long, conflicts_with_all = ["tool", "command", "input", "deny", "path"], help_heading = "Rules")]
    clear_detector: bool,
    #[command(flatten, next_help_heading = "Traps")]
    trap: FieldFlags<Trap>,
    #[command(flatten, next_help_heading = "Handoffs")]
    handoff: FieldFlags<Handoff>,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let item = context.recorder()?.find(&args.id)?;
    let own = [
        (Field::Title, one(args.text.or(args.title))),
        (Field::Why, one(args.why)),
        (Field::Tool, args.tool),
        if item.kind() == Kind::Trap {
            (Field::Commands, args.command)
        } else {
            (Field::Command, one(args.command.last()))
        },
        (Field::Input, one(args.input)),
        (Field::Deny, one(args.deny.then_some("true").or(args.no_deny.then_some("")))),
    ];
    let of_kinds = [args.decision.content, args.record.content, args.trap.content, args.handoff.content];
    let mut flags = of_kinds.into_iter().fold(given(own), Content::merged);
    if args.clear_detector {
        [Field::Tool, Field::Command, Field::Input, Field::Deny, Field::Path]
            .into_iter()
            .for_each(|field| flags.clear(field));
    }
    let common = &args.common;
    let says_nothing = flags.is_empty()
        && common.revisit.is_none()
        && common.path.is_empty()
        && common.tag.is_empty()
        && common.file.is_none()
        && !common.edit;
    let written = common.gather(context, item.kind(), item.content.clone(), flags, |mut draft| {
        // A `-F` file has only the fields that people write, so keep those that were measured or derived.
        let is_derived = |field: Field| !field.belongs_to(item.kind()) || matches!(field, Field::Range | Field::File);
        for (field, values) in item.content.fields().filter(|&(field, _)| common.file.is_some() && is_derived(field)) {
            if draft.content.get(field).is_none() {
                draft.content.set(field, values);
            }
        }
        if item.kind() == Kind::Rule && !says_nothing {
            Detector::of(&draft.content).validate()?;
        }
        let content = (!says_nothing).then(|| item.content.revision_to(&draft.content));
        context
            .recorder()?
            .writer()
            .revise(&item.id.to_string(), Revision { content, at: draft.at, supersedes: draft.supersedes })
    })?;
    context.wrote("Revised", &written)
}
