//! Shorthands for callers that have yet to move to the job types.

use super::{Draft, Recorder, Revision, Written};
use crate::entry::Kind;
use crate::error::Result;

impl Recorder {
    pub fn write(&self, kind: Kind, draft: Draft) -> Result<Written> {
        self.writer().write(kind, draft)
    }

    pub fn revise(&self, name: &str, revision: Revision) -> Result<Written> {
        self.writer().revise(name, revision)
    }

    pub fn retire(&self, name: &str, why: Option<&str>, at: Option<&str>) -> Result<Written> {
        self.writer().retire(name, why, at)
    }

    pub fn restore(&self, name: &str, why: Option<&str>, at: Option<&str>) -> Result<Written> {
        self.writer().restore(name, why, at)
    }
}
