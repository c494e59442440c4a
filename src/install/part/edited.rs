//! The result of editing a file's text.

/// A file after an edit.
#[derive(Debug, PartialEq)]
pub struct Edited {
    /// None if nothing is left of it.
    pub text: Option<String>,
    /// Something of ours stayed as it was, because the user had changed it.
    pub spared: bool,
}

impl Edited {
    pub(super) fn to(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), spared: false }
    }

    pub(super) fn spared(text: &str) -> Self {
        Self { spared: true, ..Self::to(text) }
    }

    pub(super) fn unless_blank(text: String) -> Self {
        Self { text: (!text.trim().is_empty()).then_some(text), spared: false }
    }
}
