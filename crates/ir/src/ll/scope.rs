//! What a function's meaning depends on besides its own text: named types and address spaces.

use rustc_hash::FxHashMap;

use super::lexer::Token;
use super::{Parsed, Parser};
use crate::limits::NESTING_DEPTH;
use crate::{Diagnostic, Name, Span, Type};

/// The longest spelling of an alias that is put in the place of its name. Aliases of aliases could
/// otherwise grow without bound.
const LONGEST_ALIAS: usize = 512;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Scope {
    /// The body of each named type; None if it is opaque. None holds itself or nests too deeply.
    pub types: FxHashMap<Name, Option<Type>>,
    /// Names of types that are not structs. Such a name is only another spelling of its type.
    pub aliases: FxHashMap<Name, Type>,
    pub alloca_space: u32,
    pub global_space: u32,
    pub program_space: u32,
}

impl Scope {
    /// Reads the definitions `%name = type …`. Of two that differ, neither is trusted.
    pub fn define_types(&mut self, text: &str, definitions: &[Span], diagnostics: &mut Vec<Diagnostic>) {
        let mut defined = Vec::new();
        for &span in definitions {
            match Parser::new(text, span, self).type_definition() {
                Ok((name, body)) => {
                    self.define(name.clone(), body);
                    defined.push((name, span));
                }
                Err(error) => diagnostics.push(*error),
            }
        }
        let mut depths = FxHashMap::default();
        defined
            .retain(|(name, _)| self.depth(&Type::Named(name.clone()), NESTING_DEPTH, &mut depths).is_none());
        for (name, span) in defined {
            let message =
                format!("this type holds itself, or is nested more than {NESTING_DEPTH} levels deep");
            diagnostics.push(Diagnostic::error(span, message));
            self.types.insert(name, None);
        }
    }

    fn define(&mut self, name: Name, body: Option<Type>) {
        if let Some(earlier) = self.types.get_mut(&name) {
            earlier.take_if(|earlier| Some(&*earlier) != body.as_ref());
            return;
        }
        let is_alias = |ty: &&Type| !matches!(ty, Type::Struct(_)) && ty.to_string().len() <= LONGEST_ALIAS;
        if let Some(alias) = body.as_ref().filter(is_alias) {
            self.aliases.insert(name.clone(), alias.clone());
        }
        self.types.insert(name, body);
    }

    /// How deeply a type nests through its names; None if that is more than `room`.
    fn depth(&self, ty: &Type, room: usize, known: &mut FxHashMap<Name, Option<usize>>) -> Option<usize> {
        let left = room.checked_sub(1)?;
        let inner = match ty {
            Type::Array(array) => self.depth(&array.element, left, known)?,
            Type::Struct(body) => body
                .fields
                .iter()
                .try_fold(0, |most, field| Some(most.max(self.depth(field, left, known)?)))?,
            Type::Named(name) => match (known.get(name), self.body(name)) {
                (Some(&depth), _) => depth?,
                (None, None) => 0,
                (None, Some(body)) => {
                    known.insert(name.clone(), None);
                    let depth = self.depth(body, left, known);
                    known.insert(name.clone(), depth);
                    depth?
                }
            },
            _ => 0,
        };
        (inner <= left).then_some(inner + 1)
    }

    pub fn body(&self, name: &str) -> Option<&Type> {
        self.types.get(name)?.as_ref()
    }

    /// The body of a named type, or the type itself if it has no name.
    pub fn resolve<'a>(&'a self, mut ty: &'a Type) -> Option<&'a Type> {
        while let Type::Named(name) = ty {
            ty = self.body(name)?;
        }
        Some(ty)
    }
}

impl Parser<'_> {
    fn type_definition(&mut self) -> Parsed<(Name, Option<Type>)> {
        let name = self.name(Token::Local)?;
        self.expect(Token::Equals)?;
        self.expect_word("type")?;
        let body = if self.eat_word("opaque") { None } else { Some(self.ty()?) };
        self.finish()?;
        Ok((name, body))
    }
}
