//! Lines of ours between two markers, in a file that is otherwise someone else's.

use crate::error::{Error, Result};

pub(crate) struct Markers {
    /// The prefix that identifies a begin marker. The npm package `flightwake` writes its version after this prefix.
    opening: &'static str,
    begin: &'static str,
    end: &'static str,
}

pub(crate) const INSTRUCTIONS: Markers =
    Markers { opening: "<!-- flightwake:begin", begin: "<!-- flightwake:begin -->", end: "<!-- flightwake:end -->" };

/// Marks our lines in git's exclude file. These differ from the npm package's markers so that we leave its block alone:
/// that block keeps a private `.flightwake/` ignored.
pub(crate) const EXCLUDES: Markers =
    Markers { opening: "# git-flightwake:begin", begin: "# git-flightwake:begin", end: "# git-flightwake:end" };

pub(crate) const SCRIPT: Markers = EXCLUDES;

pub(crate) struct Block<'t> {
    pub before: &'t str,
    pub first_line: &'t str,
    pub body: &'t str,
    pub after: &'t str,
}

impl Markers {
    /// Finds our block. Fails on a second block or an unpaired marker, since it is then unclear which text is ours.
    pub(crate) fn find<'t>(&self, text: &'t str) -> Result<Option<Block<'t>>> {
        let (mut open, mut found, mut offset) = (None, None, 0);
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let (number, start) = (index + 1, offset);
            offset += line.len();
            if line.trim().starts_with(self.opening) {
                if open.is_some() || found.is_some() {
                    let error = Error::new(format!("line {number} begins a second flightwake block"));
                    return Err(error.hint("leave one block, with one marker at each end"));
                }
                open = Some((number, start, offset));
            } else if line.trim() == self.end {
                let Some((_, begin, body)) = open.take() else {
                    let error = Error::new(format!("line {number} ends a flightwake block that nothing begins"));
                    return Err(error.hint(format!("put `{}` above the block, or delete that line", self.begin)));
                };
                let first_line = text[begin..body].trim();
                found = Some(Block {
                    before: &text[..begin],
                    first_line,
                    body: &text[body..start],
                    after: &text[offset..],
                });
            }
        }
        match open {
            Some((number, ..)) => Err(Error::new(format!("the flightwake block at line {number} has no end marker"))
                .hint(format!("put `{}` on a line below the block", self.end))),
            None => Ok(found),
        }
    }

    /// Puts `body`, which ends in a newline, in the block's place, or else at the end.
    pub(crate) fn put(&self, text: &str, body: &str) -> Result<String> {
        let block = format!("{}\n{body}{}\n", self.begin, self.end);
        Ok(match self.find(text)? {
            Some(old) => format!("{}{block}{}", old.before, old.after),
            None if text.is_empty() => block,
            None => format!("{text}{}\n{block}", if text.ends_with('\n') { "" } else { "\n" }),
        })
    }
}

impl Block<'_> {
    /// The text around the block, less the blank line that set the block apart.
    pub(crate) fn without(&self) -> String {
        let apart = self.before.ends_with("\n\n") && (self.after.is_empty() || self.after.starts_with('\n'));
        format!("{}{}", &self.before[..self.before.len() - usize::from(apart)], self.after)
    }
}
