use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::shared::{self, Choice};
use super::{Document, Error, Options};
use crate::JSON_VERSION;
use crate::diff::{self, Comparer, Ignored, Names};
use crate::rename::{self, Scheme};
use crate::source::short_name;
use crate::view::Touch;
use crate::view::{DiffPair, PairDiff, Settings};
use irlens_ir::Module;

/// How many unchanged lines are shown around a change, unless the caller says.
const USUAL_CONTEXT: usize = 3;

/// What changed between two texts, or from pass to pass in one dump, under stable names.
///
/// A function with errors is compared as it is written.
///
/// ```
/// use irlens_core::{Diff, Document};
///
/// let before = Document::read("%1 = add i8 %x, 1\nret i8 %1");
/// let after = Document::read("%7 = add i8 %x, 1\nret i8 %7");
/// assert_eq!(Diff::between(&before, &after).unified(), "");
/// ```
#[must_use]
pub struct Diff<'d> {
    comparer: Comparer<'d>,
    pairing: Pairing,
    pairs: Vec<DiffPair>,
    settings: Settings,
    context: usize,
}

/// What the pairs are.
#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    Functions,
    Passes,
    /// The copies of two compilations after each pass.
    Compilations,
}

impl<'d> Diff<'d> {
    /// Compares the functions of the same name, and what lies outside the functions. The copies in two dumps are
    /// aligned by their passes.
    pub fn between(before: &'d Document, after: &'d Document) -> Diff<'d> {
        let are_dumps = diff::is_dump(&before.module) && diff::is_dump(&after.module);
        let pairing = if are_dumps { Pairing::Compilations } else { Pairing::Functions };
        Diff::new([&before.module, &after.module], pairing, Settings::default())
    }

    /// Compares each copy of a function in a dump, such as that of `-print-after-all`, with the one before.
    pub fn of_passes(dump: &'d Document) -> Diff<'d> {
        Diff::new([&dump.module; 2], Pairing::Passes, Settings::default())
    }

    fn new(modules: [&'d Module; 2], pairing: Pairing, settings: Settings) -> Diff<'d> {
        let (scheme, ignored) = (Scheme::of(&settings), Ignored::of(&settings));
        let names = if scheme.is_precise { Names::Matched(scheme) } else { Names::Separate(scheme) };
        let pairs = match pairing {
            Pairing::Passes => diff::by_pass(modules[0]),
            _ => diff::by_name(modules[0], modules[1], ignored),
        };
        let comparer = Comparer::new(modules, names, ignored);
        Diff { comparer, pairing, pairs: with_short_names(pairs), settings, context: USUAL_CONTEXT }
    }

    /// Uses the mode and the switches of these options, which are those of `diff` or of `rename`.
    pub fn named_by(self, options: &Options) -> Result<Diff<'d>, Error> {
        if ![rename::ABOUT.command, diff::ABOUT.command].contains(&options.about.command) {
            return Err(Error::Usage(format!(
                "a diff takes the options of `diff`, not of `{}`",
                options.about.command
            )));
        }
        Ok(Diff {
            context: self.context,
            ..Diff::new(self.comparer.modules(), self.pairing, options.settings.clone())
        })
    }

    /// Of two dumps: each function that both have, with the first pass after which its two versions differ, if
    /// there is one. Empty for other texts.
    pub fn divergences(&self) -> Vec<(&str, Option<&str>)> {
        self.compilations()
            .map(|pairs| {
                (
                    pairs[0].name.as_deref().unwrap_or_default(),
                    self.parting(pairs).map(|(pair, _)| pass_of(pair)),
                )
            })
            .collect()
    }

    /// Shows this many unchanged lines around each change.
    pub fn context(self, lines: usize) -> Diff<'d> {
        Diff { context: lines, ..self }
    }

    /// The changes as a unified diff for people to read; empty if there are none.
    pub fn unified(&self) -> String {
        let mut text = String::new();
        for pair in &self.pairs {
            for hunk in self.compare(pair).hunks {
                let _ = writeln!(text, "{} {}", hunk.heading(), pair.title());
                text.extend(hunk.lines.iter().map(|line| format!("{}{}\n", line.mark(), line.text)));
            }
        }
        text
    }

    /// The array `functions` of the command line's JSON.
    pub fn json(&self) -> Value {
        self.pairs.iter().map(|pair| Diff::pair_json(pair, &self.compare(pair))).collect()
    }
}

/// What the page and the command line show a piece at a time. It is not promised to users.
#[doc(hidden)]
impl<'d> Diff<'d> {
    /// The diff that a command asks for: of two texts, of a dump's passes, or of two functions in one text.
    pub fn asked(
        before: &'d Document,
        after: Option<&'d Document>,
        choices: &[Choice],
        options: &Options,
    ) -> Result<Diff<'d>, Error> {
        let modules = [before, after.unwrap_or(before)].map(|document| &document.module);
        let pairing = match after {
            Some(_) if modules.into_iter().all(diff::is_dump) => Pairing::Compilations,
            Some(_) => Pairing::Functions,
            None => Pairing::Passes,
        };
        let diff = Diff::new(modules, pairing, options.settings.clone());
        let twin = match options.settings.value(&diff::VERSUS) {
            _ if after.is_some()
                && [diff::WHY, diff::VERSUS].iter().any(|it| !options.settings.value(it).is_empty()) =>
            {
                return Err(Error::Usage(
                    "`why` and `versus` are questions about one text, and there are two".into(),
                ));
            }
            "" => return diff.choose(choices),
            twin => [Choice::Name(twin.into())],
        };
        let name = |choices: &[Choice]| {
            let mut names =
                before.choose(choices)?.into_iter().map(|index| modules[0].entries()[index].name.as_str());
            let only = names.next().filter(|&first| names.all(|other| other == first));
            only.ok_or_else(|| {
                Error::Usage("`versus` compares one function with one other; name each exactly".into())
            })
        };
        let pairs = diff::of_twins(modules[0], [name(choices)?, name(&twin)?]);
        Ok(Diff { pairing: Pairing::Compilations, pairs: with_short_names(pairs), ..diff })
    }

    /// Whether the pairs are two compilations' copies after each pass.
    pub fn is_of_compilations(&self) -> bool {
        self.pairing == Pairing::Compilations
    }

    /// The pairs of each function that two compilations both have.
    pub fn compilations(&self) -> impl Iterator<Item = &[DiffPair]> {
        let all = self.pairs.chunk_by(|above, below| above.name == below.name);
        all.filter(|pairs| self.is_of_compilations() && !pairs[0].versions().contains(&None))
    }

    /// The first of these pairs that differs.
    pub fn parting<'p>(&self, pairs: &'p [DiffPair]) -> Option<(&'p DiffPair, PairDiff)> {
        pairs.iter().map(|pair| (pair, self.compare(pair))).find(|(_, diff)| !diff.hunks.is_empty())
    }

    /// The pairs of the passes whose names hold one of these words, or all if there are none.
    pub fn pairs_of(&self, passes: &[String]) -> Result<Vec<&DiffPair>, Error> {
        let mut pairs = Vec::from_iter(&self.pairs);
        shared::keep_passes(&mut pairs, |pair| pair.pass.as_deref(), passes).map(|()| pairs)
    }

    /// The answer to the switch `why`; None if it is not set.
    pub fn history(&self) -> Option<Vec<Touch>> {
        let subject = Some(self.settings.value(&diff::WHY)).filter(|subject| !subject.trim().is_empty())?;
        Some(self.comparer.history(&self.pairs, subject))
    }

    /// The command line's JSON, given its `functions`.
    pub fn whole_json(&self, functions: Value) -> Value {
        let mut json = json!({ "version": JSON_VERSION, "functions": functions });
        if self.is_of_compilations() {
            let all =
                self.divergences().into_iter().map(|(name, pass)| json!({ "name": name, "pass": pass }));
            json["divergences"] = all.collect();
        }
        if let Some(history) = self.history() {
            let touch = |Touch { pair, fate, line }| {
                let DiffPair { name, pass, .. } = &self.pairs[pair as usize];
                json!({ "name": name, "pass": pass, "fate": fate, "line": line })
            };
            json["history"] = history.into_iter().map(touch).collect();
        }
        json
    }

    /// The text of each version of a function.
    pub fn texts(&self, pair: &DiffPair) -> [&'d str; 2] {
        self.comparer.texts(pair)
    }

    /// Keeps the chosen functions. An index is a place in the later text.
    fn choose(mut self, choices: &[Choice]) -> Result<Diff<'d>, Error> {
        let functions: Vec<_> = (self.pairs.iter())
            .map(|pair| Some((pair.name.as_deref()?, pair.after.map_or(usize::MAX, |index| index as usize))))
            .collect();
        let mut is_chosen =
            shared::choose(&functions, &shared::without_aliases(self.comparer.modules()[0], choices))?
                .into_iter();
        self.pairs.retain(|_| is_chosen.next() == Some(true));
        Ok(self)
    }

    /// Compares the text as it is written.
    pub fn raw(mut self) -> Diff<'d> {
        self.comparer.names = Names::AsWritten;
        self
    }

    /// Names each version on its own, which shows how stable the names alone are.
    pub fn unmatched(mut self) -> Diff<'d> {
        if let Names::Matched(scheme) = self.comparer.names {
            self.comparer.names = Names::Separate(scheme);
        }
        self
    }

    pub fn pairs(&self) -> &[DiffPair] {
        &self.pairs
    }

    /// Any two functions may be paired. Versions whose texts are equal are not even parsed.
    pub fn compare(&self, pair: &DiffPair) -> PairDiff {
        self.comparer.compare(pair, self.context)
    }

    /// A diff of any two strings, such as a function before and after a rewrite.
    pub fn of_texts(before: &str, after: &str, context: usize) -> PairDiff {
        diff::of_texts(before, after, context)
    }

    pub fn pair_json(pair: &DiffPair, diff: &PairDiff) -> Value {
        let hunks: Vec<_> = diff.hunks.iter().map(|hunk| &hunk.lines).collect();
        json!({ "name": pair.name, "pass": pair.pass, "raw": diff.raw, "renamed": diff.renamed, "hunks": hunks, "left_out": diff.left_out, "only_in": pair.only_in.map(|side| ["before", "after"][usize::from(side)]) })
    }
}

fn pass_of(pair: &DiffPair) -> &str {
    pair.pass.as_deref().map_or("", |pass| pass.strip_prefix("After ").unwrap_or(pass))
}

fn with_short_names(mut pairs: Vec<DiffPair>) -> Vec<DiffPair> {
    let mut known = FxHashMap::default();
    for pair in pairs.iter_mut().filter(|pair| pair.name.as_ref().is_some_and(|name| name.starts_with('_'))) {
        let demangle = |name: &Option<String>| short_name(name.as_ref()?);
        pair.short_name = known.entry(pair.name.clone()).or_insert_with_key(demangle).clone();
    }
    pairs
}
