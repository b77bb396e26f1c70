//! One instruction: `results = flags OPCODE operands, annotations :: memory operands`.

use super::Form;
use super::builder::Builder;
use super::cursor::Parsed;
use super::lexer::Token;
use super::operand::register_flag;
use crate::{
    Attachment, Block, Detail, Diagnostic, Flags, Inst, InstData, Metadata, Opcode, Operand, OperandFlags,
    OperandKind, Span, ll,
};

/// What may follow the operands, and the name under which it is kept if it is metadata.
const ANNOTATIONS: &[(&str, Option<&str>)] = &[
    ("debug-location", Some("dbg")),
    ("heap-alloc-marker", Some("heapallocsite")),
    ("pcsections", Some("pcsections")),
    ("mmra", Some("mmra")),
    ("debug-instr-number", None),
    ("pre-instr-symbol", None),
    ("post-instr-symbol", None),
    ("cfi-type", None),
    ("deactivation-symbol", None),
];

/// The bits of inline assembly's second operand, which dumps and newer MIR spell as words.
const ASSEMBLY_EFFECTS: &[&str] =
    &["sideeffect", "alignstack", "inteldialect", "mayload", "maystore", "isconvergent", "unwind"];

impl Builder<'_> {
    pub fn instruction(&mut self, block: Block) -> Parsed<Inst> {
        let start = self.cursor.start();
        let first_operand = self.function.operands.len();
        self.results()?;

        let flags_start = self.cursor.start();
        let mut flags = Flags::empty();
        while let Some(flag) = instruction_flag(self.cursor.word()) {
            flags |= flag;
            self.cursor.advance();
        }
        let flags_span = self.cursor.span_from(flags_start);
        let opcode_span = self.cursor.span();
        let opcode = self.cursor.expect(Token::Word, "an instruction")?;
        if Opcode::from_keyword(opcode).is_some() {
            let message = format!("`{opcode}` is an IR instruction, but this function is MIR");
            return Err(Diagnostic::error(opcode_span, message).into());
        }

        let attachments = self.operands_and_annotations(opcode)?;
        let detail = match self.cursor.eat(Token::DoubleColon) {
            true => Detail::MemoryOperands(self.memory_operands()?),
            false => Detail::None,
        };
        let operands = &self.function.operands[first_operand..];
        Ok(self.function.insts.push(InstData {
            opcode: Opcode::Machine,
            flags,
            block,
            results: operands.iter().filter(|operand| operand.is_def()).filter_map(Operand::value).collect(),
            operands: first_operand as u32..self.function.operands.len() as u32,
            detail,
            attachments,
            span: self.cursor.span_from(start),
            opcode_span,
            flags_span,
        }))
    }

    fn results(&mut self) -> Parsed<()> {
        let word = self.cursor.word();
        if !matches!(self.cursor.token, Token::Percent | Token::Physical)
            && word != "_"
            && register_flag(word).is_none()
        {
            return Ok(());
        }
        loop {
            let result = self.register_operand(self.cursor.start(), OperandFlags::DEF, false)?;
            self.function.operands.push(result);
            if !self.cursor.eat(Token::Comma) {
                return self.cursor.expect(Token::Equals, "`=`").map(drop);
            }
        }
    }

    fn operands_and_annotations(&mut self, opcode: &str) -> Parsed<Vec<Attachment>> {
        let mut attachments = Vec::new();
        if self.at_operands_end() {
            return Ok(attachments);
        }
        let mut separator = self.cursor.start();
        loop {
            if let Some(&(_, kind)) = self.annotation() {
                self.cursor.advance();
                match kind {
                    Some(kind) => {
                        let node = self.metadata()?;
                        attachments.push(Attachment {
                            kind: kind.into(),
                            node,
                            span: self.cursor.span_from(separator),
                        });
                    }
                    None => self.cursor.skip_group()?,
                }
            } else if opcode == "CFI_INSTRUCTION" {
                separator = self.frame_directive()?;
                if self.annotation().is_some() {
                    continue;
                }
            } else if opcode.starts_with("INLINEASM") {
                self.assembly_operand(opcode)?;
            } else {
                let operand = self.operand(opcode)?;
                self.function.operands.push(operand);
            }
            separator = self.cursor.start();
            if !self.cursor.eat(Token::Comma) {
                return Ok(attachments);
            }
        }
    }

    fn at_operands_end(&self) -> bool {
        self.cursor.at_line_end()
            || matches!(self.cursor.token, Token::DoubleColon | Token::OpenBrace | Token::CloseBrace)
    }

    fn annotation(&self) -> Option<&'static (&'static str, Option<&'static str>)> {
        let word = self.cursor.word();
        ANNOTATIONS.iter().find(|(keyword, _)| *keyword == word)
    }

    /// `offset $w30, -16` is one operand, commas and all. Gives the offset of its end.
    fn frame_directive(&mut self) -> Parsed<usize> {
        let start = self.cursor.start();
        let mut span = Span::new(start, start);
        while !self.at_operands_end() && self.annotation().is_none() {
            if !self.cursor.eat(Token::Comma) {
                self.cursor.skip_group()?;
                span = self.cursor.span_from(start);
            }
        }
        self.function.operands.push(Operand::new(OperandKind::Other(self.text[span.range()].into()), span));
        Ok(span.end as usize)
    }

    /// Gives inline assembly the same operands in the same places, however it is spelled.
    fn assembly_operand(&mut self, opcode: &str) -> Parsed<()> {
        let start = self.cursor.start();
        let word = self.cursor.word();
        let is_effect = ASSEMBLY_EFFECTS.contains(&word) || word == "attdialect";
        let is_descriptor =
            self.cursor.text().strip_prefix('$').is_some_and(|name| name.parse::<u32>().is_ok())
                || matches!(word, "regdef" | "regdef-ec" | "reguse" | "clobber" | "imm" | "mem" | "func");
        if !is_effect && !is_descriptor {
            let operand = self.operand(opcode)?;
            self.function.operands.push(operand);
            if self.cursor.token != Token::OpenBracket {
                return Ok(());
            }
        }
        let start = self.cursor.start().max(start);
        while !self.at_operands_end() && self.cursor.token != Token::Comma {
            self.cursor.skip_group()?;
        }
        let spelled = self.cursor.text_from(start);
        let effects =
            ASSEMBLY_EFFECTS.iter().enumerate().map(|(bit, word)| i64::from(spelled.contains(word)) << bit);
        let kind = if is_descriptor {
            OperandKind::Other(spelled.into())
        } else {
            OperandKind::Immediate(effects.sum())
        };
        self.function.operands.push(Operand::new(kind, self.cursor.span_from(start)));
        Ok(())
    }

    /// `!7`, `!DIExpression(…)`, or the `<0x55d0>` that a dump prints for a node with no number.
    pub fn metadata(&mut self) -> Parsed<Metadata> {
        let start = self.cursor.start();
        let number = self.cursor.text().strip_prefix('!').and_then(|digits| digits.parse().ok());
        if number.is_some() || self.cursor.token == Token::OpenAngle {
            self.cursor.skip_group()?;
            // A dump's numbers need not be those of any module that is printed beside it.
            let reference = number.filter(|_| self.form != Form::Dump).map(Metadata::Reference);
            return Ok(reference.unwrap_or_else(|| Metadata::Word(self.cursor.text_from(start).into())));
        }
        if let Some((node, length)) = ll::metadata(self.cursor.rest()) {
            self.cursor.jump_to(start + length);
            return Ok(node);
        }
        // llc prints such an address inside a node too.
        let error = self.cursor.expected("metadata");
        let has_address = self.cursor.eat(Token::Metadata) && self.cursor.parenthesised()?.contains("<0x");
        if has_address { Ok(Metadata::Word(self.cursor.text_from(start).into())) } else { Err(error) }
    }
}

fn instruction_flag(word: &str) -> Option<Flags> {
    // Nearly every word here is an opcode, and starts with a capital.
    word.starts_with(|first: char| first.is_ascii_lowercase()).then(|| Flags::from_keyword(word))?
}
