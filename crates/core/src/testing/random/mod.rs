//! Seeded random programs that are valid by construction, as IR or as generic MIR.
//!
//! Every loop counts down from a small number, so every program ends. One may still compute poison
//! or branch on it, which the interpreter reports.

mod graph;
mod statements;
mod writer;

pub(crate) use graph::edges;
pub(crate) use irlens_ir::Language;
use irlens_ir::{Int, IntPredicate};
use writer::{Variable, Writer};

pub(crate) struct Recipe {
    /// The function has two arguments of each width: `%a0` and `%a1` of the first, and so on.
    pub widths: &'static [u32],
    pub statements: usize,
    /// Loads and stores through `%p`, `%q` and, in IR, an `alloca` and a global.
    pub memory: bool,
    /// In IR with memory, calls of `@peek` and `@poke`, which the text defines.
    pub calls: bool,
    /// `nsw`, `nuw`, `exact` and `disjoint`, and shifts by any amount.
    pub poison: bool,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe { widths: &[8, 32], statements: 24, memory: false, calls: false, poison: true }
    }
}

/// A text whose last function is `@f`.
pub(crate) fn program(seed: u64, language: Language, recipe: &Recipe) -> String {
    let mut writer = Writer::new(language);
    let (scope, pointers) = writer.start(recipe);
    let mut generator = Generator {
        dice: fastrand::Rng::with_seed(seed),
        recipe,
        writer,
        scope,
        pointers,
        budget: recipe.statements,
    };
    while generator.budget > 0 {
        generator.statement(0);
    }
    let result = (0..4).fold(generator.pick(recipe.widths[0]), |sum, _| {
        let other = generator.recent();
        let other = generator.resized(other, sum.width);
        generator.writer.binary("xor", "", &sum, &other)
    });
    generator.writer.finish(&result)
}

/// A number of this width that is often small, or at an edge of its range.
pub(crate) fn interesting(dice: &mut fastrand::Rng, width: u32) -> Int {
    match dice.u8(..8) {
        0..=2 => Int::from_i64(width, dice.i64(-2..17)),
        3 => Int::single_bit(width, dice.u32(..width)),
        4 => Int::low_bits(width, dice.u32(..=width)),
        5 => Int::high_bits(width, dice.u32(..=width)),
        _ => Int::from_u128(width, dice.u128(..)).rotate_left(dice.u32(..width)),
    }
}

struct Generator<'r> {
    dice: fastrand::Rng,
    recipe: &'r Recipe,
    writer: Writer,
    /// The integers that dominate the place being written.
    scope: Vec<Variable>,
    pointers: Vec<Variable>,
    budget: usize,
}

impl Generator<'_> {
    fn width(&mut self) -> u32 {
        self.recipe.widths[self.dice.usize(..self.recipe.widths.len())]
    }

    fn recent(&mut self) -> Variable {
        let reach = if self.dice.bool() { self.scope.len().min(4) } else { self.scope.len() };
        self.scope[self.scope.len() - 1 - self.dice.usize(..reach)].clone()
    }

    fn pick(&mut self, width: u32) -> Variable {
        if self.dice.u8(..3) == 0 {
            return self.writer.constant(&interesting(&mut self.dice, width));
        }
        let found = (0..8).map(|_| self.recent()).find(|variable| variable.width == width);
        found.unwrap_or_else(|| self.scope.iter().find(|variable| variable.width == width).unwrap().clone())
    }

    fn resized(&mut self, variable: Variable, width: u32) -> Variable {
        let extension = if self.dice.bool() { "zext" } else { "sext" };
        match variable.width.cmp(&width) {
            std::cmp::Ordering::Equal => variable,
            std::cmp::Ordering::Less => self.writer.cast(extension, &variable, width),
            std::cmp::Ordering::Greater => self.writer.cast("trunc", &variable, width),
        }
    }

    fn condition(&mut self) -> Variable {
        let left = self.recent();
        let right = self.pick(left.width);
        let compared = self.writer.compare(IntPredicate::ALL[self.dice.usize(..10)], &left, &right);
        if self.dice.u8(..5) > 0 {
            return compared;
        }
        let other = self.condition();
        self.writer.binary(if self.dice.bool() { "and" } else { "or" }, "", &compared, &other)
    }
}
