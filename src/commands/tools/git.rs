//! `hook <git hook name>`: git's own arguments and input in, the recorder's verdict out.

use std::io::{IsTerminal, Write};

use crate::commands::{Context, DONE, Outcome};
use crate::error::Result;
use crate::git::transfer::PUBLISHING;
use crate::git::{Oid, caller};
use crate::recorder::{Push, PushedRef};

/// `doctor` names a file here, to which a hook adds its name instead of running.
const PROBE: &str = "FLIGHTWAKE_PROBE";
/// The exit code is always 0, so the hook's script is told to refuse by this line.
const REFUSE: &str = "refuse\n";

#[derive(clap::Subcommand, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Hook {
    /// Give the new commit the work in progress, and say so when STATE goes stale
    PostCommit,
    /// Follow an amend or a rebase
    PostRewrite {
        /// amend or rebase
        command: Option<String>,
    },
    /// Bring the notes up to date
    PostMerge {
        /// 1 after a squash
        squash: Option<String>,
    },
    /// Publish the entries that travel with the push
    PrePush {
        /// The remote's name
        remote: Option<String>,
        /// Its address
        url: Option<String>,
    },
}

pub fn run(hook: &Hook, context: &Context) -> Outcome {
    if let Some(path) = std::env::var_os(PROBE) {
        writeln!(std::fs::File::options().append(true).create(true).open(path)?, "{hook}")?;
        return DONE;
    }
    let say = |line: &String| context.notice(format!("flightwake: {line}"));
    match hook {
        // A rebase runs these for each commit, and post-rewrite once at its end.
        Hook::PostCommit if context.repo()?.is_replaying() => {}
        Hook::PostRewrite { command } if command.as_deref() == Some("amend") && context.repo()?.is_replaying() => {}
        Hook::PostCommit => context.recorder()?.after_commit()?.iter().for_each(say),
        Hook::PostRewrite { .. } => {
            let pairs = input(context)?
                .into_iter()
                .filter_map(|words| Some((words.first()?.parse().ok()?, words.get(1)?.parse().ok()?)));
            context.recorder()?.after_rewrite(&pairs.collect::<Vec<_>>())?;
        }
        Hook::PostMerge { squash } => context.recorder()?.after_merge(squash.as_deref() == Some("1"))?,
        Hook::PrePush { .. } if std::env::var_os(PUBLISHING).is_some() => {}
        Hook::PrePush { remote, .. } => {
            // The local ref comes first and may be an expression with spaces; three more words follow it.
            let refs = input(context)?.into_iter().filter_map(|words| {
                let (local, [object, _, _]) = words.split_last_chunk()?;
                Some(PushedRef {
                    local: local.join(" "),
                    object: Some(object.parse::<Oid>().ok()?).filter(|object| !object.0.is_null()),
                })
            });
            let push = Push {
                remote: remote.as_deref().unwrap_or_default(),
                refs: refs.collect(),
                is_dry_run: caller::push_is_dry_run(),
            };
            if push.is_dry_run != Some(true) {
                crate::install::connect_remote(&*context.repo()?);
            }
            let verdict = context.recorder()?.before_push(&push)?;
            verdict.lines.iter().for_each(say);
            if verdict.refuse {
                context.print(REFUSE)?;
            }
        }
    }
    DONE
}

/// The words of each line that git sent.
fn input(context: &Context) -> Result<Vec<Vec<String>>> {
    let bytes = if std::io::stdin().is_terminal() { &[] } else { context.stdin()? };
    Ok(String::from_utf8_lossy(bytes).lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect())
}
