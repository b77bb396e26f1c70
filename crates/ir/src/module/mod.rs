//! A text, indexed into functions and module-level entities that are each parsed on demand.

mod assumptions;
mod contents;
mod data_layout;
mod edit;
mod excerpt;
mod guessed_layout;
mod interposition;
mod sizes;
mod table;
#[cfg(test)]
mod tests;
mod triple;

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use self::contents::Contents;
use self::sizes::Layouts;
pub use self::sizes::Sizes;
use self::triple::Triple;
use crate::diagnostic::tidy;
use crate::limits::{FUNCTION_BYTES, NAME_BYTES, SHORTER_TEXT, TEXT_BYTES};
use crate::ll::{self, Parsed, Parser, Scope};
use crate::{
    Attribute, Constant, Diagnostic, Function, Global, GlobalKind, Language, LocalName, Metadata, Name,
    Source, Span, Type, mir, paste,
};

#[derive(Default)]
pub struct Module {
    source: Source,
    /// See [`paste::Found`].
    joined_words: Vec<Span>,
    contents: Contents,
    /// One for each of the contents' entries.
    functions: Vec<OnceLock<Arc<Function>>>,
    /// The target that the user has named, which counts before the text's.
    chosen_triple: Option<Triple>,
    layouts: Layouts,
    scope: Scope,
    allows_interposition: OnceLock<bool>,
    taken_blocks: OnceLock<FxHashSet<(Name, LocalName)>>,
    last_definitions: OnceLock<FxHashMap<Name, usize>>,
}

/// A function that has been found in the text, but not necessarily parsed.
#[derive(Clone, Debug)]
pub struct FunctionEntry {
    pub name: Name,
    pub language: Language,
    /// Where [`Function::text`] lies in the module's text.
    pub span: Span,
    /// In IR, it has its `define`. In MIR, the text shows where it ends.
    pub is_whole: bool,
    /// In a dump, the heading above this copy of the function, such as `After InstCombinePass`.
    pub pass: Option<Name>,
}

/// A heading of a dump, with all that stands under it.
#[derive(Clone, Debug)]
pub struct Section {
    pub title: Name,
    pub span: Span,
}

impl Module {
    pub fn read(text: String) -> Module {
        Module::read_for(text, None)
    }

    /// The same text, for this triple or architecture whatever it names itself. A data layout that it
    /// spells out still holds, as with LLVM's `-mtriple`.
    pub fn for_target(self, triple: Option<&str>) -> Module {
        let triple = triple.map(Triple::on_command_line);
        if triple == self.chosen_triple { self } else { Module::read_for(self.source.into_pasted(), triple) }
    }

    /// Whether LLVM 22 has the architecture that a triple starts with.
    pub fn knows_target(triple: &str) -> bool {
        Triple::on_command_line(triple).data_layout().is_some()
    }

    fn read_for(text: String, chosen_triple: Option<Triple>) -> Module {
        if text.len() > TEXT_BYTES {
            let message = format!("the text is longer than the limit of {} MB", TEXT_BYTES >> 20);
            let error = Diagnostic::error(Span::default(), message).with_help(SHORTER_TEXT);
            return Module::refused(text, chosen_triple, error);
        }
        let (of_run_line, mut source) = (Triple::from_run_line(&text), Source::new(text));
        let found = paste::clean(&mut source);
        let code = source.code();
        let mut contents = Contents::find(code, &found.headings);
        contents.diagnostics.extend(found.diagnostics);
        contents.triple = contents.triple.or(of_run_line);
        let layout = contents.data_layout(chosen_triple.as_ref());
        let mut scope = layout.as_ref().map(|layout| layout.scope()).unwrap_or_default();
        scope.define_types(code, &contents.types, &mut contents.diagnostics);
        tidy(&mut contents.diagnostics);
        let module = Module {
            functions: contents.entries.iter().map(|_| OnceLock::new()).collect(),
            layouts: Layouts::new(layout, &scope),
            source,
            joined_words: found.joined_words,
            contents,
            chosen_triple,
            scope,
            ..Module::default()
        };
        match module.is_unreadable().then(|| paste::foreign(module.source.text())).flatten() {
            Some(diagnostic) => {
                Module::refused(module.source.into_pasted(), module.chosen_triple, diagnostic)
            }
            None => module,
        }
    }

    fn refused(text: String, chosen_triple: Option<Triple>, cause: Diagnostic) -> Module {
        let mut module = Module { source: Source::new(text), chosen_triple, ..Module::default() };
        module.contents.diagnostics.push(cause);
        module
    }

    /// Assembly and MLIR have lines that look like the start of a lone body, but none that parses.
    fn is_unreadable(&self) -> bool {
        let is_broken_body = |index: usize| {
            let entry = &self.entries()[index];
            entry.language == Language::Ir && !entry.is_whole && self.function(index).has_errors()
        };
        let has_errors = self.diagnostics().iter().any(Diagnostic::is_error);
        let has_entities =
            self.contents.globals.spans().next().is_some() || self.contents.layout_text.is_some();
        (has_errors || !has_entities) && (0..self.entries().len()).all(is_broken_body)
    }

    /// Reads a new version of the text, keeping the parsed functions whose text has not changed.
    fn reread(self, text: String) -> Module {
        let mut module = Module::read_for(text, self.chosen_triple.clone());
        if module.scope != self.scope {
            return module;
        }
        let mut parsed: FxHashMap<(&Name, usize), Vec<&Arc<Function>>> = FxHashMap::default();
        // What a function lacks is an error or an assumption by what follows it.
        let lacks_nothing = |function: &&Arc<Function>| !function.is_mir() || function.diagnostics.is_empty();
        for function in self.functions.iter().filter_map(OnceLock::get).filter(lacks_nothing) {
            parsed.entry((&function.name, function.text.len())).or_default().push(function);
        }
        let kept = module.entries().iter().map(|entry| {
            let text = module.code(entry.span);
            let candidates = parsed.get(&(&entry.name, text.len())).map_or(&[][..], Vec::as_slice);
            let same = candidates.iter().find(|old| old.language == entry.language && old.text == text);
            same.map_or_else(OnceLock::new, |&function| function.clone().into())
        });
        module.functions = kept.collect();
        module
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// A part of the text after paste clean-up.
    pub fn code(&self, span: Span) -> &str {
        &self.source.code()[span.range()]
    }

    /// Where the code from `span` lies in the pasted text, which differs if it ends with a word that
    /// clean-up has shortened.
    pub fn as_pasted(&self, span: Span) -> Span {
        let widened = |offset: u32| {
            let later = self.joined_words.partition_point(|word| word.end <= offset);
            self.joined_words.get(later).filter(|word| word.start < offset).map_or(offset, |word| word.end)
        };
        Span { start: widened(span.start), end: widened(span.end) }
    }

    fn parser(&self, span: Span) -> Parser<'_> {
        Parser::new(self.source.code(), span, &self.scope)
    }

    /// The target triple: the chosen one, else the IR's, else that of a test's `RUN` line.
    pub fn triple(&self) -> Option<&str> {
        Some(&self.chosen_triple.as_ref().or(self.contents.triple.as_ref())?.text)
    }

    /// Whether a `blockaddress` anywhere in the text names this block of this function.
    pub fn takes_address_of(&self, function: &Name, block: &LocalName) -> bool {
        let taken = self.taken_blocks.get_or_init(|| {
            let code = self.source.code();
            let places = memchr::memmem::find_iter(code.as_bytes(), "blockaddress");
            places.filter_map(|at| ll::taken_block(&code[at..])).collect()
        });
        !taken.is_empty() && taken.contains(&(function.clone(), block.clone()))
    }

    pub fn sections(&self) -> &[Section] {
        &self.contents.sections
    }

    /// The name of what an alias stands for, through any other aliases.
    pub fn aliasee(&self, name: &str) -> Option<&Name> {
        let target = |name: &str| match &self.global(name)?.kind {
            GlobalKind::Alias(target) => match &target.constant {
                Constant::Global(name) => Some(name),
                _ => None,
            },
            _ => None,
        };
        std::iter::successors(target(name), |name| target(name)).take(crate::limits::NESTING_DEPTH).last()
    }

    /// The defined functions in the text's order. Those of a MIR file are its MIR documents.
    pub fn entries(&self) -> &[FunctionEntry] {
        &self.contents.entries
    }

    /// The entry of the IR function of this name; in a pass dump, of its last copy.
    pub fn last_definition(&self, name: &str) -> Option<usize> {
        let definitions = self.last_definitions.get_or_init(|| {
            let in_ir = self
                .entries()
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.language == Language::Ir && entry.is_whole);
            in_ir.map(|(index, entry)| (entry.name.clone(), index)).collect()
        });
        definitions.get(name).copied()
    }

    /// The function of an entry, parsed once and kept.
    pub fn function(&self, index: usize) -> Arc<Function> {
        self.functions[index].get_or_init(|| Arc::new(self.parse_function(index))).clone()
    }

    /// The function of an entry, not kept: for one pass over a large file.
    pub fn parse_function(&self, index: usize) -> Function {
        let entry = &self.entries()[index];
        self.parse(entry, self.code(entry.span))
    }

    fn parse(&self, entry: &FunctionEntry, text: &str) -> Function {
        let mut function = match entry.language {
            language if text.len() > FUNCTION_BYTES => {
                let message =
                    format!("this function is longer than the limit of {} MB", FUNCTION_BYTES >> 20);
                let diagnostics = vec![Diagnostic::error(Span::default(), message)];
                Function { name: entry.name.clone(), language, diagnostics, ..Function::default() }
            }
            Language::Ir => ll::function(&entry.name, text, &self.scope),
            Language::Mir => mir::parse(entry, text),
        };
        if let Some(long) = function.mentions.iter().find(|mention| mention.span.range().len() > NAME_BYTES) {
            let message = format!("this name is longer than the limit of {NAME_BYTES} bytes");
            function.diagnostics.push(Diagnostic::error(long.span, message));
        }
        function
    }

    /// The IR function of this name that is embedded in a MIR file. None if it has errors.
    pub fn embedded_function(&self, name: &str) -> Option<Arc<Function>> {
        let parse = |span| {
            let function = ll::function(&name.into(), self.code(span), &self.scope);
            (!function.has_errors()).then(|| Arc::new(function))
        };
        self.contents.embedded.get(name, parse).cloned()
    }

    /// Where the IR function of this name lies in a MIR file.
    pub fn embedded_span(&self, name: &Name) -> Option<Span> {
        self.contents.embedded.span(name)
    }

    /// What indexing found wrong outside the functions. Spans are the module's.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.contents.diagnostics
    }

    /// Parses every entity outside the functions, and reports what is wrong with them.
    pub fn check_entities(&self) -> Vec<Diagnostic> {
        let contents = &self.contents;
        let globals = contents.globals.spans().filter(|&span| !self.code(span).starts_with("define"));
        let nodes = contents.metadata.spans().chain(contents.named_metadata.iter().copied());
        let embedded = contents.embedded.spans().flat_map(|span| {
            let found = ll::function(&Name::default(), self.code(span), &self.scope).diagnostics;
            found.into_iter().map(move |found| Diagnostic { span: found.span.shifted(span.start), ..found })
        });
        let mut found: Vec<Diagnostic> = globals
            .filter_map(|span| self.error_in(span, Parser::global))
            .chain(nodes.filter_map(|span| self.error_in(span, Parser::metadata_definition)))
            .chain(contents.groups.spans().filter_map(|span| self.error_in(span, Parser::attribute_group)))
            .chain(embedded)
            .collect();
        tidy(&mut found);
        found
    }

    fn error_in<'a, T>(&'a self, span: Span, read: fn(&mut Parser<'a>) -> Parsed<T>) -> Option<Diagnostic> {
        let mut parser = self.parser(span);
        read(&mut parser).and_then(|_| parser.finish()).err().map(|error| *error)
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        self.contents.globals.get(name, |span| self.parser(span).global().ok())
    }

    /// The body of `%name`; None if it is opaque or missing. No type holds itself, and none nests
    /// more deeply than [`NESTING_DEPTH`](crate::limits::NESTING_DEPTH) through its names.
    pub fn named_type(&self, name: &str) -> Option<&Type> {
        self.scope.body(name)
    }

    pub fn metadata(&self, number: u32) -> Option<&Metadata> {
        self.contents.metadata.get(&number, |span| self.parser(span).metadata_definition().ok())
    }

    /// The node of `!name = …`, read anew each time.
    pub fn named_metadata(&self, name: &str) -> Option<Metadata> {
        let is_named_so = |&&span: &&Span| self.code(span)[1..].split([' ', '=']).next() == Some(name);
        self.parser(*self.contents.named_metadata.iter().find(is_named_so)?).metadata_definition().ok()
    }

    /// The node that a reference names, or the node itself if it is no reference.
    pub fn resolve<'a>(&'a self, node: &'a Metadata) -> Option<&'a Metadata> {
        match node {
            Metadata::Reference(number) => self.metadata(*number),
            _ => Some(node),
        }
    }

    pub fn attribute_group(&self, number: u32) -> Option<&[Attribute]> {
        self.contents.groups.get(&number, |span| self.parser(span).attribute_group().ok()).map(Vec::as_slice)
    }

    /// Whether a list refers to a group that the text leaves out, which may hold any attribute.
    pub fn lacks_group(&self, list: &[Attribute]) -> bool {
        list.iter().filter_map(Attribute::group).any(|group| self.attribute_group(group).is_none())
    }

    /// The attributes of a list, with each group's in its place. A group that the text leaves out has none.
    pub fn expand_groups<'a>(&'a self, list: &'a [Attribute]) -> impl Iterator<Item = &'a Attribute> {
        list.iter().flat_map(|attribute| match attribute.group() {
            Some(group) => self.attribute_group(group).unwrap_or_default(),
            None => std::slice::from_ref(attribute),
        })
    }

    /// Finds an attribute in a list or in the groups that the list refers to.
    pub fn find_attribute<'a>(&'a self, list: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
        list.iter().find_map(|attribute| match attribute.group() {
            Some(group) => self.attribute_group(group)?.iter().find(|member| member.name == name),
            None => (attribute.name == name).then_some(attribute),
        })
    }
}
