//! The commands that ask the past.

mod deps;
mod mine;
mod search;
mod why;

use super::{Context, Outcome};
use crate::error::Result;
use crate::recall::{Period, Report};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    Search(search::Args),
    Why(why::Args),
    Mine(mine::Args),
    Deps(deps::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Search(args) => search::run(args, context),
            Self::Why(args) => why::run(args, context),
            Self::Mine(args) => mine::run(args, context),
            Self::Deps(args) => deps::run(args, context),
        }
    }
}

#[derive(clap::Args)]
struct Days {
    /// Only from this day on, such as 2027-01-31 or '3 weeks ago'
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    /// Only up to and including this day
    #[arg(long, value_name = "DAY")]
    until: Option<String>,
}

impl Days {
    fn period(&self, context: &Context) -> Result<Period> {
        if self.since.is_none() && self.until.is_none() {
            return Ok(Period::default());
        }
        Period::parse(self.since.as_deref(), self.until.as_deref(), context.repo()?.now())
    }
}

/// The words of a query, or for `-`, standard input.
fn query(words: &[String], context: &Context) -> Result<String> {
    Ok(if words == ["-"] { String::from_utf8_lossy(context.stdin()?).into_owned() } else { words.join(" ") })
}

fn print(report: &impl Report, context: &Context) -> Outcome {
    context.page(|| report.json(), || report.text())
}
