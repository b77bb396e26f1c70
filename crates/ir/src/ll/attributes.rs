//! Attributes and calling conventions.

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::{Attribute, AttributeArgument, Constant, Name, Type};

/// Outside a group nothing ends a list of attributes but a word that is none, so all must be known.
#[rustfmt::skip]
fn is_attribute(word: &str) -> bool {
    matches!(word,
        "align" | "alignstack" | "allocalign" | "allockind" | "allocptr" | "allocsize" | "alwaysinline"
        | "argmemonly" | "builtin" | "byref" | "byval" | "captures" | "cold" | "convergent"
        | "coro_elide_safe" | "coro_only_destroy_when_complete" | "dead_on_return" | "dead_on_unwind"
        | "dereferenceable" | "dereferenceable_or_null" | "disable_sanitizer_instrumentation"
        | "elementtype" | "fn_ret_thunk_extern" | "hot" | "hybrid_patchable" | "immarg"
        | "inaccessiblemem_or_argmemonly" | "inaccessiblememonly" | "inalloca" | "initializes"
        | "inlinehint" | "inreg" | "jumptable" | "memory" | "minsize" | "mustprogress" | "naked" | "nest"
        | "noalias" | "nobuiltin" | "nocallback" | "nocapture" | "nocf_check" | "nocreateundeforpoison"
        | "nodivergencesource" | "noduplicate" | "noext" | "nofpclass" | "nofree" | "noimplicitfloat"
        | "noinline" | "nomerge" | "nonlazybind" | "nonnull" | "noprofile" | "norecurse" | "noredzone"
        | "noreturn" | "nosanitize_bounds" | "nosanitize_coverage" | "nosync" | "noundef" | "nounwind"
        | "null_pointer_is_valid" | "optdebug" | "optforfuzzing" | "optnone" | "optsize" | "preallocated"
        | "presplitcoroutine" | "range" | "readnone" | "readonly" | "returned" | "returns_twice"
        | "safestack" | "shadowcallstack" | "signext" | "skipprofile" | "speculatable"
        | "speculative_load_hardening" | "sret" | "ssp" | "sspreq" | "sspstrong" | "strictfp"
        | "swiftasync" | "swifterror" | "swiftself" | "uwtable" | "vscale_range" | "willreturn"
        | "writable" | "writeonly" | "zeroext"
    ) || word.starts_with("sanitize_")
}

fn is_convention(word: &str) -> bool {
    let families = ["cc", "amdgpu_", "aarch64_", "ptx_", "spir_"];
    word.ends_with("cc") || families.iter().any(|family| word.starts_with(family))
}

impl Parser<'_> {
    /// Reads a calling convention, if one comes next. None stands for the default.
    pub(super) fn convention(&mut self) -> Parsed<Option<Name>> {
        let start = self.span;
        if self.eat_word("ccc") || !is_convention(self.word()) {
            return Ok(None);
        }
        self.bump();
        self.eat(Token::Integer);
        self.skip_parentheses()?;
        Ok(Some(self.spelled_since(start)))
    }

    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        self.attributes_where(is_attribute)
    }

    /// Reads `attributes #0 = { … }`. Any word will do here, so those of a later LLVM are read too.
    pub fn attribute_group(&mut self) -> Parsed<Vec<Attribute>> {
        self.expect_word("attributes")?;
        self.expect(Token::Group)?;
        self.expect(Token::Equals)?;
        self.expect(Token::OpenBrace)?;
        let attributes = self.attributes_where(|_| true)?;
        self.expect(Token::CloseBrace)?;
        Ok(attributes)
    }

    fn attributes_where(&mut self, is_known: impl Fn(&str) -> bool) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        loop {
            let (start, name) = (self.span, self.spelled());
            match self.token {
                Token::Group | Token::String => self.bump(),
                Token::Word if is_known(name) => self.bump(),
                _ => return Ok(attributes),
            };
            let argument = self.attribute_argument(name)?;
            attributes.push(Attribute { name: name.into(), argument, span: self.since(start) });
        }
    }

    fn attribute_argument(&mut self, name: &str) -> Parsed<AttributeArgument> {
        if self.eat(Token::Equals) {
            return match self.token {
                Token::String => self.string().map(AttributeArgument::Text),
                _ => self.number().map(AttributeArgument::Number),
            };
        }
        match name {
            "align" if self.token != Token::OpenParen => self.number().map(AttributeArgument::Number),
            _ if self.token != Token::OpenParen => Ok(AttributeArgument::None),
            "byval" | "byref" | "sret" | "elementtype" | "inalloca" | "preallocated" => {
                self.parenthesized(Self::ty).map(AttributeArgument::Type)
            }
            "range" => self.parenthesized(|parser| {
                let ty = parser.ty()?;
                let low = parser.range_bound(&ty)?;
                parser.expect(Token::Comma)?;
                Ok(match (low, parser.range_bound(&ty)?) {
                    (Some(Constant::Int(low)), Some(Constant::Int(high))) => {
                        AttributeArgument::Range(low, high)
                    }
                    _ => AttributeArgument::None,
                })
            }),
            _ => {
                let text = self.skip_parentheses()?.unwrap_or_default();
                Ok(text
                    .parse()
                    .map_or_else(|_| AttributeArgument::Text(text.into()), AttributeArgument::Number))
            }
        }
    }

    fn range_bound(&mut self, ty: &Type) -> Parsed<Option<Constant>> {
        let fits = ty.is_integer() && matches!(self.token, Token::Integer | Token::HexInteger);
        if fits { self.integer(ty) } else { self.expected("an integer") }
    }
}
