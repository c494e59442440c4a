//! The two questions that finding a module asks of the work tree.

/// What resolution needs to know of the work tree.
pub(crate) trait Files {
    fn is_file(&self, path: &str) -> bool;
    fn is_folder(&self, path: &str) -> bool;
}
