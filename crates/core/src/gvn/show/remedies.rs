//! Promises and switches that would remove a load or let it be hoisted. Only those are offered with which a new run does so.

use std::sync::Arc;

use irlens_ir::{Attribute, AttributeArgument, Detail, Function, Inst, Span, Value, ValueKind};

use super::Narrator;
use super::hoisting::Hoisting;
use super::obstacles::Runs;
use crate::context::Context;
use crate::gvn::events::Recorder;
use crate::gvn::pass::{Pass, Switches};
use crate::gvn::scoped::Position;
use crate::gvn::table::Operator;
use crate::gvn::{LOAD_PRE, MEMORY_STATE};
use crate::meaning::{CallSite, Term};
use crate::memory::Verdict;
use crate::report::needed;
use crate::rewrite::{Edit, Rewriter, can_append_to};
use crate::rich;
use crate::view::{Explanation, Piece, Rich, Switch, ordinal};

/// So many arguments and so many writes are tried.
const MOST_SUSPECTS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Removed,
    Hoisted,
}

#[derive(Clone, PartialEq)]
enum Remedy {
    Switch(&'static Switch),
    /// An attribute, where it goes, and how the source says it.
    Promise(Site, &'static str, AttributeArgument, &'static str),
}

#[derive(Clone, Copy, PartialEq)]
enum Site {
    Parameter(usize),
    Call(Inst),
    Argument(Inst, usize),
}

impl Narrator<'_> {
    pub(super) fn offer_remedies(
        &self,
        load: Term,
        goal: Goal,
        writes: &[(Inst, Verdict)],
        explanation: &mut Explanation,
    ) {
        let (runs, all) = (Runs::for_size(self.function.insts.len()), self.candidates(load, writes));
        let suffice =
            |remedies: &[Remedy]| !remedies.is_empty() && runs.take() && self.works(remedies, load, goal);
        // Each set is as small as can be. The next one must do without the first promise of this one.
        let (mut left, mut sets) = (all, Vec::new());
        while let Some(set) = needed(left.clone(), suffice).filter(|_| runs.take()) {
            let spent = set.iter().find(|remedy| matches!(remedy, Remedy::Promise(..))).cloned();
            left.retain(|remedy| spent.as_ref().is_some_and(|spent| spent != remedy));
            sets.push(set);
        }
        sets.sort_by_key(Vec::len);
        let mut offers: Vec<Rich> = sets.iter().map(|set| self.offer(set)).collect();
        offers.extend(self.local_copy(load).filter(|_| !writes.is_empty()));
        if !offers.is_empty() {
            explanation.heading(if goal == Goal::Removed {
                "What would remove it"
            } else {
                "What would let it be hoisted"
            });
            if !writes.is_empty() {
                explanation.paragraph("Each line works by itself. A change of the text is a promise, and it is for you to know that it is true.");
            }
        }
        offers.into_iter().for_each(|offer| explanation.line(0, offer));
    }

    /// Those that stand first are let go first.
    fn candidates(&self, load: Term, writes: &[(Inst, Verdict)]) -> Vec<Remedy> {
        let (function, mut all) = (self.function, Vec::new());
        let text = |text: &str| AttributeArgument::Text(text.into());
        let is_open = |inst: Inst| CallSite::of(self.cx, inst).filter(|site| site.intrinsic.is_none());
        for &(write, verdict) in writes.iter().take(MOST_SUSPECTS) {
            if is_open(write).is_some() && function[write].result().is_some() {
                all.push(match verdict.is_about_errno() {
                    true => Remedy::Promise(Site::Call(write), "memory", text("none"), "`-fno-math-errno`"),
                    false => Remedy::Promise(
                        Site::Call(write),
                        "memory",
                        text("read"),
                        "`__attribute__((pure))` on the function",
                    ),
                });
            }
            for (call, site) in
                verdict.escape().into_iter().chain([write]).filter_map(|call| Some((call, is_open(call)?)))
            {
                for (index, _) in site.pointer_arguments().take(MOST_SUSPECTS) {
                    let promises = [
                        (
                            "readonly",
                            AttributeArgument::None,
                            "a callee that only reads through the parameter",
                        ),
                        ("captures", text("none"), "`__attribute__((noescape))` on the parameter"),
                    ];
                    let excluded = |name| {
                        site.parameter_has(index, name)
                            || name == "readonly"
                                && ["readnone", "writeonly", "writable"]
                                    .iter()
                                    .any(|other| site.parameter_has(index, other))
                    };
                    let promises = promises.into_iter().filter(|&(name, ..)| !excluded(name));
                    all.extend(promises.map(|(name, argument, source)| {
                        Remedy::Promise(Site::Argument(call, index), name, argument, source)
                    }));
                }
            }
        }
        let is_pointer = |&(_, &argument): &(usize, &Value)| {
            function[argument].ty.is_pointer() && !function[argument].span.is_empty()
        };
        let pointers = function
            .arguments
            .iter()
            .enumerate()
            .filter(is_pointer)
            .filter(|_| function.signature.is_some() && !writes.is_empty());
        all.extend(pointers.take(MOST_SUSPECTS).map(|(index, _)| {
            Remedy::Promise(Site::Parameter(index), "noalias", AttributeArgument::None, "`restrict`")
        }));
        all.extend(self.dereferenceable(load));
        let switches = [(&LOAD_PRE, self.switches.load_pre), (&MEMORY_STATE, self.switches.memory_state)];
        all.extend(
            switches.into_iter().filter(|&(_, is_on)| !is_on).map(|(switch, _)| Remedy::Switch(switch)),
        );
        all.into_iter().fold(Vec::new(), |mut distinct, remedy| {
            distinct.extend((!distinct.contains(&remedy)).then_some(remedy));
            distinct
        })
    }

    fn dereferenceable(&self, load: Term) -> Option<Remedy> {
        let address = self.address_read_by(load)?;
        let Operator::Unique(root) = self.table[address.root].expression.operator else { return None };
        let parameter = &self.function[self.meaning.value_of(root)?];
        let (ValueKind::Argument(index), false) =
            (&parameter.kind, parameter.span.is_empty() || self.function.signature.is_none())
        else {
            return None;
        };
        let bytes = AttributeArgument::Number(
            u64::try_from(address.offset).ok()? + self.size_of(&self.type_of(load))?,
        );
        Some(Remedy::Promise(
            Site::Parameter(*index as usize),
            "dereferenceable",
            bytes,
            "a reference, or `[static 1]` in C",
        ))
    }

    fn works(&self, remedies: &[Remedy], load: Term, goal: Goal) -> bool {
        let (mut function, mut switches) =
            (self.function.clone(), Switches { numbers_stores: false, ..self.switches });
        for remedy in remedies {
            match remedy {
                Remedy::Switch(switch) if switch.name == LOAD_PRE.name => switches.load_pre = true,
                Remedy::Switch(_) => switches.memory_state = true,
                Remedy::Promise(site, name, argument, _) => {
                    let attribute =
                        Attribute { name: (*name).into(), argument: argument.clone(), span: Span::default() };
                    site.attributes(&mut function)
                        .into_iter()
                        .for_each(|list| list.insert(0, attribute.clone()));
                }
            }
        }
        let cx = Context::new(self.cx.module(), self.cx.index(), Arc::new(function));
        let pass = Pass::run(&cx, switches, Recorder::deaf());
        pass.draft.replacements[load].is_some()
            || goal == Goal::Hoisted && Hoisting::of(&pass, load).is_some_and(|it| it.is_possible())
    }

    fn offer(&self, remedies: &[Remedy]) -> Rich {
        let (cx, function) = (self.cx, self.function);
        let (mut phrases, mut sources, mut switches, mut edits) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for remedy in remedies {
            let (site, name, argument, source) = match remedy {
                Remedy::Promise(site, name, argument, source) => (*site, name, argument, *source),
                Remedy::Switch(switch) => {
                    phrases.push(Piece::Code(format!("--{}=on", switch.name)).into());
                    switches.push((switch.name.into(), "on".into()));
                    continue;
                }
            };
            let spelled = match argument {
                AttributeArgument::Text(text) => format!("{name}({text})"),
                AttributeArgument::Number(number) => format!("{name}({number})"),
                _ => (*name).into(),
            };
            let place = match site {
                Site::Parameter(index) => rich![cx.value(function.arguments[index])],
                Site::Call(call) => cx.inst(call).into(),
                Site::Argument(call, index) => {
                    rich![format!("the {} argument of ", ordinal(index as u64 + 1)), cx.inst(call)]
                }
            };
            edits.push(site.edit(function, &spelled));
            phrases.push(rich![Piece::Code(spelled), " on ", place]);
            sources.extend((!sources.contains(&source)).then_some(source));
        }
        let source = if sources.is_empty() {
            Rich::default()
        } else {
            rich![" In the source: ", Rich::join(sources, ", and "), "."]
        };
        rich![Rich::join(phrases, " and "), ".", source, " ", cx.apply_button(switches, edits)]
    }

    /// Uses the value of an earlier load of the same address, or reads it once before the loop.
    fn local_copy(&self, load: Term) -> Option<Rich> {
        let (cx, function, value) = (self.cx, self.function, self.ir_value(load)?);
        let (inst, address) =
            (self.meaning[load].inst.filter(|&inst| self.is_plain(inst))?, self.address_read_by(load)?);
        let is_earlier = |&&other: &&Term| {
            other != load
                && self.type_of(other) == self.type_of(load)
                && self.is_defined_at(other, Position::before(function, inst))
        };
        let mut rewriter = Rewriter::new(cx, [inst]);
        let (name, phrase) = match self.reads.staying.get(&address)?.iter().rev().find(is_earlier) {
            Some(&earlier) => {
                (rewriter.value(self.ir_value(earlier)?), rich!["Using ", cx.term(earlier), " again"])
            }
            None => {
                let this = cx.loops().innermost(function[inst].block)?;
                let &[before] = &cx.loops()[this].entering[..] else { return None };
                let pointer = function
                    .inputs_of(inst)
                    .next()
                    .filter(|&it| self.is_defined_at(it.into(), Position::end_of(before)))?;
                let name = rewriter.fresh_name("copy");
                let line = format!(
                    "{name} = load {}, {} {}",
                    function[value].ty,
                    function[pointer].ty,
                    rewriter.value(pointer)
                );
                let align = self
                    .meaning
                    .alignment(function, load)
                    .map(|align| format!(", align {align}"))
                    .unwrap_or_default();
                rewriter.add_before(
                    function.last_inst(before).filter(|_| can_append_to(function, before))?,
                    &(line + &align),
                );
                (name, rich!["Loading it once, at the end of ", cx.block(before)])
            }
        };
        let edits = rewriter.finish(|_, used, _| (used == value).then(|| name.clone()));
        Some(rich![phrase, ". In the source: a local copy. ", cx.apply_button(Vec::new(), edits)])
    }
}

impl Site {
    fn attributes(self, function: &mut Function) -> Option<&mut Vec<Attribute>> {
        let list = match self {
            Site::Parameter(_) => &mut function.signature.as_mut()?.attributes,
            Site::Call(call) | Site::Argument(call, _) => {
                let Detail::Call(call) = &mut function.insts[call].detail else { return None };
                &mut call.attributes
            }
        };
        let (Site::Parameter(index) | Site::Argument(_, index)) = self else {
            return Some(&mut list.function);
        };
        list.parameters.resize(list.parameters.len().max(index + 1), Vec::new());
        Some(&mut list.parameters[index])
    }

    fn edit(self, function: &Function, attribute: &str) -> Edit {
        match self {
            Site::Parameter(index) => {
                Edit::insert(function[function.arguments[index]].span.start, format!("{attribute} "))
            }
            Site::Argument(call, index) => {
                Edit::insert(function.call_arguments(call)[index].span.start, format!("{attribute} "))
            }
            Site::Call(call) => {
                let last =
                    function.call_arguments(call).last().unwrap_or(&function.operands_of(call)[0]).span.end;
                let closing = function.text[last as usize..].find(')').unwrap_or(0) as u32;
                Edit::insert(last + closing + 1, format!(" {attribute}"))
            }
        }
    }
}
