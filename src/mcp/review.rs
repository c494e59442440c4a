//! The `review` tool. It lists concerns and answers "still true". It has no way to accept a proposal.

use super::call::{Call, LONGEST_ANSWER};
use crate::entry::Item;
use crate::error::Result;
use crate::messages::say;
use crate::recall::review::sayings::Sayings;
use crate::recall::review::{self, Caller};

/// Room for the line that counts what did not fit.
const LAST_LINE_CHARS: usize = 200;

pub(crate) fn run(call: &Call<'_>) -> Result<String> {
    let (recorder, lang) = (&call.recorder, call.recorder.lang());
    let mut names = call.arguments.list("keep").unwrap_or_default();
    names.retain(|name| !name.trim().is_empty());
    if !names.is_empty() {
        let line = |(item, had_finding): (Item, bool)| {
            let verb = if had_finding { "Kept" } else { "There is no finding to answer for" };
            format!("{verb} {} {}.\n", item.kind(), item.id.short())
        };
        return Ok(review::keep(recorder, &names, call.arguments.nonblank("why"))?.into_iter().map(line).collect());
    }
    let sayings = Sayings::read(recorder.repo());
    let concerns = review::concerns(recorder, &sayings)?;
    if concerns.is_empty() {
        return Ok(say!(lang, nothing_to_review));
    }
    let mut text = say!(lang, review_heading) + "\n";
    for (at, concern) in concerns.iter().enumerate() {
        let next = concern.text(&sayings, Caller::Tools, lang);
        if text.chars().count() + next.chars().count() + LAST_LINE_CHARS > LONGEST_ANSWER {
            return Ok(text + &say!(lang, more_to_review, count = concerns.len() - at));
        }
        text += &next;
    }
    Ok(text)
}
