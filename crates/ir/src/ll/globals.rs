//! Global variables, aliases and the headers of functions.

use std::sync::Arc;

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::{
    Attribute, AttributeList, FunctionType, Global, GlobalKind, Linkage, Name, Opcode, Signature, Span, Type,
    Variable,
};

/// The words before a global's type.
#[derive(Default)]
struct Qualifiers {
    linkage: Option<Linkage>,
    is_dso_local: bool,
    has_unnamed_address: bool,
    externally_initialized: bool,
    address_space: Option<u32>,
    align: Option<u64>,
}

impl Qualifiers {
    fn global(self, name: Name, kind: GlobalKind) -> Global {
        Global {
            name,
            linkage: self.linkage.unwrap_or_default(),
            is_dso_local: self.is_dso_local,
            has_unnamed_address: self.has_unnamed_address,
            address_space: self.address_space.unwrap_or(0),
            align: self.align,
            kind,
        }
    }
}

fn linkage(word: &str) -> Option<Linkage> {
    Some(match word {
        "external" => Linkage::External,
        "private" => Linkage::Private,
        "internal" => Linkage::Internal,
        "available_externally" => Linkage::AvailableExternally,
        "linkonce" => Linkage::LinkOnce,
        "linkonce_odr" => Linkage::LinkOnceOdr,
        "weak" => Linkage::Weak,
        "weak_odr" => Linkage::WeakOdr,
        "common" => Linkage::Common,
        "appending" => Linkage::Appending,
        "extern_weak" => Linkage::ExternWeak,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Reads a variable, an alias, a declaration, or a definition up to its body.
    pub fn global(&mut self) -> Parsed<Global> {
        if self.token != Token::Global {
            return self.function_header();
        }
        let name = self.name(Token::Global)?;
        self.expect(Token::Equals)?;
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers)?;
        let kind = match self.word() {
            "global" | "constant" => GlobalKind::Variable(self.variable(&qualifiers)?),
            "alias" | "ifunc" => self.alias()?,
            _ => return self.expected("`global`, `constant`, `alias` or `ifunc`"),
        };
        while self.eat(Token::Comma) {
            if self.token == Token::MetadataName {
                self.attachment()?;
            } else if self.expect(Token::Word)? == "align" {
                qualifiers.align = Some(self.number()?);
            } else if !self.eat(Token::String) {
                self.skip_parentheses()?;
            }
        }
        self.attributes()?;
        Ok(qualifiers.global(name, kind))
    }

    fn qualifiers(&mut self, found: &mut Qualifiers) -> Parsed<()> {
        loop {
            match self.word() {
                "addrspace" => {
                    found.address_space = self.address_space()?;
                    continue;
                }
                "externally_initialized" => found.externally_initialized = true,
                "dso_local" | "hidden" | "protected" => found.is_dso_local = true,
                "dso_preemptable" | "default" => {}
                "dllimport" | "dllexport" | "thread_local" => {}
                "unnamed_addr" | "local_unnamed_addr" => found.has_unnamed_address = true,
                word if linkage(word).is_some() => found.linkage = linkage(word),
                _ => return Ok(()),
            }
            self.bump();
            self.skip_parentheses()?;
        }
    }

    fn variable(&mut self, qualifiers: &Qualifiers) -> Parsed<Variable> {
        let constant = self.bump() == "constant";
        let ty = self.value_type()?;
        let is_declaration = matches!(qualifiers.linkage, Some(Linkage::External | Linkage::ExternWeak));
        Ok(Variable {
            initializer: if is_declaration { None } else { Some(self.constant(&ty)?) },
            ty,
            constant,
            externally_initialized: qualifiers.externally_initialized,
        })
    }

    fn alias(&mut self) -> Parsed<GlobalKind> {
        let is_alias = self.bump() == "alias";
        self.ty()?;
        self.expect(Token::Comma)?;
        // An expression may stand here without its type.
        let is_bare = Opcode::from_keyword(self.word()).is_some();
        let target = if is_bare { self.expression()? } else { self.typed_constant()? };
        Ok(if is_alias { GlobalKind::Alias(target) } else { GlobalKind::IFunc })
    }

    /// Inside a function, this also defines the arguments.
    pub(super) fn function_header(&mut self) -> Parsed<Global> {
        let defined = self.bump() == "define";
        while self.token == Token::MetadataName {
            self.attachment()?;
        }
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers)?;
        self.convention()?;
        let mut attributes = AttributeList { result: self.attributes()?, ..AttributeList::default() };
        let mut ty = FunctionType { result: self.ty()?, parameters: Vec::new(), variadic: false };
        let name = self.name(Token::Global)?;
        self.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            if parser.eat(Token::Ellipsis) {
                ty.variadic = true;
                return Ok(());
            }
            let parameter = parser.value_type()?;
            attributes.parameters.push(parser.attributes()?);
            parser.parameter_name(&parameter)?;
            ty.parameters.push(parameter);
            Ok(())
        })?;
        self.qualifiers(&mut qualifiers)?;
        qualifiers.address_space.get_or_insert(self.scope.program_space);
        attributes.function = self.function_trailer()?;
        qualifiers.align =
            attributes.function.iter().find(|it| it.name == "align").and_then(Attribute::number);
        let signature = Signature { ty: Arc::new(ty), attributes };
        Ok(qualifiers.global(name, GlobalKind::Function { signature, defined }))
    }

    fn parameter_name(&mut self, ty: &Type) -> Parsed<()> {
        let span = if self.token == Token::Local { self.span } else { Span::empty_at(self.previous_end) };
        self.eat(Token::Local);
        if self.in_function {
            self.builder.define_argument(&self.text[span.range()], span, ty.clone())?;
        }
        Ok(())
    }

    /// Reads what follows the parameters, and returns the attributes among it.
    fn function_trailer(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        loop {
            attributes.append(&mut self.attributes()?);
            match self.word() {
                "section" | "partition" | "gc" => {
                    self.bump();
                    self.expect(Token::String)?;
                }
                "comdat" => {
                    self.bump();
                    self.skip_parentheses()?;
                }
                "prefix" | "prologue" | "personality" => {
                    self.bump();
                    self.typed_constant()?;
                }
                _ if self.token == Token::MetadataName => drop(self.attachment()?),
                _ => return Ok(attributes),
            }
        }
    }
}
