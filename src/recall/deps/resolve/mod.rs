//! Finds the file that an import names, by each language's own rules.
//!
//! It only asks whether paths exist, so it works both on a listing of files and, for a hook, directly on the disk.

mod files;
mod go;
mod javascript;
mod layout;
mod python;
mod rust;

pub(crate) use self::files::Files;
pub(crate) use self::layout::ProjectLayout;
pub(crate) use self::rust::Crates;
