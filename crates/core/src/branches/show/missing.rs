//! For an open check: an input that fails it, a proof that none does, or the fact that would settle it.

use irlens_ir::{Block, Inst, Opcode, Type, Value};

use crate::branches::linear::Form;
use crate::branches::prover::{Setting, goal};
use crate::branches::system::System;
use crate::branches::{Branches, Check};
use crate::flow::Point;
use crate::meaning::{Exit, Op, Term};
use crate::report::{Finding, Inquiry, Solver, Sought};
use crate::rewrite::{Edit, Rewriter};
use crate::rich;
use crate::view::{Explanation, Piece, Rich, Section};

/// Facts are tried between so many values.
const MOST_VALUES: usize = 8;

/// That one value is at most another, or below it.
pub(in crate::branches) struct Fact {
    pair: [Value; 2],
    is_signed: bool,
    is_strict: bool,
}

impl Branches<'_> {
    pub(super) fn what_is_missing(&self, check: &Check, solver: Option<Solver>) -> Vec<Section> {
        let (mut explanation, passes) = (Explanation::default(), self.passes_if(check));
        let asked = self.cx.meaning().value_of(check.term).zip(solver);
        let ask = |holds: bool| {
            asked.map(|(value, solver)| {
                solver(&Inquiry {
                    value,
                    after: Some(check.inst),
                    sought: Sought::Bit(0, holds),
                    pins: Vec::new(),
                })
            })
        };
        for holds in [!passes, passes] {
            let sentence = match ask(holds) {
                Some(Finding::Never(None)) => {
                    let always = if holds { "never" } else { "always" };
                    return vec![Section::Paragraph(
                        format!("The analysis missed a fact: the solver proves that it {always} holds.")
                            .into(),
                    )];
                }
                Some(Finding::Never(Some(bounds))) => {
                    format!("The solver finds no run in which it is {holds} while {bounds}.").into()
                }
                Some(Finding::Run(run)) => rich![
                    format!("It is {holds} with "),
                    run.spelled(),
                    if run.world.is_empty() { "." } else { "" }
                ],
                Some(Finding::Unknown(cause)) if holds != passes => {
                    format!("The solver cannot tell whether it can be {holds}: {cause}.").into()
                }
                _ => continue,
            };
            explanation.paragraph(sentence);
        }
        explanation.heading("The missing fact");
        explanation.paragraph(match self.missing_fact(check, passes) {
            Some(fact) => {
                let button = self.assume(&fact).map(|(line, edit)| {
                    rich![
                        " An assume of ",
                        Piece::Code(line),
                        " supplies it. ",
                        self.cx.apply_button(Vec::new(), vec![edit])
                    ]
                });
                rich![
                    format!("It would always be {passes} if "),
                    Piece::Code(self.spelled(&fact.form(self))),
                    " were known.",
                    button.unwrap_or_default()
                ]
            }
            None => Rich::from("No relation between two other values would settle it."),
        });
        explanation.sections
    }

    /// The answer that leads away from a panic or a trap; true if neither does.
    fn passes_if(&self, check: &Check) -> bool {
        let meaning = self.cx.meaning();
        let fails = |block: Block| {
            matches!(meaning.exit(block), Exit::Unreachable)
                || self.cx.cfg().successors(block).is_empty() && self.cx.function().is_mir()
        };
        let leads_to_failure = |block| {
            let Exit::Branch { condition, then, otherwise } = *meaning.exit(block) else { return false };
            meaning.source(condition) == check.term && fails(then) && !fails(otherwise)
        };
        !self.cx.function().blocks.keys().any(leads_to_failure)
            && !matches!(meaning[check.term].op, Op::Overflows { .. })
    }

    /// The weakest relation between the earliest values with which the check is proved, other than the check itself.
    pub(in crate::branches) fn missing_fact(&self, check: &Check, passes: bool) -> Option<Fact> {
        let (cx, function, meaning) = (self.cx, self.cx.function(), self.cx.meaning());
        let (point, goal) = (Point::before(function, check.inst), goal(meaning, check.term, passes));
        let setting = Setting { point: Some(point), ..Setting::default() };
        let mut system = System::new(self, &self.held, &setting);
        goal.iter().flatten().for_each(|form| drop(system.prove(form)));
        let is_at_hand = |value: &Value| {
            function[*value].name.is_some()
                && function
                    .definition(*value)
                    .is_none_or(|inst| cx.dominators().precedes(function, inst, point))
        };
        let mut values = Vec::from_iter(
            system.unknowns.iter().filter_map(|it| meaning.value_of(it.reading.term)).filter(is_at_hand),
        );
        values.sort_by_key(|&value| (self.position(value), value));
        values.dedup();
        let operands = Vec::from_iter(meaning[check.term].args.iter().map(|&arg| meaning.source(arg)));
        let pairs = values.iter().enumerate().take(MOST_VALUES).flat_map(|(place, &late)| {
            values[..place].iter().flat_map(move |&early| [[early, late], [late, early]])
        });
        let pairs = pairs.filter(|pair| {
            function[pair[0]].ty == function[pair[1]].ty
                && !pair.iter().all(|&it| operands.contains(&Term::from(it)))
        });
        let mut facts =
            pairs.flat_map(|pair| {
                [(false, false), (true, false), (false, true), (true, true)]
                    .map(|(is_signed, is_strict)| Fact { pair, is_signed, is_strict })
            });
        // A fact that contradicts what is known would settle anything.
        facts.find(|fact| {
            let form = fact.form(self);
            self.decide(check, std::slice::from_ref(&form)).is_some_and(|(holds, _)| holds == passes)
                && system.prove(&form.negation()).is_none()
        })
    }

    fn position(&self, value: Value) -> Option<(Option<u32>, Inst)> {
        self.cx
            .function()
            .definition(value)
            .map(|inst| (self.cx.cfg().rank(self.cx.function()[inst].block), inst))
    }

    /// The compare, and the edit that assumes it just after both of its values are defined. Only IR has assumes.
    pub(in crate::branches) fn assume(&self, fact: &Fact) -> Option<(String, Edit)> {
        let (cx, function) = (self.cx, self.cx.function());
        let latest = fact.pair.iter().filter_map(|&value| self.position(value)).max().map(|(_, inst)| inst);
        let mut following = function.insts_of(latest.map_or(function.entry(), |inst| function[inst].block));
        let before = following.find(|&inst| {
            Some(inst) > latest
                && !function.is_phi(inst)
                && !function[inst].span.is_empty()
                && function[inst].opcode != Opcode::LandingPad
        })?;
        let (ty, [x, y]) = (&function[fact.pair[0]].ty, fact.pair.map(|value| function.value_name(value)));
        let compare = format!(
            "icmp {}{} {ty} {x}, {y}",
            if fact.is_signed { 's' } else { 'u' },
            if fact.is_strict { "lt" } else { "le" }
        );
        let (name, start) = (Rewriter::new(cx, []).fresh_name("known"), function[before].span.start);
        let lines = format!("{name} = {compare}{}call void @llvm.assume(i1 {name})", cx.line_break_at(start));
        (!function.is_mir() && *ty != Type::Unknown).then(|| (compare, cx.insert_line_before(start, &lines)))
    }
}

impl Fact {
    fn form(&self, branches: &Branches) -> Form {
        Form::ordered(branches.cx.meaning(), self.pair.map(Term::from), self.is_signed, self.is_strict)
    }
}
