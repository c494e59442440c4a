//! An outline lists what one source file defines, imports and mentions.
//!
//! An outline depends on nothing but the file's bytes and language, which is why it can be cached by blob id.

mod go;
mod javascript;
mod language;
mod python;
mod rust;
mod types;
mod walker;

pub use language::{Language, MAX_SOURCE_BYTES};
pub use types::{Definition, Import, ImportedItem, Mention, Outline};
