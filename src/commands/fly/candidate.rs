use serde_json::json;

use crate::commands::{Context, Outcome};
use crate::entry::{Confidence, Content, Field};
use crate::flight::{Flights, candidates};

/// Review the traps and decisions that flights have noticed
///
/// A candidate stays in this clone until it is accepted.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the candidates, newest first (the default)
    List,
    /// Write a candidate to the shared log
    Accept(Accept),
    /// Drop a candidate, and never propose it again
    Dismiss {
        /// Any unique prefix of its id
        id: String,
    },
}

#[derive(clap::Args)]
struct Accept {
    /// Any unique prefix of its id
    id: String,
    /// The trap's name, or the decision's wording
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Why the error happens
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    cause: Option<String>,
    /// What mends it, in place of the steps that were seen
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    fix: Option<String>,
    /// How sure the cause is
    #[arg(long)]
    confidence: Option<Confidence>,
    /// The reason for the decision
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let flights = Flights::of(&*context.repo()?);
    match args.action.unwrap_or(Action::List) {
        Action::List => {
            let (list, lang) = (candidates::list(&flights), context.recorder()?.lang());
            if list.is_empty() && !context.json {
                context.notice("There are no candidates.");
            }
            context.show(|| &list, || list.iter().map(|candidate| candidate.line(lang) + "\n").collect())
        }
        Action::Accept(Accept { id, name, cause, fix, confidence, why }) => {
            let given = Content::default()
                .with(Field::Title, name)
                .with(Field::Cause, cause)
                .with(Field::Fix, fix)
                .with(Field::Confidence, confidence.map(|confidence| confidence.to_string()))
                .with(Field::Why, why);
            let recorder = context.recorder()?;
            context.wrote_new(&recorder, &candidates::accept(&recorder, &id, &given)?)
        }
        Action::Dismiss { id } => {
            let id = candidates::dismiss(&flights, &id)?.id;
            context.show(|| json!({ "id": id }), || format!("Dismissed candidate {id}\n"))
        }
    }
}
