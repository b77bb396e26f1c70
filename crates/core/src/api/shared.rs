//! What the command line and the JavaScript API both do around an analysis. None of it is promised to users.

use irlens_ir::Module;
use serde::Deserialize;

use super::{Diagnostic, Document, Error, Function, Options, Severity};
use crate::source::is_named;
use crate::view::Scope;

/// A function that a user asks for.
#[doc(hidden)]
#[derive(Deserialize)]
#[serde(untagged, expecting = "`function` must be a name, or a function's index in the text")]
pub enum Choice {
    /// With or without its `@`, mangled or not. In a dump, this is every copy.
    Name(String),
    Index(usize),
}

/// Which of some functions, each with its name and its index, are chosen. With no choices, all are.
pub(super) fn choose(functions: &[Option<(&str, usize)>], choices: &[Choice]) -> Result<Vec<bool>, Error> {
    let mut is_chosen = vec![choices.is_empty(); functions.len()];
    for choice in choices {
        let mut is_found = false;
        let is_exact = functions.iter().flatten().any(|&(name, index)| choice.is(name, index));
        for (is_chosen, function) in is_chosen.iter_mut().zip(functions) {
            if function.is_some_and(
                |(name, index)| if is_exact { choice.is(name, index) } else { choice.means(name) },
            ) {
                (*is_chosen, is_found) = (true, true);
            }
        }
        if !is_found {
            return Err(Error::Usage(match choice {
                Choice::Name(name) => format!("there is no function `@{}`", bare(name)),
                Choice::Index(index) => format!("there is no function at the index {index}"),
            }));
        }
    }
    Ok(is_chosen)
}

/// Keeps what belongs to a pass whose name holds one of these words, in any case. With no words, all is kept.
pub(super) fn keep_passes<'p, T>(
    items: &mut Vec<T>,
    pass: impl Fn(&T) -> Option<&'p str>,
    wanted: &[String],
) -> Result<(), Error> {
    let is_of = |item: &T, word: &String| {
        pass(item).is_some_and(|pass| pass.to_lowercase().contains(&word.to_lowercase()))
    };
    if let Some(missing) = wanted.iter().find(|word| !items.iter().any(|item| is_of(item, word))) {
        return Err(Error::Usage(format!("there is no pass `{missing}` in the text")));
    }
    items.retain(|item| wanted.is_empty() || wanted.iter().any(|word| is_of(item, word)));
    Ok(())
}

/// An alias is another name of its function.
pub(super) fn without_aliases(module: &Module, choices: &[Choice]) -> Vec<Choice> {
    let resolved = |choice: &Choice| match choice {
        Choice::Name(name) => {
            Choice::Name(module.aliasee(bare(name)).map_or(name.clone(), ToString::to_string))
        }
        &Choice::Index(index) => Choice::Index(index),
    };
    choices.iter().map(resolved).collect()
}

fn bare(name: &str) -> &str {
    name.strip_prefix('@').map_or(name, |name| name.trim_matches('"'))
}

impl Choice {
    fn means(&self, symbol: &str) -> bool {
        matches!(self, Choice::Name(chosen) if is_named(symbol, bare(chosen)))
    }

    fn is(&self, name: &str, index: usize) -> bool {
        match self {
            Choice::Name(chosen) => chosen == name || bare(chosen) == name,
            Choice::Index(chosen) => *chosen == index,
        }
    }
}

#[doc(hidden)]
impl Document {
    /// The places of the chosen functions. If one is missing from a text with errors, those are the cause.
    pub fn choose(&self, choices: &[Choice]) -> Result<Vec<usize>, Error> {
        let functions: Vec<_> = self.function_names().zip(0..).map(Some).collect();
        let is_chosen = choose(&functions, &without_aliases(&self.module, choices))
            .map_err(|missing| self.check_outline().err().unwrap_or(missing))?;
        Ok((0..functions.len()).filter(|&index| is_chosen[index]).collect())
    }

    /// Keeps the copies in a dump whose headings hold one of these words, if any are given.
    pub fn of_passes(&self, mut indices: Vec<usize>, passes: &[String]) -> Result<Vec<usize>, Error> {
        let heading = |index: usize| self.module.entries()[index].pass.as_deref();
        keep_passes(&mut indices, |&index| heading(index), passes).map(|()| indices)
    }

    /// The functions in their order, in groups with about this much text each. There is at least one group.
    pub fn batches(&self, indices: &[usize], bytes: usize) -> Vec<Vec<usize>> {
        let (mut batches, mut room) = (vec![Vec::new()], bytes);
        for &index in indices {
            if room == 0 {
                batches.push(Vec::new());
                room = bytes;
            }
            room = room.saturating_sub(self.module.entries()[index].span.range().len());
            batches.last_mut().expect("there is one from the start").push(index);
        }
        batches
    }

    /// Threads that take the functions in this order finish together.
    pub fn longest_first(&self, mut indices: Vec<usize>) -> Vec<usize> {
        indices.sort_by_key(|&index| std::cmp::Reverse(self.module.entries()[index].span.range().len()));
        indices
    }

    /// What finding the functions showed to be wrong, without parsing globals and metadata.
    pub fn outline_diagnostics(&self) -> Vec<Diagnostic> {
        self.locate(0, self.module.diagnostics().iter().cloned())
    }

    /// The first error among those, for an answer that has no place for diagnostics.
    pub fn check_outline(&self) -> Result<(), Error> {
        let first = self.outline_diagnostics().into_iter().find(|found| found.severity == Severity::Error);
        first.map_or(Ok(()), |error| Err(Error::Input(error.to_string())))
    }

    /// What a command reports outside the functions. Only `check` parses what no analysis needs.
    pub fn diagnostics_for(&self, options: &Options) -> Vec<Diagnostic> {
        if options.about.scope == Scope::Module { self.diagnostics() } else { self.outline_diagnostics() }
    }
}

#[doc(hidden)]
impl Function<'_> {
    /// What a command reports of the function. Only `check` lists what merely leaves less to be known.
    pub fn diagnostics_for(&self, options: &Options) -> Vec<Diagnostic> {
        let assumed = if options.about.scope == Scope::Module { self.assumptions() } else { self.premises() };
        [self.diagnostics(), assumed].concat()
    }
}
