//! What this release can read.

/// The version of the log of a table that uses nothing new.
pub const VERSION: u64 = 1;

/// The newest version of the log format that this release writes and reads.
pub const NEWEST_VERSION: u64 = 3;

/// The most bytes in a log.
pub const MAX_LOG_BYTES: usize = 64 << 20;

/// The most bytes in one line, without the white space around it.
pub const MAX_LINE_BYTES: usize = 64 << 10;

/// The most lists and objects that may stand inside one another.
pub const MAX_DEPTH: usize = 8;
