use expect_test::expect;

use crate::Question;
use crate::testing::{json, listing, steps, summary, why};

const TEXT: &str = "define i32 @f(ptr %p, ptr %q) {
  %before = load i32, ptr %p
  store i32 1, ptr %q
  %after = load i32, ptr %p
  %one = shl nuw i32 %before, 1
  %two = shl i32 %after, 1
  ret i32 %two
}";

#[test]
fn a_load_that_stays_names_its_blocker_and_the_remedy() {
    expect![[r#"
        Why does %after stay?
        %after is load i32 #1 in state 1, which is #5.

        The walk through memory
          Walk up from state 1 (store i32 1, ptr %q) for 4 bytes at %p.
            stops at store i32 1, ptr %q: the argument %p and the argument %q may point into the same object.
        Nothing with #5 dominates it, so it stays.
        The same address is read, in another state or as another type, by %before.

        What is in the way
        It would go if none of these could change what it rests on. Each alone is enough to keep it.
          store i32 1, ptr %q: the argument %p and the argument %q may point into the same object.

        What would remove it
        Each line works by itself. A change of the text is a promise, and it is for you to know that it is true.
          noalias on %q. In the source: restrict.
          noalias on %p. In the source: restrict.
          Using %before again. In the source: a local copy.
    "#]]
    .assert_eq(&why("gvn", TEXT, "%after"));
    let mended = TEXT.replace("ptr %q)", "ptr noalias %q)");
    expect![[r#"
        define i32 @f(ptr %p, ptr noalias %q) {  ; %p #1  %q #2
        %before = load i32, ptr %p  ; #3  MemoryUse(liveOnEntry)
        store i32 1, ptr %q  ; #4  1 = MemoryDef(liveOnEntry)
        %after = load i32, ptr %p  ; #3 redundant = %before  MemoryUse(liveOnEntry)
        %one = shl nuw i32 %before, 1  ; #5  loses nuw
        %two = shl i32 %after, 1  ; #5 redundant = %one
    "#]]
    .assert_eq(&listing("gvn", &mended));
    expect![[r#"
        2 values are redundant.
          value   is       because
          %after  %before  that has the same number and dominates it
          %two    %one     that has the same number and dominates it

        Loads that stay
        %before
    "#]]
    .assert_eq(&summary("gvn", &mended));
    expect![[r#"{"name":"%after","number":3,"replaced_by":"%before","redundant":"same-number","line":4}"#]]
        .assert_eq(&json("gvn", &mended)["values"][3].to_string());
}

#[test]
fn two_values_are_followed_to_where_they_part() {
    expect![[r#"
        Why do %one and %two differ?
          #6 = shl #3, 1  against  #7 = shl #5, 1
            #3 = load i32 #1 in state liveOnEntry  against  #5 = load i32 #1 in state 1
        They part in the state of memory: liveOnEntry against state 1 (store i32 1, ptr %q).

        The walk of %after = load i32, ptr %p
          Walk up from state 1 (store i32 1, ptr %q) for 4 bytes at %p.
            stops at store i32 1, ptr %q: the argument %p and the argument %q may point into the same object.

        Can they differ?
        They really differ: %one = 0 and %two = 2 with %p=&A %q=&A. A has 53 bytes at 0x10000, and holds [0: 0x00, 1: 0x00, 2: 0x00, 3: 0x00].
    "#]]
    .assert_eq(&why("gvn", TEXT, Question::about("%one").versus("%two")));
    expect![[r#"
        Why do %one and %two differ?
          #6 = shl #3, 1  against  #7 = shl #5, 1
            #3 = only %before  against  #5 = only %after
        %before is equal only to itself, because memory state is switched off.

        Can they differ?
        They really differ: %one = 0 and %two = 2 with %p=&A %q=&A. A has 53 bytes at 0x10000, and holds [0: 0x00, 1: 0x00, 2: 0x00, 3: 0x00].
    "#]]
    .assert_eq(&why("gvn memory-state=off", TEXT, Question::about("%one").versus("%two")));
}

#[test]
fn steps_show_walks_translations_and_rounds() {
    let text = "define void @f(ptr %p, i1 %c) {
        entry:
          store i8 0, ptr %p
          br label %loop
        loop:
          %old = load i8, ptr %p
          store i8 1, ptr %p
          br label %loop
        }";
    expect![[r#"
        %p gets a number of its own, #1, because it is an input of the function.
        %c gets a number of its own, #2, because it is an input of the function.
            Walk up from liveOnEntry for 1 byte at %p.
              That is the entry: nothing in the function has written these bytes.
          The clobber of store i8 0, ptr %p is liveOnEntry.
        store i8 0, ptr %p is store #1, 0 in state liveOnEntry, which is new: #3.
            Walk up from state 3 (the MemoryPhi of %loop) for 1 byte at %p.
              Paths meet at state 3 (the MemoryPhi of %loop), and each must be clear.
                Back from %loop to %entry.
                Back from %loop to %loop.
                  stops at store i8 1, ptr %p: they start at the same address.
              stops at the MemoryPhi of %loop: one path to it has a clobber.
          The clobber of %old is state 3 (the MemoryPhi of %loop).
        %old is load i8 #1 in state 3, which is new: #4.
          On the edge %entry → %loop, #1 keeps its name.
            Walk up from state 1 (store i8 0, ptr %p) for 1 byte at %p.
              stops at store i8 0, ptr %p: they start at the same address.
          The clobber of %old from the end of %entry is state 1 (store i8 0, ptr %p).
          At the end of %entry the value comes from 0.
          %loop has not been visited yet, so this waits for the next round.
        Nothing with #4 dominates %old, so it stays and leads.
            Walk up from state 3 (the MemoryPhi of %loop) for 1 byte at %p.
              Paths meet at state 3 (the MemoryPhi of %loop), and each must be clear.
                Back from %loop to %entry.
                Back from %loop to %loop.
                  This is the write that the walk is for, so it is skipped.
              passes the MemoryPhi of %loop: every path leads to state 1 (store i8 0, ptr %p).
              stops at store i8 0, ptr %p: they start at the same address.
          The clobber of store i8 1, ptr %p is state 1 (store i8 0, ptr %p).
        store i8 1, ptr %p is store #1, 1 in state 1, which is new: #5.
        Round 2 visits again what waited for the end of a loop, and what depends on that.
            Walk up from state 3 (the MemoryPhi of %loop) for 1 byte at %p.
              From state 3 (the MemoryPhi of %loop) an earlier walk for these bytes led to state 3 (the MemoryPhi of %loop).
          The clobber of %old is state 3 (the MemoryPhi of %loop).
          On the edge %entry → %loop, #1 keeps its name.
            Walk up from state 1 (store i8 0, ptr %p) for 1 byte at %p.
              From state 1 (store i8 0, ptr %p) an earlier walk for these bytes led to state 1 (store i8 0, ptr %p).
          The clobber of %old from the end of %entry is state 1 (store i8 0, ptr %p).
          At the end of %entry the value comes from 0.
          On the edge %loop → %loop, #1 keeps its name.
            Walk up from state 2 (store i8 1, ptr %p) for 1 byte at %p.
              stops at store i8 1, ptr %p: they start at the same address.
          The clobber of %old from the end of %loop is state 2 (store i8 1, ptr %p).
          At the end of %loop the value comes from 1.
        For %old, a new PHI in %loop takes 0 from %entry, 1 from %loop.
        %old is replaced by a new PHI in %loop, because every path to it has the value.
    "#]].assert_eq(&steps("gvn", text));
    assert!(why("gvn", text, "%old").contains("a new PHI in %loop takes 0 from %entry, 1 from %loop."));
}

#[test]
fn state_agrees_with_what_a_later_round_finds() {
    let text = "define i32 @f(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twin = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %also = add i32 %twin, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %also
}";
    let told = crate::testing::with_context(text, |cx| {
        let switches = super::super::Switches {
            memory_state: true,
            load_pre: false,
            is_optimistic: true,
            numbers_stores: true,
        };
        let (narrator, events) =
            super::super::Narrator::of(cx, switches, super::super::Recorder::everything());
        let trace = narrator.trace(events);
        let late = trace
            .steps
            .iter()
            .map(|step| step.sentence.to_string())
            .skip_while(|it| !it.starts_with("Round"));
        let frame = trace.replay(trace.steps.len());
        let rows = frame.tables.iter().flat_map(|table| table.values());
        let rows = rows.map(|cells| crate::view::Rich::join(cells.iter().cloned(), " | ").to_string());
        late.chain(rows).collect::<Vec<_>>().join("\n")
    });
    expect![[r#"
        Round 2 visits again what waited for the end of a loop, and what depends on that.
        #1 is true on the edge %loop → %loop.
        #1 | only %c
        #2 | only %i
        #3 | add #2, 1
        #3 | %next | %loop
        #1 | false | %exit
        #1 | true | on the edge %loop → %loop
        %twin | %i"#]]
    .assert_eq(&told);
}
