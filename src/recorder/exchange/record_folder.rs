//! Reads a folder of decision records from disk. Symbolic links in it are never followed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::markdown::decision_record::{self, DecisionRecord, RecordName, RecordStatus, may_be_record};
use crate::markdown::read::{self, Notice};

/// How many levels of subfolders are read. MADR sorts records into one level of categories.
const MAX_DEPTH: usize = 2;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A decision record, with its file's path from the folder.
pub(crate) struct Document {
    pub file: String,
    pub record: DecisionRecord,
}

pub(crate) struct RecordFolder {
    pub dir: PathBuf,
    /// In the order of their paths.
    pub documents: Vec<Document>,
    /// The Markdown files that were passed over, apart from templates and indexes.
    pub notices: Vec<Notice>,
}

impl RecordFolder {
    pub(crate) fn read(dir: &Path) -> Result<Self> {
        let mut folder = Self { dir: dir.to_owned(), documents: Vec::new(), notices: Vec::new() };
        if dir.is_dir() {
            folder.walk("").context(|| format!("cannot read the folder {}", dir.display()))?;
        }
        Ok(folder)
    }

    fn walk(&mut self, under: &str) -> Result<()> {
        let mut entries = fs::read_dir(self.dir.join(under))?.collect::<std::io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            let file = format!("{under}{name}");
            if name.starts_with('.') || ["templates", "node_modules"].contains(&name.as_str()) {
                continue;
            }
            if entry.file_type()?.is_dir() && under.matches('/').count() < MAX_DEPTH {
                self.walk(&format!("{file}/"))?;
            } else if may_be_record(&name) {
                match read_record(&entry.path()) {
                    Ok(record) => self.documents.push(Document { file, record }),
                    Err(error) => {
                        self.notices.push(Notice { file, line: 1, message: format!("{}; passed over", error.message) });
                    }
                }
            }
        }
        Ok(())
    }

    /// The position of the only record that has this name. A wrong link is worse than none.
    fn position(&self, name: &RecordName) -> Option<usize> {
        let has_name = |document: &Document| match name {
            RecordName::File(file) => file_name(&document.file) == file,
            RecordName::Number(number) => document.record.number == Some(*number),
        };
        let mut found = (0..self.documents.len()).filter(|&at| has_name(&self.documents[at]));
        found.next().filter(|_| found.next().is_none())
    }

    /// For each record, the position of the one that replaces it. Either of the two may say so.
    pub(crate) fn successors(&self) -> Vec<Option<usize>> {
        let named_successor = |(at, document): (usize, &Document)| {
            document.record.superseded_by.iter().find_map(|name| self.position(name).filter(|&other| other != at))
        };
        let mut successors: Vec<_> = self.documents.iter().enumerate().map(named_successor).collect();
        for (at, Document { record, .. }) in self.documents.iter().enumerate() {
            if !matches!(record.status, RecordStatus::Pending | RecordStatus::Rejected) {
                for older in record.supersedes.iter().filter_map(|name| self.position(name)).filter(|&it| it != at) {
                    successors[older].get_or_insert(at);
                }
            }
        }
        successors
    }
}

pub(crate) fn read_record(path: &Path) -> Result<DecisionRecord> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_file() {
        return Err(Error::new("not a plain file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Error::new(format!("over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    decision_record::parse(&name, &read::decode(&fs::read(path)?)?).ok_or_else(|| Error::new("not a decision record"))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
