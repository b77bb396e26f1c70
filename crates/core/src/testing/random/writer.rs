//! Spells a random program as IR or as generic MIR for AArch64.

use irlens_ir::{Int, IntPredicate, Language};

use super::Recipe;

const CALLEES: &str = "\
define i8 @peek(ptr %at) memory(argmem: read) nounwind willreturn {
  %byte = load i8, ptr %at
  ret i8 %byte
}
define void @poke(ptr %at) {
  %byte = load i8, ptr @global
  %more = add i8 %byte, 1
  store i8 %more, ptr %at
  ret void
}
";

#[derive(Clone)]
pub(super) struct Variable {
    /// A name, or in IR a number.
    name: String,
    /// 0 for a pointer.
    pub width: u32,
}

pub(super) struct Writer {
    pub language: Language,
    head: String,
    lines: Vec<String>,
    names: usize,
    blocks: usize,
    block: usize,
}

impl Writer {
    pub fn new(language: Language) -> Writer {
        Writer { language, head: String::new(), lines: Vec::new(), names: 0, blocks: 1, block: 0 }
    }

    /// Writes the arguments. Returns the integers and the pointers that are in scope.
    pub fn start(&mut self, recipe: &Recipe) -> (Vec<Variable>, Vec<Variable>) {
        let widths = recipe.widths.iter().flat_map(|&width| [width; 2]);
        let integers: Vec<_> =
            widths.enumerate().map(|(index, width)| Variable { name: format!("%a{index}"), width }).collect();
        let pointer = |name: &str| Variable { name: name.into(), width: 0 };
        let mut pointers = if recipe.memory { vec![pointer("%p"), pointer("%q")] } else { Vec::new() };
        self.enter(0);
        if self.language == Language::Mir {
            self.head = "name: f\nbody: |\n".into();
            for (register, argument) in pointers.iter().chain(&integers).enumerate() {
                self.copy_argument(argument, register);
            }
            return (integers, pointers);
        }
        let arguments: Vec<_> =
            integers.iter().chain(&pointers).map(|argument| self.typed(argument)).collect();
        if recipe.memory {
            self.head = format!(
                "@global = global [1024 x i8] zeroinitializer\n{}",
                if recipe.calls { CALLEES } else { "" }
            );
            self.line("%slot = alloca [1024 x i8]".into());
            self.line("call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 1024, i1 false)".into());
            pointers.extend([pointer("%slot"), pointer("@global")]);
        }
        self.head += &format!("define i{} @f({}) {{\n", recipe.widths[0], arguments.join(", "));
        (integers, pointers)
    }

    fn copy_argument(&mut self, argument: &Variable, register: usize) {
        let (name, ty) = (&argument.name, self.ty(argument.width));
        if let 0 | 64 = argument.width {
            return self.line(format!("{name}:_({ty}) = COPY $x{register}"));
        }
        let whole = self.define(64, format!("COPY $x{register}"));
        self.line(format!(
            "{name}:_({ty}) = {} {}",
            if argument.width < 64 { "G_TRUNC" } else { "G_SEXT" },
            whole.name
        ));
    }

    pub fn finish(mut self, result: &Variable) -> String {
        if self.language == Language::Ir {
            self.line(format!("ret {}\n}}", self.typed(result)));
        } else {
            let resize = if result.width < 64 { "zext" } else { "trunc" };
            let whole = if result.width == 64 { result.clone() } else { self.cast(resize, result, 64) };
            self.line(format!("$x0 = COPY {}", whole.name));
            self.line("RET_ReallyLR implicit $x0".into());
        }
        self.head + &self.lines.join("\n") + "\n"
    }

    fn either<T>(&self, ir: T, mir: T) -> T {
        if self.language == Language::Ir { ir } else { mir }
    }

    fn ty(&self, width: u32) -> String {
        if width == 0 { self.either("ptr", "p0").into() } else { format!("{}{width}", self.either('i', 's')) }
    }

    fn typed(&self, variable: &Variable) -> String {
        self.either(format!("{} {}", self.ty(variable.width), variable.name), variable.name.clone())
    }

    fn line(&mut self, text: String) {
        self.lines.push(format!("{}{text}", self.either("  ", "    ")));
    }

    fn define(&mut self, width: u32, text: String) -> Variable {
        self.names += 1;
        let name = format!("%v{}", self.names);
        self.line(format!(
            "{name}{} = {text}",
            self.either(String::new(), format!(":_({})", self.ty(width)))
        ));
        Variable { name, width }
    }

    pub fn constant(&mut self, int: &Int) -> Variable {
        let (width, digits) = (int.width(), int.to_signed_string());
        match self.language {
            Language::Ir => Variable { name: digits, width },
            Language::Mir => self.define(width, format!("G_CONSTANT i{width} {digits}")),
        }
    }

    pub fn binary(&mut self, opcode: &str, flag: &str, left: &Variable, right: &Variable) -> Variable {
        let ty = self.ty(left.width);
        let ir = match opcode.ends_with("min") || opcode.ends_with("max") {
            true => format!("call {ty} @llvm.{opcode}.{ty}({}, {})", self.typed(left), self.typed(right)),
            false => format!("{} {}, {}", format!("{opcode} {flag}").trim(), self.typed(left), right.name),
        };
        let mir = format!("{flag} G_{} {}, {}", opcode.to_uppercase(), left.name, right.name);
        self.define(left.width, self.either(ir, mir.trim().into()))
    }

    pub fn unary(&mut self, opcode: &str, operand: &Variable) -> Variable {
        let (ty, typed) = (self.ty(operand.width), self.typed(operand));
        let text = match opcode {
            "copy" => self.either(format!("bitcast {typed} to {ty}"), format!("COPY {typed}")),
            "freeze" => self.either(format!("freeze {typed}"), format!("G_FREEZE {typed}")),
            _ => self.either(
                format!("call {ty} @llvm.{opcode}.{ty}({typed})"),
                format!("G_{} {typed}", opcode.to_uppercase()),
            ),
        };
        self.define(operand.width, text)
    }

    pub fn cast(&mut self, opcode: &str, operand: &Variable, width: u32) -> Variable {
        let typed = self.typed(operand);
        self.define(
            width,
            self.either(
                format!("{opcode} {typed} to i{width}"),
                format!("G_{} {typed}", opcode.to_uppercase()),
            ),
        )
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: &Variable, right: &Variable) -> Variable {
        let (predicate, operands) = (predicate.keyword(), format!("{}, {}", self.typed(left), right.name));
        self.define(
            1,
            self.either(
                format!("icmp {predicate} {operands}"),
                format!("G_ICMP intpred({predicate}), {operands}"),
            ),
        )
    }

    pub fn select(&mut self, condition: &Variable, then: &Variable, otherwise: &Variable) -> Variable {
        let operands = [condition, then, otherwise].map(|operand| self.typed(operand)).join(", ");
        self.define(then.width, format!("{} {operands}", self.either("select", "G_SELECT")))
    }

    pub fn offset(&mut self, pointer: &Variable, offset: &Variable) -> Variable {
        self.define(
            0,
            format!(
                "{} {}, {}",
                self.either("getelementptr i8,", "G_PTR_ADD"),
                self.typed(pointer),
                self.typed(offset)
            ),
        )
    }

    pub fn load(&mut self, width: u32, pointer: &Variable) -> Variable {
        let at = self.typed(pointer);
        self.define(
            width,
            self.either(
                format!("load i{width}, {at}, align 1"),
                format!("G_LOAD {at} :: (load (s{width}), align 1)"),
            ),
        )
    }

    pub fn store(&mut self, value: &Variable, pointer: &Variable) {
        let operands = format!("{}, {}", self.typed(value), self.typed(pointer));
        self.line(self.either(
            format!("store {operands}, align 1"),
            format!("G_STORE {operands} :: (store (s{}), align 1)", value.width),
        ));
    }

    pub fn peek(&mut self, pointer: &Variable) -> Variable {
        self.define(8, format!("call i8 @peek({})", self.typed(pointer)))
    }

    pub fn poke(&mut self, pointer: &Variable) {
        self.line(format!("call void @poke({})", self.typed(pointer)));
    }

    /// A PHI like `model`, whose inputs follow in [`fill_phi`](Writer::fill_phi).
    pub fn reserve_phi(&mut self, model: &Variable) -> Variable {
        self.define(model.width, self.either(format!("phi {}", self.ty(model.width)), "G_PHI".into()))
    }

    pub fn fill_phi<'a>(&mut self, phi: &Variable, inputs: impl IntoIterator<Item = (&'a Variable, usize)>) {
        let spell = |(input, from): (&Variable, usize)| {
            let pair = format!("{}, {}", input.name, self.label(from));
            self.either(format!(" [ {pair} ]"), format!(" {pair}"))
        };
        let inputs = inputs.into_iter().map(spell).collect::<Vec<_>>().join(",");
        let defines_it = |line: &&mut String| line.trim_start().split([' ', ':']).next() == Some(&phi.name);
        *self.lines.iter_mut().find(defines_it).unwrap() += &inputs;
    }

    pub fn block(&self) -> usize {
        self.block
    }

    pub fn new_block(&mut self) -> usize {
        self.blocks += 1;
        self.blocks - 1
    }

    fn label(&self, block: usize) -> String {
        format!("%{}{block}", self.either("b", "bb."))
    }

    pub fn enter(&mut self, block: usize) {
        self.block = block;
        self.lines.push(format!("{}{}:", self.either("", "  "), &self.label(block)[1..]));
    }

    pub fn jump(&mut self, to: usize) {
        self.line(format!("{} {}", self.either("br label", "G_BR"), self.label(to)));
    }

    pub fn branch(&mut self, condition: &Variable, then: usize, otherwise: usize) {
        let (condition, then_label) = (self.typed(condition), self.label(then));
        if self.language == Language::Ir {
            return self.line(format!("br {condition}, label {then_label}, label {}", self.label(otherwise)));
        }
        self.line(format!("G_BRCOND {condition}, {then_label}"));
        self.jump(otherwise);
    }
}
