//! What the readers refuse. Each limit is far above what compilers print.

/// The longest text, in bytes.
pub const TEXT_BYTES: usize = 64 << 20;

/// How deeply types, constants and metadata may nest. Only these are read by recursion.
pub const NESTING_DEPTH: usize = 200;

/// The widest integer type, which is LLVM's own limit.
pub const INTEGER_BITS: u32 = 1 << 23;

/// The longest name of a value or a block, as spelled. LLVM cuts names at 1,024 bytes, and every
/// annotation that mentions one holds a copy.
pub const NAME_BYTES: usize = 4096;
