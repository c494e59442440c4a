//! Paths from the top of the work tree, as strings with `/` between their parts. The top itself is empty.

pub(crate) use crate::entry::path::join;

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders that hold `path`, nearest first, ending with the top.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// Whether one of the five languages' usual test runners would take the file for a test.
pub(crate) fn is_test(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or_default();
    parent(path).split('/').any(|folder| matches!(folder, "test" | "tests" | "__tests__" | "spec" | "e2e"))
        || matches!(stem, "tests" | "conftest")
        || stem.starts_with("test_")
        || stem.ends_with("_test")
        || [".test.", ".spec.", ".test-d."].iter().any(|infix| name.contains(infix))
}

/// Like `str::strip_prefix`, but only at a `/`: `a/b` is a prefix of `a/b/c` and not of `a/bc`.
pub(crate) fn strip_path_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    name.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}
