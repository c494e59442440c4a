//! Paths as text, with forward slashes.

/// Follows `relative` from `folder`, working out `.` and `..`. What leads above a relative `folder` keeps its `..`.
pub(crate) fn join(folder: &str, relative: &str) -> String {
    let is_absolute = folder.starts_with('/');
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if is_absolute || parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/"))
}
