//! Relations as text, the annotations, and the summary.

use irlens_ir::Block;

use crate::branches::linear::{Form, Reading};
use crate::branches::{Branches, Check};
use crate::flow::Loop;
use crate::report::{Annotation, Place};
use crate::rich;
use crate::view::{Explanation, Piece, Rich, Tone, counted};

/// An annotation names so many invariants, or dead edges.
const MOST_NAMED: usize = 3;

impl Branches<'_> {
    /// Such as `%i + 1 <=u %n`. Where signed and unsigned readings meet, the signed ones are marked.
    pub(super) fn spelled(&self, form: &Form) -> String {
        let may_be_negative =
            |it: &Reading| self.bits.of_term(it.term).is_none_or(|facts| facts.signed().low.is_negative());
        let telling = Vec::from_iter(
            form.parts.iter().map(|part| part.0).filter(may_be_negative).map(|it| it.is_signed),
        );
        let (is_signed, is_mixed) =
            (telling.contains(&true), telling.contains(&true) && telling.contains(&false));
        let is_strict = form.constant == -1 && form.parts.len() > 1;
        let constant = form.constant + i128::from(is_strict);
        let side = |sign: i128| {
            let part = |&(reading, factor): &(Reading, i128)| {
                let name = self.cx.meaning().name(self.cx.function(), reading.term);
                let name = if name.contains(' ') { format!("({name})") } else { name };
                let name = if is_mixed && reading.is_signed { format!("signed({name})") } else { name };
                if factor == sign { name } else { format!("{} * {name}", factor * sign) }
            };
            let is_alone = form.parts.iter().all(|it| it.1.signum() != sign);
            let has_constant = if form.parts.len() == 1 {
                is_alone
            } else {
                constant.signum() == sign || is_alone && constant == 0
            };
            let parts = form
                .parts
                .iter()
                .filter(|it| it.1.signum() == sign)
                .map(part)
                .chain(has_constant.then(|| (constant * sign).to_string()));
            Some(Vec::from_iter(parts).join(" + ")).filter(|text| !text.is_empty()).unwrap_or("0".into())
        };
        let order = if is_mixed || telling.is_empty() {
            ""
        } else if is_signed {
            "s"
        } else {
            "u"
        };
        format!("{} {}{order} {}", side(-1), if is_strict { "<" } else { "<=" }, side(1))
    }

    /// Without those that a stricter one implies, and with two opposite ones as one equation.
    pub(super) fn relations_round(&self, this: Loop) -> Vec<String> {
        let all = Vec::from_iter(self.invariants(this).map(|it| &it.form));
        let relation = |(place, &form): (usize, &&Form)| {
            let opposite = all.iter().position(|&other| *other == form.negation().plus(1));
            let is_implied =
                all.iter().any(|other| other.parts == form.parts && other.constant < form.constant)
                    || opposite.is_some_and(|it| it < place);
            let text = self.spelled(form);
            (!is_implied).then(|| {
                if opposite.is_some() {
                    ["<=u", "<=s", "<="].iter().fold(text, |text, sign| text.replace(sign, "=="))
                } else {
                    text
                }
            })
        };
        all.iter().enumerate().filter_map(relation).collect()
    }

    pub fn place(&self, check: &Check) -> Place {
        self.cx.place_of(check.term).unwrap_or(check.inst.into())
    }

    /// Whether it is settled, and some run may get to it.
    pub fn is_finding(&self, check: &Check) -> bool {
        check.always.is_some() && self.is_live(self.cx.function()[check.inst].block)
    }

    pub(super) fn check_annotation(&self, check: &Check) -> Annotation {
        let label = match check.always {
            Some(true) => Piece::label("always", Tone::Good),
            Some(false) => Piece::label("never", Tone::Good),
            None => Piece::label("open", Tone::Faint),
        };
        let place = self.place(check);
        let subject = place
            .value()
            .is_none()
            .then(|| rich![Piece::Code(self.cx.meaning().expression(self.cx.function(), check.term)), " "]);
        (place, subject.unwrap_or_default().with(label))
    }

    /// For a branch or a switch in live code.
    pub(super) fn exit_annotation(&self, block: Block) -> Option<Annotation> {
        let (cx, last) = (self.cx, self.cx.function().last_inst(block)?);
        let (taken, dead): (Vec<Block>, Vec<Block>) =
            cx.cfg().successors(block).iter().partition(|&&to| self.is_taken(block, to));
        let names = |blocks: &[Block]| {
            Rich::join(blocks.iter().take(MOST_NAMED).map(|&it| cx.block(it)), ", ")
                .with(if blocks.len() > MOST_NAMED { ", …" } else { "" })
        };
        let text = match &taken[..] {
            _ if dead.is_empty() || !self.is_live(block) => return None,
            [] => Piece::label("undefined behaviour", Tone::Bad).into(),
            [only] => rich![Piece::label("always", Tone::Good), " to ", cx.block(*only)],
            _ => rich![Piece::label("never", Tone::Good), " to ", names(&dead)],
        };
        Some((last.into(), text))
    }

    pub(super) fn block_annotation(&self, block: Block) -> Option<Annotation> {
        let relations =
            self.cx.loops().headed_by(block).map(|this| self.relations_round(this)).unwrap_or_default();
        let named = Rich::join(relations.iter().take(MOST_NAMED).map(Piece::code), ", ")
            .with(if relations.len() > MOST_NAMED { ", …" } else { "" });
        match self.is_live(block) {
            true => (!relations.is_empty())
                .then(|| (block.into(), rich![Piece::label("invariant", Tone::Notable), " ", named])),
            false => Some((block.into(), Piece::label("dead", Tone::Faint).into())),
        }
    }

    pub(super) fn listing(&self) -> Vec<Annotation> {
        let of_blocks = self
            .cx
            .function()
            .blocks
            .keys()
            .flat_map(|block| [self.block_annotation(block), self.exit_annotation(block)]);
        self.checks.iter().map(|check| self.check_annotation(check)).chain(of_blocks.flatten()).collect()
    }

    pub(super) fn overview(&self) -> Explanation {
        let (cx, settled) =
            (self.cx, Vec::from_iter(self.checks.iter().filter(|check| self.is_finding(check))));
        let dead = cx.function().blocks.keys().filter(|&block| !self.is_live(block)).count();
        let mut summary = Explanation::new(format!(
            "{} of {} settled, and {} dead",
            settled.len(),
            counted(self.checks.len(), "check"),
            counted(dead, "block")
        ));
        summary.paragraph(match self.checks.is_empty() {
            true => {
                "A check is a compare of integers or pointers, or an overflow flag. This function has none."
            }
            false => "Select a check to see why it is settled, or what it would take.",
        });
        for check in settled {
            let subject =
                self.place(check).value().map_or_else(|| cx.inst(check.inst), |value| cx.value(value));
            summary.line(0, rich![subject, " ", self.check_annotation(check).1]);
        }
        summary
    }
}
