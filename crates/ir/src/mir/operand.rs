//! The operands of a MIR instruction.

use super::builder::Builder;
use super::cursor::{Parsed, unquoted};
use super::lexer::Token;
use crate::paste::shape::is_integer_type;
use crate::{
    Diagnostic, FloatPredicate, IntPredicate, Metadata, Operand, OperandFlags, OperandKind, Predicate, Role,
    Slot, Span, Type, Value, ll,
};

pub(crate) fn register_flag(word: &str) -> Option<OperandFlags> {
    Some(match word {
        "implicit" => OperandFlags::IMPLICIT,
        "implicit-def" => OperandFlags::IMPLICIT | OperandFlags::DEF,
        "def" => OperandFlags::DEF,
        "dead" => OperandFlags::DEAD,
        "killed" => OperandFlags::KILLED,
        "undef" => OperandFlags::UNDEF,
        "internal" => OperandFlags::INTERNAL,
        "early-clobber" => OperandFlags::EARLY_CLOBBER,
        "debug-use" => OperandFlags::DEBUG_USE,
        "renamable" => OperandFlags::RENAMABLE,
        _ => return None,
    })
}

/// `%stack.0.x`, `%fixed-stack.1`, `%const.2` or `%jump-table.3`.
pub(super) fn slot(text: &str) -> Option<Slot> {
    let mut parts = text.split('.');
    let make = match parts.next()? {
        "%stack" => Slot::Stack,
        "%fixed-stack" => Slot::FixedStack,
        "%const" => Slot::ConstantPool,
        "%jump-table" => Slot::JumpTable,
        _ => return None,
    };
    parts.next()?.parse().ok().map(make)
}

impl Builder<'_> {
    pub fn operand(&mut self, opcode: &str) -> Parsed<Operand> {
        let start = self.cursor.start();
        let mut flags = OperandFlags::empty();
        if self.cursor.eat_word("target-flags") {
            self.cursor.parenthesised()?;
            flags |= OperandFlags::TARGET_FLAGS;
        }
        let kind = match self.cursor.token {
            Token::Number => Some(OperandKind::Immediate(self.cursor.integer()?)),
            Token::Physical => None,
            Token::Percent => self.numbered_thing()?,
            Token::Word if self.cursor.text() == "_" || register_flag(self.cursor.text()).is_some() => None,
            Token::Word => Some(self.worded_operand(opcode)?),
            Token::Metadata => Some(OperandKind::Metadata(self.metadata()?)),
            Token::Global => {
                let name = unquoted(&self.cursor.advance()[1..]);
                Some(OperandKind::Global { name, offset: self.cursor.offset()? })
            }
            Token::Symbol => {
                let name = unquoted(&self.cursor.advance()[1..]);
                Some(OperandKind::Symbol { name, offset: self.cursor.offset()? })
            }
            Token::OpenAngle => Some(self.angled_operand()?),
            // A dump's `DBG_LABEL "name"`.
            Token::String => Some(OperandKind::Metadata(Metadata::String(unquoted(self.cursor.advance())))),
            _ => return Err(self.cursor.expected("an operand")),
        };
        match kind {
            Some(kind) => Ok(Operand { kind, flags, subregister: None, span: self.cursor.span_from(start) }),
            None => self.register_operand(start, flags, opcode.starts_with("DBG_")),
        }
    }

    /// `killed %1.sub_32:gpr64(tied-def 0)` or `implicit-def dead $nzcv`.
    pub fn register_operand(
        &mut self,
        start: usize,
        mut flags: OperandFlags,
        is_debug: bool,
    ) -> Parsed<Operand> {
        while let Some(flag) = register_flag(self.cursor.word()) {
            flags |= flag;
            self.cursor.advance();
        }
        let mut subregister = None;
        let kind = match (self.cursor.token, self.cursor.text()) {
            (_, "_" | "$noreg") => OperandKind::NoRegister,
            (Token::Physical, name) => OperandKind::Physical(name[1..].into()),
            (Token::Percent, text) if !text.starts_with("%.") => {
                let (name, part) =
                    text.split_once('.').map_or((text, None), |(name, part)| (name, Some(part)));
                subregister = part.map(Into::into);
                let span = Span::new(self.cursor.start(), self.cursor.start() + name.len());
                OperandKind::Value(self.virtual_register(span, flags, is_debug))
            }
            _ => return Err(self.cursor.expected("a register")),
        };
        self.cursor.advance();
        self.function.is_ssa &= subregister.is_none() || !flags.contains(OperandFlags::DEF);
        let value = if let OperandKind::Value(value) = kind { Some(value) } else { None };
        if let Some(value) = value.filter(|_| self.cursor.eat(Token::Colon)) {
            let class = self.cursor.expect(Token::Word, "a register class, a bank or `_`")?;
            if class != "_" {
                self.function.values[value].class.get_or_insert_with(|| class.into());
            }
        }
        while self.cursor.eat(Token::OpenParen) {
            if self.cursor.eat_word("tied-def") {
                self.cursor.integer()?;
                flags |= OperandFlags::TIED;
            } else {
                self.register_type(value)?;
            }
            self.cursor.expect(Token::CloseParen, "`)`")?;
        }
        Ok(Operand { kind, flags, subregister, span: self.cursor.span_from(start) })
    }

    fn virtual_register(&mut self, span: Span, flags: OperandFlags, is_debug: bool) -> Value {
        if flags.contains(OperandFlags::DEF) {
            let value = self.mention_register(span, Role::Definition);
            self.define(value, span);
            return value;
        }
        let is_debug = is_debug || flags.contains(OperandFlags::DEBUG_USE);
        self.mention_register(span, if is_debug { Role::Debug } else { Role::Use })
    }

    fn register_type(&mut self, register: Option<Value>) -> Parsed<()> {
        let start = self.cursor.start();
        let ty = self.cursor.low_level_type()?;
        let Some(register) = register else { return Ok(()) };
        let known = &mut self.function.values[register].ty;
        if *known == Type::Unknown {
            *known = ty;
        } else if *known != ty {
            let message =
                format!("`{}` has another type where it is named before", self.function.value_name(register));
            return Err(Diagnostic::error(self.cursor.span_from(start), message).into());
        }
        Ok(())
    }

    /// What a `%` starts, unless it is a virtual register.
    fn numbered_thing(&mut self) -> Parsed<Option<OperandKind>> {
        let text = self.cursor.text();
        let kind = match text.split_once('.') {
            Some(("%bb", _)) => OperandKind::Block(self.mention_block(self.cursor.span(), Role::Use)?),
            Some(("%subreg", index)) => OperandKind::SubregisterIndex(unquoted(index)),
            Some(("%stack" | "%fixed-stack" | "%const" | "%jump-table", _)) => {
                let slot = slot(text).ok_or_else(|| self.cursor.expected("a number after the dot"))?;
                self.cursor.advance();
                return Ok(Some(OperandKind::Slot { slot, offset: self.cursor.offset()? }));
            }
            _ => return Ok(None),
        };
        self.cursor.advance();
        Ok(Some(kind))
    }

    /// `<mcsymbol .Ltmp0>`, or what only dumps print, such as `<regmask $x19 $x20>`.
    fn angled_operand(&mut self) -> Parsed<OperandKind> {
        let start = self.cursor.start();
        self.cursor.skip_group()?;
        let spelled = self.cursor.text_from(start);
        Ok(match spelled[1..spelled.len() - 1].strip_prefix("mcsymbol ") {
            Some(name) => {
                OperandKind::Symbol { name: unquoted(name.trim_ascii()), offset: self.cursor.offset()? }
            }
            None if spelled.starts_with("<regmask") => OperandKind::RegisterMask(spelled.into()),
            None => OperandKind::Other(spelled.into()),
        })
    }

    fn worded_operand(&mut self, opcode: &str) -> Parsed<OperandKind> {
        let (start, word) = (self.cursor.start(), self.cursor.text());
        let is_float =
            matches!(word, "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128");
        if is_float || is_integer_type(word) {
            return self.typed_number();
        }
        if word == "distinct" {
            return self.metadata().map(OperandKind::Metadata);
        }
        let not_an_operand = self.cursor.span();
        self.cursor.advance();
        if self.cursor.token != Token::OpenParen {
            return match word {
                // A target's own spelling of an immediate.
                _ if word.starts_with('.') => Ok(OperandKind::Other(word.into())),
                _ if opcode.starts_with("G_") || matches!(opcode, "COPY" | "PHI") => {
                    let error =
                        Diagnostic::error(not_an_operand, format!("expected an operand, found `{word}`"));
                    Err(error
                        .with_help("a virtual register starts with `%`, and a physical one with `$`")
                        .into())
                }
                _ => Ok(OperandKind::RegisterMask(word.into())),
            };
        }
        let inside = self.cursor.parenthesised()?;
        let kind = match word {
            "intpred" => IntPredicate::from_keyword(inside).map(Predicate::Int).map(OperandKind::Predicate),
            "floatpred" => {
                FloatPredicate::from_keyword(inside).map(Predicate::Float).map(OperandKind::Predicate)
            }
            "intrinsic" => Some(OperandKind::Intrinsic(unquoted(inside.trim_start_matches('@')))),
            "shufflemask" => shuffle_mask(inside),
            "target-index" => {
                Some(OperandKind::TargetIndex { name: inside.into(), offset: self.cursor.offset()? })
            }
            "CustomRegMask" => Some(OperandKind::RegisterMask(self.cursor.text_from(start).into())),
            _ => {
                self.cursor.offset()?;
                Some(OperandKind::Other(self.cursor.text_from(start).into()))
            }
        };
        kind.ok_or_else(|| {
            Diagnostic::error(self.cursor.span_from(start), format!("this is not a valid `{word}`")).into()
        })
    }

    fn typed_number(&mut self) -> Parsed<OperandKind> {
        let start = self.cursor.start();
        let Some((typed, length)) = ll::typed_constant(self.cursor.rest()) else {
            let ty = self.cursor.advance();
            return Err(self.cursor.expected(&format!("a constant of type `{ty}`")));
        };
        self.cursor.jump_to(start + length);
        Ok(OperandKind::Constant(self.constant(typed, Span::new(start, start + length))))
    }
}

fn shuffle_mask(lanes: &str) -> Option<OperandKind> {
    let lane =
        |text: &str| if text.trim_ascii() == "undef" { Some(-1) } else { text.trim_ascii().parse().ok() };
    lanes.split(',').map(lane).collect::<Option<_>>().map(OperandKind::ShuffleMask)
}
