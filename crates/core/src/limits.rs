//! How much an input may ask for. `docs/limits.md` lists these for users.

pub const INPUT_BYTES: usize = 16 << 20;
/// Keeps every walk over a tree within the small stack of wasm.
pub const NESTING: usize = 100;
/// Values that aliases may add to one input.
pub const ALIASED_NODES: usize = 200_000;
/// Bytes of text that aliases may add to one input.
pub const ALIASED_BYTES: usize = 16 << 20;
pub const INFLATED_BYTES: usize = 16 << 20;
/// Resources times keys in one EncryptionConfiguration.
pub const CHAIN_LINKS: usize = 100_000;
