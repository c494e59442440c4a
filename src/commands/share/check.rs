use std::process::ExitCode;

use crate::commands::{Context, Outcome};
use crate::render::json;

/// Fail if STATE has fallen behind the commits
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, context: &Context) -> Outcome {
    let standing = context.reader()?.standing()?;
    context.show(|| json::standing(&standing), || format!("lag {:?}\n", standing.lag_count()))?;
    Ok(ExitCode::from(u8::from(standing.is_stale())))
}
