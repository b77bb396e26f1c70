//! A target's registers: their widths, and how they overlap.

use irlens_ir::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::{Width, matches};

/// No register file is larger, and the bound keeps the number of registers in a function small.
const MOST_REGISTERS: u32 = 1024;

#[derive(Default)]
pub(crate) struct Layout {
    classes: Vec<(Name, Width)>,
    /// By name, in which `#` stands for a number.
    registers: FxHashMap<Name, Declared>,
    /// Each index's offset and width.
    subregisters: FxHashMap<Name, (u32, u32)>,
    /// The indices whose writes do not keep the rest of a virtual register.
    overwriting: FxHashMap<Name, Upper>,
    /// Patterns of register masks, each with registers that it preserves.
    preserved: Vec<(Name, Vec<Name>)>,
    /// Patterns of opcodes that treat the rest of a result's root otherwise than its declaration says.
    exceptions: Vec<(Name, Upper)>,
}

struct Declared {
    width: Width,
    root: Name,
    /// How many roots in a row it covers.
    span: u32,
    offset: u32,
    upper: Upper,
    role: Role,
}

/// A physical register, as bits of the largest registers that it is a part of.
#[derive(Clone)]
pub(crate) struct Register {
    /// Lowest first. Each holds an equal share of the bits.
    pub roots: SmallVec<[Name; 1]>,
    pub offset: u32,
    /// 0 for flags, and where it is not known.
    pub width: u32,
    pub upper: Upper,
    pub role: Role,
}

/// What a write does to the rest of the root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Upper {
    Lost,
    Zeroed,
    Kept,
    /// As after `undef %1.sub_32 = …`.
    Undefined,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Ordinary,
    /// A stack pointer or a mode, which is not worth a PHI.
    Reserved,
    Flags,
    Zero,
    /// A program counter that only stands beside a symbol, which then is the whole address.
    Counter,
    /// It has a value in each lane, and a write reaches only the active lanes.
    PerLane,
    /// It says which lanes are active.
    LaneMask,
}

impl Layout {
    pub(super) fn declare(&mut self, keyword: &str, line: &str) {
        let words: SmallVec<[&str; 8]> = line.split_whitespace().collect();
        let number = |word: &str| word.parse().unwrap_or(0);
        match (keyword, &words[..]) {
            ("class", [name, width]) => {
                self.classes.push(((*name).into(), Width::parse(width).unwrap_or_default()))
            }
            ("subregister", [name, offset, width, options @ ..]) => {
                match options {
                    ["zeroing"] => self.overwriting.insert((*name).into(), Upper::Zeroed),
                    ["losing"] => self.overwriting.insert((*name).into(), Upper::Lost),
                    _ => None,
                };
                self.subregisters.insert((*name).into(), (number(offset), number(width)));
            }
            ("preserves", [mask, roots @ ..]) => {
                self.preserved.push(((*mask).into(), roots.iter().map(|&root| root.into()).collect()))
            }
            ("upper", [opcodes, "zeroed"]) => self.exceptions.push(((*opcodes).into(), Upper::Zeroed)),
            ("upper", [opcodes, "unknown"]) => self.exceptions.push(((*opcodes).into(), Upper::Lost)),
            ("register", [name, width, options @ ..]) => {
                let after = |word: &str| {
                    options
                        .iter()
                        .position(|option| *option == word)
                        .and_then(|at| options.get(at + 1).copied())
                };
                let upper = [("zeroing", Upper::Zeroed), ("merging", Upper::Kept)];
                let roles = [
                    ("reserved", Role::Reserved),
                    ("flags", Role::Flags),
                    ("zero", Role::Zero),
                    ("counter", Role::Counter),
                    ("per-lane", Role::PerLane),
                    ("lane-mask", Role::LaneMask),
                ];
                let declared = Declared {
                    width: Width::parse(width).unwrap_or_default(),
                    root: after("in").unwrap_or(name).into(),
                    span: after("spanning").map_or(1, number),
                    offset: after("at").map_or(0, number),
                    upper: upper
                        .iter()
                        .find(|(word, _)| options.contains(word))
                        .map_or(Upper::Lost, |&(_, upper)| upper),
                    role: roles
                        .iter()
                        .find(|(word, _)| options.contains(word))
                        .map_or(Role::Ordinary, |&(_, role)| role),
                };
                self.registers.insert((*name).into(), declared);
            }
            _ => debug_assert!(false, "ill-formed declaration: {keyword} {line}"),
        }
    }

    /// Some(0) for a class that is known and has no fixed width.
    pub fn class_width(&self, class: &str, register_width: u32) -> Option<u32> {
        // A class that TableGen derives is as wide as the class that its name starts with.
        let base =
            ["_with_", "_and_"].iter().fold(class, |name, joint| name.split(joint).next().unwrap_or(name));
        self.classes
            .iter()
            .find(|(pattern, _)| matches(pattern, base))
            .map(|(_, width)| width.bits(register_width))
    }

    /// A declared register, or a tuple of whole ones such as `sgpr4_sgpr5`.
    pub fn register(&self, name: &str, register_width: u32) -> Option<Register> {
        self.declared(name, register_width).or_else(|| {
            let mut parts = name.split('_').map(|part| self.declared(part, register_width));
            let mut tuple = parts.next()??;
            let (width, role) = (tuple.width, tuple.role);
            for part in parts {
                let part =
                    part.filter(|part| (part.width, part.role) == (width, role) && tuple.roots.len() < 64)?;
                tuple.roots.extend(part.roots);
                tuple.width += width;
            }
            Some(tuple)
        })
    }

    fn declared(&self, name: &str, register_width: u32) -> Option<Register> {
        let (declared, number) = match self.registers.get(name) {
            Some(declared) => (declared, 0),
            None => {
                let (pattern, number) = numbered(name)?;
                (self.registers.get(&pattern)?, number)
            }
        };
        let root = |index: u32| match declared.root.split_once('#') {
            Some((before, after)) => format_smolstr!("{before}{}{after}", number * declared.span + index),
            None => declared.root.clone(),
        };
        let Declared { offset, upper, role, .. } = *declared;
        Some(Register {
            roots: (0..declared.span).map(root).collect(),
            offset,
            width: declared.width.bits(register_width),
            upper,
            role,
        })
    }

    /// An index's offset and width. Numbered indices in a row, such as `sub2_sub3`, add up.
    pub fn subregister(&self, name: &str) -> Option<(u32, u32)> {
        self.subregisters.get(name).copied().or_else(|| {
            let mut parts = name.split('_').map(|part| {
                let (pattern, number) = numbered(part)?;
                self.subregisters.get(&pattern).map(|&(_, width)| (number * width, width))
            });
            let first = parts.next()??;
            parts.try_fold(first, |(offset, width), part| {
                part.filter(|part| part.0 == offset + width).map(|part| (offset, width + part.1))
            })
        })
    }

    /// What a write to this part of a virtual register does to the rest.
    pub fn upper_bits_beside(&self, index: &str) -> Upper {
        self.overwriting.get(index).copied().unwrap_or(Upper::Kept)
    }

    pub fn upper_bits_after(&self, opcode: &str) -> Option<Upper> {
        self.exceptions.iter().find(|(pattern, _)| matches(pattern, opcode)).map(|&(_, upper)| upper)
    }

    pub fn is_callee_saved(&self, root: &str) -> bool {
        self.preserved.iter().any(|(_, roots)| roots.iter().any(|kept| kept == root))
    }

    /// A mask is a name, or in a dump or a `CustomRegMask` a list of registers.
    pub fn preserves(&self, mask: &str, root: &str) -> bool {
        let mut listed = mask.split([' ', ',', '(', ')', '>']).filter_map(|word| word.strip_prefix('$'));
        let mask = mask.replace(' ', "_");
        listed.any(|register| register == root)
            || self
                .preserved
                .iter()
                .any(|(pattern, roots)| matches(pattern, &mask) && roots.iter().any(|kept| kept == root))
    }
}

/// `r#d` and 8, of `r8d`.
fn numbered(name: &str) -> Option<(Name, u32)> {
    let (before, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
    let (digits, after) =
        rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
    let number = digits.parse().ok().filter(|&number| number < MOST_REGISTERS)?;
    Some((format_smolstr!("{before}#{after}"), number))
}
