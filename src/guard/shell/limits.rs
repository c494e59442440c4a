//! Bounds on the time and memory spent on one command. Past any of them, the script is marked `cut_short`.

/// The most that is parsed of one command, in bytes. Here-documents that are only data do not count.
pub(crate) const MAX_PARSED_BYTES: usize = 256 * 1024;
/// The deepest nesting that is followed.
pub(crate) const MAX_DEPTH: usize = 64;
/// The most bytes that are kept or copied. A short script can expand to far more than its length, because every command
/// stores its directory and redirections, and a function or a file can be run many times.
pub(crate) const MAX_MEMORY: usize = 32 << 20;
/// The bytes counted for each command, besides its words.
pub(crate) const COMMAND_OVERHEAD: usize = 512;
/// An upper bound on the number of commands that fit in [`MAX_MEMORY`].
pub(crate) const MAX_COMMANDS: usize = MAX_MEMORY / COMMAND_OVERHEAD;
