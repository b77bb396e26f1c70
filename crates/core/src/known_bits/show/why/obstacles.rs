//! What keeps LLVM mode from a bit. Every obstacle is tested: the walk finds the bit with all of them taken away,
//! and not if any one is left.

use irlens_ir::{Int, Value};

use super::proof::Proof;
use crate::domain::Facts;
use crate::known_bits::findings::Findings;
use crate::known_bits::llvm::{Lifted, Limits, Program, Walk};
use crate::known_bits::{COPY_COSTS_DEPTH, DEPTH, THROUGH_PHIS};
use crate::meaning::{Op, Term};
use crate::report::needed;
use crate::rich;
use crate::view::{Explanation, Piece, Rich};

/// Of the values that precise mode's proof rests on, so many are suspected.
const MOST_SUSPECTS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    /// No rule on its operands' bits would give what precise mode knows of the term.
    Beyond(Term),
    /// LLVM's rule for the term is missing, or is not the best.
    Rule(Term),
    Depth,
    PhisOff,
}

struct Search<'s, 'a> {
    findings: &'s Findings<'a>,
    value: Value,
    bit: u32,
    /// Precise mode's, if it knows the bit.
    proof: Option<Proof>,
    suspects: Vec<Term>,
}

/// Writes what stops LLVM mode, and is false if nothing does but what stops precise mode too.
pub(super) fn write(findings: &Findings, value: Value, bit: u32, explanation: &mut Explanation) -> bool {
    let search = Search::new(findings, value, bit);
    let switches = search.sufficient_limits();
    let obstacles = match switches {
        Some(limits) => {
            let changes = [
                (Obstacle::Depth, limits.depth != findings.limits.depth),
                (Obstacle::PhisOff, limits.enters_phis != findings.limits.enters_phis),
            ];
            changes.into_iter().filter_map(|(obstacle, is_changed)| is_changed.then_some(obstacle)).collect()
        }
        None => search.obstacles(),
    };
    if obstacles.len() > 1 {
        explanation.paragraph("Each of these is in the way. With all of them gone, the walk finds the bit.");
    }
    obstacles.iter().for_each(|&obstacle| explanation.line(0, search.sentence(obstacle)));
    if let Some(limits) = switches {
        explanation.paragraph(search.remedy(limits));
    }
    !obstacles.is_empty()
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(findings: &'s Findings<'a>, value: Value, bit: u32) -> Search<'s, 'a> {
        let (found, meaning) = (findings.fixed_point(), findings.cx.meaning());
        let known = findings.precise_facts(value).filter(|facts| facts.bits.bit(bit).is_some());
        let proof = known.zip(found.definition(value)).map(|(facts, node)| {
            Proof::find(found, node, Facts::loose(facts.bits.only(&Int::single_bit(facts.width(), bit))))
        });
        let mut suspects: Vec<Term> = Vec::new();
        for term in proof.iter().flat_map(|proof| proof.terms(found)) {
            let is_named =
                meaning.value_of(term).is_some_and(|value| findings.cx.function()[value].name.is_some());
            if is_named && !suspects.contains(&term) && suspects.len() < MOST_SUSPECTS {
                suspects.push(term);
            }
        }
        Search { findings, value, bit, proof, suspects }
    }

    fn finds_bit(&self, mut walk: Walk) -> bool {
        let answer = walk.query(self.value);
        walk.bits(answer).bit(self.bit).is_some()
    }

    /// The least change of the switches with which the walk finds the bit, if any does.
    fn sufficient_limits(&self) -> Option<Limits> {
        let Findings { cx, limits: own, pins, .. } = self.findings;
        let suffice = |limits: Limits| self.finds_bit(Walk::new(&Program::new(cx, limits, pins.clone())));
        let with = |depth: u32, enters_phis: bool| Limits { depth, enters_phis, ..*own };
        let enters_phis =
            [own.enters_phis, true].into_iter().find(|&enters| suffice(with(Limits::DEEPEST, enters)))?;
        let depths = Vec::from_iter(own.depth..=Limits::DEEPEST);
        Some(with(
            *depths.get(depths.partition_point(|&depth| !suffice(with(depth, enters_phis))))?,
            enters_phis,
        ))
    }

    /// Those that are let go first are blamed last. So a value is told only if no rule can do, and a loop is blamed at its PHI.
    fn obstacles(&self) -> Vec<Obstacle> {
        let is_phi = |term: &Term| matches!(self.findings.cx.meaning()[*term].op, Op::Phi(_));
        let (phis, others): (Vec<Term>, Vec<Term>) = self.suspects.iter().partition(|term| is_phi(term));
        let beyond = others.into_iter().chain(phis).map(Obstacle::Beyond);
        let all = beyond
            .chain(self.suspects.iter().copied().map(Obstacle::Rule))
            .chain([Obstacle::Depth, Obstacle::PhisOff]);
        let walk = |gone: &[Obstacle]| Walk::new(self.findings.program()).lifting(self.without(gone));
        needed(all.collect(), |gone| self.finds_bit(walk(gone))).unwrap_or_default()
    }

    fn without(&self, obstacles: &[Obstacle]) -> Lifted {
        let mut lifted = Lifted::default();
        for &obstacle in obstacles {
            match obstacle {
                Obstacle::Beyond(term) => {
                    lifted.told.extend(
                        self.findings.fixed_point().of_term(term).map(|facts| (term, facts.bits.clone())),
                    );
                }
                Obstacle::Rule(term) => _ = lifted.best_rules.insert(term),
                Obstacle::Depth => lifted.deep.extend(&self.suspects),
                Obstacle::PhisOff => lifted.enters_phis = true,
            }
        }
        lifted
    }

    fn sentence(&self, obstacle: Obstacle) -> Rich {
        let (cx, limits) = (self.findings.cx, self.findings.limits);
        let look_in = |on_ir: &str| {
            let function =
                if cx.function().is_mir() { "GISelValueTracking::computeKnownBitsImpl" } else { on_ir };
            rich![" See ", Piece::code(function), "."]
        };
        match obstacle {
            Obstacle::Depth => {
                let sentence = format!("The depth limit of {} runs out.", limits.depth);
                rich![sentence, Piece::cause("bit.depth"), look_in("MaxAnalysisRecursionDepth")]
            }
            Obstacle::PhisOff => rich!["Looking through PHIs is switched off.", Piece::cause("bit.no-rule")],
            Obstacle::Rule(term) => {
                let (weakness, code) = Walk::new(self.findings.program()).weakness(term);
                rich![
                    "At ",
                    cx.term(term),
                    ", ",
                    weakness,
                    ".",
                    Piece::cause(code),
                    look_in("computeKnownBitsFromOperator")
                ]
            }
            Obstacle::Beyond(term) => {
                let means = self
                    .proof
                    .iter()
                    .flat_map(|proof| proof.resources(self.findings.fixed_point(), term))
                    .collect::<Vec<_>>();
                let is_cycle = matches!(cx.meaning()[term].op, Op::Phi(_))
                    && means.iter().any(|means| means.contains("loop") || means.contains("trip"));
                let function = if !is_cycle && means.contains(&"a condition") {
                    "computeKnownBitsFromContext"
                } else {
                    "computeKnownBitsFromOperator"
                };
                let means = if means.is_empty() {
                    "more than its operands' bits".into()
                } else {
                    means.join(" and ")
                };
                let sentence = format!(" takes {means}. No depth would make up for that.");
                rich![
                    "What is needed of ",
                    cx.term(term),
                    sentence,
                    Piece::cause(if is_cycle { "bit.cycle" } else { "bit.beyond-rules" }),
                    look_in(function)
                ]
            }
        }
    }

    fn remedy(&self, limits: Limits) -> Rich {
        let own = self.findings.limits;
        let toggle = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
        let settings = [
            (DEPTH.name, limits.depth.to_string(), limits.depth != own.depth),
            (THROUGH_PHIS.name, toggle(limits.enters_phis), limits.enters_phis != own.enters_phis),
            (COPY_COSTS_DEPTH.name, toggle(limits.copy_costs_depth), false),
        ];
        let flags = settings
            .iter()
            .filter(|(.., is_changed)| *is_changed)
            .map(|(name, value, _)| Piece::Code(format!("--{name}={value}")));
        let flags = Rich::join(flags, " and ");
        let switches = settings
            .into_iter()
            .map(|(name, value, _)| (name.into(), value))
            .chain([("mode".into(), "llvm".into())]);
        rich![
            "With ",
            flags,
            " the walk finds the bit. ",
            self.findings.cx.apply_button(switches.collect(), Vec::new())
        ]
    }
}
