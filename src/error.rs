//! The one error type: what went wrong, and the command that mends it.

use std::fmt::{self, Display};

/// A result whose error is an [`Error`] by default.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How a caller should react to an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command failed or was refused.
    Failed,
    /// The command line makes no sense.
    Usage,
    /// `check` has too little to judge by.
    CannotTell,
    /// A disposable database is corrupt. Deleting it and running again mends it.
    Damaged,
    /// The git dir may not be written, as under an agent's sandbox.
    ReadOnly,
    /// Whoever read our output has gone.
    ClosedPipe,
}

/// A failure, worded for the user.
#[derive(Clone, Debug)]
pub struct Error {
    /// How a caller should react.
    pub kind: ErrorKind,
    /// What went wrong, with its causes.
    pub message: String,
    /// What to do next, worded for the command line.
    pub hints: Vec<String>,
    /// What the caller must supply, so that an interface without flags can word its own hint.
    pub missing: Option<Missing>,
}

/// Something that a write needed and was not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// A required field, by its stored name.
    Field(&'static str),
    /// Evidence for a claim, such as green health.
    Evidence,
}

impl Error {
    /// An error of the kind [`ErrorKind::Failed`].
    pub fn new(message: impl Display) -> Self {
        Self { kind: ErrorKind::Failed, message: message.to_string(), hints: Vec::new(), missing: None }
    }

    /// An error of the kind [`ErrorKind::Usage`].
    pub fn usage(message: impl Display) -> Self {
        Self::new(message).of_kind(ErrorKind::Usage)
    }

    /// Changes the kind.
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Says what the caller left out.
    pub fn for_lack_of(self, missing: Missing) -> Self {
        Self { missing: Some(missing), ..self }
    }

    /// Adds what to do next, usually a command.
    pub fn hint(mut self, hint: impl Display) -> Self {
        self.hints.push(hint.to_string());
        self
    }

    /// The status with which the program exits on this error.
    pub fn exit_code(&self) -> u8 {
        match self.kind {
            ErrorKind::ClosedPipe => 0,
            ErrorKind::Failed | ErrorKind::Damaged | ErrorKind::ReadOnly => 1,
            ErrorKind::Usage => 2,
            ErrorKind::CannotTell => 3,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hints.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

/// Any library's error converts with `?`, keeping its whole chain of causes.
impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        let mut converted = Self::new(&error);
        for cause in std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source()) {
            let text = cause.to_string();
            if !converted.message.contains(&text) {
                converted.message = format!("{}: {text}", converted.message);
            }
            converted.kind = kind_of(cause).unwrap_or(converted.kind);
        }
        converted
    }
}

fn kind_of(cause: &(dyn std::error::Error + 'static)) -> Option<ErrorKind> {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};

    if let Some(error) = cause.downcast_ref::<rusqlite::Error>() {
        return matches!(error.sqlite_error_code()?, DatabaseCorrupt | NotADatabase).then_some(ErrorKind::Damaged);
    }
    let error = cause.downcast_ref::<std::io::Error>()?;
    if error.get_ref().is_some_and(|inner| inner.is::<ReaderGone>()) {
        return Some(ErrorKind::ClosedPipe);
    }
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem).then_some(ErrorKind::ReadOnly)
}

/// A broken pipe on our own output. One to a child, such as a signer, is a failure like any other.
#[derive(Debug)]
pub(crate) struct ReaderGone;

impl Display for ReaderGone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the output was closed")
    }
}

impl std::error::Error for ReaderGone {}

/// Says what was being done when an error happened.
pub(crate) trait Context<T> {
    fn context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for std::result::Result<T, E> {
    fn context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            Error { message: format!("{}: {}", doing(), error.message), ..error }
        })
    }
}
