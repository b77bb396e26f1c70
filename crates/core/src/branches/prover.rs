//! Settles a check by relations, if need be for each arm of a select and each edge into a PHI.

use irlens_ir::{Block, Flags, Int, IntPredicate};

use super::invariants::Holding;
use super::linear::{Form, is_readable, limits};
use super::search::Link;
use super::system::{Reason, System};
use super::{Branches, Check, objects};
use crate::flow::Point;
use crate::meaning::{BinaryOp, Claim, Meaning, Op, Reading, Term, take_apart};

/// A goal is split at most so many times, within one another, and so many cases are tried in all.
const DEEPEST_SPLIT: usize = 3;
const MOST_CASES: u32 = 24;
const MOST_EDGES: usize = 6;
/// So many of the goal's terms and their operands are looked at for one to split on.
const MOST_LOOKED_AT: usize = 12;

/// It holds if all the sums of any one list are at least 0.
pub type Goal = Vec<Vec<Form>>;

#[derive(Clone)]
pub enum Case {
    Arm(Term, bool),
    /// A minimum or a maximum is one operand, when this sum is at least 0.
    Operand(Term, Form, Term),
    /// Control last came into a block, which heads no loop, by this edge.
    Edge(Block, Block),
}

/// Where a goal is to hold, and what is taken for granted there.
#[derive(Clone, Default)]
pub struct Setting {
    pub point: Option<Point>,
    /// Control is on this edge. The PHIs at its end still have their old values.
    pub edge: Option<(Block, Block)>,
    pub cases: Vec<Case>,
    pub assumed: Vec<Form>,
}

/// A chain for each case.
pub type Proof<'a> = Vec<(Vec<Case>, Vec<Link<'a>>)>;

impl Setting {
    pub fn edges(&self) -> impl Iterator<Item = (Block, Block)> {
        self.edge.into_iter().chain(
            self.cases
                .iter()
                .filter_map(|case| if let Case::Edge(from, to) = *case { Some((from, to)) } else { None }),
        )
    }

    /// The term that another is, in these cases.
    pub fn value_of(&self, meaning: &Meaning, term: Term) -> Option<Term> {
        self.cases.iter().find_map(|case| match *case {
            Case::Arm(select, taken) if select == term => Some(meaning[term].args[if taken { 1 } else { 2 }]),
            Case::Operand(extreme, _, operand) if extreme == term => Some(operand),
            Case::Edge(from, to) if meaning[term].block == Some(to) => {
                meaning.incoming(term).find(|input| input.1 == from).map(|input| input.0)
            }
            _ => None,
        })
    }
}

/// For a predicate that is no equality.
pub fn in_order(meaning: &Meaning, predicate: IntPredicate, [x, y]: [Term; 2], is_signed: bool) -> Form {
    let holds_of = |x, y| Int::new(8, x).compare(predicate, &Int::new(8, y));
    Form::ordered(meaning, if holds_of(0, 1) { [x, y] } else { [y, x] }, is_signed, !holds_of(0, 0))
}

/// That an operation gives its true result.
pub fn without_wrapping(
    meaning: &Meaning,
    op: BinaryOp,
    is_signed: bool,
    [x, y]: [Term; 2],
) -> Option<Vec<Form>> {
    let [left, right] =
        Some([x, y]).filter(|_| is_readable(meaning, x))?.map(|term| Form::read(meaning, term, is_signed));
    let exact = match op {
        BinaryOp::Add => left.combined(1, &right, 1),
        BinaryOp::Sub => left.combined(1, &right, -1),
        _ => left.combined(Some(right.constant).filter(|_| right.parts.is_empty())?, &right, 0),
    }?;
    let [least, greatest] = limits(meaning[x].width(), is_signed);
    Some(vec![exact.negation().plus(greatest + 1), exact.plus(-least)])
}

/// That an overflow flag is clear.
pub fn within_limits(meaning: &Meaning, flag: Term) -> Option<Vec<Form>> {
    let Op::Overflows { op, signed } = meaning[flag].op else { return None };
    without_wrapping(meaning, op, signed, [meaning[flag].args[0], meaning[flag].args[1]])
}

/// That a check is true, or false.
pub fn goal(meaning: &Meaning, check: Term, holds: bool) -> Goal {
    let data = &meaning[check];
    let Op::Compare(predicate) = data.op else {
        let bounds = within_limits(meaning, check).into_iter();
        return if holds {
            bounds.flatten().map(|bound| vec![bound.negation()]).collect()
        } else {
            bounds.collect()
        };
    };
    let (predicate, [x, y]) =
        (if holds { predicate } else { predicate.inverse() }, [data.args[0], data.args[1]]);
    let has_both = predicate.is_equality() || data.flags.contains(Flags::SAMESIGN);
    let orders = [false, true]
        .into_iter()
        .filter(|&it| is_readable(meaning, x) && (has_both || it == predicate.is_signed()));
    let alternatives = |is_signed| {
        let both =
            |is_strict| [[x, y], [y, x]].map(|pair| Form::ordered(meaning, pair, is_signed, is_strict));
        match predicate {
            IntPredicate::Eq => vec![both(false).into()],
            IntPredicate::Ne => both(true).map(|form| vec![form]).into(),
            _ => vec![vec![in_order(meaning, predicate, [x, y], is_signed)]],
        }
    };
    orders.flat_map(alternatives).collect()
}

/// A term as another plus a number, which may wrap.
pub fn offset_from(meaning: &Meaning, term: Term) -> (Term, Int) {
    let (mut base, mut offset) = (meaning.source(term), Int::zero(meaning[term].width()));
    for _ in 0..8 {
        let number = meaning[base].args.get(1).and_then(|&arg| meaning.constant(arg));
        match (&meaning[base].op, number) {
            (Op::Binary(BinaryOp::Add) | Op::PointerAdd, Some(number)) => offset = offset.add(number),
            (Op::Binary(BinaryOp::Sub), Some(number)) => offset = offset.sub(number),
            _ => break,
        }
        base = meaning.source(meaning[base].args[0]);
    }
    (base, offset)
}

impl<'a> Branches<'a> {
    pub(super) fn decide(&self, check: &Check, assumed: &[Form]) -> Option<(bool, Proof<'a>)> {
        let setting = Setting {
            point: Some(Point::before(self.cx.function(), check.inst)),
            assumed: assumed.into(),
            ..Setting::default()
        };
        let (goals, mut system) = (
            [true, false].map(|holds| (holds, goal(self.cx.meaning(), check.term, holds))),
            System::new(self, &self.held, &setting),
        );
        let at_once = goals
            .iter()
            .find_map(|(holds, goal)| Some((*holds, system.prove_any(goal)?)))
            .or_else(|| self.by_equality(check));
        let by_cases = || {
            goals.iter().find_map(|(holds, goal)| {
                Some((*holds, self.by_cases(goal, &self.held, &setting, &mut { MOST_CASES })?))
            })
        };
        at_once.map(|(holds, links)| (holds, vec![(Vec::new(), links)])).or_else(by_cases)
    }

    /// Two numbers with the same low bits are equal, or at least this far apart.
    pub(super) fn least_gap(&self, pair: [Term; 2]) -> i128 {
        let [Some(x), Some(y)] = pair.map(|term| self.bits.of_term(term).map(|facts| &facts.bits)) else {
            return 1;
        };
        1 << x.zeros.and(&y.zeros).or(&x.ones.and(&y.ones)).not().trailing_zeros().min(x.width() - 1).min(32)
    }

    /// Whether relations show that an addition or a subtraction does not wrap.
    pub fn cannot_wrap(&self, term: Term, is_signed: bool) -> bool {
        self.why_no_wrap(term, is_signed).is_some()
    }

    pub(super) fn why_no_wrap(&self, term: Term, is_signed: bool) -> Option<Vec<Link<'a>>> {
        let inst = self.cx.meaning()[term].inst?;
        let (meaning, setting) = (
            self.cx.meaning(),
            Setting { point: Some(Point::before(self.cx.function(), inst)), ..Setting::default() },
        );
        let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) = meaning[term].op else { return None };
        let goal = Vec::from_iter(without_wrapping(
            meaning,
            op,
            is_signed,
            [meaning[term].args[0], meaning[term].args[1]],
        ));
        // A flag must hold for every choice of an undefined value, and a definition may use one twice.
        let is_defined =
            || meaning[term].args.iter().all(|&arg| !self.cx.definedness().may_be_undefined(arg));
        let is_direct =
            |link: &Link| matches!(link.reason, Reason::Condition(_) | Reason::Range(_) | Reason::Sign(_));
        let is_twice = meaning.source(meaning[term].args[0]) == meaning.source(meaning[term].args[1]);
        System::new(self, &self.held, &setting)
            .prove_any(&goal)
            .filter(|links| !is_twice && links.iter().all(is_direct) || is_defined())
    }

    pub(super) fn prove(&self, goal: &Goal, holding: &Holding, setting: &Setting) -> Option<Proof<'a>> {
        self.in_case(goal, holding, setting, &mut { MOST_CASES })
    }

    /// Equality does not mind wrapping, so it is enough that two differences are the same.
    fn by_equality(&self, check: &Check) -> Option<(bool, Vec<Link<'a>>)> {
        let (cx, meaning) = (self.cx, self.cx.meaning());
        let difference = |compare: Term| {
            let Op::Compare(predicate @ (IntPredicate::Eq | IntPredicate::Ne)) = meaning[compare].op else {
                return None;
            };
            let mut sides = [0, 1].map(|place| offset_from(meaning, meaning[compare].args[place]));
            if matches!(meaning[sides[0].0].op, Op::Global(_))
                && meaning[sides[0].0].op == meaning[sides[1].0].op
            {
                sides[1].0 = sides[0].0;
            }
            sides.sort_by_key(|side| side.0);
            Some(([sides[0].0, sides[1].0], sides[0].1.sub(&sides[1].1), predicate == IntPredicate::Eq))
        };
        let (bases, offset, asks_equal) = difference(check.term)?;
        let link = |reason| vec![Link { form: Form::constant(0), reason, depth: 0 }];
        if bases[0] == bases[1] {
            return Some((
                offset.is_zero() == asks_equal,
                link(Reason::Definition(meaning[check.term].args[0])),
            ));
        }
        if objects::are_apart(cx, [0, 1].map(|place| meaning[check.term].args[place])) {
            return Some((!asks_equal, link(Reason::Apart(bases))));
        }
        let subject = bases[usize::from(meaning.constant(bases[0]).is_some())];
        cx.conditions_about(subject, Point::before(cx.function(), check.inst)).take(16).find_map(
            |condition| {
                let Claim::Is(tested, holds) = condition.claim else { return None };
                let (_, known, tests_equal) = difference(tested).filter(|other| other.0 == bases)?;
                let are_equal = holds == tests_equal;
                (are_equal || known == offset).then(|| {
                    ((are_equal && known == offset) == asks_equal, link(Reason::Condition(condition)))
                })
            },
        )
    }

    fn in_case(
        &self,
        goal: &Goal,
        holding: &Holding,
        setting: &Setting,
        budget: &mut u32,
    ) -> Option<Proof<'a>> {
        *budget = budget.checked_sub(1)?;
        let links = System::new(self, holding, setting).prove_any(goal);
        links
            .map(|links| vec![(setting.cases.clone(), links)])
            .or_else(|| self.by_cases(goal, holding, setting, budget))
    }

    fn by_cases(
        &self,
        goal: &Goal,
        holding: &Holding,
        setting: &Setting,
        budget: &mut u32,
    ) -> Option<Proof<'a>> {
        let mut proof = Proof::new();
        for case in self.split(goal, setting).filter(|_| setting.cases.len() < DEEPEST_SPLIT)? {
            let mut within = setting.clone();
            let is_impossible = |case: &Case| {
                let Case::Arm(select, taken) = *case else { return None };
                let claims = take_apart(
                    self.cx.meaning(),
                    self.cx.meaning()[select].args[0],
                    taken,
                    Reading::Thorough,
                );
                let refuted = |claim: &Claim| {
                    System::new(self, holding, setting).prove_any(&self::goal(
                        self.cx.meaning(),
                        claim.term(),
                        claim.holds_of(&Int::zero(1)),
                    ))
                };
                claims.iter().find_map(refuted)
            };
            within.cases.push(case.clone());
            proof.extend(
                self.in_case(goal, holding, &within, budget)
                    .or_else(|| Some(vec![(within.cases.clone(), is_impossible(&case)?)]))?,
            );
        }
        Some(proof)
    }

    /// The cases of the first select, minimum, maximum or PHI that the goal rests on.
    fn split(&self, goal: &Goal, setting: &Setting) -> Option<Vec<Case>> {
        use BinaryOp::*;
        let (cx, meaning) = (self.cx, self.cx.meaning());
        let mut found = Vec::from_iter(goal.first()?.iter().take(1).flat_map(Form::terms));
        for next in 0..MOST_LOOKED_AT {
            let (term, data) = found.get(next).map(|&term| (term, &meaning[term]))?;
            match (&data.op, data.block) {
                _ if !is_readable(meaning, term) => {}
                _ if let Some(same) = setting.value_of(meaning, term) => found.push(meaning.source(same)),
                (Op::Select, _) => return Some(vec![Case::Arm(term, true), Case::Arm(term, false)]),
                (&Op::Binary(op @ (UMin | UMax | SMin | SMax)), _) => {
                    let case = |[own, other]: [Term; 2]| {
                        let pair = if matches!(op, UMin | SMin) { [own, other] } else { [other, own] };
                        Case::Operand(
                            term,
                            Form::ordered(meaning, pair, matches!(op, SMin | SMax), false),
                            own,
                        )
                    };
                    return Some(vec![
                        case([data.args[0], data.args[1]]),
                        case([data.args[1], data.args[0]]),
                    ]);
                }
                (Op::Phi(from), Some(to))
                    if from.len() <= MOST_EDGES
                        && from.iter().all(|&from| {
                            cx.cfg().is_reachable(from) && !cx.cfg().is_retreating(from, to)
                        }) =>
                {
                    let live = from
                        .iter()
                        .filter(|&&from| self.is_taken(from, to))
                        .map(|&from| Case::Edge(from, to));
                    return Some(Vec::from_iter(live)).filter(|cases| !cases.is_empty());
                }
                (
                    Op::Binary(Add | Sub | Mul | Shl | LShr | Or)
                    | Op::PointerAdd
                    | Op::ZeroExtend
                    | Op::SignExtend
                    | Op::Truncate,
                    _,
                ) => {
                    found.extend(data.args.iter().map(|&arg| meaning.source(arg)));
                }
                _ => {}
            }
        }
        None
    }
}

impl<'a> System<'_, 'a> {
    fn prove_any(&mut self, goal: &Goal) -> Option<Vec<Link<'a>>> {
        goal.iter().find_map(|all| {
            all.iter().try_fold(Vec::new(), |links, form| Some([links, self.prove(form)?].concat()))
        })
    }
}
