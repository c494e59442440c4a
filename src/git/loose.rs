//! A few objects as a file each. gix's writer never syncs, and sets up a compressor for each object that costs more
//! than the rest of the write.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::objs::{Kind, encode::loose_header};
use gix_fs::{SharedPermissions, set_shared_repository_permissions};
use tempfile::NamedTempFile;

/// `git gc` removes empty object folders, which can fail a write that has just made one.
const TRIES: usize = 5;

pub struct Object {
    pub id: ObjectId,
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

/// An object store's folder.
pub struct Folder {
    pub path: PathBuf,
    pub permissions: SharedPermissions,
}

impl Folder {
    /// Sends the objects on their way to the disk, and returns each one's file and folder. Others can read them now.
    pub fn write(&self, objects: &[Object]) -> io::Result<Vec<(File, PathBuf)>> {
        objects.iter().map(|object| self.write_one(object).inspect(|(file, _)| start_sync(file))).collect()
    }

    /// Returns once the objects are on disk.
    pub fn write_durably(&self, objects: &[Object]) -> io::Result<()> {
        let written = self.write(objects)?;
        written.iter().try_for_each(|(file, _)| sync(file))?;
        written.iter().map(|(_, folder)| folder).chain([&self.path]).try_for_each(|folder| sync_folder(folder))
    }

    fn write_one(&self, object: &Object) -> io::Result<(File, PathBuf)> {
        let hex = object.id.to_string();
        let (folder, content) = (self.path.join(&hex[..2]), encode(object));
        let put = || place(self.draft(&folder, "tmp_obj_", &[&content])?, &folder.join(&hex[2..]));
        Ok(((1..TRIES).fold(put(), |result, _| result.or_else(|_| put()))?, folder))
    }

    /// A read-only file under a temporary name. `git gc` knows what a killed writer leaves by `prefix`.
    pub fn draft(&self, folder: &Path, prefix: &str, parts: &[&[u8]]) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444));
        let mut file = match builder.tempfile_in(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(folder)?;
                set_shared_repository_permissions(folder, self.permissions)?;
                builder.tempfile_in(folder)?
            }
            made => made?,
        };
        parts.iter().try_for_each(|part| file.write_all(part))?;
        set_shared_repository_permissions(file.path(), self.permissions)?;
        Ok(file)
    }
}

/// A file that is there already has the same content. It is replaced all the same, so that it is too young for
/// `git gc` to prune, but only by one that is on disk.
pub fn place(draft: NamedTempFile, target: &Path) -> io::Result<File> {
    let draft = match draft.persist_noclobber(target) {
        Err(failure) => failure.file,
        Ok(file) => return Ok(file),
    };
    draft.as_file().sync_all()?;
    match draft.persist(target) {
        // Windows will not replace a file that git has made read-only or has open.
        Err(failure) if cfg!(windows) && target.exists() => Ok(failure.file.into_file()),
        persisted => persisted.map_err(|failure| failure.error),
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

/// Linux takes this advice as a reason to start writing the file out.
fn start_sync(_file: &File) {
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(_file, 0, None, rustix::fs::Advice::DontNeed).ok();
}

/// On macOS this leaves out the slow flush of the drive's own cache, which the ref that follows does once for all.
fn sync(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    file.sync_all()
}

pub fn sync_folder(path: &Path) -> io::Result<()> {
    folder_to_sync(path)?.map_or(Ok(()), |folder| sync(&folder))
}

/// `None` if it is gone: `git gc` or `git pack-refs` emptied it, and they sync what they pack.
pub fn folder_to_sync(path: &Path) -> io::Result<Option<File>> {
    // Windows cannot flush a folder.
    if cfg!(windows) {
        return Ok(None);
    }
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        folder => folder.map(Some),
    }
}
