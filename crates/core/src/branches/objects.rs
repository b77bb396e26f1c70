//! Pointers into two objects that exist at the same time are never equal.

use cranelift_entity::EntitySet;
use irlens_ir::{GlobalKind, Inst, Linkage};

use super::prover::offset_from;
use crate::context::Context;
use crate::interpreter::lifetime_marker;
use crate::meaning::{Op, Term};

pub fn are_apart(cx: &Context, pointers: [Term; 2]) -> bool {
    let meaning = cx.meaning();
    // One past the end of an object may be the start of the next.
    let object = |pointer| {
        let (base, offset) = offset_from(meaning, pointer);
        (offset.to_u64()? < size_of(cx, base)?).then_some(base)
    };
    let [Some(x), Some(y)] = pointers.map(object) else { return false };
    match [&meaning[x].op, &meaning[y].op] {
        [Op::Global(first), Op::Global(second)] => {
            first != second
                && [first, second]
                    .iter()
                    .all(|name| cx.module().global(name).is_some_and(|global| !global.has_unnamed_address))
        }
        [Op::Global(_), _] | [_, Op::Global(_)] => true,
        _ => x != y && (is_live_at_a_start(cx, x, y) || is_live_at_a_start(cx, y, x)),
    }
}

/// Of a stack slot of the entry block, or a variable that no other definition can replace.
fn size_of(cx: &Context, base: Term) -> Option<u64> {
    let data = &cx.meaning()[base];
    match &data.op {
        Op::Alloca { .. } if data.block == Some(cx.function().entry()) => {
            cx.meaning().constant(*data.args.first()?)?.to_u64()
        }
        Op::Global(name) => {
            let global = cx.module().global(name)?;
            let GlobalKind::Variable(variable) = &global.kind else { return None };
            let is_final = variable.initializer.is_some()
                && (global.linkage.is_local() || global.linkage == Linkage::External);
            cx.sizes().store_size(&variable.ty).filter(|_| is_final)
        }
        _ => None,
    }
}

/// Two slots may share their place, unless one can be live when the other's life starts.
fn is_live_at_a_start(cx: &Context, slot: Term, other: Term) -> bool {
    let function = cx.function();
    let marker =
        |inst: Inst| lifetime_marker(cx, inst).map(|(object, is_start)| (Term::from(object), is_start));
    let starts = |inst, slot| marker(inst) == Some((slot, true));
    let ends = |inst, slot| marker(inst) == Some((slot, false));
    let (mut waiting, mut seen) =
        (Vec::from_iter(function.insts.keys().filter(|&inst| starts(inst, slot))), EntitySet::new());
    if waiting.is_empty() {
        return function.insts.keys().all(|inst| !ends(inst, slot));
    }
    while let Some(first) = waiting.pop() {
        let block = function[first].block;
        let mut rest = function.insts_of(block).filter(|&inst| inst >= first);
        match rest.find(|&inst| ends(inst, slot) || starts(inst, other)) {
            Some(found) if starts(found, other) => return true,
            Some(_) => {}
            None => waiting.extend(
                cx.cfg()
                    .successors(block)
                    .iter()
                    .filter(|&&to| seen.insert(to))
                    .filter_map(|&to| function.insts_of(to).next()),
            ),
        }
    }
    false
}
