//! What two compilations differ in though their code does not, and the switches that show it all the same.

use std::ops::Range;

use crate::source::demangled;
use crate::view::{Settings, Switch, SwitchKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Noise {
    Debug,
    MetadataNumbers,
    ConstantNumbers,
    SymbolHashes,
    Liveness,
    IrNames,
    Registers,
}

const fn toggle(
    name: &'static str,
    label: &'static str,
    help: &'static str,
    default: &'static str,
) -> Switch {
    Switch { name, label, help, kind: SwitchKind::Toggle, defaults: [default, default], needs: None }
}

/// One for each kind of noise, in that order. Each shows its kind if it is on.
pub(super) const SWITCHES: [Switch; 7] = [
    toggle(
        "debug-info",
        "debug information",
        "Show differences in debug records, locations and their metadata",
        "off",
    ),
    toggle(
        "metadata-numbers",
        "numbers of metadata",
        "Show differences in the numbers of metadata nodes and attribute groups",
        "off",
    ),
    toggle(
        "constant-numbers",
        "names of private constants",
        "Show differences in the names of private constants, such as @.str.1",
        "off",
    ),
    toggle(
        "symbol-hashes",
        "Rust's symbol hashes",
        "Show differences in the hashes of Rust's symbols",
        "off",
    ),
    toggle("liveness-flags", "kill and dead flags", "Show differences in MIR's killed and dead flags", "off"),
    toggle(
        "ir-names",
        "names in MIR's IR",
        "Show differences in the names of the IR values that MIR refers to",
        "off",
    ),
    toggle(
        "register-choice",
        "choice of physical registers",
        "Show a consistent exchange of physical registers",
        "on",
    ),
];

/// The kinds of noise that a diff leaves out.
#[derive(Clone, Copy)]
pub(crate) struct Ignored([bool; SWITCHES.len()]);

impl Ignored {
    pub fn of(settings: &Settings) -> Ignored {
        Ignored(SWITCHES.each_ref().map(|switch| !settings.is_on(switch)))
    }

    pub(super) fn has(self, noise: Noise) -> bool {
        self.0[noise as usize]
    }
}

impl Noise {
    pub fn switch(self) -> &'static Switch {
        &SWITCHES[self as usize]
    }
}

/// Each word outside strings and comments, with its sigil if it has one.
pub(super) fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (line.as_bytes(), 0);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.$".contains(byte);
    let past_string =
        move |open: usize| line[open + 1..].find('"').map_or(line.len(), |length| open + length + 2);
    std::iter::from_fn(move || {
        loop {
            let (start, first) = (at, *bytes.get(at).filter(|&&byte| byte != b';')?);
            at = if first == b'"' { past_string(at) } else { at + 1 };
            if is_in_word(&first) || b"!#@%".contains(&first) {
                at += bytes[at..].iter().take_while(|byte| is_in_word(byte)).count();
                if bytes.get(at) == Some(&b'"') && b"@%".contains(&first) {
                    at = past_string(at);
                }
                return Some(start..at);
            }
        }
    })
}

/// Whether the whole line is there only for a debugger.
pub(super) fn is_debug_line(line: &str) -> bool {
    const STARTS: [&str; 7] = [
        "#dbg_",
        "DBG_",
        "call void @llvm.dbg.",
        "declare void @llvm.dbg.",
        "!llvm.dbg.cu ",
        "debugInstrRef:",
        "- { srcinst:",
    ];
    let line = line.trim_start().trim_start_matches("tail ");
    STARTS.iter().any(|start| line.starts_with(start)) || line.starts_with("debugValueSubstitutions:")
}

/// If this word starts a part of a line that is only for a debugger, that part with what separates it from the rest.
pub(super) fn debug_part(line: &str, word: Range<usize>) -> Option<Range<usize>> {
    let rest = match &line[word.clone()] {
        "!dbg" | "!DIAssignID" | "!heapallocsite" | "debug-location" | "debug-instr-number" => {
            line[word.end..].strip_prefix(' ')?
        }
        "debug-info-variable" | "debug-info-expression" | "debug-info-location" => {
            let value = line[word.end..].strip_prefix(':')?.trim_start().strip_prefix('\'')?;
            let after = value.split_once('\'')?.1;
            return Some(word.start..line.len() - after.strip_prefix(',').unwrap_or(after).len());
        }
        _ => return None,
    };
    let mut depth = 0;
    let is_past = |sign: char| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        depth == 0 && " ,;\r\n".contains(sign)
    };
    Some(with_separator(line, word.start..line.len() - rest.len() + rest.find(is_past).unwrap_or(rest.len())))
}

pub(super) fn with_separator(line: &str, part: Range<usize>) -> Range<usize> {
    let before = line[..part.start].trim_end_matches(' ');
    before.strip_suffix(',').unwrap_or(before).len()..part.end
}

/// A Rust symbol's path, which is all but its hashes. None for any other name.
pub(super) fn without_hashes(symbol: &str) -> Option<String> {
    let symbol = symbol.trim_start_matches('@').trim_matches('"');
    let has_hash = symbol.starts_with("_R") || symbol.starts_with("_ZN") && symbol.contains("17h");
    (has_hash && rustc_demangle::try_demangle(symbol).is_ok()).then(|| demangled(symbol))?
}
