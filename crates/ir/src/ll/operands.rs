//! Operands. Each is added to the function's list as it is read.

use super::lexer::Token;
use super::parser::{Parsed, Parser, fail};
use crate::{Block, Operand, OperandKind, Role, Type, Value};

impl Parser<'_> {
    pub(super) fn operand(&mut self, ty: &Type) -> Parsed<()> {
        let start = self.span;
        let kind = match ty {
            Type::Label => OperandKind::Block(self.block(Role::Use)?),
            Type::Metadata => OperandKind::Metadata(self.metadata()?),
            _ if self.token == Token::Local => OperandKind::Value(self.local(ty.clone(), Role::Use)?),
            _ => {
                let constant = self.constant(ty)?;
                OperandKind::Value(self.builder.constant(ty.clone(), constant, self.since(start)))
            }
        };
        let operand = Operand::new(kind, self.since(start));
        self.builder.function.operands.push(operand);
        Ok(())
    }

    pub(super) fn typed_operand(&mut self) -> Parsed<Type> {
        self.operand_where("", |_| true)
    }

    /// The type of an operand that must be a value, so neither a label nor metadata.
    pub(super) fn operand_type(&mut self) -> Parsed<Type> {
        let start = self.span;
        match self.value_type()? {
            ty @ (Type::Label | Type::Metadata) => fail(start, format!("expected a value, found `{ty}`")),
            ty @ Type::Named(_) if matches!(self.token, Token::Comma | Token::End) => {
                fail(start, format!("expected a type before `{ty}`"))
            }
            ty => Ok(ty),
        }
    }

    pub(super) fn pointer_operand(&mut self) -> Parsed<Type> {
        self.operand_where("a pointer", Type::is_pointer)
    }

    pub(super) fn operand_where(&mut self, what: &str, fits: impl Fn(&Type) -> bool) -> Parsed<Type> {
        let start = self.span;
        let ty = self.operand_type()?;
        if !fits(&ty) {
            return fail(self.since(start), format!("expected {what}, found `{ty}`"));
        }
        self.operand(&ty)?;
        Ok(ty)
    }

    pub(super) fn label_operand(&mut self) -> Parsed<()> {
        self.expect_word("label")?;
        self.operand(&Type::Label)
    }

    pub(super) fn label_list(&mut self) -> Parsed<()> {
        self.expect(Token::OpenBracket)?;
        self.list(Token::CloseBracket, Self::label_operand)
    }

    pub(super) fn local(&mut self, ty: Type, role: Role) -> Parsed<Value> {
        let span = self.span;
        let spelled = self.expect(Token::Local)?;
        self.builder.use_value(spelled, span, ty, role)
    }

    pub(super) fn block(&mut self, role: Role) -> Parsed<Block> {
        let span = self.span;
        let spelled = self.expect(Token::Local)?;
        self.builder.use_block(spelled, span, role)
    }
}
