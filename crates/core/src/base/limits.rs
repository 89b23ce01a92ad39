//! Limits on the size and cost of an input. `docs/limits.md` lists them for users.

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
/// Fences, here-documents and cloud-init files inside each other. Deeper ones are listed as not checked.
pub const WRAPPERS: usize = 4;
/// Values that aliases may add to one input.
pub const ALIASED_NODES: usize = 200_000;
/// Bytes of text that aliases may add to one input.
pub const ALIASED_BYTES: usize = 10 << 20;
/// The decompressed size of all gzip files in one input together, or of one link.
pub const INFLATED_BYTES: usize = 16 << 20;
/// Applies separately to an input's HCL and to its Go templates. A step is one value, or 32 bytes of text.
pub const EVALUATION_STEPS: usize = 2_000_000;
/// The actions of one Go template, without its text and comments. Their parse tree can be 100 times as large.
pub const TEMPLATE_ACTION_BYTES: usize = 256 << 10;
/// Nested blocks in one Go template. Each `else if` counts as a level, because it takes one on the stack.
pub const TEMPLATE_NESTING: usize = 200;
/// A document's size, in the same steps, is counted each time it is rendered or patched.
pub const RENDERING_STEPS: usize = 2_000_000;
/// How much of a node's scripts is searched for commands that rewrite a value: the words of one script, the
/// patterns of all of them, and the files of one pipeline.
pub const SCRIPT_WORDS: usize = 100_000;
pub const SCRIPT_EDITS: usize = 200;
pub const SCRIPT_FILES: usize = 16;
/// Each comma in a value counts as another flag.
pub const FLAGS: usize = 200_000;
/// The objects that a repository puts in one input without a reference between them. More are checked cluster by cluster.
pub const OBJECTS_IN_ONE_INPUT: usize = 200;
/// The hosts of an RKE cluster that get commands, besides the first of each role.
pub const FURTHER_HOSTS: usize = 200;
/// How many commands are kept once `FLAGS` is exceeded. Checking the rest would only delay the error.
pub const COMMANDS_AFTER_TRUNCATION: usize = 1000;
/// An input without a version is tried on each release only if it uses at most one part in this many of each limit.
pub const REPEATED_SHARE: usize = 8;
pub const PROBLEMS: usize = 32_000;
/// Limits the search that keeps secrets out of messages. A line or a name costs one step, and a secret six more.
pub const SECRET_SEARCH_STEPS: usize = 800_000;
pub const SUGGESTIONS: usize = 1000;
/// The variables or properties of a ClusterClass that a misspelt name is compared with.
pub const SUGGESTED_VARIABLES: usize = 200;
/// Resources times keys in the EncryptionConfigurations of one input.
pub const CHAIN_LINKS: usize = 100_000;
/// The operators and opening brackets of one CEL expression, and how deeply its brackets may nest.
pub const EXPRESSION_SIZE: usize = 500;
pub const EXPRESSION_NESTING: u16 = 32;
/// Work that grows with the square of a CEL expression's or an audit policy's size, or with files times flags.
pub const COMPARISONS: usize = 10_000_000;
/// How many fixes one call returns, and how much text may be re-checked to verify them.
pub const FIXES: usize = 50;
pub const FIX_BYTES: usize = 2 << 20;
/// How much text may be checked again to apply all fixes of one input, and the least that one trial counts for.
pub const FIX_ALL_BYTES: usize = 64 << 20;
pub const FIX_LEAST_BYTES: usize = 16 << 10;
/// Browsers reject longer URLs.
pub const LINK_BYTES: usize = 2_000_000;
