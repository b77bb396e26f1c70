//! The list of commands.

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::branches::{Branches, may_have_dead_exit};
use crate::context::Context;
use crate::view::{About, Mode, Settings};

/// The module of a command on one function has `static ABOUT: About` and
/// `fn run(&Context, &Settings) -> impl Analysis`. The catalog holds no code, so the page can read it
/// without linking the analyses.
macro_rules! commands {
    (functions: $($module:ident),*; pairs: $($of_pairs:ident),*) => {
        /// Every command, in the order of the tabs and of `--help`.
        #[doc(hidden)]
        pub static CATALOG: &[&About] = &[$(&crate::$module::ABOUT,)* $(&crate::$of_pairs::ABOUT),*];

        /// None for a command on pairs. The function must have no errors, nor a broken PHI if the command needs SSA form.
        pub(super) fn run<'a>(about: &About, cx: &'a Context<'a>, settings: &'a Settings) -> Option<Box<dyn Analysis + 'a>> {
            let imitates_llvm = settings.mode == Mode::Llvm && about.imitates.is_some();
            let cx = if imitates_llvm { cx.with_llvm_sizes() } else { cx };
            learn_from_branches(about, cx, settings);
            $(if about.command == crate::$module::ABOUT.command {
                return Some(Box::new(crate::$module::run(cx, settings)));
            })*
            None
        }
    };
}

commands! {
    functions: check, rename, induction, known_bits, predicates, branches, memory, gvn, groundwork, findings, interpreter, promote;
    pairs: diff, verify
}

#[doc(hidden)]
impl About {
    pub fn find(command: &str) -> Option<&'static About> {
        CATALOG.iter().copied().find(|about| about.command == command)
    }
}

/// Known bits and trip counts come before branches, and gain from them. So they are run again here, on what those settle.
fn learn_from_branches<'a>(about: &About, cx: &'a Context<'a>, settings: &Settings) {
    if settings.mode == Mode::Llvm {
        return;
    }
    if about.command == crate::known_bits::ABOUT.command && cx.function().blocks.len() > 1 {
        cx.learn(|| Branches::settle(cx, &|_| true));
    } else if about.command == crate::induction::ABOUT.command {
        let loops = cx.loops();
        let exits =
            loops.all().filter(|&this| may_have_dead_exit(cx, this)).flat_map(|this| &loops[this].exits);
        let exiting: FxHashSet<_> = exits.map(|&(from, _)| from).collect();
        if !exiting.is_empty() {
            cx.learn(|| Branches::settle(cx, &|block| exiting.contains(&block)));
        }
    }
}
