//! Why two values differ: the first operand or memory state in which their expressions part.

use super::Narrator;
use crate::gvn::table::{Number, Operator};
use crate::meaning::Term;
use crate::report::{Finding, Inquiry, Solver, Sought};
use crate::rich;
use crate::view::Section;
use crate::view::{Explanation, Piece, Rich};
use irlens_ir::Value;

/// How many operands deep the two are followed.
const DEEPEST: u32 = 200;

impl Narrator<'_> {
    pub fn difference(&self, left: Term, right: Term) -> Explanation {
        let (first, second) = (self.cx.term(left), self.cx.term(right));
        let mut explanation =
            Explanation::new(rich!["Why do ", first.clone(), " and ", second.clone(), " differ?"]);
        match (self.final_number(left), self.final_number(right)) {
            (Some(left), Some(right)) if left == right => {
                explanation.title = rich![first, " and ", second, " have the same number"];
                explanation.paragraph(rich!["Both are ", self.described(left), "."]);
            }
            (Some(one), Some(other)) => {
                self.follow_apart(&mut explanation, one, other);
                if self.meaning[left].shape == self.meaning[right].shape {
                    explanation
                        .sections
                        .push(Section::Deferred("Asking the solver whether they can differ".into()));
                }
            }
            _ => explanation
                .paragraph("One of them has no number, because no path from the entry leads to it."),
        }
        explanation
    }

    /// Whether a run can give the two different values, where the later one is computed.
    pub fn real_difference(&self, mut values: [Value; 2], solver: Solver) -> Vec<Section> {
        let (function, cx) = (self.function, self.cx);
        values.sort_by_key(|&value| {
            function.definition(value).map(|inst| (cx.cfg().rank(function[inst].block), inst))
        });
        let ([earlier, value], mut explanation) = (values, Explanation::default());
        let homes = values.map(|value| function.home(value).unwrap_or(function.entry()));
        let inquiry = Inquiry {
            value,
            after: function.definition(value),
            sought: Sought::DifferenceFrom(earlier),
            pins: Vec::new(),
        };
        explanation.heading("Can they differ?");
        explanation.paragraph(match cx.dominators().dominates(homes[0], homes[1]).then(|| solver(&inquiry)) {
            None => "Neither is sure to be computed where the other is, so one could not stand for the other.".into(),
            Some(Finding::Never(None)) => "The analysis missed a fact: the solver proves them equal, unless one is poison or an input is `undef`.".into(),
            Some(Finding::Never(Some(bounds))) => format!("The solver finds no run in which they differ while {bounds}.").into(),
            Some(Finding::Unknown(cause)) => format!("The solver cannot tell: {cause}.").into(),
            Some(Finding::Run(run)) => {
                let equation = |value: Value, place: usize| rich![cx.value(value), " = ", Piece::code(&run.values[place])];
                let (both, end) = (rich![equation(earlier, 1), " and ", equation(value, 0)], if run.world.is_empty() { "." } else { "" });
rich!["They really differ: ", both, " with ", run.spelled(), end]
            }
        });
        explanation.sections
    }

    /// A number with its expression.
    fn described(&self, number: Number) -> Rich {
        match self.table[number].label {
            Some(_) => rich![self.number(number), " = ", self.definition(number)],
            None => self.number(number),
        }
    }

    fn follow_apart(&self, explanation: &mut Explanation, mut left: Number, mut right: Number) {
        for depth in 0..DEEPEST {
            explanation.line(depth, rich![self.described(left), "  against  ", self.described(right)]);
            let (one, other) = (&self.table[left].expression, &self.table[right].expression);
            let is_alike = one.operator == other.operator
                && one.ty == other.ty
                && one.operands.len() == other.operands.len();
            // Commutative operands are sorted, so what the two share need not be in one place.
            let unshared =
                |own: &[Number], rest: &[Number]| own.iter().copied().find(|operand| !rest.contains(operand));
            let apart =
                unshared(&one.operands, &other.operands).zip(unshared(&other.operands, &one.operands));
            let in_place = || {
                one.operands
                    .iter()
                    .copied()
                    .zip(other.operands.iter().copied())
                    .find(|(one, other)| one != other)
            };
            match apart.or_else(in_place) {
                Some(operands) if is_alike => (left, right) = operands,
                _ => return self.say_where_they_part(explanation, left, right, is_alike),
            }
        }
        explanation.paragraph("They go on differing in their operands, further than is shown.");
    }

    fn say_where_they_part(
        &self,
        explanation: &mut Explanation,
        left: Number,
        right: Number,
        is_alike: bool,
    ) {
        let (one, other) = (&self.table[left].expression, &self.table[right].expression);
        let unique =
            |operator: &Operator| if let Operator::Unique(term) = operator { Some(*term) } else { None };
        let (operators, states) = ([self.operator(one), self.operator(other)], one.state.zip(other.state));
        explanation.paragraph(match (unique(&one.operator).or(unique(&other.operator)), states) {
            (Some(term), _) => {
                rich![self.opening(term), " is equal only to itself, because ", self.why_unique(term), "."]
            }
            _ if one.is_literal() && other.is_literal() => "They part in these constants.".into(),
            (_, Some((first, second))) if is_alike => {
                rich![
                    "They part in the state of memory: ",
                    self.memory.state(first),
                    " against ",
                    self.memory.state(second),
                    "."
                ]
            }
            _ if one.ty != other.ty => rich![
                "They part in their types: ",
                Piece::code(&one.ty),
                " against ",
                Piece::code(&other.ty),
                "."
            ],
            _ if one.is_literal() || other.is_literal() => {
                "One is a constant, and the other is not known to be.".into()
            }
            _ if operators[0] != operators[1] => {
                rich![
                    "They part in the operation: ",
                    Piece::code(&operators[0]),
                    " against ",
                    Piece::code(&operators[1]),
                    "."
                ]
            }
            _ if matches!(one.operator, Operator::Load { .. }) => "They part in the address.".into(),
            _ => "They part in what the instructions spell besides their operands.".into(),
        });
        if is_alike && states.is_some() {
            self.show_later_walk(explanation, [left, right]);
        }
    }

    /// The later of two reads is the one whose walk stopped short of the other's state.
    fn show_later_walk(&self, explanation: &mut Explanation, numbers: [Number; 2]) {
        let readers =
            numbers.into_iter().filter_map(|number| self.meaning[self.table[number].label?.first].inst);
        let later = readers.max_by_key(|&inst| (self.cx.cfg().rank(self.function[inst].block), inst));
        if let Some((inst, clobber)) = later.and_then(|inst| Some((inst, self.reads.clobbers[inst]?))) {
            explanation.heading(rich!["The walk of ", self.cx.inst(inst)]);
            self.memory.explain_walk(
                explanation,
                self.memory.ssa().before(inst),
                &self.memory.query(inst),
                clobber,
            );
        }
    }
}
