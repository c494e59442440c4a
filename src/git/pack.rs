//! Many objects as one pack, in place of a file each. gix makes a pack's index only with features that we leave out.

use std::collections::{BTreeMap, btree_map};
use std::io::Write;

use gix::ObjectId;
use gix::objs::Kind;
use gix::odb::pack::data::{Version, entry::Header, header};
use gix::zlib::{Compression, stream::deflate};

use super::loose::{Folder, Object, place, sync_folder};
use crate::error::Result;

/// A pack is put together in memory. Far below 2 GiB, its index needs no table of long offsets.
const MAX_BYTES: usize = 64 << 20;

/// The signature of an index, and version 2.
const INDEX_HEADER: &[u8] = b"\xfftOc\0\0\0\x02";

#[derive(Default)]
pub struct Pack {
    /// All that follows the header.
    body: Body,
    /// Each object's checksum, and its offset in the file.
    places: BTreeMap<ObjectId, (u32, u32)>,
    /// Kept between objects, because its tables cost more to make than a small object does to compress.
    deflater: Option<deflate::Write<Body>>,
}

impl Pack {
    pub fn add(&mut self, Object { id, kind, bytes }: &Object) -> std::io::Result<()> {
        let btree_map::Entry::Vacant(place) = self.places.entry(*id) else { return Ok(()) };
        let mut body = self.body.0.borrow_mut();
        let start = body.len();
        let header = match kind {
            Kind::Blob => Header::Blob,
            Kind::Tree => Header::Tree,
            Kind::Commit => Header::Commit,
            Kind::Tag => Header::Tag,
        };
        header.write_to(bytes.len() as u64, &mut *body)?;
        drop(body);
        let deflater =
            self.deflater.get_or_insert_with(|| deflate::Write::new(self.body.clone(), Compression::BEST_SPEED));
        deflater.write_all(bytes)?;
        deflater.flush()?;
        deflater.reset();
        place.insert((crc32fast::hash(&self.body.0.borrow()[start..]), (header::SIZE + start) as u32));
        Ok(())
    }

    pub fn has(&self, id: &gix::oid) -> bool {
        self.places.contains_key(id)
    }

    pub fn is_full(&self) -> bool {
        self.body.0.borrow().len() > MAX_BYTES
    }

    /// Returns once it is on disk.
    pub fn write(self, store: &Folder) -> Result<()> {
        let Some(hash) = self.places.keys().next().map(|id| id.kind()) else { return Ok(()) };
        let (header, body) = (header::encode(Version::V2, self.places.len() as u32), self.body.0.take());
        let name = checksum(hash, &[&header, &body])?;

        let mut index = INDEX_HEADER.to_vec();
        let firsts: Vec<_> = self.places.keys().map(|id| id.as_bytes()[0]).collect();
        index.extend(
            (0..=u8::MAX).flat_map(|byte| (firsts.partition_point(|&first| first <= byte) as u32).to_be_bytes()),
        );
        index.extend(self.places.keys().flat_map(|id| id.as_bytes()));
        index.extend(self.places.values().flat_map(|(sum, _)| sum.to_be_bytes()));
        index.extend(self.places.values().flat_map(|(_, offset)| offset.to_be_bytes()));
        index.extend(name.as_bytes());

        // Readers look for the index, so it comes last.
        let folder = store.path.join("pack");
        let put = |end: &str, parts: &[&[u8]]| {
            let draft = store.draft(&folder, "tmp_pack_", parts)?;
            draft.as_file().sync_all()?;
            place(draft, &folder.join(format!("pack-{name}.{end}")))
        };
        put("pack", &[&header, &body, name.as_bytes()])?;
        put("idx", &[&index, checksum(hash, &[&index])?.as_bytes()])?;
        Ok(sync_folder(&folder)?)
    }
}

/// Bytes that both the pack and its deflater add to.
#[derive(Clone, Default)]
struct Body(std::rc::Rc<std::cell::RefCell<Vec<u8>>>);

impl Write for Body {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn checksum(hash: gix::hash::Kind, parts: &[&[u8]]) -> Result<ObjectId> {
    let mut hasher = gix::hash::hasher(hash);
    parts.iter().for_each(|part| hasher.update(part));
    Ok(hasher.try_finalize()?)
}
