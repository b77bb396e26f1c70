//! A position in a body, one token ahead, and the small pieces that every part of the parser reads.

use std::ops::Range;
use std::sync::Arc;

use logos::{Lexer, Logos};

use super::lexer::Token;
use crate::limits::INTEGER_BITS;
use crate::{Diagnostic, Name, Span, Type, VectorType};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Cursor<'a> {
    lexer: Lexer<'a, Token>,
    pub token: Token,
    previous_end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, range: Range<usize>) -> Cursor<'a> {
        let mut cursor =
            Cursor { lexer: Token::lexer(&text[..range.end]), token: Token::End, previous_end: 0 };
        cursor.jump_to(range.start);
        cursor
    }

    /// Goes on from an offset, after text that another parser has read.
    pub fn jump_to(&mut self, offset: usize) {
        self.lexer = Token::lexer(self.lexer.source());
        self.lexer.bump(offset);
        self.advance();
    }

    /// Moves past the token, and gives its text.
    pub fn advance(&mut self) -> &'a str {
        let text = self.text();
        self.previous_end = self.lexer.span().end;
        loop {
            self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Unknown));
            if self.token != Token::Comment {
                return text;
            }
        }
    }

    pub fn text(&self) -> &'a str {
        self.lexer.slice()
    }

    pub fn span(&self) -> Span {
        self.lexer.span().into()
    }

    pub fn start(&self) -> usize {
        self.lexer.span().start
    }

    /// From an offset to the end of the last token taken.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end.max(start))
    }

    pub fn text_from(&self, start: usize) -> &'a str {
        &self.lexer.source()[self.span_from(start).range()]
    }

    /// The text from this token to the end of the body.
    pub fn rest(&self) -> &'a str {
        &self.lexer.source()[self.start()..]
    }

    /// The comment or white space between the last token and this one.
    pub fn gap(&self) -> &'a str {
        &self.lexer.source()[self.previous_end..self.start()]
    }

    /// The token's text if it is a word, and otherwise nothing.
    pub fn word(&self) -> &'a str {
        if self.token == Token::Word { self.text() } else { "" }
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.token, Token::LineEnd | Token::End)
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(Token::Word)
    }

    pub fn expect(&mut self, token: Token, what: &str) -> Parsed<&'a str> {
        if self.token == token { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        if self.at_line_end() {
            let message = format!("expected {what}, but the line ends");
            return Diagnostic::error(Span::new(self.previous_end, self.previous_end), message).into();
        }
        let found = &self.text()[..self.text().floor_char_boundary(40)];
        let is_unclosed = self.token == Token::Unknown && found.contains(['"', '`', '*']) && found.len() > 1;
        let message = match is_unclosed {
            true => "this is not closed on its line".to_owned(),
            false => format!("expected {what}, found `{}`", found.replace(char::is_control, "\u{fffd}")),
        };
        Diagnostic::error(self.span(), message).into()
    }

    /// A number that fits in 64 bits, with or without a sign.
    pub fn integer(&mut self) -> Parsed<i64> {
        let span = self.span();
        let text = self.expect(Token::Number, "a number")?;
        let number = match text.get(..2) {
            Some("0x" | "0X") => u64::from_str_radix(&text[2..], 16).map(u64::cast_signed),
            _ => text.parse().or_else(|_| text.parse().map(u64::cast_signed)),
        };
        number.map_err(|_| Diagnostic::error(span, "this number does not fit in 64 bits").into())
    }

    /// The `+ 8` or `- 8` after a symbol; 0 if there is none.
    pub fn offset(&mut self) -> Parsed<i64> {
        if self.eat(Token::Plus) {
            self.integer()
        } else if self.eat(Token::Minus) {
            Ok(self.integer()?.wrapping_neg())
        } else {
            Ok(0)
        }
    }

    /// Skips the token or, if it opens brackets, everything up to their end.
    pub fn skip_group(&mut self) -> Parsed<()> {
        let mut depth = 0_usize;
        loop {
            match self.token {
                Token::OpenParen | Token::OpenBracket | Token::OpenAngle => depth += 1,
                Token::CloseParen | Token::CloseBracket | Token::CloseAngle => {
                    depth = depth.saturating_sub(1)
                }
                Token::LineEnd | Token::End => {
                    return Err(self.expected(if depth > 0 { "a closing bracket" } else { "a value" }));
                }
                _ => {}
            }
            self.advance();
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// What stands between a pair of parentheses.
    pub fn parenthesised(&mut self) -> Parsed<&'a str> {
        if self.token != Token::OpenParen {
            return Err(self.expected("`(`"));
        }
        let start = self.start();
        self.skip_group()?;
        let group = self.text_from(start);
        Ok(group[1..group.len() - 1].trim_ascii())
    }

    /// `s32`, `p0`, `<4 x s8>` or `<vscale x 2 x s64>`.
    pub fn low_level_type(&mut self) -> Parsed<Type> {
        if !self.eat(Token::OpenAngle) {
            return self.scalar_type();
        }
        let scalable = self.eat_word("vscale") && self.eat_word("x");
        let lanes = self.text().parse().ok().filter(|&lanes| lanes > 0);
        let lanes = lanes.ok_or_else(|| self.expected("a number of lanes"))?;
        self.advance();
        if !self.eat_word("x") {
            return Err(self.expected("`x`"));
        }
        let element = self.scalar_type()?;
        self.expect(Token::CloseAngle, "`>`")?;
        Ok(Type::Vector(Arc::new(VectorType { lanes, scalable, element })))
    }

    /// Newer text says `i32` or `f32` for `s32`. A register holds bits either way.
    fn scalar_type(&mut self) -> Parsed<Type> {
        let kind = self.word().trim_end_matches(|digit: char| digit.is_ascii_digit());
        let ty = match (kind, self.word()[kind.len()..].parse::<u32>()) {
            ("token", _) | ("s", Ok(0)) => Type::Token,
            ("p", Ok(address_space)) => Type::Pointer(address_space),
            ("s" | "i" | "f" | "bf" | "ppcf" | "x86fp", Ok(bits)) => Type::Int(self.checked_width(bits)?),
            _ => return Err(self.expected("a type such as `s32`, `p0` or `<4 x s8>`")),
        };
        self.advance();
        Ok(ty)
    }

    pub fn checked_width(&self, bits: u32) -> Parsed<u32> {
        if (1..=INTEGER_BITS).contains(&bits) {
            return Ok(bits);
        }
        Err(Diagnostic::error(self.span(), format!("a width must be from 1 to {INTEGER_BITS} bits")).into())
    }
}

/// A name without its quotes and escapes, if it has any.
pub(super) fn unquoted(spelled: &str) -> Name {
    crate::ll::unquote(spelled).into()
}
