//! Reads and writes the Markdown folder on disk. Symbolic links in it are never followed, since a commit could point
//! one at any private file.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use crate::entry::Kind;
use crate::entry::text::one_line;
use crate::error::{Context, Error, Result};
use crate::git::{Oid, Repo};
use crate::markdown::layout::{self, RECORDS};
use crate::markdown::read::{self, ParsedFiles};
use crate::store::files;

/// Where flightwake keeps its Markdown, from the root of the work tree.
pub(crate) const FOLDER: &str = ".flightwake";

/// How far below the folder records are looked for.
const MAX_DEPTH: usize = 16;

/// The files of the layout, not yet read.
pub(crate) struct Listing {
    dir: PathBuf,
    files: BTreeMap<String, (Kind, Metadata)>,
    output: ParsedFiles,
}

/// A folder whose files have been read and parsed.
pub(crate) struct Folder {
    pub dir: PathBuf,
    /// Each file's text, by its path from the folder.
    pub texts: BTreeMap<String, String>,
    pub output: ParsedFiles,
}

impl Listing {
    /// A folder that does not exist is empty.
    pub(crate) fn of(dir: &Path) -> Result<Self> {
        let mut listing = Self { dir: dir.to_owned(), files: BTreeMap::new(), output: ParsedFiles::default() };
        if dir.exists() {
            listing.walk("").context(|| format!("cannot read the folder {}", dir.display()))?;
        }
        Ok(listing)
    }

    fn walk(&mut self, under: &str) -> Result<()> {
        if under.matches('/').count() > MAX_DEPTH {
            return Err(Error::new(format!("{RECORDS} is more than {MAX_DEPTH} folders deep")));
        }
        for entry in fs::read_dir(self.dir.join(under))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let (path, metadata) = (format!("{under}{name}"), entry.metadata()?);
            let holds_records = !under.is_empty() || format!("{name}/").eq_ignore_ascii_case(RECORDS);
            let is_markdown = layout::stem(&name) != name && !name.to_uppercase().starts_with("TEMPLATE");
            match layout::kind_of(&path) {
                _ if name.starts_with('.') => {}
                _ if metadata.is_dir() && holds_records => self.walk(&format!("{path}/"))?,
                Some(kind) if metadata.is_file() => drop(self.files.insert(path, (kind, metadata))),
                _ if metadata.is_symlink() && (is_markdown || holds_records) => {
                    self.output.notice(&path, 1, "a link, which is not followed");
                }
                _ if is_markdown => self.output.notice(&path, 1, "not part of the layout; left where it is, unread"),
                _ => {}
            }
        }
        Ok(())
    }

    /// A hash that changes whenever a file is added, removed or saved.
    pub(crate) fn stamp(&self) -> Oid {
        Oid::digest(
            self.files.iter().map(|(path, (_, meta))| format!("{path} {} {:?}", meta.len(), meta.modified().ok())),
        )
    }

    pub(crate) fn read(self) -> Result<Folder> {
        let Self { dir, files, mut output } = self;
        let mut texts = BTreeMap::new();
        for (path, (kind, metadata)) in files {
            let mut read = || {
                let limit = read::size_limit(kind);
                if metadata.len() > limit as u64 {
                    return Err(Error::new(format!("it is over the limit of {} MiB", limit >> 20)));
                }
                let text = read::decode(&fs::read(dir.join(&path))?)?;
                read::add_file(&mut output, kind, &path, &text)?;
                Ok(text)
            };
            let text = read().context(|| one_line(&dir.join(&path).to_string_lossy()))?;
            texts.insert(path, text);
        }
        Ok(Folder { dir, texts, output })
    }
}

impl Folder {
    /// Refuses a path that is, or goes through, a link or anything else that was not read.
    pub(crate) fn check_writable(&self, path: &str) -> Result<()> {
        let parts = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        for part in parts {
            let Ok(metadata) = self.dir.join(part).symlink_metadata() else { break };
            if !if part == path { metadata.is_file() } else { metadata.is_dir() } {
                return Err(Error::new(format!(
                    "{} is in the way, so nothing was written",
                    self.dir.join(part).display()
                ))
                .hint("export writes only plain files in plain folders: move it, or export elsewhere"));
            }
        }
        Ok(())
    }

    pub(crate) fn write(&self, path: &str, text: &str) -> Result<()> {
        let target = self.dir.join(path);
        files::replace(&target, text).context(|| format!("cannot write {}", target.display()))
    }
}

/// The folder that `import` and `export` use when none is named.
pub(crate) fn default_folder(repo: &Repo) -> Result<PathBuf> {
    let root = repo.root().ok_or_else(|| Error::new("there is no work tree here").hint("name a folder"))?;
    let dir: PathBuf = root.join(FOLDER).components().collect();
    // Anyone who can commit can make it a link.
    if dir.is_symlink()
        && !dir.canonicalize().is_ok_and(|real| root.canonicalize().is_ok_and(|root| real.starts_with(root)))
    {
        return Err(Error::new(format!("{FOLDER} is a link to a place outside the repository"))
            .hint("if you mean that place, name it on the command line"));
    }
    Ok(dir)
}
