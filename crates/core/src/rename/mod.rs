//! Names from hashes: each result is named after what computes it, not after its place in the text.
//!
//! A number shifts when an instruction is added above it, and every later line then differs. A name
//! here is a scope for the block, a hash of the instruction, and a suffix that tells equal hashes of
//! one block apart. Of a register operand the hash takes only the opcode that defines it, so a change
//! does not ripple on through its users. Whatever the hashes, no two values get one name, so
//! renaming never changes what a function means.
//!
//! LLVM mode is `mir-namer`. Precise mode also keeps the scope and the suffix from shifting: it
//! names a block after a landmark, and breaks a tie by context before it counts.

mod edits;
mod hash;
mod ingredients;
mod kept;
mod naming;
mod scheme;
mod scopes;
pub(crate) mod show;
#[cfg(test)]
mod tests;

pub(crate) use self::edits::missing_class;
pub(crate) use self::hash::Hash;
pub(crate) use self::naming::Naming;
pub(crate) use self::scheme::Scheme;
use crate::analysis::Analysis;
use crate::context::Context;
use crate::report::{Annotation, Focus, LitChecks, Sink, Trace, to_json};
use crate::rewrite::Edit;
use crate::view::Imitation;
use crate::view::{About, Detail, Explanation, Scope, Settings, Tab};
use irlens_ir::Value;

pub(crate) static ABOUT: About = About {
    command: "rename",
    scope: Scope::Function,
    tab: Some(Tab { key: "names", title: "Names" }),
    purpose: "Name each result after a hash of its instruction, so that diffs stay quiet",
    imitates: Some(Imitation {
        label: "LLVM 22",
        on_ir: "mir-namer would; LLVM has it only for MIR",
        on_mir: "mir-namer",
    }),
    emits: Some("the input, renamed"),
    details: &[Detail::Versus],
    needs_ssa: false,
    switches: scheme::SWITCHES,
};

struct Names<'a> {
    /// What the user points at are its values.
    rebuilt: &'a Context<'a>,
    cx: &'a Context<'a>,
    scheme: Scheme,
    naming: Naming,
}

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &'a Settings) -> impl Analysis + 'a {
    let scheme = Scheme::of(settings);
    Names { cx: cx.as_written(), rebuilt: cx, scheme, naming: Naming::of(cx.as_written(), scheme) }
}

impl Analysis for Names<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(show::json::facts(self))
    }

    fn lit_checks(&self) -> Result<LitChecks, &'static str> {
        show::lit::checks(self)
    }

    fn annotations(&self) -> Vec<Annotation> {
        self.annotate()
    }

    fn summary(&self) -> Explanation {
        self.summarise()
    }

    fn why(&self, focus: Focus) -> Explanation {
        let written = |value: Value| self.rebuilt.place_as_written(value.into()).value();
        self.explain(Focus {
            place: self.rebuilt.place_as_written(focus.place),
            other: focus.other.and_then(written),
            ..focus
        })
    }

    fn trace(&self, _focus: Option<Focus>) -> Trace {
        let mut sink = Sink::listening();
        Naming::traced(self.cx, self.scheme, &mut sink);
        sink.narrate(show::steps::TABLES, |event| self.narrate(event))
    }

    fn edits(&self) -> Vec<Edit> {
        edits::of(self.cx.function(), &self.naming)
    }

    fn changes_uses(&self) -> bool {
        false
    }
}
