//! Memory operands: `(volatile load seq_cst (s32) from %ir.p + 4, align 4, !tbaa !3)`.

use super::builder::Builder;
use super::cursor::{Parsed, unquoted};
use super::lexer::Token;
use super::operand::slot;
use crate::{AtomicOrdering, Attachment, MemoryFlags, MemoryOperand, Pointee, Span, Type};

impl Builder<'_> {
    pub fn memory_operands(&mut self) -> Parsed<Vec<MemoryOperand>> {
        let mut operands = vec![self.memory_operand()?];
        while self.cursor.eat(Token::Comma) {
            operands.push(self.memory_operand()?);
        }
        Ok(operands)
    }

    fn memory_operand(&mut self) -> Parsed<MemoryOperand> {
        let start = self.cursor.start();
        self.cursor.expect(Token::OpenParen, "`(` and a memory operand")?;
        let mut operand = MemoryOperand {
            flags: MemoryFlags::empty(),
            target_flags: Vec::new(),
            ty: Type::Unknown,
            pointee: Pointee::Unknown,
            offset: 0,
            align: None,
            base_align: None,
            address_space: None,
            ordering: AtomicOrdering::NotAtomic,
            failure_ordering: AtomicOrdering::NotAtomic,
            sync_scope: None,
            attachments: Vec::new(),
            span: Span::default(),
        };
        self.kind_of_access(&mut operand)?;
        operand.ty = self.accessed_type()?;
        if matches!(self.cursor.word(), "from" | "into" | "on") {
            self.cursor.advance();
            operand.pointee = self.pointee()?;
        }
        operand.offset = self.cursor.offset()?;
        while self.cursor.token == Token::Comma {
            self.access_property(&mut operand)?;
        }
        self.cursor.expect(Token::CloseParen, "`,` or `)`")?;
        Ok(MemoryOperand { span: self.cursor.span_from(start), ..operand })
    }

    fn kind_of_access(&mut self, operand: &mut MemoryOperand) -> Parsed<()> {
        loop {
            match self.cursor.text() {
                "load" => operand.flags |= MemoryFlags::LOAD,
                "store" => operand.flags |= MemoryFlags::STORE,
                "volatile" => operand.flags |= MemoryFlags::VOLATILE,
                "non-temporal" => operand.flags |= MemoryFlags::NON_TEMPORAL,
                "dereferenceable" => operand.flags |= MemoryFlags::DEREFERENCEABLE,
                "invariant" => operand.flags |= MemoryFlags::INVARIANT,
                quoted if self.cursor.token == Token::String => operand.target_flags.push(unquoted(quoted)),
                _ => break,
            }
            self.cursor.advance();
        }
        if !operand.flags.intersects(MemoryFlags::LOAD | MemoryFlags::STORE) {
            return Err(self.cursor.expected("`load` or `store`"));
        }
        if self.cursor.eat_word("syncscope") {
            operand.sync_scope = Some(unquoted(self.cursor.parenthesised()?));
        }
        for ordering in [&mut operand.ordering, &mut operand.failure_ordering] {
            let Some(written) = AtomicOrdering::from_keyword(self.cursor.word()) else { break };
            *ordering = written;
            self.cursor.advance();
        }
        Ok(())
    }

    fn accessed_type(&mut self) -> Parsed<Type> {
        if self.cursor.eat_word("unknown-size") {
            return Ok(Type::Unknown);
        }
        if self.cursor.token == Token::Number {
            // Before LLVM 13, a number of bytes.
            let bits = self.cursor.advance().parse::<u32>().ok().and_then(|bytes| bytes.checked_mul(8));
            return Ok(bits
                .and_then(|bits| self.cursor.checked_width(bits).ok())
                .map_or(Type::Unknown, Type::Int));
        }
        self.cursor.expect(Token::OpenParen, "the size of the access, such as `(s32)`")?;
        let ty = self.cursor.low_level_type()?;
        self.cursor.expect(Token::CloseParen, "`)`")?;
        Ok(if ty == Type::Token { Type::Unknown } else { ty })
    }

    fn pointee(&mut self) -> Parsed<Pointee> {
        let (start, text) = (self.cursor.start(), self.cursor.text());
        let pointee = match (self.cursor.token, text) {
            (Token::Global, _) => Pointee::Global(unquoted(&text[1..])),
            (Token::IrConstant, _) => Pointee::IrConstant(text[1..text.len() - 1].into()),
            (Token::Word, "unknown-address") => Pointee::Unknown,
            (Token::Word, "stack" | "got" | "jump-table" | "constant-pool") => Pointee::Pseudo(text.into()),
            (Token::Word, "call-entry" | "custom") => {
                self.cursor.advance();
                self.cursor.skip_group()?;
                return Ok(Pointee::Pseudo(self.cursor.text_from(start).into()));
            }
            // A dump's `%ir.<badref>`, for a value that has left its function.
            (Token::Percent, "%ir.") => {
                self.cursor.advance();
                Pointee::Unknown
            }
            (Token::OpenAngle, _) => Pointee::Unknown,
            _ => match (text.strip_prefix("%ir."), slot(text)) {
                (Some(name), _) => Pointee::IrValue(unquoted(name)),
                (_, Some(slot)) => Pointee::Slot(slot),
                _ => return Err(self.cursor.expected("what is accessed, such as `%ir.p` or `%stack.0`")),
            },
        };
        self.cursor.skip_group()?;
        Ok(pointee)
    }

    /// `, align 4` or `, !tbaa !3`.
    fn access_property(&mut self, operand: &mut MemoryOperand) -> Parsed<()> {
        let comma = self.cursor.start();
        self.cursor.advance();
        if self.cursor.token == Token::Metadata {
            let kind = self.cursor.advance()[1..].into();
            let node = self.metadata()?;
            operand.attachments.push(Attachment { kind, node, span: self.cursor.span_from(comma) });
        } else if self.cursor.eat_word("align") {
            operand.align = Some(self.cursor.integer()?.cast_unsigned());
        } else if self.cursor.eat_word("basealign") {
            operand.base_align = Some(self.cursor.integer()?.cast_unsigned());
        } else if self.cursor.eat_word("addrspace") {
            operand.address_space = Some(self.cursor.integer()? as u32);
        } else {
            return Err(self.cursor.expected("`align`, `basealign`, `addrspace` or metadata"));
        }
        Ok(())
    }
}
