//! The parser's state, and its moves over tokens.

use std::str::FromStr;

use super::Scope;
use super::builder::Builder;
use super::lexer::{Lexer, Token, unquote};
use crate::limits::NESTING_DEPTH;
use crate::{Diagnostic, Name, Span};

pub(crate) type Parsed<T> = Result<T, Box<Diagnostic>>;

pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(span, message)))
}

pub(crate) struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) scope: &'a Scope,
    pub(super) token: Token,
    pub(super) span: Span,
    pub(super) previous_end: u32,
    /// The function being read. Outside a function it stays empty.
    pub(super) builder: Builder<'a>,
    pub(super) in_function: bool,
    ahead: (Token, Span),
    lexer: Lexer<'a>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, part: Span, scope: &'a Scope) -> Parser<'a> {
        let mut lexer = Lexer::new(text, part);
        let (token, span) = lexer.next();
        Parser {
            text,
            scope,
            token,
            span,
            previous_end: part.start,
            builder: Builder::default(),
            in_function: false,
            ahead: lexer.next(),
            lexer,
            depth: 0,
        }
    }

    /// Fails if anything is left.
    pub fn finish(&self) -> Parsed<()> {
        if self.token == Token::End { Ok(()) } else { self.expected("the end of the definition") }
    }

    /// Takes the current token, and returns its text.
    #[inline]
    pub(super) fn bump(&mut self) -> &'a str {
        let spelled = self.spelled();
        self.previous_end = self.span.end;
        (self.token, self.span) = std::mem::replace(&mut self.ahead, self.lexer.next());
        spelled
    }

    #[inline]
    pub(super) fn spelled(&self) -> &'a str {
        // Indexing could panic, and so would be compiled in even where the text is not used.
        self.text.get(self.span.range()).unwrap_or_default()
    }

    #[inline]
    pub(super) fn next_token(&self) -> Token {
        self.ahead.0
    }

    pub(super) fn next_spelled(&self) -> &'a str {
        &self.text[self.ahead.1.range()]
    }

    pub(super) fn third_spelled(&self) -> &'a str {
        &self.text[self.lexer.clone().next().1.range()]
    }

    /// The current keyword, or nothing if the token is of another kind.
    #[inline]
    pub(super) fn word(&self) -> &'a str {
        if self.token == Token::Word { self.spelled() } else { "" }
    }

    /// From `start` to the end of the last token that was taken.
    #[inline]
    pub(super) fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous_end.max(start.start) }
    }

    pub(super) fn spelled_since(&self, start: Span) -> Name {
        self.text[self.since(start).range()].into()
    }

    #[inline]
    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(Token::Word)
    }

    /// Takes a comma, unless it begins the attachments.
    #[inline]
    pub(super) fn eat_list_comma(&mut self) -> bool {
        self.next_token() != Token::MetadataName && self.eat(Token::Comma)
    }

    #[inline]
    pub(super) fn expect(&mut self, token: Token) -> Parsed<&'a str> {
        if self.token == token { Ok(self.bump()) } else { self.expected(token.description()) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = self.spelled().lines().next().unwrap_or_default();
        match self.token {
            Token::End => fail(Span::empty_at(self.previous_end), format!("expected {what} after this")),
            Token::Invalid if found.contains('"') => {
                let quote = self.span.start + found.find('"').unwrap_or(0) as u32;
                fail(Span { start: quote, end: quote + 1 }, "this string has no closing quote")
            }
            _ => {
                let shown = &found[..found.floor_char_boundary(40)];
                fail(self.span, format!("expected {what}, found `{}`", shown.replace(char::is_control, "?")))
            }
        }
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        let span = self.span;
        let digits = match self.token {
            Token::HexInteger => u64::from_str_radix(&self.bump()[3..], 16).map(|n| n.to_string()).ok(),
            _ => return self.expect(Token::Integer)?.parse().or_else(|_| out_of_range(span)),
        };
        digits.and_then(|digits| digits.parse().ok()).map_or_else(|| out_of_range(span), Ok)
    }

    /// Takes a `!7` or a `#7`.
    pub(super) fn number_after_sigil(&mut self) -> Parsed<u32> {
        let span = self.span;
        self.bump()[1..].parse().or_else(|_| out_of_range(span))
    }

    /// Takes a `%x`, a `@x` or a `!x`.
    pub(super) fn name(&mut self, token: Token) -> Parsed<Name> {
        Ok(unquote(&self.expect(token)?[1..]).into())
    }

    pub(super) fn string(&mut self) -> Parsed<Name> {
        Ok(unquote(self.expect(Token::String)?).into())
    }

    /// Reads items between commas, up to and including `close`.
    pub(super) fn list(&mut self, close: Token, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(Token::Comma) {
                return self.expected(&format!("`,` or {}", close.description()));
            }
        }
    }

    pub(super) fn collect<T>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        self.list(close, |parser| item(parser).map(|item| items.push(item)))?;
        Ok(items)
    }

    pub(super) fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Token::OpenParen)?;
        let found = inner(self)?;
        self.expect(Token::CloseParen)?;
        Ok(found)
    }

    /// Takes balanced parentheses, if they come next, and returns the text between them.
    pub(super) fn skip_parentheses(&mut self) -> Parsed<Option<&'a str>> {
        let open = self.span;
        let mut depth = usize::from(self.eat(Token::OpenParen));
        if depth == 0 {
            return Ok(None);
        }
        while depth > 0 {
            match self.token {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::End => return fail(open, "this `(` is never closed"),
                _ => {}
            }
            self.bump();
        }
        Ok(Some(self.text[open.end as usize..self.previous_end as usize - 1].trim()))
    }

    /// Every recursive rule goes through here, which bounds the stack.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING_DEPTH {
            return fail(self.span, format!("this is nested more than {NESTING_DEPTH} levels deep"));
        }
        self.depth += 1;
        let found = inner(self);
        self.depth -= 1;
        found
    }
}

fn out_of_range<T>(span: Span) -> Parsed<T> {
    fail(span, "this number is out of range")
}
