//! Rewrites as edits of the user's text, so that comments and layout survive them.

mod code;
#[cfg(test)]
mod tests;

use irlens_ir::{Block, Flags, Function, Module, Opcode, Span};
use irlens_ir::{Inst, Operand};

pub(crate) use self::code::Rewriter;
use crate::context::Context;

/// Replaces a span. Edits must not overlap; insertions at one place keep their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> Edit {
        Edit::replace(Span::empty_at(offset), text)
    }

    pub fn delete(span: Span) -> Edit {
        Edit::replace(span, "")
    }
}

/// Applies edits in any order. One that starts inside an earlier one is dropped, so that deleting
/// a line also drops the renamings within it.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    sort(&mut edits);
    let mut edited = String::with_capacity(text.len() + text.len() / 8);
    let mut done = 0;
    for edit in &edits {
        edited += &text[done..edit.span.start as usize];
        edited += &edit.text;
        done = edit.span.end as usize;
    }
    edited + &text[done..]
}

/// Puts edits in the text's order, and drops those that start inside an earlier one.
pub fn sort(edits: &mut Vec<Edit>) {
    edits.sort_by_key(|edit| (edit.span.start, !edit.span.is_empty(), std::cmp::Reverse(edit.span.end)));
    let mut done = 0;
    edits.retain(|edit| {
        let is_clear = edit.span.start >= done;
        done = if is_clear { edit.span.end } else { done };
        is_clear
    });
}

/// Flags as IR spells them, with no word that an earlier one implies.
pub(crate) fn spell_flags(mut flags: Flags) -> Vec<&'static str> {
    let mut words = Vec::new();
    for &(word, flag) in Flags::KEYWORDS {
        if flags.contains(flag) {
            words.push(word);
            flags -= if flag == Flags::INBOUNDS { flag | Flags::NUSW } else { flag };
        }
    }
    words
}

/// Whether an instruction can be added before a block's terminator. A fragment is completed with blocks
/// that are not in its text.
pub(crate) fn can_append_to(function: &Function, block: Block) -> bool {
    let last = function.last_inst(block).map(|last| &function[last]);
    function.is_mir() || last.is_some_and(|last| !last.span.is_empty() && last.opcode != Opcode::CatchSwitch)
}

/// The branch or the switch of IR that takes an edge, with its operand, if it is in the text and takes the edge just once.
pub(crate) fn branch_to(function: &Function, from: Block, to: Block) -> Option<(Inst, &Operand)> {
    // Asking for each edge of a larger switch would take quadratic time.
    const MOST_OPERANDS: usize = 1024;
    let branch = function
        .last_inst(from)
        .filter(|&last| matches!(function[last].opcode, Opcode::Br | Opcode::Switch))?;
    let operands = Some(function.operands_of(branch))
        .filter(|all| all.len() <= MOST_OPERANDS && !function[branch].span.is_empty())?;
    let mut naming = operands.iter().filter(|operand| operand.block() == Some(to));
    Some((branch, naming.next()?)).filter(|_| naming.next().is_none())
}

/// Deletes each `uselistorder` directive. One counts a value's uses, so LLVM rejects it once they have changed.
pub(crate) fn drop_use_list_orders(module: &Module) -> impl Iterator<Item = Edit> {
    let code = module.source().code();
    memchr::memmem::find_iter(code.as_bytes(), "uselistorder").filter_map(move |start| {
        let before = code[..start].trim_end_matches([' ', '\t']);
        let rest = code[start..].strip_prefix("uselistorder")?;
        let is_directive = before.ends_with('\n') && (rest.starts_with(' ') || rest.starts_with("_bb "));
        let line = is_directive.then(|| rest.lines().next())??;
        let end = code.len() - rest.len() + line.split(';').next()?.rfind('}')? + 1;
        Some(Edit::delete(Span::new(start, end)))
    })
}

/// Edits of whole lines. They follow the user's indentation, quoting and line ends.
impl Context<'_> {
    /// Adds an instruction on a line of its own before the one that starts at `offset`.
    pub fn insert_line_before(&self, offset: u32, line: &str) -> Edit {
        Edit::insert(offset, format!("{line}{}", self.line_break_at(offset)))
    }

    /// What ends a line and leads up to the same column as `offset` on the next.
    pub fn line_break_at(&self, offset: u32) -> String {
        let Some(start) = self.start_of_line_if_first(offset) else { return "\n  ".into() };
        let base = self.module().entries()[self.index()].span.start;
        let (source, start) = (self.module().source(), base + start as u32);
        let line_end = if source.pasted(Span { start: start.saturating_sub(2), end: start }) == "\r\n" {
            "\r\n"
        } else {
            "\n"
        };
        format!("{line_end}{}", source.pasted(Span { start, end: base + offset }))
    }

    /// Deletes a span, with its lines if nothing but a comment shares them.
    pub fn delete_line(&self, span: Span) -> Edit {
        let rest = &self.function().text[span.end as usize..];
        let after = rest.trim_start_matches([' ', '\t', '\r']);
        match self.start_of_line_if_first(span.start) {
            Some(start) if after.starts_with(['\n', ';']) => {
                let length = rest.find('\n').map_or(rest.len(), |at| at + 1);
                Edit::delete(Span::new(start, span.end as usize + length))
            }
            _ => Edit::delete(span),
        }
    }

    fn start_of_line_if_first(&self, offset: u32) -> Option<usize> {
        let before = self.function().text[..offset as usize].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then_some(before.len())
    }
}
