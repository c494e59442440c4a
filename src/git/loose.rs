//! A few objects as a file each. gix's writer never syncs, and sets up a compressor for each object that costs more
//! than the rest of the write.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::objs::{Kind, encode::loose_header};
use gix_fs::{SharedPermissions, set_shared_repository_permissions};
use tempfile::NamedTempFile;

/// `git gc` removes empty object folders, which can fail a write that has just made one.
const TRIES: usize = 5;
/// As many as an entry has objects.
const THREADS: usize = 5;

pub struct Object {
    pub id: ObjectId,
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

/// An object store's folder.
#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    pub permissions: SharedPermissions,
}

impl Folder {
    /// A power cut may still lose them.
    pub fn write(&self, objects: &[Object]) -> io::Result<()> {
        objects.iter().try_for_each(|object| self.write_one(object, false))
    }

    /// Returns once the objects are on disk. A disk takes several syncs at once in about the time of one.
    pub fn write_durably(&self, objects: &[Object]) -> io::Result<()> {
        let write = |share: &[Object]| share.iter().try_for_each(|object| self.write_one(object, true));
        let mut shares = objects.chunks(objects.len().div_ceil(THREADS).max(1));
        std::thread::scope(|scope| {
            let own = shares.next().unwrap_or_default();
            let others = shares.map(|share| std::thread::Builder::new().spawn_scoped(scope, move || write(share)));
            let others = others.collect::<io::Result<Vec<_>>>()?;
            write(own)?;
            others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })?;
        sync_folder(&self.path)
    }

    /// One that exists is written again, so that it is too young for `git gc` to prune.
    fn write_one(&self, object: &Object, durable: bool) -> io::Result<()> {
        let hex = object.id.to_string();
        let (folder, content) = (self.path.join(&hex[..2]), encode(object));
        let put = || self.put(&folder, &hex[2..], "tmp_obj_", &[&content], durable);
        (1..TRIES).fold(put(), |result, _| result.or_else(|_| put()))?;
        if durable { sync_folder(&folder) } else { Ok(()) }
    }

    /// Makes a read-only file in one step. `git gc` knows what a killed writer leaves by `prefix`.
    pub fn put(&self, folder: &Path, name: &str, prefix: &str, parts: &[&[u8]], durable: bool) -> io::Result<()> {
        let mut file = self.temporary(folder, prefix)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        set_shared_repository_permissions(file.path(), self.permissions)?;
        if durable {
            sync(file.as_file())?;
        }
        let target = folder.join(name);
        match file.persist(&target) {
            // Windows will not replace a file that git has made read-only or has open. It has the same content.
            Err(_) if cfg!(windows) && target.exists() => Ok(()),
            persisted => persisted.map(drop).map_err(|failure| failure.error),
        }
    }

    fn temporary(&self, folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444));
        match builder.tempfile_in(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(folder)?;
                set_shared_repository_permissions(folder, self.permissions)?;
                builder.tempfile_in(folder)
            }
            made => made,
        }
    }
}

/// A zlib stream of stored blocks. A small file takes a whole block of the disk anyway, and `git gc` compresses it.
fn encode(object: &Object) -> Vec<u8> {
    let plain = [&loose_header(object.kind, object.bytes.len() as u64)[..], &object.bytes].concat();
    let mut stream = vec![0x78, 0x01];
    let mut blocks = plain.chunks(u16::MAX.into()).peekable();
    while let Some(block) = blocks.next() {
        let length = block.len() as u16;
        stream.push(blocks.peek().is_none().into());
        stream.extend([length, !length].map(u16::to_le_bytes).as_flattened());
        stream.extend(block);
    }
    stream.extend(adler2::adler32_slice(&plain).to_be_bytes());
    stream
}

/// On macOS this leaves out the slow flush of the drive's own cache, which the ref that follows does once for all.
fn sync(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    file.sync_all()
}

/// One that is gone was emptied by `git gc`, which syncs its packs.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    // Windows cannot flush a folder.
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        folder => sync(&folder?),
    }
}
