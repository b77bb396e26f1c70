//! Finds in a line what a diff leaves out, and the things that it names besides values and blocks.

use std::ops::Range;

use irlens_ir::{Name, OperandKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Listing, Patch};
use super::noise::{Ignored, Noise, is_debug_line, without_hashes, words};
use super::numbered::{Numbered, is_number};
use super::things::Thing;
use crate::context::Context;
use crate::meaning::Effects;
use crate::rename::Hash;
use crate::target::Target;
use crate::target::table::Role;

/// What a version's text is read with.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub ignored: Ignored,
    pub numbered: &'a Numbered,
    /// Whether the other text has a Rust symbol too, hashes and all.
    pub is_shared_symbol: &'a dyn Fn(&str) -> bool,
    /// What each name of the function's IR is compared as. None if the text lacks that IR.
    pub ir_names: Option<&'a FxHashMap<String, String>>,
    /// The function's name, if it is compared with a twin of another name.
    pub own_name: Option<&'a str>,
}

pub(super) struct Scanner<'a> {
    around: Surroundings<'a>,
    is_mir: bool,
    /// The target, and the roots that a calling convention or an opcode fixes, if others may be exchanged.
    exchange: Option<(Target, FxHashSet<Name>)>,
    things: FxHashMap<String, usize>,
    counts: FxHashMap<String, usize>,
}

impl<'a> Scanner<'a> {
    /// Without a function, it reads what lies outside them.
    pub fn new(cx: Option<&Context>, around: Surroundings<'a>) -> Scanner<'a> {
        let machine = cx.filter(|cx| cx.function().is_mir());
        let exchange =
            machine.filter(|_| around.ignored.has(Noise::Registers)).map(|cx| (cx.target(), fixed_roots(cx)));
        Scanner {
            around,
            is_mir: machine.is_some(),
            exchange,
            things: FxHashMap::default(),
            counts: FxHashMap::default(),
        }
    }

    /// The patches for a line that starts at this offset, in order. New things are added to the listing.
    pub fn scan(&mut self, line: &str, offset: usize, listing: &mut Listing) -> Vec<Patch<'a>> {
        let (ignored, numbered) = (self.around.ignored, self.around.numbered);
        let mut patches: Vec<Patch> = Vec::new();
        let at = |part: Range<usize>| offset + part.start..offset + part.end;
        let whole = match line.trim_start() {
            code if ignored.has(Noise::Debug)
                && (is_debug_line(code) || numbered.defines_debug_node(code)) =>
            {
                Some(Noise::Debug)
            }
            // They follow from the code, and their order is that of the registers.
            code if self.exchange.is_some() && code.starts_with("liveins: $") => Some(Noise::Registers),
            _ => None,
        };
        if let Some(noise) = whole {
            listing.leave_out(noise, line.trim());
            return vec![Patch::text(at(0..line.len()), "")];
        }
        for word in words(line) {
            if patches.last().is_some_and(|last| last.range.end > offset + word.start) {
                continue;
            }
            let text = &line[word.clone()];
            if let Some((noise, part)) =
                self.dropped(line, word.clone()).filter(|&(noise, _)| ignored.has(noise))
            {
                listing.leave_out(noise, &line[part.clone()]);
                patches.push(Patch::text(at(part), ""));
            } else if let Some((prefix, name)) = self.ir_name(text) {
                patches.push(Patch::text(at(word.start + prefix..word.end), name));
            } else if let Some(thing) = self.thing(text, listing) {
                patches.push(Patch { slot: Some((thing, false)), ..Patch::text(at(word), "") });
            }
        }
        patches
    }

    fn dropped(&self, line: &str, word: Range<usize>) -> Option<(Noise, Range<usize>)> {
        let (text, rest) = (&line[word.clone()], &line[word.end..]);
        if let Some(part) = self.around.numbered.debug_part(line, word.clone()) {
            return Some((Noise::Debug, part));
        }
        match text {
            _ if !self.is_mir => None,
            "killed" | "dead" if rest.starts_with(' ') => Some((Noise::Liveness, word.start..word.end + 1)),
            "name" if line[..word.start].trim_start().starts_with("- { id: ") => {
                Some((Noise::IrNames, word.start..word.end + rest.find(',')? + 1))
            }
            _ => {
                let (number, _) = text.strip_prefix("%stack.")?.split_once('.')?;
                Some((Noise::IrNames, word.start + "%stack.".len() + number.len()..word.end))
            }
        }
    }

    /// Where in `%ir.5` or `%ir-block.loop` the name starts, and what it is compared as.
    fn ir_name(&self, word: &str) -> Option<(usize, &'a str)> {
        let name = word.strip_prefix("%ir.").or(word.strip_prefix("%ir-block.")).filter(|_| self.is_mir)?;
        Some((word.len() - name.len(), self.around.ir_names?.get(name)?))
    }

    fn thing(&mut self, word: &str, listing: &mut Listing) -> Option<usize> {
        if !word.starts_with(['!', '#', '@', '%', '$', '_']) && Some(word) != self.around.own_name {
            return None;
        }
        if let Some(&known) = self.things.get(word) {
            return Some(known);
        }
        let thing = self
            .describe(word)
            .filter(|thing| thing.noise.is_none_or(|noise| self.around.ignored.has(noise)))?;
        listing.things.push(thing);
        self.things.insert(word.into(), listing.things.len() - 1);
        Some(listing.things.len() - 1)
    }

    fn describe(&mut self, word: &str) -> Option<Thing> {
        let fixed = |stable: &str, noise| Thing {
            stable: stable.into(),
            written: word.into(),
            is_fixed: true,
            class: Hash::of(stable),
            noise,
            root: None,
        };
        let (symbol, sigil) =
            (word.trim_start_matches('@').trim_matches('"'), if word.starts_with('@') { "@" } else { "" });
        let numbers = if word.starts_with('@') { Noise::ConstantNumbers } else { Noise::MetadataNumbers };
        let (class, noise) = match word {
            _ if Some(symbol) == self.around.own_name => {
                return Some(fixed(&format!("{sigil}(itself)"), None));
            }
            _ if let Some(stable) = self.around.numbered.name_of(word) => {
                return Some(fixed(stable, Some(numbers)));
            }
            _ if let Some(name) = word.strip_prefix('$') => return self.register(name),
            _ if is_number(word) => (word[..1].to_owned(), numbers),
            _ if word.starts_with("%ir") && self.is_mir && self.around.ir_names.is_none() => {
                (format!("{}.", word.split_once('.')?.0), Noise::IrNames)
            }
            _ => {
                let path = without_hashes(word).filter(|_| !(self.around.is_shared_symbol)(symbol))?;
                (format!("{sigil}{path}"), Noise::SymbolHashes)
            }
        };
        let count = self.counts.entry(class.clone()).and_modify(|count| *count += 1).or_default();
        Some(Thing {
            is_fixed: false,
            class: Hash::of(&class),
            ..fixed(&format!("{class}n{count}"), Some(noise))
        })
    }

    fn register(&self, name: &str) -> Option<Thing> {
        let (target, fixed) = self.exchange.as_ref()?;
        let register =
            target.register(name).filter(|it| matches!(it.role, Role::Ordinary | Role::PerLane))?;
        let [root] = &register.roots[..] else { return None };
        let is_saved = target.table().layout.is_callee_saved(root);
        let bank = target.width_of_register(root).unwrap_or(0);
        let class = [register.width, register.offset, bank, is_saved.into()].map(u64::from).into_iter();
        (!fixed.contains(root)).then(|| Thing {
            stable: format!("${name}"),
            written: format!("${name}"),
            is_fixed: false,
            class: class.fold(Hash::of("$"), Hash::number),
            root: Some(root.clone()),
            noise: Some(Noise::Registers),
        })
    }
}

/// The registers that arguments and results are in, that an opcode names, and that are halves of a pair.
fn fixed_roots(cx: &Context) -> FxHashSet<Name> {
    let (function, target) = (cx.function(), cx.target());
    let mut names: Vec<&Name> = function.blocks.values().take(1).flat_map(|entry| &entry.live_ins).collect();
    for inst in function.insts.keys() {
        let row = target.row(function.opcode_name(inst));
        let is_bound = row.is_none_or(|row| {
            row.effects.intersects(Effects::CALL | Effects::CONTROL) || row.implicit_count > 0
        });
        names.extend(row.iter().flat_map(|row| &row.registers).map(|named| &named.name));
        for operand in function.operands_of(inst) {
            if let OperandKind::Physical(name) = &operand.kind
                && (is_bound && operand.is_implicit()
                    || target.register(name).is_some_and(|it| it.roots.len() > 1))
            {
                names.push(name);
            }
        }
    }
    names.into_iter().filter_map(|name| target.register(name)).flat_map(|register| register.roots).collect()
}
