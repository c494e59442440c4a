//! What a probe must print for a claim to be met.

use serde::{Deserialize, Serialize};

use crate::entry::pattern;
use crate::error::{Error, Result};

/// A test of a probe's standard output, which is trimmed first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    /// Any text at all.
    Nonempty,
    /// Just this number.
    Count(u64),
    /// Just a number, which is this one or more.
    AtLeast(u64),
    /// Text that contains this.
    Contains(String),
    /// Exactly this text.
    Equals(String),
    /// Text in which this regular expression finds a match.
    Matches(String),
}

impl Expectation {
    /// Refuses an expectation that cannot be tested, or that anything would meet.
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Contains(text) | Self::Matches(text) if text.trim().is_empty() => {
                Err(Error::usage("an empty expectation is met by anything").hint("give some text, or use --nonempty"))
            }
            Self::Matches(pattern) => pattern::regex(pattern, false).map(drop),
            _ => Ok(()),
        }
    }

    /// Whether the `output` of a successful probe meets the expectation. Blank output does not count as 0.
    pub fn is_met_by(&self, output: &str) -> bool {
        let printed = output.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
        let number = printed.parse::<u64>().ok();
        match self {
            Self::Nonempty => !printed.is_empty(),
            Self::Count(wanted) => number == Some(*wanted),
            Self::AtLeast(least) => number.is_some_and(|number| number >= *least),
            Self::Contains(text) => printed.contains(text),
            Self::Equals(text) => printed == text.trim(),
            Self::Matches(pattern) => pattern::regex(pattern, false).is_ok_and(|regex| regex.is_match(&printed)),
        }
    }

    /// Whether `output` could never meet it, because a number is wanted and the probe prints something else.
    pub fn cannot_read(&self, output: &str) -> bool {
        matches!(self, Self::Count(_) | Self::AtLeast(_)) && !Self::AtLeast(0).is_met_by(output)
    }
}

impl std::fmt::Display for Expectation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Nonempty => write!(f, "some output"),
            Self::Count(number) => write!(f, "the number {number}"),
            Self::AtLeast(number) => write!(f, "a number of at least {number}"),
            Self::Contains(text) => write!(f, "output containing {text:?}"),
            Self::Equals(text) => write!(f, "exactly {text:?}"),
            Self::Matches(pattern) => write!(f, "a match for {pattern:?}"),
        }
    }
}
