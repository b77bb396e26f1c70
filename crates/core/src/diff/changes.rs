//! What was removed from a sequence and what was added, in time that is linear in its length.
//!
//! Myers' search goes deeper the longer its input is, so long sequences are compared a window at a time.

use std::hash::Hash;
use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, InternedInput, Interner, NoSliderHeuristic, Token};

/// A run of removed items, and the run that was added in its place.
pub(super) type Change = [Range<usize>; 2];

/// How many items that the other side has too are in a window. Up to here the search has its least depth.
const WINDOW: usize = 32_000;

pub(super) fn changes<T: Eq + Hash>(
    before: impl Iterator<Item = T>,
    after: impl Iterator<Item = T>,
) -> Vec<Change> {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(0) };
    input.update_before(before);
    input.update_after(after);
    by_windows([&input.before, &input.after], input.interner.num_tokens(), WINDOW)
}

fn by_windows(sides: [&[Token]; 2], token_count: u32, window: usize) -> Vec<Change> {
    let mut is_in = vec![[false; 2]; token_count as usize];
    for (side, tokens) in sides.iter().enumerate() {
        tokens.iter().for_each(|token| is_in[token.0 as usize][side] = true);
    }
    // What only one side has is never searched, so no run of it is too long for a window.
    let length = |rest: &[Token]| {
        let mut shared = (0..rest.len()).filter(|&index| is_in[rest[index].0 as usize] == [true; 2]);
        shared.nth(window).unwrap_or(rest.len())
    };
    let (mut changes, mut done) = (Vec::new(), [0, 0]);
    while done != sides.map(<[_]>::len) {
        let rest = [0, 1].map(|side| &sides[side][done[side]..]);
        let lengths = rest.map(length);
        let mut found = search(&rest[0][..lengths[0]], &rest[1][..lengths[1]], token_count);
        let is_last = lengths == rest.map(<[_]>::len);
        let settled = if is_last { lengths } else { drop_the_end(&mut found, lengths) };
        changes.extend(
            found.iter().map(|change| {
                [0, 1].map(|side| done[side] + change[side].start..done[side] + change[side].end)
            }),
        );
        done = [0, 1].map(|side| done[side] + settled[side]);
    }
    changes
}

fn search(before: &[Token], after: &[Token], token_count: u32) -> Vec<Change> {
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, before, after, token_count);
    diff.postprocess_with(before, after, NoSliderHeuristic);
    let runs = diff.hunks().map(|hunk| [hunk.before, hunk.after]);
    runs.map(|runs| runs.map(|run| run.start as usize..run.end as usize)).collect()
}

/// Two windows need not end at items that correspond, so the changes near their ends are left to the
/// next two. Returns where those start, which is always well into these.
fn drop_the_end(changes: &mut Vec<Change>, lengths: [usize; 2]) -> [usize; 2] {
    let is_doubtful = |[removed, added]: &Change| {
        (removed.end > lengths[0] - lengths[0] / 8 || added.end > lengths[1] - lengths[1] / 8)
            && removed.start + added.start > (lengths[0] + lengths[1]) / 8
    };
    let Some(first) = changes.iter().position(is_doubtful) else { return lengths };
    let starts = changes[first].each_ref().map(|run| run.start);
    changes.truncate(first);
    starts
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Holds the changes to turning one side into the other, and counts their items.
    fn cost(before: &[Token], after: &[Token], window: usize) -> usize {
        let changes = by_windows([before, after], 5000, window);
        let mut patched = before.to_vec();
        for [removed, added] in changes.iter().rev().cloned() {
            patched.splice(removed, after[added].iter().copied());
        }
        assert_eq!(patched, after);
        changes.iter().flatten().map(Range::len).sum()
    }

    #[test]
    fn windows_of_any_length_give_a_true_diff() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..500 {
            let kinds = rng.u32(1..40);
            let [before, after]: [Vec<_>; 2] =
                [(); 2].map(|()| (0..rng.usize(..80)).map(|_| Token(rng.u32(..kinds))).collect());
            cost(&before, &after, rng.usize(1..30));
        }
    }

    #[test]
    fn windows_add_nothing_to_scattered_edits_or_to_a_long_insertion() {
        let mut rng = Rng::with_seed(2);
        for kinds in [50, 3000] {
            let before: Vec<_> = (0..3000).map(|_| Token(rng.u32(..kinds))).collect();
            let mut after = before.clone();
            after.retain(|_| rng.u8(..20) > 0);
            after.splice(1000..1000, (4000..5000).map(Token));
            assert_eq!(cost(&before, &after, 300), cost(&before, &after, WINDOW));
        }
    }
}
