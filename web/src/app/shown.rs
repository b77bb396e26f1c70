//! The latest of each thing that the worker has sent.

use std::rc::Rc;

use irlens_core::view::page::{Comparison, Listed, Listing, Picked, Scene, Status, Stepping, Update};
use irlens_core::view::{Explanation, Graph, PairDiff};

#[derive(Default)]
pub struct Shown {
    pub functions: Rc<Vec<Listed>>,
    pub status: Rc<Status>,
    /// The text has errors, and the rest is the last good result.
    pub is_broken: bool,
    /// The present text has had a good result. One from a text that was replaced is not shown.
    pub has_result: bool,
    pub listing: Rc<Listing>,
    pub picked: Option<Rc<Picked>>,
    pub explanation: Rc<Explanation>,
    pub stepping: Rc<Stepping>,
    pub run: Rc<Explanation>,
    pub graph: Rc<Graph>,
    pub rewrite: Rc<PairDiff>,
    pub comparison: Rc<Comparison>,
    pub diff: Rc<(u32, PairDiff)>,
}

impl Shown {
    pub fn absorb(&mut self, scene: Scene) {
        self.is_broken = scene.listing.is_none();
        self.picked = scene.picked.map(Rc::new);
        update(&mut self.functions, scene.functions);
        update(&mut self.status, scene.status);
        update(&mut self.listing, scene.listing);
        update(&mut self.explanation, scene.explanation);
        update(&mut self.stepping, scene.stepping);
        update(&mut self.run, scene.run);
        update(&mut self.graph, scene.graph);
        update(&mut self.rewrite, scene.rewrite);
        update(&mut self.comparison, scene.comparison);
        update(&mut self.diff, scene.diff);
    }
}

fn update<T>(kept: &mut Rc<T>, update: Update<T>) {
    if let Some(new) = update {
        *kept = Rc::new(new);
    }
}
