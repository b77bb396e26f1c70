//! The jobs that ask whether a rewrite is right.

use irlens_core::view::{DiffPair, Explanation, Piece, Tone};
use irlens_core::{Document, Edits, Error, Function, Rewrites, Verdict, rich};

use crate::page::{Judgement, Part, Results, View, verifier};
use crate::text::Text;
use crate::{check, comparison, findings, navigate};

/// A part of the job asks the solver about so many pairs.
const PAIRS_PER_PART: usize = 2;

pub(super) fn rewrites(texts: [&Text; 2]) -> Rewrites<'_> {
    Rewrites::of(texts[0].document(), Some(texts[1].document()).filter(|_| !comparison::is_dump(texts)))
}

/// Two compilations are no rewrites of each other.
pub(super) fn is_rewrite(rewrites: &Rewrites, pair: &DiffPair, is_of_compilations: bool) -> bool {
    rewrites.versions(pair).is_some() && !(is_of_compilations && pair.pass.is_some())
}

fn verdict(rewrites: &Rewrites, pair: &DiffPair, view: &View) -> Option<Verdict> {
    let options = view.options(verifier());
    Some(or_unknown(check(&options).and(rewrites.verdict(pair, &options)?)))
}

fn or_unknown(verdict: Result<Verdict, Error>) -> Verdict {
    verdict.unwrap_or_else(|error| Verdict::Unknown(error.to_string()))
}

/// Judges some pairs after the first `done`.
pub(super) fn judge_some(texts: [&Text; 2], view: &View, done: u32) -> Part {
    let Ok(diff) = comparison::diff(texts, view) else {
        return Part { done: 0, total: 0, results: Results::default() };
    };
    let (rewrites, mut verdicts, mut asked) = (rewrites(texts), Vec::new(), 0);
    for pair in diff.pairs().iter().skip(done as usize) {
        let is_rewrite = is_rewrite(&rewrites, pair, diff.is_of_compilations());
        asked += usize::from(is_rewrite && !rewrites.is_untouched(pair));
        if asked > PAIRS_PER_PART {
            break;
        }
        verdicts
            .push(is_rewrite.then(|| verdict(&rewrites, pair, view)).flatten().map(|it| it.word().into()));
    }
    Part {
        done: done + verdicts.len() as u32,
        total: diff.pairs().len() as u32,
        results: Results { verdicts, ..Results::default() },
    }
}

/// Of the Diff tab's open pair, or of the analysis's own rewrite.
pub(super) fn judge(texts: [&Text; 2], view: &View) -> Option<Judgement> {
    if !view.shows_pair() {
        let before = navigate::function(texts[0].document(), view)?;
        let options = findings::rewrite_options(&before, view, view.rewriter());
        let edits = before.analyse(&options).ok()?.edits().ok().filter(|edits| *edits != Edits::default())?;
        let rewritten = Document::read(before.document.apply(edits));
        let rewritten = match view.target() {
            Some(target) => rewritten.for_target(target).ok()?,
            None => rewritten,
        };
        let after = rewritten.function(before.flow().index())?;
        let explanation =
            judgement(or_unknown(after.refines(&before, &view.options(verifier()))), &after).explanation;
        return Some(Judgement { explanation, ..Judgement::default() });
    }
    let (diff, rewrites) = (comparison::diff(texts, view).ok()?, rewrites(texts));
    let pair = diff.pairs().get(comparison::choice(view)?)?;
    let Some([before, after]) =
        rewrites.versions(pair).filter(|_| is_rewrite(&rewrites, pair, diff.is_of_compilations()))
    else {
        let is_loop_pass =
            comparison::is_dump(texts) && !diff.is_of_compilations() && !pair.versions().contains(&None);
        let explanation =
            Explanation::new("This pass prints only a loop, so it is judged together with the next.");
        return is_loop_pass.then(|| Judgement { explanation, ..Judgement::default() });
    };
    let mut judgement = judgement(verdict(&rewrites, pair, view)?, &rewrites.0[1].function(after)?);
    if pair.before != Some(before as u32) {
        judgement.explanation.paragraph("The verdict includes the loop passes just before this one.");
    }
    Some(judgement)
}

/// On the Diff tab it is the second text that the reader edits.
pub(super) fn judge_edit(texts: [&Text; 2], view: &View) -> Option<Results> {
    let original = Document::read(view.original.as_deref()?);
    let edited = navigate::function(texts[usize::from(view.shows_pair())].document(), view)?;
    let verdict =
        or_unknown(edited.refines(&navigate::function(&original, view)?, &view.options(verifier())));
    Some(Results {
        verdicts: vec![Some(verdict.word().into())],
        judgement: Some(judgement(verdict, &edited)),
        ..Results::default()
    })
}

fn judgement(verdict: Verdict, second: &Function) -> Judgement {
    let tone = match verdict {
        Verdict::Proved => Tone::Good,
        Verdict::Refuted(_) => Tone::Bad,
        Verdict::Partial(_) => Tone::Notable,
        _ => Tone::Plain,
    };
    let mut explanation =
        Explanation::new(rich![Piece::label(verdict.word(), tone), " as ", verdict.reason(), "."]);
    let Verdict::Refuted(example) = verdict else { return Judgement { explanation, ..Judgement::default() } };
    let ([first, second_run], [old, new]) = (example.runs, &example.outcomes);
    explanation.paragraph(format!("The first {old}. The second {new}. {}", example.memory.join(" ")));
    let located = |span: irlens_ir::Span| {
        second.document.range(second.document.module.as_pasted(span.shifted(second.entry().span.start)))
    };
    Judgement {
        explanation,
        runs: Some([(first, example.parting[0]), (second_run, example.parting[1])]),
        mends: example.mends.into_iter().map(|mend| (mend.text, mend.deletes.map(located))).collect(),
    }
}
