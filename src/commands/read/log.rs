//! `git flightwake log`.

use std::io::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::commands::output::json_text;
use crate::commands::{Context, DONE, Outcome};
use crate::entry::Kind;
use crate::recorder::Filter;
use crate::render::{json, terminal};

/// List entries, newest first
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only entries on these commits, such as main..HEAD
    range: Option<String>,
    /// Only this kind; may be given again
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(Kind::ITEMS.map(Kind::name)).try_map(|name| name.parse::<Kind>()))]
    kind: Vec<Kind>,
    /// Superseded and retired entries too
    #[arg(long)]
    all: bool,
    /// Only entries on this commit
    #[arg(long, value_name = "REV", conflicts_with = "range")]
    commit: Option<String>,
    /// Only entries about this file or folder
    #[arg(long)]
    path: Option<String>,
    /// Only entries with this tag
    #[arg(long)]
    tag: Option<String>,
    /// At most this many
    #[arg(short = 'n', long, value_name = "COUNT")]
    max_count: Option<usize>,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let recorder = context.reader()?;
    let commits = match (&args.commit, &args.range) {
        (Some(revision), _) => Some(recorder.commits_in(&format!("{revision}^!"))?),
        (None, Some(range)) => Some(recorder.commits_in(range)?),
        (None, None) => None,
    };
    let path = args.path.map(|typed| context.path_from_root(&typed)).transpose()?;
    let filter = Filter { kinds: args.kind, all: args.all, commits, path, tag: args.tag, limit: args.max_count };
    let mut sink = context.sink(!context.json);
    let mut is_first = true;
    recorder.each_item(&filter, &mut |item| {
        if context.json {
            write!(sink, "{}{}", if is_first { "[" } else { ",\n" }, json_text(&json::item(&item))?)?;
        } else {
            writeln!(sink, "{}", terminal::line(&item))?;
        }
        is_first = false;
        Ok(())
    })?;
    sink.finish(match (context.json, is_first) {
        (false, _) => "",
        (true, true) => "[]\n",
        (true, false) => "]\n",
    })?;
    DONE
}
