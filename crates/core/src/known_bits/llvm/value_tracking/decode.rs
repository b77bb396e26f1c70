//! The rule that `ValueTracking` has for each term.

use irlens_ir::{Inst, Type};

use crate::context::Context;
use crate::domain::KnownBits;
use crate::known_bits::alignment::Alignments;
use crate::known_bits::llvm::program::MOST_LANES;
use crate::known_bits::llvm::rule::{Generic, Given, Rule, Stop, lane_count, lane_rule};
use crate::meaning::{BinaryOp, CallSite, Lanes, Op, Term, UnaryOp, reduction};

/// One for each term.
pub fn decode(cx: &Context) -> Vec<Generic> {
    (0..cx.meaning().term_count() as u32).map(|index| generic(cx, Term::from_u32(index))).collect()
}

fn generic(cx: &Context, term: Term) -> Generic {
    use BinaryOp::*;
    let meaning = cx.meaning();
    let (data, args) = (&meaning[term], &meaning[term].args[..]);
    let value = meaning.value_of(term);
    if data.width() == 0
        || value.is_some_and(|value| matches!(cx.function()[value].ty.scalar(), Type::Float(_)))
    {
        return Generic::stop(Stop::NoRule);
    }
    if let Some(generic) = data.inst.filter(|_| value.is_some()).and_then(|inst| of_call(cx, inst, term)) {
        return generic;
    }
    let unknown = || KnownBits::unknown(data.width());
    let rule = match &data.op {
        Op::Argument => return Generic::stop(Stop::Argument),
        Op::Constant(number) => return Generic::given(Given::Constant, KnownBits::constant(number.clone())),
        Op::Alloca { .. } | Op::Global(_) => {
            let align = Alignments::of(cx).of_address(&data.op);
            return Generic::given(Given::Alignment, KnownBits::aligned(data.width(), align));
        }
        Op::Load => return Generic::given(Given::Load, unknown()),
        Op::Call(_) => return Generic::given(Given::Call, unknown()),
        Op::Select => return Generic::new(Rule::Select, &args[1..]),
        Op::ExtractLane => {
            return Generic::new(lane_rule(meaning[args[0]].shape, meaning.constant(args[1])), &args[..1]);
        }
        Op::InsertLane if matches!(data.shape.lanes, Lanes::Fixed(_)) => {
            let count = lane_count(data.shape);
            let lane = meaning.constant(args[2]).map(|lane| lane.at_most(count)).filter(|&lane| lane < count);
            return Generic::new(Rule::InsertLane(lane), &args[..2]);
        }
        // The arithmetic of an address is done without its flags.
        &Op::Binary(op) if value.is_none() => Rule::Binary(op),
        Op::PointerAdd => Rule::Binary(Add),
        &Op::Binary(op @ (And | Or | Xor | UMin | UMax | SMin | SMax)) => Rule::Binary(op),
        Op::FunnelLeft | Op::FunnelRight if meaning.constant(args[2]).is_none() => {
            return Generic::stop(Stop::NoRule);
        }
        Op::Unary(UnaryOp::SwapBytes) => Rule::SwapBytes,
        Op::Unary(UnaryOp::ReverseBits) => Rule::ReverseBits,
        Op::Unary(UnaryOp::CountOnes) => Rule::CountOnes,
        Op::Binary(_) | Op::Unary(_) | Op::FunnelLeft | Op::FunnelRight | Op::ZeroExtend => {
            Rule::Operator(data.op.clone(), data.flags)
        }
        Op::Copy => Rule::Copy,
        Op::Freeze if !cx.definedness().may_be_poison(args[0]) => Rule::Copy,
        Op::Phi(_) => Rule::Phi,
        Op::SignExtend => Rule::SignExtend,
        Op::Truncate => Rule::Truncate,
        Op::Reinterpret => Rule::Convert,
        Op::BuildVector => Rule::BuildVector,
        Op::Shuffle(mask) if matches!(data.shape.lanes, Lanes::Fixed(_)) => Rule::Shuffle(mask.clone()),
        op if op.opaque_name() == Some("bitcast") => return of_bitcast(cx, term),
        _ => return Generic::stop(Stop::NoRule),
    };
    Generic::new(rule, args)
}

/// The calls whose meaning is not what the walk goes by.
fn of_call(cx: &Context, inst: Inst, result: Term) -> Option<Generic> {
    let (site, meaning) = (CallSite::of(cx, inst)?, cx.meaning());
    let has_its_shape = |&term: &Term| meaning[term].shape == meaning[result].shape;
    if let Some(returned) =
        site.returned_argument().filter(|_| site.intrinsic.is_none()).map(Term::from).filter(has_its_shape)
    {
        return Some(Generic::new(Rule::Copy, &[returned]));
    }
    let name = cx.function().callee_name(inst)?.strip_prefix("llvm.")?;
    let args: Vec<Term> = (0..2).map_while(|index| site.argument(index)).map(Term::from).collect();
    let rule = match (name.split('.').next()?, reduction(name)) {
        (_, Some(op)) => match (op, meaning[*args.first()?].shape.lanes) {
            (BinaryOp::Add | BinaryOp::Xor, Lanes::Fixed(lanes)) => Rule::Reduce(op, lanes),
            (BinaryOp::Add | BinaryOp::Xor | BinaryOp::Mul, _) => Rule::Stop(Stop::NoRule),
            _ => Rule::AnyLane,
        },
        ("vector", _) if name.starts_with("vector.reverse.") && args.len() == 1 => {
            let lanes = (0..lane_count(meaning[result].shape).min(MOST_LANES) as i32).rev();
            return Some(Generic::new(Rule::Shuffle(lanes.collect()), &[args[0], args[0]]));
        }
        ("ptrmask", _) => Rule::Binary(BinaryOp::And),
        ("expect" | "scmp" | "ucmp", _) => Rule::Stop(Stop::NoRule),
        _ => return None,
    };
    Some(if let Rule::Stop(stop) = rule { Generic::stop(stop) } else { Generic::new(rule, &args) })
}

fn of_bitcast(cx: &Context, term: Term) -> Generic {
    let (meaning, source) = (cx.meaning(), cx.meaning()[term].args[0]);
    let (from, width) = (meaning[source].shape, meaning[term].width());
    let joins_lanes =
        matches!(from.lanes, Lanes::Fixed(_)) && from.width > 0 && width.is_multiple_of(from.width);
    if joins_lanes && !cx.module().is_big_endian() {
        Generic::new(Rule::JoinLanes, &vec![source; (width / from.width) as usize])
    } else {
        Generic::stop(Stop::NoRule)
    }
}
