//! What is shown of the names: annotations, the summary, and why a value has its name.

use irlens_ir::{Block, Inst, OperandKind, Value};
use rustc_hash::FxHashMap;

use super::hash::Digits;
use super::ingredients::{Gives, Ingredient, Part, Recipe, Role, slot_parts};
use super::kept::Kept;
use super::naming::{StableName, kept_by};
use super::scheme::{RESULT_TYPES, SYMBOLS, Scheme, Symbols};
use super::scopes::{self, Basis, Scope};
use super::{Names, Naming};
use crate::report::{Annotation, Focus, Place};
use crate::rich;
use crate::view::{Action, Explanation, Piece, Rich, Tone};

pub(super) const INGREDIENT_COLUMNS: &[&str] = &["Part", "Gives", "Used"];

/// Longer lists of collisions are cut.
const MOST_LISTED: usize = 12;

pub(super) fn kept_label(cause: Kept) -> Piece {
    Piece::label(format!("kept: {}", cause.reason()), Tone::Faint)
}

impl Names<'_> {
    pub(super) fn recipe(&self) -> Recipe<'_> {
        Recipe { cx: self.cx, scheme: self.scheme, scopes: &self.naming.scopes }
    }

    /// The names without the switches that the user flipped, if any is.
    fn usual_naming(&self) -> Option<Naming> {
        let usual = Scheme::usual(self.scheme.is_precise);
        (usual != self.scheme).then(|| Naming::of(self.cx, usual))
    }

    /// The sets of values that share a block and a hash, in the text's order.
    fn collisions(&self) -> Vec<Vec<Value>> {
        let mut places = FxHashMap::<(Scope, Digits), usize>::default();
        let mut groups = Vec::<Vec<Value>>::new();
        for (value, name) in self.naming.in_text_order(self.cx.function()) {
            let place = *places.entry((name.scope, name.digits)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(value);
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    pub(super) fn annotate(&self) -> Vec<Annotation> {
        let function = self.cx.function();
        let usual = self.usual_naming();
        let collisions = self.collisions();
        let tags: FxHashMap<Value, u32> = collisions
            .iter()
            .zip(1..)
            .flat_map(|(group, tag)| group.iter().map(move |&value| (value, tag)))
            .collect();
        let names = self.naming.in_text_order(function).map(|(value, name)| {
            let mut parts = vec![Piece::code(format!("%{name}"))];
            parts.extend(
                tags.get(&value).map(|&tag| Piece::label(format!("collision {tag}"), Tone::Group(tag))),
            );
            if usual.as_ref().is_some_and(|usual| usual.name(value) != Some(name)) {
                parts.push(Piece::label("changed", Tone::Notable));
            }
            (value.into(), Rich::join(parts, " "))
        });
        let with_results = function.insts.keys().filter(|&inst| function[inst].result().is_some());
        let kept = with_results
            .filter_map(|inst| Some((inst.into(), kept_label(kept_by(self.cx, self.scheme, inst)?).into())));
        let labelled = function.blocks.keys().filter(|&block| !function[block].span.is_empty());
        names.chain(kept).chain(labelled.map(|block| (block.into(), self.scope_label(block)))).collect()
    }

    pub(super) fn summarise(&self) -> Explanation {
        let mut summary = Explanation::new("Names from hashes");
        summary.paragraph(format!("{}.", self.counter_share(&self.naming)));
        if let Some(usual) = self.usual_naming() {
            let names = self.naming.in_text_order(self.cx.function());
            let changed = names.filter(|&(value, name)| usual.name(value) != Some(name)).count();
            summary.paragraph(format!(
                "The switches changed {changed} of them. Without: {}.",
                self.counter_share(&usual)
            ));
        }
        let other = Naming::of(self.cx, Scheme::usual(!self.scheme.is_precise));
        let other_mode = if self.scheme.is_precise { "LLVM" } else { "precise" };
        summary.paragraph(format!("In {other_mode} mode, {}.", self.counter_share(&other)));

        let mut collisions: Vec<_> = (1..).zip(self.collisions()).collect();
        collisions.sort_by_key(|(_, group)| std::cmp::Reverse(group.len()));
        if !collisions.is_empty() {
            summary.heading("The largest collisions");
        }
        for (tag, group) in collisions.iter().take(MOST_LISTED) {
            summary.line(
                0,
                rich![Piece::label(format!("collision {tag}"), Tone::Group(*tag)), " ", self.values(group)],
            );
        }
        summary
    }

    fn counter_share(&self, naming: &Naming) -> String {
        let counters: Vec<u32> =
            naming.in_text_order(self.cx.function()).map(|(_, name)| name.counter).collect();
        let counted = counters.iter().filter(|&&counter| counter > 1).count();
        let percent = 100.0 * counted as f64 / counters.len().max(1) as f64;
        format!("{counted} of {} names ({percent:.0}%) needed a counter", counters.len())
    }

    fn values(&self, values: &[Value]) -> Rich {
        let listed = Rich::join(values.iter().take(MOST_LISTED).map(|&value| self.cx.value(value)), ", ");
        match values.len().saturating_sub(MOST_LISTED) {
            0 => listed,
            more => listed.with(format!(" and {more} more")),
        }
    }

    pub(super) fn scope_label(&self, block: Block) -> Rich {
        match self.scheme.is_precise || self.cx.cfg().is_reachable(block) {
            true => Piece::label(format!("bb{}_", self.naming.scope(block)), Tone::Faint).into(),
            false => Piece::label("unreachable", Tone::Faint).into(),
        }
    }

    pub(super) fn scope_sentence(&self, block: Block) -> Rich {
        let cx = self.cx;
        if !self.scheme.is_precise && !cx.cfg().is_reachable(block) {
            return rich![cx.block(block), " is unreachable, so reverse post-order never comes to it."];
        }
        let (scope, basis) = self.naming.scopes[block];
        let landmark = || Piece::code(scopes::landmark(cx.function(), block).map_or("", |(name, _)| name));
        let cause = match basis {
            Basis::Place => rich!["its place in reverse post-order"],
            Basis::Name => rich!["a hash of its name, ", landmark()],
            Basis::Symbol => rich!["a hash of the first symbol in it, ", landmark()],
            Basis::WayFrom(from) => rich!["a hash of the way to it through ", cx.block(from)],
            Basis::JoinBelow(above) => rich!["a hash of its being where paths meet below ", cx.block(above)],
            Basis::Unreachable => rich!["a hash of its shape, as nothing leads to it"],
        };
        rich!["Names in ", cx.block(block), format!(" start with `bb{scope}_`: "), cause, "."]
    }

    pub(super) fn explain(&self, focus: Focus) -> Explanation {
        let (cx, function) = (self.cx, self.cx.function());
        if let Some((value, name)) =
            focus.place.value().and_then(|value| Some((value, self.naming.name(value)?)))
        {
            return self.explain_name(value, name, focus.other);
        }
        let (subject, sentence) = match (focus.place, focus.place.inst(function)) {
            (Place::Block(block), _) => return Explanation::new(self.scope_sentence(block)),
            (Place::Inst(inst), _) => (
                cx.inst(inst),
                "It defines no virtual register or value, so there is nothing to name.".into(),
            ),
            (Place::Value(value), inst) => match inst.and_then(|inst| kept_by(cx, self.scheme, inst)) {
                Some(cause) => (
                    cx.value(value),
                    format!(
                        "mir-namer passes over its instruction, because {}. Precise mode names it.",
                        cause.reason()
                    ),
                ),
                None => (cx.value(value), "No instruction defines it, so there is nothing to hash.".into()),
            },
        };
        let mut why = Explanation::new(rich![subject, " gets no new name"]);
        why.paragraph(sentence);
        why
    }

    fn explain_name(&self, value: Value, name: StableName, other: Option<Value>) -> Explanation {
        let (cx, function) = (self.cx, self.cx.function());
        let mut why = Explanation::new(rich!["Why is ", cx.value(value), format!(" called `%{name}`?")]);
        why.paragraph(self.scope_sentence(function[name.inst].block));
        why.paragraph(format!(
            "The hash `{}` comes from these parts. Metadata and other attachments never count.",
            name.digits
        ));
        why.table(INGREDIENT_COLUMNS, self.ingredient_rows(name.inst));
        if let Some(usual) =
            self.usual_naming().and_then(|usual| usual.name(value)).filter(|usual| *usual != name)
        {
            why.paragraph(format!("Without the flipped switches it is `%{usual}`."));
        }
        if function.machine.as_ref().is_some_and(|machine| machine.number_bound.contains(&value)) {
            why.paragraph("The rewritten text keeps its number, since the header says more of it than llc can read of a named register.");
        }
        let group = self.collisions().into_iter().find(|group| group.contains(&value)).unwrap_or_default();
        let rivals: Vec<Value> = group.into_iter().filter(|&rival| rival != value).collect();
        if !rivals.is_empty() {
            why.heading(rich!["It collides with ", self.values(&rivals)]);
            why.paragraph(suffix_sentence(name));
        }
        let other =
            other.or(rivals.first().copied()).and_then(|other| Some((other, self.naming.name(other)?)));
        if let Some((other, other_name)) = other {
            self.compare((value, name), (other, other_name), &mut why);
        }
        why
    }

    /// Says why two instructions' hashes are equal, or where they part.
    fn compare(
        &self,
        (value, name): (Value, StableName),
        (other, other_name): (Value, StableName),
        why: &mut Explanation,
    ) {
        let cx = self.cx;
        if name.inst == other_name.inst {
            return why.paragraph(rich![cx.value(other), " is a result of the same instruction."]);
        }
        let [ours, theirs] = [name.inst, other_name.inst].map(|inst| self.recipe().list(inst));
        let row = |(left, right): (&Ingredient, &Ingredient)| {
            let shown = |inst, it: &Ingredient| rich![self.part(inst, it.part), " gives ", self.gives(it)];
            let (left_shown, right_shown) = (shown(name.inst, left), shown(other_name.inst, right));
            let is_own_name = matches!(left.part, Part::Result(_)) && left.gives == right.gives;
            (left_shown != right_shown && !is_own_name)
                .then(|| vec![left_shown, right_shown, role_label(left.role).into()])
        };
        let rows: Vec<_> = ours.iter().zip(&theirs).filter_map(row).collect();
        let hash = |list: &[Ingredient]| {
            let hashed = list.iter().filter(|it| it.role == Role::Hashed);
            hashed.fold(super::Hash::default(), |hash, it| it.gives.mixed_into(hash))
        };
        why.paragraph(
            match (name.digits == other_name.digits, hash(&ours) == hash(&theirs), rows.is_empty()) {
                (false, ..) => rich!["Its hash is not that of ", cx.value(other), ". They differ in:"],
                (_, false, _) => {
                    rich!["Its digits are those of ", cx.value(other), " by chance. They differ in:"]
                }
                (.., true) => rich!["It has all the same parts as ", cx.value(other), "."],
                _ => rich!["It differs from ", cx.value(other), " only in what the hash does not see:"],
            },
        );
        if !rows.is_empty() {
            why.table(&[&cx.function().value_name(value), &cx.function().value_name(other), "Used"], rows);
        }
        self.offer_switches(&ours, &theirs, why);
    }

    /// Buttons for the switches that would end a collision.
    fn offer_switches(&self, ours: &[Ingredient], theirs: &[Ingredient], why: &mut Explanation) {
        let source = |operand: &irlens_ir::Operand| self.cx.function().source(operand.span);
        let mut pairs = ours.iter().zip(theirs);
        let types_differ = pairs
            .clone()
            .any(|(left, right)| matches!(left.part, Part::Result(_)) && left.gives != right.gives);
        let symbols_differ = pairs.any(|pair| match (pair.0.part, pair.1.part) {
            (Part::Operand(left), Part::Operand(right)) => {
                matches!(
                    left.kind,
                    OperandKind::Global { .. } | OperandKind::Symbol { .. } | OperandKind::Block(_)
                ) && source(left) != source(right)
            }
            _ => false,
        });
        let button = |label, switch: &str, value: &str| {
            Piece::button(label, Action::Set { switch: switch.into(), value: value.into() })
        };
        if types_differ && !self.scheme.hashes_result_types {
            why.paragraph(button("Hash the results' types", RESULT_TYPES.name, "on"));
        }
        if symbols_differ && self.scheme.symbols == Symbols::Nothing {
            why.paragraph(button("Hash the names of blocks and symbols", SYMBOLS.name, "names"));
        }
    }

    pub(super) fn ingredient_rows(&self, inst: Inst) -> Vec<Vec<Rich>> {
        let row =
            |it: &Ingredient| vec![self.part(inst, it.part), self.gives(it), role_label(it.role).into()];
        self.recipe().list(inst).iter().map(row).collect()
    }

    fn part(&self, inst: Inst, part: Part) -> Rich {
        let function = self.cx.function();
        match part {
            Part::Opcode => "the opcode".into(),
            Part::Flags if function[inst].flags_span.is_empty() => "no flags".into(),
            Part::Flags => Piece::code(function.source(function[inst].flags_span)).into(),
            Part::Result(value) => rich!["the result ", self.cx.value(value)],
            Part::Operand(operand) => match operand.kind {
                OperandKind::Value(value) => self.cx.value(value).into(),
                OperandKind::Block(block) => self.cx.block(block).into(),
                _ => Piece::code(function.source(operand.span)).into(),
            },
            Part::Subregister => "a subregister".into(),
            Part::Named(name) => name.into(),
        }
    }

    fn gives(&self, ingredient: &Ingredient) -> Rich {
        let is_phi =
            |value| self.cx.function().definition(value).is_some_and(|inst| self.cx.function().is_phi(inst));
        match (ingredient.gives, ingredient.part) {
            (Gives::Nothing, Part::Operand(operand)) if operand.value().is_some_and(is_phi) => {
                "0, which is the opcode of `PHI`".into()
            }
            (Gives::Nothing, Part::Operand(_)) => "0, like any of its kind".into(),
            (Gives::Nothing, _) => "nothing".into(),
            (Gives::Number(number), _) => number.to_string().into(),
            (Gives::Bits(bits, _), _) => format!("the bits `{bits:#x}`").into(),
            (Gives::Text(text), _) => Piece::code(text).into(),
            (Gives::DefinedBy(opcode), _) => rich!["its opcode, ", Piece::code(opcode)],
            (Gives::Argument(index), _) => format!("its place, {index}").into(),
            (Gives::Slot(slot, _), _) => {
                format!("{} index {}", slot_parts(slot).0, slot_parts(slot).1).into()
            }
            (Gives::Type(ty), _) => Piece::code(ty).into(),
            (Gives::Address(address), _) => format!("the address `0x55{}0`", address.digits(8)).into(),
            (Gives::Block(scope), _) => format!("its prefix, `bb{scope}`").into(),
        }
    }
}

fn role_label(role: Role) -> Piece {
    match role {
        Role::Hashed => Piece::label("hashed", Tone::Good),
        Role::BreaksTies => Piece::label("only in a tie", Tone::Plain),
        Role::LeftOut => Piece::label("left out", Tone::Faint),
    }
}

fn suffix_sentence(name: StableName) -> String {
    let context = "a hash of the parts held back for a tie, and of the instructions that define its operands";
    match (name.context, name.counter) {
        (None, 1) => "It is the first of them in its block.".into(),
        (None, counter) => format!(
            "It is number {counter} of them, and that counter shifts if an equal hash is added above it."
        ),
        (Some(digits), 1) => format!("`_{digits}` tells it apart: {context}."),
        (Some(digits), counter) => {
            format!("`_{digits}` is {context}. That is not new either, so it takes counter {counter}.")
        }
    }
}
