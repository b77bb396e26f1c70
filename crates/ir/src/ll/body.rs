//! A function: its header, its blocks, and what stands between instructions.

use super::Scope;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::{Diagnostic, Function, GlobalKind, LocalName, Name, Role, Span, Type};

/// Parses a `define`, or a body without one. The first error of syntax ends the reading.
pub(crate) fn function(name: &Name, text: &str, scope: &Scope) -> Function {
    let mut parser = Parser::new(text, Span::new(0, text.len()), scope);
    parser.in_function = true;
    parser.builder.is_fragment = parser.word() != "define";
    parser.builder.function.name = name.clone();
    parser.builder.reserve(text.len());
    let outcome = if parser.builder.is_fragment { parser.lone_body() } else { parser.definition() };
    let mut builder = parser.builder;
    match outcome {
        Ok(()) => builder.report_undefined(),
        Err(error) => builder.function.diagnostics.push(*error),
    }
    Function { text: text.to_owned(), is_ssa: true, ..builder.finish() }
}

impl Parser<'_> {
    fn definition(&mut self) -> Parsed<()> {
        if let GlobalKind::Function { signature, .. } = self.function_header()?.kind {
            self.builder.function.signature = Some(signature);
        }
        self.expect(Token::OpenBrace)?;
        if !self.blocks()? {
            return match self.builder.function.blocks.is_empty() {
                true => self.expected("an instruction"),
                false => Err(self.missing_terminator()),
            };
        }
        if !self.eat(Token::CloseBrace) {
            let message = "the closing `}` is missing, so the function is taken to end here";
            let assumption = Diagnostic::assumption(Span::empty_at(self.previous_end), message);
            self.builder.function.diagnostics.push(assumption);
        }
        self.finish()
    }

    fn lone_body(&mut self) -> Parsed<()> {
        let is_terminated = self.blocks()?;
        if self.builder.function.blocks.is_empty() {
            return self.expected("an instruction");
        }
        self.builder.complete_fragment(is_terminated, self.previous_end);
        self.eat(Token::CloseBrace);
        self.finish()
    }

    /// Returns whether the last block has its terminator.
    fn blocks(&mut self) -> Parsed<bool> {
        let mut is_open = false;
        loop {
            match self.token {
                Token::End | Token::CloseBrace => {
                    return Ok(!is_open && !self.builder.function.blocks.is_empty());
                }
                Token::Label if is_open => return Err(self.missing_terminator()),
                Token::Label => {
                    let span = Span { end: self.span.end - 1, ..self.span };
                    self.bump();
                    self.builder.define_block(&self.text[span.range()], span)?;
                    is_open = true;
                }
                Token::DebugRecord => self.debug_record()?,
                Token::Word if self.spelled() == "uselistorder" => self.use_list_order()?,
                _ => {
                    if !is_open {
                        self.block_without_label()?;
                    }
                    is_open = !self.instruction()?.is_terminator();
                }
            }
        }
    }

    fn block_without_label(&mut self) -> Parsed<()> {
        let span = Span::empty_at(self.span.start);
        if self.builder.is_fragment && self.builder.function.blocks.is_empty() {
            // Its number follows the arguments', which are unknown. It is named at the end.
            self.builder.push_block(LocalName::Text(Name::default()), span);
            return Ok(());
        }
        self.builder.define_block("", span)
    }

    fn missing_terminator(&self) -> Box<Diagnostic> {
        let (function, block) = (&self.builder.function, self.builder.current_block());
        let span = function.last_inst(block).map_or(function[block].span, |last| function[last].span);
        let error = Diagnostic::error(span, "the block ends here without a terminator");
        Box::new(error.with_help("end it with `br`, `ret` or `unreachable`"))
    }

    /// Of `#dbg_value(…)`, only the mentions are kept.
    fn debug_record(&mut self) -> Parsed<()> {
        self.bump();
        self.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| parser.metadata().map(drop))
    }

    fn use_list_order(&mut self) -> Parsed<()> {
        self.bump();
        match (self.value_type()?, self.token) {
            (Type::Label, _) => drop(self.block(Role::Aside)?),
            (ty, Token::Local) => drop(self.local(ty, Role::Aside)?),
            (ty, _) => drop(self.constant(&ty)?),
        }
        self.expect(Token::Comma)?;
        self.expect(Token::OpenBrace)?;
        self.list(Token::CloseBrace, |parser| parser.expect(Token::Integer).map(drop))
    }
}
