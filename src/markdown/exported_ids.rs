//! The list of exported ids in the first line of a file that holds many entries, such as `TRAPS.md`.
//!
//! Without it, an entry that was deleted from the file would look like one that the log has gained since.

use crate::entry::Id;

const LINE_OPENS: &str = "<!-- flightwake export:";
const LIST_OPENS: &str = " holds=";

/// The form in which the list gives an id.
pub(crate) fn short_id(id: Id) -> String {
    id.to_string()[..10].to_owned()
}

/// The comment that opens an exported file.
pub(crate) fn banner(text: &str, ids: impl Iterator<Item = Id>) -> String {
    let short_ids = ids.map(short_id).collect::<Vec<_>>().join(",");
    format!("{LINE_OPENS} {text}{}{short_ids} -->", if short_ids.is_empty() { "" } else { LIST_OPENS })
}

/// The ids that a file lists. After a merge it may have two lists, and both are read.
pub(crate) fn short_ids(text: &str) -> impl Iterator<Item = &str> {
    let lists =
        text.lines().filter_map(|line| line.strip_prefix(LINE_OPENS)?.split_once(LIST_OPENS)?.1.split(' ').next());
    lists.flat_map(|list| list.split(','))
}
