//! The derivation of some known bits, down to constants and conditions.
//!
//! A fact's premises usually say more than the bits in question need. Each is weakened for as long as
//! the recorded rule still gives those bits, and what is left of it is proved in turn.

use irlens_ir::{Block, Int};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::domain::{Bounds, Facts, Lattice, Order};
use crate::known_bits::derivation::{Derivation, Inference, Node};
use crate::known_bits::precise::FixedPoint;
use crate::known_bits::show;
use crate::meaning::Term;
use crate::rich;
use crate::view::{Bits, Explanation, Piece, Rich, Tone};

/// A proof is cut after this many facts.
const MOST_LINES: usize = 300;
/// A premise's bits are dropped in at most this many groups, however wide it is.
const MOST_GROUPS: u32 = 64;

pub(in crate::known_bits) struct Proof {
    lines: Vec<Line>,
    is_cut: bool,
}

struct Line {
    depth: u32,
    node: Node,
    /// The part of the node's facts that is needed; None if it is that there is no value.
    need: Option<Facts>,
    edge: Option<Block>,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Proved,
    /// An earlier line has proved it.
    Repeated,
    /// It is being proved, and has come round a loop.
    Circular,
}

impl Proof {
    pub fn find(derivation: &dyn Derivation, node: Node, need: Facts) -> Proof {
        let mut lines: Vec<Line> = Vec::new();
        let mut lines_of: FxHashMap<Node, Vec<usize>> = FxHashMap::default();
        let mut waiting =
            vec![Line { depth: 0, node, need: Some(need), edge: None, standing: Standing::Proved }];
        while lines.len() < MOST_LINES
            && let Some(mut line) = waiting.pop()
        {
            let covers = |&&earlier: &&usize| match (&lines[earlier].need, &line.need) {
                (Some(earlier), Some(need)) => earlier.implies(need),
                _ => false,
            };
            let earlier = lines_of.get(&line.node).and_then(|earlier| earlier.iter().find(covers));
            if let Some(&earlier) = earlier.filter(|_| !derivation.premises(line.node).is_empty()) {
                let is_open = lines[earlier + 1..]
                    .iter()
                    .chain([&line])
                    .all(|later| later.depth > lines[earlier].depth);
                line.standing = if is_open { Standing::Circular } else { Standing::Repeated };
            } else if let Some(need) = &line.need {
                lines_of.entry(line.node).or_default().push(lines.len());
                let needs = needs_of_premises(derivation, line.node, need).into_iter().take(MOST_LINES);
                waiting.extend(needs.rev().map(|(position, need)| Line {
                    depth: line.depth + 1,
                    node: derivation.premises(line.node)[position],
                    need,
                    edge: derivation.edge(line.node, position),
                    standing: Standing::Proved,
                }));
            }
            lines.push(line);
        }
        Proof { lines, is_cut: !waiting.is_empty() }
    }

    /// Whether a line only hands on what one premise says of the same number.
    fn is_passed_on(&self, derivation: &dyn Derivation, index: usize) -> bool {
        let line = &self.lines[index];
        let below = self.lines[index + 1..].iter().take_while(|later| later.depth > line.depth);
        match (
            derivation.inference(line.node),
            &below.filter(|later| later.depth == line.depth + 1).collect::<Vec<_>>()[..],
        ) {
            (Inference::Sharpens(position), [only]) => {
                only.node == derivation.premises(line.node)[position]
                    || derivation.reason(line.node).is_none()
            }
            _ => false,
        }
    }

    pub fn write(&self, cx: &Context, derivation: &dyn Derivation, explanation: &mut Explanation) {
        // The depths of the lines above that are shown.
        let mut above: Vec<u32> = Vec::new();
        let mut edge = None;
        for (index, line) in self.lines.iter().enumerate() {
            above.truncate(above.partition_point(|&depth| depth < line.depth));
            edge = edge.or(line.edge);
            if !self.is_passed_on(derivation, index) {
                let from = edge.take().map(|from| rich!["from ", cx.block(from), ", "]).unwrap_or_default();
                explanation.line(above.len() as u32, rich![from, line.sentence(cx, derivation)]);
                above.push(line.depth);
            }
        }
        if self.is_cut {
            explanation.paragraph(format!(
                "The derivation is cut after {MOST_LINES} facts. Select a value in it to go on."
            ));
        }
    }

    /// The terms that it speaks of, each before those that it rests on.
    pub fn terms(&self, derivation: &dyn Derivation) -> impl Iterator<Item = Term> {
        self.lines.iter().map(|line| derivation.term(line.node))
    }

    /// What the part of the proof that is about a term draws on, beyond operands' bits.
    pub fn resources(&self, found: &FixedPoint, term: Term) -> Vec<&'static str> {
        let lines = &self.lines[self.terms(found).position(|own| own == term).unwrap_or(0)..];
        let below = lines[1..].iter().take_while(|line| line.depth > lines[0].depth).count();
        let of_line = |line: &Line| {
            let cycle = (line.standing == Standing::Circular).then_some("a fixed point round a loop");
            let bounds = line.need.as_ref().is_some_and(Facts::has_bounds).then_some("bounds");
            [found.resource(line.node), cycle, bounds]
        };
        let mut resources: Vec<_> = lines[..=below].iter().flat_map(of_line).flatten().collect();
        resources.sort();
        resources.dedup();
        resources
    }
}

impl Line {
    fn sentence(&self, cx: &Context, derivation: &dyn Derivation) -> Rich {
        let subject = derivation.subject(self.node);
        let (Some(need), Some(facts)) = (&self.need, derivation.facts(self.node)) else {
            return rich![
                subject,
                " brings no value: it is poison, or the conditions on its way contradict each other"
            ];
        };
        let reason = match self.standing {
            Standing::Proved => derivation.reason(self.node).unwrap_or_else(|| "by these together".into()),
            Standing::Repeated => "as shown above".into(),
            Standing::Circular => {
                rich![Piece::label("by induction", Tone::Notable), ", as on the trip before"]
            }
        };
        if derivation.premises(self.node).is_empty() && facts.as_constant().is_some() {
            let is_literal = cx.meaning().constant(derivation.term(self.node)).is_some();
            match subject.0[..] {
                // A condition's own words say that it holds.
                _ if !is_literal && facts.width() == 1 => return rich!["since ", reason],
                [Piece::Code(_)]
                    if is_literal && (need.has_bounds() || need.bits.known().count_ones() > 1) =>
                {
                    return rich!["the constant ", subject];
                }
                [Piece::Code(_)] if is_literal => {
                    return rich!["the constant ", subject, " ", show::claim(need)];
                }
                _ => {}
            }
        }
        let cells = show::marked(&facts.bits, &[(&need.bits.known(), Bits::ASKED)]);
        rich![subject, " ", cells, format!(" {}: ", show::claim(need)), reason]
    }
}

/// The positions of the premises that `need` rests on, each with the part of it that is needed.
fn needs_of_premises(derivation: &dyn Derivation, node: Node, need: &Facts) -> Vec<(usize, Option<Facts>)> {
    let mut needs: Vec<Option<Facts>> =
        derivation.premises(node).iter().map(|&premise| derivation.facts(premise)).collect();
    let is_same_width = |facts: &Facts| facts.width() == need.width();
    if derivation.inference(node) == Inference::Merge && needs.iter().flatten().all(is_same_width) {
        return needs.into_iter().map(|facts| facts.map(|_| need.clone())).enumerate().collect();
    }
    let suffice = |needs: &[Option<Facts>]| {
        let tight: Vec<_> = needs.iter().map(|facts| facts.clone()?.tightened()).collect();
        derivation.recompute(node, &tight).is_none_or(|facts| facts.implies(need))
    };
    // Where either would do, a condition makes a shorter proof than the value that it sharpens,
    // while a value's own bits make a better one than a pin or a promise.
    let is_by_condition = derivation.reason(node).is_some();
    let mut positions: Vec<usize> = (0..needs.len()).collect();
    positions.sort_by_key(|&position| {
        (derivation.inference(node) == Inference::Sharpens(position)) != is_by_condition
    });
    let mut weaken = |position: usize, weaker: &dyn Fn(&Facts) -> Facts| {
        let Some(weaker) =
            needs[position].as_ref().map(weaker).filter(|weaker| Some(weaker) != needs[position].as_ref())
        else {
            return;
        };
        let before = needs[position].replace(weaker);
        if !suffice(&needs) {
            needs[position] = before;
        }
    };
    positions.iter().for_each(|&position| weaken(position, &|facts| Facts::unknown(facts.width())));
    positions.iter().for_each(|&position| weaken(position, &|facts| Facts::loose(facts.bits.clone())));
    for &position in &positions {
        (0..MOST_GROUPS).for_each(|group| weaken(position, &|facts| without_group(facts, group)));
        for (order, is_low) in
            [Order::Signed, Order::Unsigned].into_iter().flat_map(|order| [(order, true), (order, false)])
        {
            weaken(position, &|facts| without_bound(facts, order, is_low));
        }
    }
    needs.into_iter().enumerate().filter(|(_, need)| !need.as_ref().is_some_and(Facts::is_unknown)).collect()
}

fn without_group(facts: &Facts, group: u32) -> Facts {
    let size = facts.width().div_ceil(MOST_GROUPS);
    let mut weaker = facts.clone();
    weaker.bits = facts.bits.only(&Int::low_bits(facts.width(), size).shl(group * size).not());
    weaker
}

fn without_bound(facts: &Facts, order: Order, is_low: bool) -> Facts {
    let (Bounds { low, high }, width) = (facts.range(order).clone(), facts.width());
    let range = if is_low {
        Bounds { low: order.first(width), high }
    } else {
        Bounds { low, high: order.last(width) }
    };
    facts.clone().with_range(order, range)
}
