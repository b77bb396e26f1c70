//! States, MemoryPhis, and walks across branches and loops.

use expect_test::expect;

use crate::memory::{AliasResult, Event, Memory, State};
use crate::report::{Sink, find_value};
use crate::testing::{json, listing, steps, why, with_context};
use crate::view::Mode;

const DIAMOND: &str = "
define i32 @f(ptr %p, ptr %q, ptr noalias %r, i1 %c) {
entry:
  store i32 1, ptr %r
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %q
  br label %join
join:
  %stays = load i32, ptr %p
  %passes = load i32, ptr %r
  ret i32 %stays
}";

#[test]
fn accesses_are_listed_as_llvm_prints_them() {
    expect![[r#"
        store i32 1, ptr %r  ; 1 = MemoryDef(liveOnEntry)
        store i32 2, ptr %q  ; 2 = MemoryDef(1)
        join:  ; 3 = MemoryPhi({entry,1},{then,2})
        %stays = load i32, ptr %p  ; MemoryUse(3)
        %passes = load i32, ptr %r  ; MemoryUse(1)
    "#]]
    .assert_eq(&listing("memory-ssa", DIAMOND));
    let expected = concat!(
        r#"{"name":"f","accesses":[{"instruction":0,"kind":"def","state":{"kind":"entry"}},"#,
        r#"{"instruction":2,"kind":"def","state":{"kind":"def","instruction":0}},{"instruction":4,"#,
        r#""kind":"use","state":{"kind":"phi","block":"%join"}},{"instruction":5,"#,
        r#""kind":"use","state":{"kind":"def","instruction":0}}]}"#,
    );
    let mut found = json("memory-ssa", DIAMOND);
    let lines: Vec<_> = found["accesses"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .map(|it| it.as_object_mut().unwrap().shift_remove("line").unwrap())
        .collect();
    assert_eq!(found.to_string(), expected);
    assert_eq!(lines[..2], [4, 7]);
}

#[test]
fn why_shows_the_walk_and_what_would_let_it_pass() {
    expect![[r#"
        %stays = load i32, ptr %p depends on state 3 (the MemoryPhi of %join)
          Walk up from state 3 (the MemoryPhi of %join) for 4 bytes at %p.
            Paths meet at state 3 (the MemoryPhi of %join), and each must be clear.
              Back from %join to %entry.
              Back from %join to %then.
                stops at store i32 2, ptr %q: the argument %p and the argument %q may point into the same object.
            stops at the MemoryPhi of %join: one path to it has a clobber.
    "#]].assert_eq(&why("memory-ssa", DIAMOND, "%stays"));
    expect![[r#"
        %stays = load i32, ptr %p depends on liveOnEntry
          Walk up from state 3 (the MemoryPhi of %join) for 4 bytes at %p.
            Paths meet at state 3 (the MemoryPhi of %join), and each must be clear.
              Back from %join to %entry.
              Back from %join to %then.
                passes store i32 2, ptr %q: the argument %q cannot point into the noalias argument %p.
            passes the MemoryPhi of %join: every path leads to state 1 (store i32 1, ptr %r).
            passes store i32 1, ptr %r: the noalias argument %p and the noalias argument %r are different objects.
            That is the entry: nothing in the function has written these bytes.
    "#]].assert_eq(&why("memory-ssa", &DIAMOND.replace("ptr %p,", "ptr noalias %p,"), "%stays"));
    expect![[r#"
        %join starts in state 3 (the MemoryPhi of %join)
          From    State
          %entry  state 1 (store i32 1, ptr %r)
          %then   state 2 (store i32 2, ptr %q)

        Reads that depend on it
          %stays = load i32, ptr %p
    "#]]
    .assert_eq(&why("memory-ssa", DIAMOND, "%join"));
    expect![[r#"
        store i32 2, ptr %q makes state 2 from state 1 (store i32 1, ptr %r)

        The last write of what it accesses
          Walk up from state 1 (store i32 1, ptr %r) for 4 bytes at %q.
            passes store i32 1, ptr %r: the argument %q cannot point into the noalias argument %r.
            That is the entry: nothing in the function has written these bytes.
    "#]]
    .assert_eq(&why("memory-ssa", DIAMOND, "2"));
    expect![[r#"
        1 byte at %p and 1 byte at %r do not overlap
        Within one iteration of any loop, the argument %p cannot point into the noalias argument %r.
    "#]]
    .assert_eq(&why("memory-ssa", DIAMOND, crate::Question::about("%p").versus("%r")));
}

#[test]
fn steps_link_and_then_walk() {
    expect![[r#"
        store i32 1, ptr %r makes a new state from liveOnEntry.
        store i32 2, ptr %q makes a new state from state 1 (store i32 1, ptr %r).
        Different states can reach %join, so it starts with a MemoryPhi.
        %stays = load i32, ptr %p reads state 3 (the MemoryPhi of %join).
        %passes = load i32, ptr %r reads state 3 (the MemoryPhi of %join).
        Walk up from state 3 (the MemoryPhi of %join) for 4 bytes at %p.
          Paths meet at state 3 (the MemoryPhi of %join), and each must be clear.
            Back from %join to %entry.
            Back from %join to %then.
              stops at store i32 2, ptr %q: the argument %p and the argument %q may point into the same object.
          stops at the MemoryPhi of %join: one path to it has a clobber.
        The clobber of %stays = load i32, ptr %p is state 3 (the MemoryPhi of %join).
        Walk up from state 3 (the MemoryPhi of %join) for 4 bytes at %r.
          Paths meet at state 3 (the MemoryPhi of %join), and each must be clear.
            Back from %join to %entry.
            Back from %join to %then.
              passes store i32 2, ptr %q: the argument %q cannot point into the noalias argument %r.
          passes the MemoryPhi of %join: every path leads to state 1 (store i32 1, ptr %r).
          stops at store i32 1, ptr %r: they start at the same address.
        The clobber of %passes = load i32, ptr %r is state 1 (store i32 1, ptr %r).
    "#]].assert_eq(&steps("memory-ssa", DIAMOND));
}

#[test]
fn the_overlay_joins_blocks_by_their_states() {
    let arrows = with_context(DIAMOND, |cx| format!("{:?}", Memory::new(cx, Mode::Precise).overlay()));
    expect![[r#"[(block0, block1, "1"), (block0, block2, "1"), (block1, block2, "2")]"#]].assert_eq(&arrows);
}

#[test]
fn apart_in_one_iteration_is_not_apart_in_the_next() {
    let text = "
define void @f(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds { i32, i32 }, ptr %a, i64 %i, i32 0
  %field = getelementptr inbounds { i32, i32 }, ptr %a, i64 %i, i32 1
  %ahead = getelementptr inbounds i8, ptr %here, i64 8
  store i32 0, ptr %ahead
  %carried = load i32, ptr %here
  %never_written = load i32, ptr %field
  %next = add i64 %i, 1
  br label %loop
}";
    expect![[r#"
        loop:  ; 2 = MemoryPhi({entry,liveOnEntry},{loop,1})
        store i32 0, ptr %ahead  ; 1 = MemoryDef(2)
        %carried = load i32, ptr %here  ; MemoryUse(2)
        %never_written = load i32, ptr %field  ; MemoryUse(liveOnEntry)  LLVM: 2
    "#]]
    .assert_eq(&listing("memory-ssa", text));
    expect![[r#"
        %carried = load i32, ptr %here depends on state 2 (the MemoryPhi of %loop)
          Walk up from state 1 (store i32 0, ptr %ahead) for 4 bytes at %a + 8 × %i.
            passes store i32 0, ptr %ahead: they start 8 bytes apart in %a, so they share no byte.
            Paths meet at state 2 (the MemoryPhi of %loop), and each must be clear.
              Back from %loop to %entry, for 4 bytes at %a.
              Back from %loop to %loop, for 4 bytes at %a + 8 × %i of any iteration.
                stops at store i32 0, ptr %ahead: %i may have had another value in another iteration.
            stops at the MemoryPhi of %loop: one path to it has a clobber.
    "#]]
    .assert_eq(&why("memory-ssa", text, "%carried"));
}

#[test]
fn a_scope_declared_in_a_loop_holds_for_one_iteration() {
    let text = |outside: &str, inside: &str| {
        format!(
            "define void @f(ptr %p, ptr %q) {{
entry:
  {outside}
  br label %loop
loop:
  {inside}
  store i32 0, ptr %p, !alias.scope !2
  %read = load i32, ptr %q, !noalias !2
  br label %loop
}}
!0 = distinct !{{!0}}
!1 = distinct !{{!1, !0}}
!2 = !{{!1}}"
        )
    };
    let declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !2)";
    let clobber = |text: String| json("memory-ssa", &text)["accesses"][1]["state"]["kind"].clone();
    assert_eq!(clobber(text(declaration, "")), "entry");
    assert_eq!(clobber(text("", declaration)), "phi");
}

#[test]
fn an_address_is_translated_along_each_edge() {
    let text = "
define i32 @f(ptr %p, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %p4
  br label %join
join:
  %i = phi i64 [ 1, %left ], [ 0, %right ]
  %at = getelementptr i32, ptr %p, i64 %i
  %read = load i32, ptr %at
  ret i32 %read
}";
    expect![[r#"
        %read = load i32, ptr %at depends on liveOnEntry
          Walk up from state 3 (the MemoryPhi of %join) for 4 bytes at %p + 4 × %i.
            Paths meet at state 3 (the MemoryPhi of %join), and each must be clear.
              Back from %join to %left, for 4 bytes at %p + 4.
                passes store i32 1, ptr %p: they start 4 bytes apart in %p, so they share no byte.
              Back from %join to %right, for 4 bytes at %p.
                passes store i32 2, ptr %p4: they start 4 bytes apart in %p, so they share no byte.
            passes the MemoryPhi of %join: every path leads to liveOnEntry.
            That is the entry: nothing in the function has written these bytes.
        In LLVM mode its clobber is state 3 (the MemoryPhi of %join).
    "#]]
    .assert_eq(&why("memory-ssa", text, "%read"));
}

#[test]
fn llvm_does_not_walk_far_but_precise_mode_builds_on_earlier_walks() {
    let stores = "  store i32 0, ptr %p\n".repeat(150);
    let reads: String = (0..4).map(|read| format!("{stores}  %r{read} = load i32, ptr %q\n")).collect();
    let text = format!("define void @f(ptr %p, ptr noalias %q) {{\n{reads}  ret void\n}}");
    assert!(why("memory-ssa", &text, "%r3").starts_with("%r3 = load i32, ptr %q depends on liveOnEntry"));
    expect![[r#"
        %r3 = load i32, ptr %q depends on state 600 (store i32 0, ptr %p)
        LLVM does not walk for a read that has more than 100 unchecked states above it.
        In precise mode its clobber is liveOnEntry.
    "#]]
    .assert_eq(&why("memory-ssa mode=llvm", &text, "%r3"));
}

#[test]
fn a_write_in_a_loop_skips_itself() {
    let text = "define void @f(ptr %p) {\nentry:\n  br label %loop\nloop:\n  store i32 0, ptr %p\n  br label %loop\n}";
    with_context(text, |cx| {
        let store = irlens_ir::Inst::from_u32(1);
        assert_eq!(Memory::new(cx, Mode::Precise).clobber(store, &mut Sink::<Event>::deaf()), State::Entry);
    });
}

#[test]
fn equal_values_give_equal_addresses_but_not_each_others_flags() {
    let text = "
define void @f(ptr %cell, i8 %x) {
  %first = load ptr, ptr %cell
  %second = load ptr, ptr %cell
  %through_first = load i8, ptr %first
  %through_second = load i8, ptr %second
  %strict = add nsw i8 %x, 1
  %wrapping = add i8 %x, 1
  %here = getelementptr i8, ptr %first, i8 %x
  %next = getelementptr i8, ptr %first, i8 %wrapping
  %at_here = load i8, ptr %here
  %at_next = load i16, ptr %next
  ret void
}";
    with_context(text, |cx| {
        let memory = Memory::new(cx, Mode::Precise);
        let value = |name| find_value(cx.function(), name).unwrap();
        let location = |name| memory.location(cx.function().definition(value(name)).unwrap()).unwrap();
        let overlap = |first, second| memory.alias(&location(first), &location(second)).result;
        assert_eq!(overlap("%through_first", "%through_second"), AliasResult::MayAlias);
        memory.equate(value("%second").into(), value("%first").into());
        assert_eq!(overlap("%through_first", "%through_second"), AliasResult::MustAlias);
        memory.equate(value("%wrapping").into(), value("%strict").into());
        assert_eq!(overlap("%at_here", "%at_next"), AliasResult::MayAlias);
    });
}
