//! Turning items into text: the brief, the terminal, JSON, Markdown and HTML. Everything here is pure.

pub mod brief;
mod budget;
mod byline;
pub mod ci;
pub mod html;
pub mod json;
pub mod markdown;
pub mod standing;
pub mod terminal;

pub use crate::messages::Lang;
pub use budget::Section;
