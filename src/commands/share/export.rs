use std::path::PathBuf;

use serde_json::json;

use super::export_html;
use crate::commands::{Context, DONE, Outcome, exit};
use crate::entry::secrets;
use crate::entry::text::{count, one_line};
use crate::error::Error;
use crate::markdown::syntax::lines::ID_COMMENT_START;
use crate::messages::Lang;
use crate::recorder::exchange::{self, Exported, FileChange};
use crate::render::terminal;

/// Write the entries as a folder of Markdown
///
/// Edit the files and run `import`, and the edits become revisions. Edits that were not imported are never overwritten.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder, or - for standard output [default: .flightwake at the root]
    dir: Option<PathBuf>,
    /// Write nothing; show how the folder differs from an export, and exit 1 if it does
    #[arg(long)]
    check: bool,
    /// The language of the headings [default: the setting flightwake.lang]
    #[arg(long, ignore_case = true)]
    lang: Option<Lang>,
    /// Write one self-contained page for people: index.html in the folder, or a file that ends in .html
    #[arg(long, conflicts_with = "lang")]
    html: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    if args.html {
        return export_html::run(args.dir, args.check, context);
    }
    let recorder = context.reader()?;
    let lang = args.lang.unwrap_or_else(|| recorder.lang()).to_string();
    let dir = args.dir.map_or_else(|| exchange::default_folder(recorder.repo()), Ok)?;
    if dir.as_os_str() == "-" {
        if args.check {
            return Err(Error::usage("--check compares a folder, not standard output").hint("leave out the -"));
        }
        let files = recorder.exporter().markdown_files(&lang)?;
        let headed = |(path, text)| format!("{ID_COMMENT_START}file {path} -->\n{text}");
        return context.show(|| &files, || files.iter().map(headed).collect::<Vec<_>>().join("\n"));
    }
    let exported = recorder.exporter().export(&dir, &lang)?;
    if args.check {
        return check(&exported, context);
    }
    exported.write()?;
    context.show(
        || summary(&exported),
        || match exported.changes.len() {
            0 => format!("{} is up to date\n", dir.display()),
            files => format!("Updated {} in {}\n", count(files, "file"), dir.display()),
        },
    )
}

fn summary(exported: &Exported) -> serde_json::Value {
    let changed: Vec<_> = exported.changes.iter().map(|change| &change.path).collect();
    json!({"changed": changed, "unimported": exported.unimported})
}

fn check(exported: &Exported, context: &Context) -> Outcome {
    let patch = |change: &FileChange| {
        let [before, after] = [exported.work_tree_text(&change.path), change.text.as_deref()]
            .map(|text| secrets::mask(text.unwrap_or_default()));
        format!("--- folder/{0}\n+++ log/{0}\n{1}", one_line(&change.path), terminal::diff(&before, &after))
    };
    context.page(|| summary(exported), || exported.changes.iter().map(patch).collect())?;
    match exported.refusal() {
        Some(refusal) => Err(refusal),
        None if exported.changes.is_empty() => DONE,
        None => {
            context.notice("The folder is out of date and has no edits of its own: run `git flightwake export`.");
            exit(false)
        }
    }
}
