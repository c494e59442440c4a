//! Reading source files. An outline lists what one file defines, imports and mentions, and a [`Source`] answers for one
//! name in a file of any language.
//!
//! An outline depends on nothing but the file's bytes and language, which is why it can be cached by blob id.

mod go;
pub(crate) mod home;
mod javascript;
mod language;
mod python;
mod rust;
pub(crate) mod successor;
mod symbol;
mod types;
mod walker;

pub use language::Language;
pub(crate) use language::MAX_SOURCE_BYTES;
pub(crate) use symbol::{Presence, Source, may_be_code};
pub(crate) use types::{Definition, Import, ImportedItem, Mention, Outline};
