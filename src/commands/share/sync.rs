use serde_json::json;

use crate::commands::{Context, Outcome};
use crate::entry::Stored;
use crate::entry::text::short;
use crate::error::Result;
use crate::recorder::{Choice, Recorder};
use crate::store::remote::is_private;

/// Fetch the team's entries, and publish those whose work is on the remote
#[derive(clap::Args)]
pub struct Args {
    /// Publish these entries too, even if their work is private
    #[arg(value_name = "ID", conflicts_with = "all")]
    ids: Vec<String>,
    /// Publish every entry that is held back
    #[arg(long)]
    all: bool,
    /// Show what would leave, and change nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// First take, from a fork's log, the entries on commits that are merged here
    #[arg(long, value_name = "URL")]
    from: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let recorder = context.recorder()?;
    let choice = match (args.all, args.ids.is_empty()) {
        (true, _) => Choice::All,
        (false, true) => Choice::Ready,
        (false, false) => Choice::Named(args.ids),
    };
    let mut taken = args.from.as_deref().map(|url| recorder.merged_from(url)).transpose()?.unwrap_or_default();
    let (fetched, mut published) = if args.dry_run {
        (0, recorder.leaving(&choice)?)
    } else {
        crate::install::connect_remote(recorder.repo());
        recorder.take(&taken)?;
        let is_local_only = args.from.is_some() && recorder.store().remote().is_none();
        let synced = if is_local_only { Default::default() } else { recorder.sync(&choice)? };
        (synced.fetched, synced.published)
    };
    context.warn_of_unreadable(&recorder)?;
    [&mut published, &mut taken]
        .into_iter()
        .for_each(|entries| entries.retain(|entry| !entry.header.kind.is_bookkeeping()));
    let held = recorder.unpublished()?.saturating_sub(if args.dry_run { published.len() } else { 0 });
    let titles = published.iter().map(|entry| title(&recorder, entry)).collect::<Result<Vec<_>>>()?;
    let why_held =
        if is_private(recorder.repo())? { "this clone is private" } else { "their work is not on the remote" };
    let data = || {
        let listed = published
            .iter()
            .zip(&titles)
            .map(|(entry, title)| json!({"id": entry.id(), "kind": entry.header.kind, "title": title}));
        json!({"dry_run": args.dry_run, "fetched": fetched, "taken": taken.len(), "published": listed.collect::<Vec<_>>(), "unpublished": held})
    };
    context.show(data, || {
        let from_fork = args
            .from
            .as_ref()
            .map(|_| format!("{} {} from the fork. ", if args.dry_run { "Would take" } else { "Took" }, taken.len()));
        let held = if held > 0 { format!(" Held back {held}: {why_held}.") } else { String::new() };
        let summary = if args.dry_run {
            format!("Would publish {}.", published.len())
        } else {
            format!("Fetched {fetched}, published {}.", published.len())
        };
        let listed = published.iter().zip(&titles).filter(|_| args.dry_run);
        let lines = listed.map(|(entry, title)| {
            format!("  {} {:<8} {}\n", entry.id().short(), entry.header.kind.name(), short(title, 100))
        });
        format!("{}{summary}{held}\n{}", from_fork.unwrap_or_default(), lines.collect::<String>())
    })
}

/// That of the item which the entry is, or changes.
fn title(recorder: &Recorder, entry: &Stored) -> Result<String> {
    let item = recorder.store().settled(entry.header.target.unwrap_or(entry.id()))?;
    Ok(item.map(|item| item.title().to_owned()).unwrap_or_default())
}
