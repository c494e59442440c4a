//! Checks the regular expressions and globs that people write. Writers and hooks share this code, so a pattern that was
//! accepted also works in a hook.

use regex::{Regex, RegexBuilder};

use super::secrets::mask;
use super::text::clip;
use crate::error::{Error, Result};

/// Compiles a pattern, within a size that keeps a hook quick.
pub(crate) fn regex(pattern: &str, caseless: bool) -> Result<Regex> {
    let built = RegexBuilder::new(pattern).case_insensitive(caseless).multi_line(true).size_limit(1 << 21).build();
    built.map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::usage(format!("{:?} is not a usable regular expression: {cause}", clip(&mask(pattern), 200))).hint(
            match error {
                regex::Error::CompiledTooBig(_) => r"repeat with + in place of a count, or write [a-z0-9_] for \w",
                _ => "put a backslash before any of ( ) [ ] { } * + ? | that is meant literally",
            },
        )
    })
}

/// Whether each `[` and `{` is closed. The text inside brackets is not checked, because `app/[post-id]/page.tsx` is a
/// real path.
pub(crate) fn is_glob(glob: &str) -> bool {
    let (mut chars, mut open) = (glob.chars(), 0_usize);
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '[' if !chars.any(|c| c == ']') => return false,
            '{' => open += 1,
            '}' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    open == 0
}
