//! Turns items into text: the brief, terminal output, JSON and HTML. Nothing here reads or writes a repository.

pub mod brief;
mod budget;
pub mod ci;
pub mod findings;
pub mod html;
pub mod json;
pub mod standing;
pub mod terminal;

pub use budget::Section;
