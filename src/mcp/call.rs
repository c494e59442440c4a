//! One use of a tool, and how its arguments become the content of an entry.

use std::path::Path;

use super::arguments::Arguments;
use crate::entry::{Content, Field, Kind, validate};
use crate::error::{Error, Result};
use crate::recorder::{Draft, Recorder};

pub struct Call<'a> {
    pub recorder: Recorder,
    pub arguments: &'a Arguments,
    /// The caller's session, where the host names it with each call.
    pub session: Option<&'a str>,
}

/// The arguments that set the fields of this kind of entry, each with its field.
pub fn field_arguments(kind: Kind) -> Vec<(&'static str, Field)> {
    kind.fields().iter().filter_map(|it| Some((it.argument?, it.field))).collect()
}

impl Call<'_> {
    /// Builds an entry from the named arguments. It refuses one whose field this kind of entry does not have.
    pub fn draft(&self, kind: Kind, fields: &[(&str, Field)]) -> Result<Draft> {
        let mut content = Content::default();
        for &(name, field) in fields {
            for value in self.arguments.list(name).unwrap_or_default() {
                content.push(field, if field == Field::Path { self.path_from_root(&value)? } else { value });
            }
            if content.get(field).is_some() {
                validate::belongs(kind, field).map_err(|error| error.hint(format!("leave out `{name}`")))?;
            }
        }
        Ok(Draft { content, ..Draft::default() })
    }

    /// Agents give a path in full or from the root, whichever folder the server was started in.
    pub fn path_from_root(&self, path: &str) -> Result<String> {
        if !Path::new(path).is_absolute() && !path.contains("..") {
            return Ok(path.trim_start_matches("./").to_owned());
        }
        let repo = self.recorder.repo();
        let full = std::path::absolute(repo.root().unwrap_or(repo.git_dir()).join(path))?;
        match repo.path_from_root(&full.to_string_lossy()) {
            Ok(inside) if inside.is_empty() => Ok(".".to_owned()),
            Ok(inside) if !Path::new(&inside).starts_with(".git") => Ok(inside),
            _ => Err(Error::new(format!("'{path}' is outside the repository")).hint("give a path from its root")),
        }
    }
}
