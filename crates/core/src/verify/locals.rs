//! Which `alloca` of the second function stands for which of the first.
//!
//! It matters only for those whose addresses others may see. The first function may put its objects anywhere, so it puts
//! each where the second has its twin. A wrong guess can spoil a proof, but cannot make one.

use irlens_ir::Int;
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::interpreter::lifetime_marker;
use crate::meaning::{Effects, Op, Term};
use crate::solver::{Formulas, Word};

pub(super) struct Local {
    /// Its `alloca` in each function.
    pub terms: [Option<Term>; 2],
    pub start: Word,
    /// 0 until the `alloca` has run.
    pub sizes: [Word; 2],
    /// It is dead until a marker says otherwise.
    pub has_lifetime: [bool; 2],
    /// Others may see it, and it has no twin or may have another.
    pub is_pairing_doubtful: bool,
}

struct Alloca {
    term: Term,
    name: String,
    size: Option<Int>,
    align: u64,
    is_exposed: bool,
    has_lifetime: bool,
}

pub(super) fn paired(formulas: &Formulas, functions: [&Context; 2]) -> Vec<Local> {
    let ([first, mut second], width) = (functions.map(allocas), functions[0].module().pointer_bits(0));
    let is_alone = [&first, &second].iter().all(|all| all.iter().filter(|it| it.is_exposed).count() == 1);
    let is_numbered = |name: &str| name.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    let mut pairs = Vec::from_iter(first.into_iter().map(|own| (Some(own), None, false)));
    for by_name in [true, false] {
        for (own, twin, is_sure) in pairs.iter_mut().filter(|it| it.1.is_none()) {
            let fits = |other: &Alloca| {
                own.iter().any(|own| {
                    let has_name = own.name == other.name && !is_numbered(&own.name);
                    own.is_exposed
                        && other.is_exposed
                        && own.size == other.size
                        && own.align <= other.align
                        && (has_name || !by_name)
                })
            };
            *twin = second.iter().position(fits).map(|place| second.remove(place));
            *is_sure = twin.is_some() && (by_name || is_alone);
        }
    }
    pairs.extend(second.into_iter().map(|own| (None, Some(own), false)));
    let local = |(first, second, is_sure): (Option<Alloca>, Option<Alloca>, bool)| {
        let sides = [&first, &second].map(Option::as_ref);
        let zeros =
            sides.iter().flatten().map(|it| it.align.max(1).ilog2()).max().unwrap_or(0).min(width - 1);
        let high = formulas.variable(width - zeros);
        Local {
            terms: sides.map(|it| it.map(|it| it.term)),
            start: if zeros == 0 { high } else { formulas.concat(high, formulas.unsigned(zeros, 0)) },
            sizes: [formulas.unsigned(width, 0); 2],
            has_lifetime: sides.map(|it| it.is_some_and(|it| it.has_lifetime)),
            is_pairing_doubtful: !is_sure && sides.iter().flatten().any(|it| it.is_exposed),
        }
    };
    pairs.into_iter().map(local).collect()
}

fn allocas(cx: &Context) -> Vec<Alloca> {
    let (function, meaning) = (cx.function(), cx.meaning());
    let blocks = cx.cfg().reverse_post_order();
    let terms = Vec::from_iter(blocks.iter().flat_map(|&block| meaning.terms_in(function, block)));
    let is_derived = |term: Term| matches!(meaning[term].op, Op::PointerAdd | Op::Copy);
    let root = |term: Term| {
        std::iter::successors(Some(term), |&it| is_derived(it).then(|| meaning[it].args[0]))
            .take(terms.len() + 1)
            .last()
    };
    let shown = |&term: &Term| {
        let is_plain =
            meaning[term].inst.is_some_and(|inst| !meaning.effects(inst).contains(Effects::ORDERED));
        let addresses = match meaning[term].op {
            Op::MoveMemory if is_plain => 2,
            Op::Load | Op::Store | Op::FillMemory | Op::PointerAdd | Op::Copy if is_plain => 1,
            _ => 0,
        };
        meaning[term].args.iter().copied().skip(addresses)
    };
    let exposed = FxHashSet::from_iter(
        terms
            .iter()
            .flat_map(shown)
            .chain(blocks.iter().filter_map(|&block| meaning.returned(block)))
            .filter_map(root),
    );
    let markers = function.insts.keys().filter_map(|inst| lifetime_marker(cx, inst));
    let started = FxHashSet::from_iter(
        markers.filter(|&(_, starts)| starts).filter_map(|(object, _)| root(object.into())),
    );
    let alloca = |&term: &Term| {
        let Op::Alloca { align } = meaning[term].op else { return None };
        let size = meaning[term].args.first().and_then(|&size| meaning.constant(size)).cloned();
        Some(Alloca {
            term,
            name: meaning.name(function, term),
            size,
            align,
            is_exposed: exposed.contains(&term),
            has_lifetime: started.contains(&term),
        })
    };
    terms.iter().filter_map(alloca).collect()
}
