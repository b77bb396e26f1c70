//! A text, indexed into functions and module-level entities that are each parsed on demand.
#![allow(unused_variables)]

use std::sync::Arc;

use crate::{Attribute, Diagnostic, Function, Global, Language, Metadata, Name, Span, Type};

pub struct Module {}

/// A function that has been found in the text, but not necessarily parsed.
#[derive(Clone, Debug)]
pub struct FunctionEntry {
    pub name: Name,
    pub language: Language,
    /// Where [`Function::text`] lies in the module's text.
    pub span: Span,
    /// In a dump, the heading above this copy of the function, such as `After InstCombinePass`.
    pub pass: Option<Name>,
}

impl Module {
    pub fn read(text: String) -> Module {
        todo!()
    }

    /// Reads a new version of the text, keeping the parsed functions whose text has not changed.
    pub fn reread(self, text: String) -> Module {
        todo!()
    }

    /// The text as the user gave it. Clean-up only blanks bytes, so offsets are the same before and after.
    pub fn text(&self) -> &str {
        todo!()
    }

    /// The target triple, from the IR or else from a test's `RUN` line.
    pub fn triple(&self) -> Option<&str> {
        todo!()
    }

    /// The defined functions in the text's order. Those of a MIR file are its MIR documents.
    pub fn entries(&self) -> &[FunctionEntry] {
        todo!()
    }

    /// The function of an entry, parsed once and kept.
    pub fn function(&self, index: usize) -> Arc<Function> {
        todo!()
    }

    /// The function of an entry, not kept: for one pass over a large file.
    pub fn parse_function(&self, index: usize) -> Function {
        todo!()
    }

    /// The IR function of this name that is embedded in a MIR file.
    pub fn embedded_function(&self, name: &str) -> Option<Arc<Function>> {
        todo!()
    }

    /// What indexing found wrong outside the functions. Spans are the module's.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        todo!()
    }

    /// Parses every entity outside the functions, and reports what is wrong with them.
    pub fn check_entities(&self) -> Vec<Diagnostic> {
        todo!()
    }

    /// What a function refers to that the text does not have. Spans are the function's.
    pub fn assumptions(&self, function: &Function) -> Vec<Diagnostic> {
        todo!()
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        todo!()
    }

    /// The body of `%name`; None if it is opaque or missing.
    pub fn named_type(&self, name: &str) -> Option<&Type> {
        todo!()
    }

    pub fn metadata(&self, number: u32) -> Option<&Metadata> {
        todo!()
    }

    /// The node that a reference names, or the node itself if it is no reference.
    pub fn resolve<'a>(&'a self, node: &'a Metadata) -> Option<&'a Metadata> {
        todo!()
    }

    pub fn attribute_group(&self, number: u32) -> Option<&[Attribute]> {
        todo!()
    }

    /// Finds an attribute in a list or in the groups that the list refers to.
    pub fn find_attribute<'a>(&'a self, list: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
        todo!()
    }

    // The data layout: the text's, else the usual one of its triple, else LLVM's default.

    pub fn is_big_endian(&self) -> bool {
        todo!()
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        todo!()
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        todo!()
    }

    pub fn is_non_integral(&self, address_space: u32) -> bool {
        todo!()
    }

    /// The bits that hold a value of the type; None if it is unsized, scalable or missing.
    pub fn size_in_bits(&self, ty: &Type) -> Option<u64> {
        todo!()
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        todo!()
    }

    /// The bytes from one array element to the next.
    pub fn allocation_size(&self, ty: &Type) -> Option<u64> {
        todo!()
    }

    pub fn abi_align(&self, ty: &Type) -> Option<u64> {
        todo!()
    }

    /// The type and the byte offset of a member of a struct (named or not), an array or a vector.
    pub fn member<'a>(&'a self, ty: &'a Type, index: u64) -> Option<(&'a Type, Option<u64>)> {
        todo!()
    }
}
