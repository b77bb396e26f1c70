//! The tokens of a MIR body. What follows a sigil is one token, which the parser takes apart.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
pub(super) enum Token {
    #[token("\n")]
    LineEnd,
    #[token(";", to_line_end)]
    #[token("#", to_line_end)]
    #[token("/*", |lexer| through(lexer, "*/"))]
    Comment,
    /// A virtual register, or a thing such as `%bb.1` or `%ir."a b"`.
    #[regex(r"%[-a-zA-Z0-9_.$]+", quoted_tail)]
    Percent,
    #[regex(r"\$[-a-zA-Z0-9_$]+")]
    Physical,
    #[regex(r"@[-a-zA-Z0-9_.$]*", quoted_tail)]
    Global,
    #[regex(r"&[-a-zA-Z0-9_.$]*", quoted_tail)]
    Symbol,
    #[regex(r"![-a-zA-Z0-9_.$]*", quoted_tail)]
    Metadata,
    #[regex(r"[a-zA-Z_.][-a-zA-Z0-9_.$]*")]
    Word,
    #[regex(r"-?[0-9]+")]
    #[regex(r"0[xX][0-9a-fA-F]+")]
    Number,
    /// The `16B` before a line of a dump.
    #[regex(r"[0-9]+B")]
    SlotIndex,
    #[token("\"", |lexer| through(lexer, "\""))]
    String,
    #[token("`", |lexer| through(lexer, "`"))]
    IrConstant,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    Unknown,
    End,
}

fn to_line_end(lexer: &mut Lexer<Token>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len()));
}

/// Takes the text up to and with `close`. If the line has none, its rest is one unknown token.
fn through(lexer: &mut Lexer<Token>, close: &str) -> bool {
    let rest = lexer.remainder().as_bytes();
    let mut stops = memchr::memchr2_iter(close.as_bytes()[0], b'\n', rest);
    let stop = stops.find(|&at| rest[at] == b'\n' || rest[at..].starts_with(close.as_bytes()));
    let closed = stop.filter(|&at| rest[at] != b'\n');
    lexer.bump(closed.map_or(stop.unwrap_or(rest.len()), |at| at + close.len()));
    closed.is_some()
}

fn quoted_tail(lexer: &mut Lexer<Token>) -> bool {
    if !lexer.remainder().starts_with('"') {
        return true;
    }
    lexer.bump(1);
    through(lexer, "\"")
}
