//! The result of editing a file's text.

/// A file after an edit.
#[derive(Debug, PartialEq)]
pub struct Edited {
    /// `None` if nothing is left, and the file should be deleted.
    pub text: Option<String>,
    /// Something of ours stayed as it was, because the user had changed it.
    pub kept_user_edit: bool,
}

impl Edited {
    pub(super) fn to(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), kept_user_edit: false }
    }

    pub(super) fn kept_user_edit(text: &str) -> Self {
        Self { kept_user_edit: true, ..Self::to(text) }
    }

    pub(super) fn unless_blank(text: String) -> Self {
        Self { text: (!text.trim().is_empty()).then_some(text), kept_user_edit: false }
    }
}
