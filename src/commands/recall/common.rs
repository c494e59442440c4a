//! The arguments and output that `search`, `why`, `mine` and `deps` share.

use crate::commands::{Context, Outcome};
use crate::error::Result;
use crate::recall::{Period, Printable};

#[derive(clap::Args)]
pub(crate) struct Days {
    /// Only from this day on, such as 2027-01-31 or '3 weeks ago'
    #[arg(long, value_name = "DAY")]
    pub since: Option<String>,
    /// Only up to and including this day
    #[arg(long, value_name = "DAY")]
    pub until: Option<String>,
}

impl Days {
    pub(crate) fn period(&self, context: &Context) -> Result<Period> {
        if self.since.is_none() && self.until.is_none() {
            return Ok(Period::default());
        }
        Period::parse(self.since.as_deref(), self.until.as_deref(), context.repo()?.now())
    }
}

/// The words of a query, or for `-`, standard input.
pub(crate) fn query(words: &[String], context: &Context) -> Result<String> {
    Ok(if words == ["-"] { String::from_utf8_lossy(context.stdin()?).into_owned() } else { words.join(" ") })
}

/// Prints a result as JSON, or as text through the pager.
pub(crate) fn print(report: &impl Printable, context: &Context) -> Outcome {
    context.page(|| report.json(), || report.text())
}
