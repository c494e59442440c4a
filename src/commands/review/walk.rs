//! Asks a person at a terminal about each concern in turn. Each answer is written at once, so quitting loses nothing.

use std::io::Write;
use std::process::Command;

use crate::commands::{Context, Outcome};
use crate::entry::{Item, Kind};
use crate::error::{Error, Result};
use crate::recall::review::sayings::Sayings;
use crate::recall::review::{Caller, Cause, Concern};
use crate::recorder::{Recorder, Revision};
use crate::render::terminal::{self, BOLD, paint};

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Accept,
    Refuse,
    Keep,
    Retire,
    SupersedeOlder,
    Edit,
    View,
    Skip,
    Quit,
}

impl Choice {
    /// The letter that chooses it, and how it is offered.
    fn key_and_label(self) -> (&'static str, &'static str) {
        match self {
            Self::Accept => ("a", "[a]ccept"),
            Self::Refuse => ("r", "[r]efuse"),
            Self::Keep => ("k", "[k]eep: still true"),
            Self::Retire => ("r", "[r]etire"),
            Self::SupersedeOlder => ("o", "supersede the [o]lder"),
            Self::Edit => ("e", "[e]dit"),
            Self::View => ("v", "[v]iew"),
            Self::Skip => ("s", "[s]kip"),
            Self::Quit => ("q", "[q]uit"),
        }
    }

    fn offered_for(concern: &Concern) -> Vec<Self> {
        let answers: &[Self] = match concern.cause {
            Cause::Unapproved => &[Self::Accept, Self::Refuse],
            Cause::Similar(_) => &[Self::Keep, Self::SupersedeOlder, Self::Retire, Self::Edit],
            _ if concern.item.kind() == Kind::State => &[Self::Keep, Self::Edit],
            _ => &[Self::Keep, Self::Retire, Self::Edit],
        };
        [answers, &[Self::View, Self::Skip, Self::Quit]].concat()
    }
}

pub(super) fn run(context: &Context, concerns: &[Concern], sayings: &Sayings) -> Outcome {
    let mut settled = 0;
    'concerns: for (at, concern) in concerns.iter().enumerate() {
        let recorder = context.recorder()?;
        if is_closed_since(&recorder, concern)? {
            settled += 1;
            continue;
        }
        let place = paint(BOLD, format!("({}/{})", at + 1, concerns.len()));
        context.print(&format!("\n{place} {}", concern.text(sayings, Caller::Shell, recorder.lang())))?;
        if matches!(concern.cause, Cause::Unapproved) {
            // Nobody should accept a rule without seeing all of it, such as what it denies.
            context.print(&in_full(concern))?;
        }
        loop {
            match ask(&Choice::offered_for(concern))? {
                Choice::Quit => break 'concerns,
                Choice::Skip => break,
                Choice::View => drop(context.print(&in_full(concern))?),
                choice => match carry_out(choice, concern, &context.recorder()?) {
                    Ok(()) => {
                        settled += 1;
                        break;
                    }
                    Err(error) => context.notice(format!("error: {error}")),
                },
            }
        }
    }
    context.print(&format!("\nSettled {settled} of {}.\n", concerns.len()))
}

/// Whether an earlier answer has retired or superseded an item that the concern is about.
fn is_closed_since(recorder: &Recorder, concern: &Concern) -> Result<bool> {
    for item in [&concern.item].into_iter().chain(concern.other()).filter(|item| item.status.is_live()) {
        if recorder.item(item.id)?.is_none_or(|now| !now.status.is_live()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn in_full(concern: &Concern) -> String {
    [&concern.item].into_iter().chain(concern.other()).map(|item| format!("\n{}\n", terminal::whole(item))).collect()
}

/// Asks until the answer is one of the choices. An empty line skips, and the end of input quits.
fn ask(choices: &[Choice]) -> Result<Choice> {
    let labels: Vec<_> = choices.iter().map(|choice| choice.key_and_label().1).collect();
    loop {
        write!(std::io::stderr(), "{}? ", labels.join(", "))?;
        let mut line = String::new();
        if std::io::stdin().read_line(&mut line)? == 0 {
            return Ok(Choice::Quit);
        }
        let typed = if line.trim().is_empty() { "s".to_owned() } else { line.trim().to_lowercase() };
        if let Some(&choice) = choices.iter().find(|choice| choice.key_and_label().0 == typed) {
            return Ok(choice);
        }
    }
}

fn carry_out(choice: Choice, concern: &Concern, recorder: &Recorder) -> Result<()> {
    let (writer, item, id) = (recorder.writer(), &concern.item, concern.item.id.to_string());
    match choice {
        Choice::Accept => writer.accept(item, None),
        Choice::Refuse => writer.refuse(item, None),
        Choice::Keep => writer.keep(item, concern.keys(), None),
        Choice::Retire => writer.retire(&id, Some(&concern.evidence(recorder.lang())), None).map(drop),
        Choice::SupersedeOlder => {
            let supersedes = concern.other().map(|older| older.id.to_string()).into_iter().collect();
            writer.revise(&id, Revision { supersedes, ..Revision::default() }).map(drop)
        }
        Choice::Edit => edit(item),
        Choice::View | Choice::Skip | Choice::Quit => Ok(()),
    }
}

fn edit(item: &Item) -> Result<()> {
    let id = item.id.to_string();
    let args: &[&str] = if item.kind() == Kind::State { &["state", "edit"] } else { &["revise", &id, "--edit"] };
    let status = Command::new(std::env::current_exe()?).args(args).status()?;
    if status.success() { Ok(()) } else { Err(Error::new("nothing was changed")) }
}
