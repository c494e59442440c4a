//! Paths as a shell command spells them, worked out as text without looking at the file system.

/// Whether `file` names a stream, such as `/dev/null`, so that writing to it changes no file.
pub(crate) fn is_stream(file: &str) -> bool {
    matches!(file, "-" | "/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/tty" | "$null" | "NUL" | "nul")
        || file.starts_with("/dev/fd/")
}

/// `path` as seen from `directory`, with `.` and `..` worked out as text.
pub fn join(directory: &str, path: &str) -> String {
    match path {
        _ if path.starts_with('/') => crate::entry::path::join("/", path),
        _ if has_drive(path) || starts_outside(path) => crate::entry::path::join("", path),
        _ => crate::entry::path::join(directory, path),
    }
}

/// Whether it starts as `C:\` or `C:/` does.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether it starts at a home folder, or at a place that only the environment or another command knows. `~lock.docx`
/// and `$id.tsx` are plain names.
fn starts_outside(path: &str) -> bool {
    let first = path.split(['/', '\\']).next().unwrap_or(path);
    if let Some(user) = first.strip_prefix('~') {
        return user.is_empty() || (first != path && user.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    }
    first.strip_prefix('$').is_some_and(|name| {
        let is_environment = !name.is_empty() && name.bytes().all(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        is_environment || name.starts_with(['{', '(']) || name.starts_with("env:")
    })
}
