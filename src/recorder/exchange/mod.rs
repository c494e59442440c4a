//! `import` and `export`: the exchange between the log and a folder of Markdown.
//!
//! One question serves both: what does the folder say that the log has never heard? Import writes that, and export
//! refuses while there is any. The answer comes from the files and the log alone, never from the index or a clock.

mod deletions;
mod edited_state;
mod export;
mod folder;
mod identity;
mod import;
mod items;
mod plan;
mod source_commits;
mod uncommitted_state;

pub use export::{Exported, Exporter, FileChange, Unimported};
pub use folder::{FOLDER, default_folder};
pub use import::{Imported, Importer};
pub use items::holds_here;
pub use uncommitted_state::follow_folder_commit;
