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
/// Blocks, brackets and references in HCL.
pub const HCL_NESTING: usize = 48;
/// For the HCL of one input, and again for its Go templates. A value, or 32 bytes of text, is a step.
pub const EVALUATION_STEPS: usize = 2_000_000;
/// Fixes that are looked for at once, and the text that may be checked again to try them.
pub const FIXES: usize = 50;
pub const FIX_BYTES: usize = 8 << 20;
/// Browsers take no longer address.
pub const LINK_BYTES: usize = 2_000_000;
