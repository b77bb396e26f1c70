//! The program model. It holds what the text says; what an instruction means is the core's business.

mod attribute;
mod constant;
mod function;
mod global;
mod instruction;
mod machine;
mod metadata;
mod opcode;
mod operand;
mod types;

pub use attribute::*;
pub use constant::*;
pub use function::*;
pub use global::*;
pub use instruction::*;
pub use machine::*;
pub use metadata::*;
pub use opcode::*;
pub use operand::*;
pub use types::*;

/// A name without its sigil, quotes or escapes. Cloning one is cheap.
pub type Name = smol_str::SmolStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Ir,
    Mir,
}
