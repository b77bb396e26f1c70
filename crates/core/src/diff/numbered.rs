//! Stable names for what a module numbers: metadata nodes (`!7`), attribute groups (`#3`) and private
//! constants (`@.str.1`).
//!
//! Each is named after its content and that of the nodes just below it, with a counter if that is not
//! enough. A number that the text defines twice stays without a name.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hunks::Row;
use super::noise::{Ignored, Noise, debug_part, is_debug_line, with_separator, without_hashes, words};
use crate::rename::Hash;

/// How far below a node its name looks: far enough to tell `!tbaa` tags apart.
const DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Numbered {
    /// Equal for two texts that give the same names to the same numbers.
    pub fingerprint: Hash,
    names: FxHashMap<String, String>,
    /// The nodes that only a debugger needs, if those are left out.
    debug: FxHashSet<String>,
}

struct Definition<'a> {
    key: &'a str,
    body: &'a str,
    children: Vec<usize>,
    /// Of its own text, without the numbers in it.
    own: Hash,
}

impl Numbered {
    pub fn of<'a>(
        outside: &'a [Row],
        functions: impl Iterator<Item = (&'a str, &'a str)>,
        ignored: Ignored,
    ) -> Numbered {
        let (mut nodes, places) = nodes(outside);
        if nodes.is_empty() {
            return Numbered::default();
        }
        let is_debug = |node: &Definition| ignored.has(Noise::Debug) && is_debug_node(node.body);
        let users = outside
            .iter()
            .filter(|(_, text)| definition(text).is_none())
            .map(|(_, text)| ("", text.as_ref()));
        let roots: Vec<(&str, usize)> = (functions.chain(users))
            .flat_map(|(user, text)| {
                let lines = text.lines().filter(|line| !(ignored.has(Noise::Debug) && is_debug_line(line)));
                let keys = lines.flat_map(|line| references(line).map(|word| &line[word]));
                keys.filter_map(|key| places.get(key)).map(move |&place| (user, place))
            })
            .collect();
        let mut is_left_out =
            reached(&nodes, (0..nodes.len()).filter(|&place| is_debug(&nodes[place])), |_| true);
        let is_used = reached(&nodes, roots.iter().map(|&(_, place)| place), |node| !is_debug(node));
        is_left_out.iter_mut().zip(is_used).for_each(|(is_left_out, is_used)| *is_left_out &= !is_used);
        let debug = nodes
            .iter()
            .zip(&is_left_out)
            .filter(|(_, out)| **out)
            .map(|(node, _)| node.key.into())
            .collect();
        let mut numbered = Numbered { debug, ..Numbered::default() };
        for node in &mut nodes {
            node.children.retain(|&child| !is_left_out[child]);
            node.own = numbered.own_hash(node.body, &places, ignored);
        }
        let all = roots.into_iter().chain((0..nodes.len()).map(|place| ("", place)));
        let order = first_uses(&mut nodes, all.filter(|&(_, place)| !is_left_out[place]));
        let (hashes, mut counters) = (deep_hashes(&nodes), FxHashMap::default());
        for place in order {
            let (key, digits) = (nodes[place].key, hashes[place].digits(6));
            let name = match *counters.entry((&key[..1], digits)).and_modify(|count| *count += 1).or_insert(1)
            {
                1 => format!("{}h{digits}", &key[..1]),
                counter => format!("{}h{digits}__{counter}", &key[..1]),
            };
            numbered.fingerprint = numbered.fingerprint.text(key).text(&name);
            numbered.names.insert(key.into(), name);
        }
        numbered
    }

    fn own_hash(&self, body: &str, places: &FxHashMap<&str, usize>, ignored: Ignored) -> Hash {
        let (mut own, mut done) = (Hash::default(), 0);
        for word in words(body).filter(|word| body[word.clone()].starts_with(['!', '#', '@'])) {
            let text = &body[word.clone()];
            let path = ignored.has(Noise::SymbolHashes).then(|| without_hashes(text)).flatten();
            let part = match self.debug_part(body, word.clone()).filter(|_| ignored.has(Noise::Debug)) {
                Some(part) => part,
                None if places.contains_key(text) || path.is_some() => word,
                None => continue,
            };
            let kept = body.get(done..part.start).unwrap_or_default();
            own = kept.split_whitespace().chain(path.as_deref()).fold(own, Hash::text);
            done = done.max(part.end);
        }
        body[done..].split_whitespace().fold(own, Hash::text)
    }

    /// The part of a line, from this word on, that is only for a debugger.
    pub fn debug_part(&self, line: &str, word: Range<usize>) -> Option<Range<usize>> {
        let is_node = line[word.start..].starts_with('!') && self.debug.contains(&line[word.clone()]);
        debug_part(line, word.clone()).or_else(|| is_node.then(|| with_separator(line, word)))
    }

    pub fn defines_debug_node(&self, line: &str) -> bool {
        definition(line).is_some_and(|(key, _)| self.debug.contains(key))
    }

    /// The stable name of what a line defines.
    pub fn defined_by(&self, line: &str) -> Option<&str> {
        self.name_of(definition(line)?.0)
    }

    pub fn name_of(&self, word: &str) -> Option<&str> {
        self.names.get(word).map(String::as_str)
    }
}

/// `!7` or `#3`.
pub(super) fn is_number(word: &str) -> bool {
    word.strip_prefix(['!', '#']).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

fn references(line: &str) -> impl Iterator<Item = Range<usize>> {
    words(line).filter(|word| line[word.start..].starts_with('@') || is_number(&line[word.clone()]))
}

/// A node, a group or a private constant, with what follows its `=`.
pub(super) fn definition(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix("attributes ").unwrap_or(line);
    let key = &line[words(line).next().filter(|word| word.start == 0)?];
    let body = line[key.len()..].strip_prefix(" = ")?;
    let is_constant =
        || body.starts_with("private ") && body.split(' ').take(4).any(|word| word == "constant");
    (is_number(key) || key.starts_with('@') && is_constant()).then_some((key, body))
}

fn is_debug_node(body: &str) -> bool {
    let is_flag =
        || ["Dwarf Version", "Debug Info Version", "debug-info-"].iter().any(|flag| body.contains(flag));
    let node = body.strip_prefix("distinct ").unwrap_or(body);
    node.starts_with("!DI") || node.starts_with("!{i32 ") && is_flag()
}

/// The definitions, and the place of each key among them.
fn nodes<'a>(outside: &'a [Row]) -> (Vec<Definition<'a>>, FxHashMap<&'a str, usize>) {
    let definitions: Vec<_> = outside.iter().filter_map(|(_, text)| definition(text)).collect();
    let mut seen = FxHashSet::default();
    let repeated: FxHashSet<&str> =
        definitions.iter().map(|&(key, _)| key).filter(|&key| !seen.insert(key)).collect();
    let single = || definitions.iter().filter(|(key, _)| !repeated.contains(key));
    let places: FxHashMap<&str, usize> = single().map(|&(key, _)| key).zip(0..).collect();
    let node = |&(key, body): &(&'a str, &'a str)| {
        let children = references(body).filter_map(|word| places.get(&body[word]).copied()).collect();
        Definition { key, body, children, own: Hash::default() }
    };
    (single().map(node).collect(), places)
}

/// Whether each node is reached from the roots, by way of the nodes that may be entered.
fn reached(
    nodes: &[Definition],
    roots: impl Iterator<Item = usize>,
    enters: impl Fn(&Definition) -> bool,
) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; nodes.len()], Vec::from_iter(roots));
    while let Some(place) = pending.pop() {
        if enters(&nodes[place]) && !std::mem::replace(&mut is_reached[place], true) {
            pending.extend(&nodes[place].children);
        }
    }
    is_reached
}

/// The nodes in the order in which the text first leads to them, which no renumbering changes. Loop
/// identifiers and the like are all alike, so they take in their user's name, and count only within it.
fn first_uses<'a>(nodes: &mut [Definition], roots: impl Iterator<Item = (&'a str, usize)>) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut pending = Vec::new();
    for (user, root) in roots {
        pending.push(root);
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut seen[place], true) {
                let node = &mut nodes[place];
                if node.body.starts_with("distinct !{") || node.body.starts_with("distinct !DIAssignID") {
                    node.own = node.own.text(without_hashes(user).as_deref().unwrap_or(user));
                }
                order.push(place);
                pending.extend(node.children.iter().rev());
            }
        }
    }
    order
}

/// A subprogram or a compile unit leads to everything else, so names do not look below one.
fn deep_hashes(nodes: &[Definition]) -> Vec<Hash> {
    (0..DEPTH).fold(nodes.iter().map(|node| node.own).collect(), |below: Vec<Hash>, _| {
        let of_child = |&child: &usize| {
            if nodes[child].body.starts_with("distinct !DI") { nodes[child].own } else { below[child] }
        };
        nodes.iter().map(|node| node.children.iter().map(of_child).fold(node.own, Hash::and)).collect()
    })
}
