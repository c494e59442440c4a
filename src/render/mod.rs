//! Turning items into text: the brief, the terminal, JSON and HTML. Everything here is pure.

pub mod brief;
mod budget;
pub mod ci;
pub mod html;
pub mod json;
pub mod standing;
pub mod terminal;

pub use crate::messages::Lang;
pub use budget::Section;
