//! Random control-flow graphs, with irreducible cycles and unreachable blocks.

/// Each block's successors: up to three, not always distinct. Nothing goes to block 0, the entry.
pub(crate) fn edges(dice: &mut fastrand::Rng, most_blocks: usize) -> Vec<Vec<usize>> {
    let count = dice.usize(2..=most_blocks);
    let successors = |from: usize| {
        let how_many = [0, 1, 1, 2, 2, 2, 2, 3][dice.usize(..8)].max(usize::from(from == 0));
        (0..how_many)
            .map(
                |_| if dice.bool() { (from + dice.usize(1..3)).min(count - 1) } else { dice.usize(1..count) },
            )
            .collect()
    };
    (0..count).map(successors).collect()
}
