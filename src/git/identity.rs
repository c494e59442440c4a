//! Who is writing, and when. Both come from git's own settings and variables; no identity is ever invented.

use chrono::{DateTime, FixedOffset, Local, SubsecRound};

use super::Repo;
use crate::error::{Error, Result};

pub type Time = DateTime<FixedOffset>;

#[derive(Clone, Debug)]
pub struct Identity {
    pub name: String,
    pub email: String,
}

impl std::fmt::Display for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} <{}>", self.name, self.email)
    }
}

impl Repo {
    pub fn author(&self) -> Result<Identity> {
        self.identity("author").or_else(|| self.identity("committer")).ok_or_else(unknown_author)
    }

    pub(super) fn committer(&self) -> Result<Identity> {
        self.identity("committer").map_or_else(|| self.author(), Ok)
    }

    /// The name and address for `role`, which is "author" or "committer". gix's own look-up is avoided because it loads
    /// the time zone database, which costs more than the rest of a read.
    fn identity(&self, role: &str) -> Option<Identity> {
        let part = |part: &str| {
            let found = std::env::var(format!("GIT_{role}_{part}").to_uppercase())
                .ok()
                .or_else(|| self.config(&format!("{role}.{part}")))
                .or_else(|| self.config(&format!("user.{part}")))?;
            Some(found.replace(['<', '>', '\n'], "").trim().to_owned())
        };
        let email = part("email").or_else(|| std::env::var("EMAIL").ok())?;
        Some(Identity { name: part("name").filter(|name| !name.is_empty())?, email })
    }

    /// The present, or what `GIT_AUTHOR_DATE` or `GIT_COMMITTER_DATE` puts in its place.
    pub fn now(&self) -> Time {
        let given = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].iter().find_map(|name| {
            let text = std::env::var(name).ok()?;
            let time = gix::date::parse(&text, None).ok().and_then(from_git_time);
            time.or_else(|| Time::parse_from_rfc3339(&text).ok())
        });
        given.unwrap_or_else(|| Local::now().fixed_offset().trunc_subsecs(6))
    }
}

fn unknown_author() -> Error {
    Error::new("git does not know who you are, and every entry names its author")
        .hint("git config user.name \"Your Name\"")
        .hint("git config user.email you@example.com")
}

pub(super) fn from_git_time(time: gix::date::Time) -> Option<Time> {
    Some(DateTime::from_timestamp(time.seconds, 0)?.with_timezone(&FixedOffset::east_opt(time.offset)?))
}

impl Identity {
    pub(super) fn signature(self, time: Time) -> gix::actor::Signature {
        let time = gix::date::Time::new(time.timestamp().max(0), time.offset().local_minus_utc());
        gix::actor::Signature { name: self.name.into(), email: self.email.into(), time }
    }
}
