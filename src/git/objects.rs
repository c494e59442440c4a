//! Writing objects, and making them durable, which gix never does.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use gix::objs::{Kind, Write, tree::EntryKind};

use super::pack::Pack;
use super::{Oid, Repo};
use crate::error::{Context, Result};

/// `git gc` removes empty object folders, which can fail a write that has just made one.
const WRITE_TRIES: usize = 5;

/// Past this many, a batch's objects go in a pack.
const MAX_LOOSE: usize = 200;

/// Objects written together, and synced together before any ref names them.
pub struct Batch<'r> {
    repo: &'r Repo,
    written: RefCell<Vec<Oid>>,
    pack: RefCell<Pack>,
}

impl Repo {
    pub fn batch(&self) -> Batch<'_> {
        Batch { repo: self, written: RefCell::default(), pack: RefCell::default() }
    }

    /// The id that a blob with these bytes has, or would have.
    pub fn hash_blob(&self, bytes: &[u8]) -> Result<Oid> {
        Ok(gix::objs::compute_hash(self.gix.object_hash(), Kind::Blob, bytes)?.into())
    }
}

impl Batch<'_> {
    pub fn blob(&self, bytes: &[u8]) -> Result<Oid> {
        Ok(self.write_buf(Kind::Blob, bytes).context(|| "cannot write to the object store")?.into())
    }

    /// The tree `base` with each path set to a blob, or removed.
    pub fn tree(&self, base: Option<Oid>, edits: impl IntoIterator<Item = (String, Option<Oid>)>) -> Result<Oid> {
        let gix = &self.repo.gix;
        let root = match base {
            Some(base) => gix.find_tree(base.0)?.decode()?.into(),
            None => gix::objs::Tree::empty(),
        };
        let mut editor = gix::objs::tree::Editor::new(root, &gix.objects, gix.object_hash());
        for (path, blob) in edits {
            match blob {
                Some(blob) => editor.upsert(path.split('/'), EntryKind::Blob, blob.0)?,
                None => editor.remove(path.split('/'))?,
            };
        }
        let tree = editor.write(|tree| self.write(tree)).context(|| "cannot write to the object store")?;
        self.write_pack()?;
        Ok(tree.into())
    }

    /// A commit by the user. With `sign`, it is signed if `commit.gpgSign` asks.
    pub fn commit(&self, tree: Oid, parent: Option<Oid>, subject: &str, sign: bool) -> Result<Oid> {
        let now = self.repo.now();
        let mut commit = gix::objs::Commit {
            tree: tree.0,
            parents: parent.map(|parent| parent.0).into_iter().collect(),
            author: self.repo.author()?.signature(now),
            committer: self.repo.committer()?.signature(now),
            encoding: None,
            message: format!("{subject}\n").into(),
            extra_headers: Vec::new(),
        };
        if sign && let Some(options) = self.repo.gix.commit_signing_options_if_enabled()? {
            commit = commit.sign(options).context(|| "cannot sign, as commit.gpgSign asks")?;
        }
        // A ref may name the commit at once.
        self.write_pack()?;
        let id = self.write_loose(|| self.repo.gix.objects.write(&commit));
        Ok(id.context(|| "cannot write to the object store")?.into())
    }

    fn write_loose(&self, write: impl Fn() -> gix::Result<gix::ObjectId>) -> gix::Result<gix::ObjectId> {
        let id = (1..WRITE_TRIES).fold(write(), |result, _| result.or_else(|_| write()))?;
        self.written.borrow_mut().push(id.into());
        Ok(id)
    }

    fn write_pack(&self) -> Result<()> {
        self.pack.take().write(self.repo.gix.objects.store_ref().path()).context(|| "cannot write a pack")
    }

    /// Returns once every object of the batch is on disk.
    pub fn sync(&self) -> Result<()> {
        let store = self.repo.gix.objects.store_ref().path();
        self.write_pack()?;
        let written = self.written.take();
        let mut paths = Vec::new();
        for hex in written.iter().map(Oid::to_string) {
            paths.extend([store.join(&hex[..2]).join(&hex[2..]), store.join(&hex[..2])]);
        }
        paths.push(store.to_owned());
        paths.iter().try_for_each(|path| sync_path(path)).context(|| "cannot sync the new objects to disk")
    }
}

/// Syncs a file or a folder. One that is gone was packed by `git gc`, which syncs its packs.
pub(super) fn sync_path(path: &Path) -> std::io::Result<()> {
    // Windows can flush neither a folder nor a read-only file.
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        file => file?.sync_all(),
    }
}

fn for_gix(error: crate::error::Error) -> gix::Error {
    gix::Error::from_error(std::io::Error::other(error.message))
}

impl Write for Batch<'_> {
    fn write_buf_with_known_id(&self, kind: Kind, from: &[u8], id: gix::ObjectId) -> gix::Result<gix::ObjectId> {
        // An object that exists is written again, so that it is too young for `git gc` to prune.
        if self.written.borrow().len() < MAX_LOOSE {
            return self.write_loose(|| self.repo.gix.objects.write_buf_with_known_id(kind, from, id));
        }
        self.pack.borrow_mut().add(kind, from, id).map_err(gix::Error::from_error)?;
        if self.pack.borrow().is_full() {
            self.write_pack().map_err(for_gix)?;
        }
        Ok(id)
    }

    fn write_stream(&self, kind: Kind, _size: u64, from: &mut dyn Read) -> gix::Result<gix::ObjectId> {
        let mut bytes = Vec::new();
        from.read_to_end(&mut bytes).map_err(gix::Error::from_error)?;
        self.write_buf_with_known_id(kind, &bytes, gix::objs::compute_hash(self.repo.gix.object_hash(), kind, &bytes)?)
    }

    fn write_stream_with_known_id(
        &self,
        kind: Kind,
        size: u64,
        from: &mut dyn Read,
        _id: gix::ObjectId,
    ) -> gix::Result<gix::ObjectId> {
        self.write_stream(kind, size, from)
    }
}

impl gix::objs::Find for Batch<'_> {
    fn try_find<'a>(&self, id: &gix::oid, buffer: &'a mut Vec<u8>) -> gix::Result<Option<gix::objs::Data<'a>>> {
        if id.is_empty_tree() {
            return Ok(Some(gix::objs::Data { kind: Kind::Tree, object_hash: id.kind(), data: &[] }));
        }
        if self.pack.borrow().has(id) {
            self.write_pack().map_err(for_gix)?;
        }
        self.repo.gix.objects.try_find(id, buffer)
    }
}
