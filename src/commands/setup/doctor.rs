//! `doctor`: checking the installation and printing the findings.

use std::rc::Rc;

use super::report;
use crate::commands::{Context, Outcome, exit};
use crate::entry::text::inert;
use crate::install::doctor::{self, Finding, Level};
use crate::install::{self, Report};
use crate::render::terminal::{BAD, GOOD, ID, paint};

/// Prove that hooks fire, the remote answers and the store is sound
///
/// It also shows the errors that hooks swallowed. It exits 1 if it finds a problem.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Mend what can be mended, then check
    #[arg(long)]
    fix: bool,
    /// After git filter-repo, restore and relink entries without asking
    #[arg(long, requires = "fix")]
    yes: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let repo = context.repo()?;
    let confirm = |warning: &str| {
        if args.yes {
            context.notice(warning);
        }
        context.confirm(&format!("{warning} Restore the entries, and link them to the new commits?"), args.yes)
    };
    let fixed = if args.fix { doctor::fix(&repo, &confirm)? } else { Report::default() };
    let findings = doctor::examine(&Rc::new(install::reopened(&repo)?));
    let is_healthy = findings.iter().all(|finding| finding.level != Level::Problem);
    context.show(
        || serde_json::json!({"ok": is_healthy, "findings": findings, "fixed": fixed}),
        || report::text(&fixed) + &findings.iter().map(lines).collect::<String>(),
    )?;
    exit(is_healthy)
}

fn lines(finding: &Finding) -> String {
    let style = match finding.level {
        Level::Ok => GOOD,
        Level::Warning => ID,
        Level::Problem => BAD,
    };
    let mend = finding.mend.as_ref().map(|mend| format!("\nhint: {mend}")).unwrap_or_default();
    let text = inert(&format!("{}{mend}", finding.text)).replace('\n', &format!("\n{:19}", ""));
    format!("{} {:<10} {text}\n", paint(style, format!("{:<7}", finding.level)), finding.subject)
}
