//! Ranked full-text search, shared by entries and conversations: words, an inverted index, and excerpts.

mod excerpt;
pub mod index;
mod ordinary;
mod query;
mod term_weights;
mod words;

pub use excerpt::Excerpt;
pub use ordinary::is_ordinary;
pub use query::Query;
pub use words::has_word;
