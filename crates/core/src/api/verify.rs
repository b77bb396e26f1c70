use irlens_ir::FunctionEntry;
use irlens_ir::Language;
use serde_json::{Value, json};

use super::shared::{self, Choice};
use super::{Document, Error, Function, Options};
use crate::diff::{self, Ignored};
use crate::verify::{self, Limits, Verdict};
use crate::view::DiffPair;

impl Function<'_> {
    /// Whether this function refines another: whether it may stand in its place. The options are those of `verify`.
    ///
    /// ```
    /// use irlens_core::{Document, Options};
    ///
    /// let text = |body| format!("define i8 @f(i8 %x) {{\n  %r = {body}\n  ret i8 %r\n}}");
    /// let [before, after] = ["mul i8 %x, 2", "shl i8 %x, 1"].map(|body| Document::read(text(body)));
    /// let verdict = after.function(0).unwrap().refines(&before.function(0).unwrap(), &Options::new("verify")?)?;
    /// assert_eq!(verdict.word(), "proved");
    /// # Ok::<(), irlens_core::Error>(())
    /// ```
    pub fn refines(&self, original: &Function, options: &Options) -> Result<Verdict, Error> {
        original.check()?;
        self.check()?;
        if !(original.is_ssa() && self.is_ssa()) {
            return Ok(Verdict::Unknown("MIR that is not in SSA form is not covered".into()));
        }
        Ok(verify::verify([original.context(), self.context()], Limits::of(&options.settings)))
    }
}

/// They use what a function's callers do, so they may change one that only its module can call in ways that others would notice.
const INTERPROCEDURAL: [&str; 8] =
    ["argpromotion", "argumentpromotion", "attributor", "deadarg", "attrs", "globalopt", "ipsccp", "openmp"];

/// The rewrites in one text or between two. It is not promised to users.
#[doc(hidden)]
pub struct Rewrites<'d>(pub [&'d Document; 2]);

#[doc(hidden)]
impl<'d> Rewrites<'d> {
    pub fn of(before: &'d Document, after: Option<&'d Document>) -> Rewrites<'d> {
        Rewrites([before, after.unwrap_or(before)])
    }

    fn is_of_one_text(&self) -> bool {
        std::ptr::eq(self.0[0], self.0[1])
    }

    /// Those that a command asks for. A pair goes by the name of its first function.
    pub fn pairs(&self, choices: &[Choice], passes: &[String]) -> Result<Vec<DiffPair>, Error> {
        let [before, after] = self.0.map(|document| &document.module);
        let mut pairs = if self.is_of_one_text() {
            diff::by_pass(before)
        } else {
            diff::by_name(before, after, Ignored::of(&Default::default()))
        };
        pairs.retain(|pair| self.versions(pair).is_some());
        pairs.iter_mut().for_each(|pair| {
            pair.name = pair.before.map(|index| before.entries()[index as usize].name.to_string())
        });
        let functions = Vec::from_iter(
            pairs.iter().map(|pair| pair.name.as_deref().zip(pair.before.map(|index| index as usize))),
        );
        let mut is_chosen =
            shared::choose(&functions, &shared::without_aliases(before, choices))?.into_iter();
        let mut chosen = Vec::from_iter(pairs.iter().filter(|_| is_chosen.next() == Some(true)));
        shared::keep_passes(&mut chosen, |pair| pair.pass.as_deref(), passes)?;
        match chosen.is_empty() {
            true => Err(Error::Usage(
                "give two texts with functions of one name, one text with @src and @tgt, or a dump".into(),
            )),
            false => Ok(chosen.into_iter().cloned().collect()),
        }
    }

    /// The two functions to judge, if there are two. What a loop pass prints is no function, so its change is judged with
    /// the next pass.
    pub fn versions(&self, pair: &DiffPair) -> Option<[usize; 2]> {
        let ([before, after], entries) =
            ([pair.before? as usize, pair.after? as usize], self.0.map(|it| it.module.entries()));
        let is_function =
            |entry: &FunctionEntry| entry.is_whole || entry.pass.is_none() || entry.language == Language::Mir;
        let is_earlier_copy =
            |entry: &FunctionEntry| entry.name == entries[0][before].name && is_function(entry);
        let earlier = entries[0][..=before]
            .iter()
            .rposition(is_earlier_copy)
            .filter(|&it| it == before || self.is_of_one_text())?;
        is_function(&entries[1][after]).then_some([earlier, after])
    }

    /// Whether the pair is of a pass that left the text as it was.
    pub fn is_untouched(&self, pair: &DiffPair) -> bool {
        let text = |index: usize| self.0[0].module.code(self.0[0].module.entries()[index].span);
        self.is_of_one_text()
            && pair.pass.is_some()
            && self.versions(pair).is_some_and(|[before, after]| text(before) == text(after))
    }

    /// None unless the pair has two [`versions`](Rewrites::versions).
    pub fn verdict(&self, pair: &DiffPair, options: &Options) -> Option<Result<Verdict, Error>> {
        let [before, after] = self.versions(pair)?;
        if self.is_untouched(pair) {
            return Some(Ok(Verdict::Proved));
        }
        let (old, new) = (self.0[0].function(before)?, self.0[1].function(after)?);
        let is_internal =
            ["define internal", "define private"].iter().any(|it| old.model().text.contains(it));
        let knows_callers =
            pair.pass.iter().any(|pass| INTERPROCEDURAL.iter().any(|it| pass.to_lowercase().contains(it)));
        Some(new.refines(&old, options).map(|verdict| match verdict {
            Verdict::Refuted(_) if knows_callers && is_internal => Verdict::Unknown(
                "the pass may rely on what the function's callers do, which is not modelled".into(),
            ),
            verdict => verdict,
        }))
    }

    pub fn json(pair: &DiffPair, verdict: &Verdict) -> Value {
        let mut json = json!({ "name": pair.name, "pass": pair.pass, "verdict": verdict.word() });
        match verdict {
            Verdict::Proved => {}
            Verdict::Partial(bounds) => json["bounds"] = json!(bounds),
            Verdict::Refuted(counterexample) => json["counterexample"] = json!(counterexample),
            Verdict::Unknown(cause) => json["cause"] = json!(cause),
        }
        json
    }
}
