//! How much an input may ask for. `docs/limits.md` lists these for users.

pub const INPUT_BYTES: usize = 10 << 20;
pub const LINES: usize = 1_500_000;
/// Keys and values in the YAML of one input, expressions in its HCL, and words in its command lines.
pub const NODES: usize = 1_000_000;
/// Keeps every walk over a tree within the small stack of wasm.
pub const NESTING: usize = 100;
/// Blocks, brackets and references in HCL.
pub const HCL_NESTING: usize = 48;
/// Markdown fences and here-documents in one file.
pub const WRAPPED_PIECES: usize = 10_000;
/// Values that aliases may add to one input.
pub const ALIASED_NODES: usize = 200_000;
/// Bytes of text that aliases may add to one input.
pub const ALIASED_BYTES: usize = 10 << 20;
/// For all gzip files of one input together, and for a link.
pub const INFLATED_BYTES: usize = 16 << 20;
/// For the HCL of one input, and again for its Go templates. A value, or 32 bytes of text, is a step.
pub const EVALUATION_STEPS: usize = 2_000_000;
/// The actions of one Go template, without its text and comments. Their parse tree can be 100 times as large.
pub const TEMPLATE_ACTION_BYTES: usize = 256 << 10;
/// Nested blocks in one Go template. Each `else if` counts as a level, because it takes one on the stack.
pub const TEMPLATE_NESTING: usize = 200;
/// The size of a document, in the same steps, counts each time that it is rendered or patched.
pub const RENDERING_STEPS: usize = 2_000_000;
/// Each comma in a value counts as one more.
pub const FLAGS: usize = 200_000;
/// What is kept once `FLAGS` is passed. Judging and sending the rest would only delay the refusal.
pub const COMMANDS_OF_A_CUT_LIST: usize = 1000;
pub const PROBLEMS: usize = 32_000;
/// For keeping secrets out of messages. A line or a name is one step, and a secret is six more.
pub const SECRET_SEARCH_STEPS: usize = 800_000;
pub const SUGGESTIONS: usize = 1000;
/// Resources times keys in the EncryptionConfigurations of one input.
pub const CHAIN_LINKS: usize = 100_000;
/// Fixes that are looked for at once, and the text that may be checked again to try them.
pub const FIXES: usize = 50;
pub const FIX_BYTES: usize = 2 << 20;
/// Browsers take no longer address.
pub const LINK_BYTES: usize = 2_000_000;
