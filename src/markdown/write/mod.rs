//! Writes items as a folder of Markdown, and one entry as a form for the editor. Both read back exactly.

mod document;
mod file_names;
mod folder;
mod front_matter;
mod table;
#[cfg(test)]
mod tests;

pub use document::form;
pub use folder::folder;
