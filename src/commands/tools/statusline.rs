use std::io::Write;

use super::host_input::{host_input, session_repo};
use crate::commands::{Context, DONE, Outcome};
use crate::flight::view::statusline::{ContextUse, line};
use crate::hosts::status_line;

pub(crate) fn run(context: &Context) -> Outcome {
    let input = status_line::parse(host_input(context).unwrap_or_default());
    let session = input.session.as_deref();
    let repo = session_repo(session, input.cwd.as_deref().unwrap_or(".".as_ref()), input.project.as_deref())?;
    let line = line(&repo, &ContextUse { session, tokens: input.tokens, window: input.window })?;
    // The host shows colours, though it reads them from a pipe.
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let line = if is_plain { anstream::adapter::strip_str(&line).to_string() } else { line };
    writeln!(std::io::stdout(), "{line}")?;
    DONE
}
