//! One function as a text of its own, which the analyses answer for as they did in the module.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Module;
use crate::ll::Reference;
use crate::{Language, Span};

impl Module {
    /// The function with the target, types, globals, attributes and metadata that it needs. Other
    /// functions become declarations.
    pub fn excerpt(&self, index: usize) -> String {
        let entry = &self.entries()[index];
        let embedded = self.contents.embedded.span(&entry.name).filter(|_| entry.language == Language::Mir);
        let own: Vec<Span> = [Some(entry.span), embedded].into_iter().flatten().collect();

        let mut parts: Vec<String> =
            self.triple().map(|triple| format!("target triple = \"{triple}\"")).into_iter().collect();
        parts.extend(
            self.contents.layout_text.as_ref().map(|(layout, _)| format!("target datalayout = \"{layout}\"")),
        );
        for span in self.needed_by(&own) {
            let text = self.code(span).trim_end();
            match text.strip_prefix("define") {
                _ if span == entry.span && entry.language == Language::Mir => {}
                _ if own.contains(&span) => parts.push(format!("\n{text}\n")),
                Some(header) => parts.push(declaration(header)),
                None => parts.push(text.to_owned()),
            }
        }
        let comdats: BTreeSet<String> = parts.iter().filter_map(|part| comdat(part)).collect();
        parts.extend(comdats);

        let machine = self.code(entry.span);
        match entry.language {
            Language::Ir => format!("{}\n", parts.join("\n").trim_matches('\n')),
            Language::Mir if parts.is_empty() => machine.to_owned(),
            Language::Mir => {
                // The later lines of an embedded function are indented already.
                let indented = parts.iter().map(|part| format!("  {}\n", part.trim_matches('\n')));
                format!("--- |\n{}...\n---\n{machine}...\n", indented.collect::<String>())
            }
        }
    }

    /// These spans and all that they refer to, in the text's order. Of another function, the header alone.
    fn needed_by(&self, own: &[Span]) -> BTreeSet<Span> {
        let contents = &self.contents;
        let types: FxHashMap<_, _> = (contents.types.iter())
            .filter_map(|&span| match self.parser(span).references().into_iter().next()? {
                Reference::Local(name) => Some((name, span)),
                _ => None,
            })
            .collect();
        let is_own = |span: Span| own.iter().any(|own| own.start == span.start);
        let mut needed: BTreeSet<Span> = own.iter().copied().collect();
        let mut pending = own.to_vec();
        while let Some(span) = pending.pop() {
            let found = self.parser(span).references().into_iter().filter_map(|reference| match reference {
                Reference::Global(name) => {
                    match contents.globals.span(&name).filter(|&span| !is_own(span))? {
                        span if self.code(span).starts_with("define") => self.parser(span).header_span(),
                        span => Some(span),
                    }
                }
                Reference::Local(name) => types.get(&name).copied(),
                Reference::Group(number) => contents.groups.span(&number),
                Reference::Metadata(number) => contents.metadata.span(&number),
            });
            pending.extend(found.filter(|&span| needed.insert(span)));
        }
        needed
    }
}

/// What follows `define`, without what LLVM allows only a definition to have.
fn declaration(header: &str) -> String {
    const LINKAGES: [&str; 7] = [
        "private ",
        "internal ",
        "available_externally ",
        "linkonce ",
        "linkonce_odr ",
        "weak ",
        "weak_odr ",
    ];
    let header = header.trim_start();
    let header = LINKAGES.iter().find_map(|linkage| header.strip_prefix(linkage)).unwrap_or(header);
    let end =
        [" comdat", " personality ", " !"].iter().filter_map(|word| find_after_name(header, word)).min();
    format!("declare {}", &header[..end.unwrap_or(header.len())])
}

/// The definition of the comdat that a global or a function is in.
fn comdat(entity: &str) -> Option<String> {
    let line = entity.trim_start().lines().next()?;
    let rest = &line[find_after_name(line, " comdat")? + " comdat".len()..];
    let name = match rest.strip_prefix("($") {
        Some(named) => name_at_start(named),
        None => name_at_start(line.split_once('@')?.1),
    };
    Some(format!("${name} = comdat any"))
}

/// Where a word stands after the entity's own name, outside any string.
fn find_after_name(line: &str, word: &str) -> Option<usize> {
    let start = line.find('@')?;
    let is_outside = |&at: &usize| line[start..at].matches('"').count().is_multiple_of(2);
    line[start..].match_indices(word).map(|(at, _)| start + at).find(is_outside)
}

fn name_at_start(text: &str) -> &str {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.find([' ', '(', ')']),
    };
    &text[..end.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    const MODULE: &str = r#"target triple = "aarch64"
%inner = type { i8 }
%outer = type { %inner }
%unused = type { i64 }
@table = constant [1 x ptr] [ptr @other]
@unused = global i8 0
define i8 @other(i8 %x) #0 {
  %y = load i8, ptr @unused
  ret i8 %y
}
define i8 @f() {
  %p = getelementptr %outer, ptr @table, i64 1
  %v = load i8, ptr %p, !range !0, !dbg !1
  %w = call i8 @f()
  ret i8 %v
}
attributes #0 = { memory(read) }
attributes #1 = { cold }
!0 = !{i8 0, i8 4}
!1 = !DILocation(line: 3, scope: !2)
!2 = distinct !DISubprogram(name: "f", file: !3, type: !4)
!3 = !DIFile(filename: "f.c", directory: "")
!4 = !DISubroutineType(types: !{})
"#;

    fn checked_excerpt(text: String, index: usize) -> String {
        let excerpt = Module::read(text).excerpt(index);
        let module = Module::read(excerpt.clone());
        assert_eq!(module.entries().len(), 1);
        assert!(module.diagnostics().is_empty() && module.check_entities().is_empty(), "{excerpt}");
        assert!(!module.function(0).has_errors());
        excerpt
    }

    #[test]
    fn an_ir_function_keeps_what_it_refers_to() {
        expect![[r#"
            target triple = "aarch64"
            %inner = type { i8 }
            %outer = type { %inner }
            @table = constant [1 x ptr] [ptr @other]
            declare i8 @other(i8 %x) #0

            define i8 @f() {
              %p = getelementptr %outer, ptr @table, i64 1
              %v = load i8, ptr %p, !range !0, !dbg !1
              %w = call i8 @f()
              ret i8 %v
            }

            attributes #0 = { memory(read) }
            !0 = !{i8 0, i8 4}
            !1 = !DILocation(line: 3, scope: !2)
            !2 = distinct !DISubprogram(name: "f", file: !3, type: !4)
            !3 = !DIFile(filename: "f.c", directory: "")
        "#]]
        .assert_eq(&checked_excerpt(MODULE.into(), 1));
    }

    #[test]
    fn declarations_and_comdats_are_as_llvm_wants_them() {
        let text = "$f = comdat any\n$shared = comdat any\n\
            define internal fastcc void @\"a comdat\"() comdat($shared) personality ptr null {\n  ret void\n}\n\
            define linkonce_odr void @f() comdat {\n  call fastcc void @\"a comdat\"()\n  ret void\n}\n";
        let excerpt = checked_excerpt(text.into(), 1);
        assert!(excerpt.starts_with("declare fastcc void @\"a comdat\"()\n"), "{excerpt}");
        assert!(excerpt.ends_with("}\n\n$f = comdat any\n"), "{excerpt}");
    }

    #[test]
    fn a_machine_function_keeps_its_ir() {
        let embedded: String = MODULE.lines().map(|line| format!("  {line}\n")).collect();
        let documents = ["f", "other"]
            .map(|name| format!("---\nname: {name}\nbody: |\n  bb.0:\n    RET_ReallyLR\n...\n"));
        expect![[r#"
            --- |
              target triple = "aarch64"
              @unused = global i8 0
              define i8 @other(i8 %x) #0 {
                %y = load i8, ptr @unused
                ret i8 %y
              }
              attributes #0 = { memory(read) }
            ...
            ---
            name: other
            body: |
              bb.0:
                RET_ReallyLR
            ...
        "#]]
        .assert_eq(&checked_excerpt(format!("--- |\n{embedded}...\n{}", documents.concat()), 1));
    }
}
