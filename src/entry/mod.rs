//! Entries: their kinds, their encoding, the fold from a set of them to what is current, and the secret scan.
//!
//! Everything here is pure. An entry never changes. A change is another entry that names it, and an [`Item`] is an
//! entry with its changes applied.

mod anchor;
mod approval;
pub mod byline;
mod cited;
pub mod commands;
mod content;
mod encoding;
pub mod error_text;
mod finding;
mod fold;
pub mod glob;
mod kind;
pub mod mentions;
mod model;
mod origin;
pub mod path;
pub mod pattern;
pub mod prefilter;
mod reference;
pub mod rejected;
pub mod schema;
pub mod secrets;
pub mod text;
mod unknown;
pub mod validate;
mod values;
pub mod yaml;

pub use anchor::{Anchor, ChangeKey, Fingerprint, Key, Span};
pub use approval::AWAITS_APPROVAL;
pub use cited::Cited;
pub use content::Content;
pub use encoding::{MAX_BYTES, Unreadable};
pub use finding::Finding;
pub use fold::{Item, Status, fold, in_causal_order};
pub use kind::Kind;
pub use model::{Entry, FORMAT, FORMAT_1, Header, Id, Run, Stored, TestedWith, Via};
pub use origin::{Carried, Origin};
pub use reference::{CARRIED, EVIDENCE, Reference};
pub use schema::Field;
pub use unknown::UnknownKeys;
pub use values::{Confidence, Health, TrapType};
