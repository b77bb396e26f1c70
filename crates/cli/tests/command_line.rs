//! The command as a shell sees it: its output, its diagnostics and its exit status.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use expect_test::expect;
use irlens_formats::link::{Content, Link};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

const TWO_FUNCTIONS: &str = "\
define i8 @low(i8 %x) {
  %low = and i8 %x, 15
  ret i8 %low
}
define i8 @odd(i8 %x) {
  %odd = or i8 %x, 1
  ret i8 %odd
}
";

fn start(arguments: &str, input: &[u8]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irlens"));
    command.current_dir(SCRATCH).args(arguments.split(' ')).env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The command may rightly stop before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input);
    child
}

fn irlens(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let output = start(arguments, input.as_ref()).wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    format!("{errors}{out}exit {}", output.status.code().unwrap())
}

#[test]
fn prints_a_listing_or_json() {
    expect![[r#"
        ; @low
        define i8 @low(i8 %x) {  ; %x = 200 (-56)
          %low = and i8 %x, 15   ; = 8
          ret i8 %low            ; It returned 8.
        }

        ; @odd
        define i8 @odd(i8 %x) {  ; %x = 200 (-56)
          %odd = or i8 %x, 1     ; = 201 (-55)
          ret i8 %odd            ; It returned 201 (-55).
        }
        exit 0"#]]
    .assert_eq(&irlens("run - --set=%x=200", TWO_FUNCTIONS));
    expect![[r#"
        {"version":1,"functions":[
        {"name":"odd","blocks":1,"instructions":2}
        ],"diagnostics":[]}
        exit 0"#]]
    .assert_eq(&irlens("check - --format=json --function=@odd", TWO_FUNCTIONS));
}

#[test]
fn a_question_is_answered_by_the_functions_that_have_its_subject() {
    expect![[r#"
        @odd
        %odd = 1
        It is %x | 1.
        exit 0"#]]
    .assert_eq(&irlens("run - --why=%odd", TWO_FUNCTIONS));
    expect![[r#"
        error: @low has no `%even`, nor has any other function
        exit 2"#]]
    .assert_eq(&irlens("run - --why=%even", TWO_FUNCTIONS));
}

#[test]
fn an_error_is_drawn_and_costs_only_its_function() {
    let broken = TWO_FUNCTIONS.replace("%x, 15", "%y, 15");
    expect![[r#"
        error: `%y` is not defined
         --> <stdin>:2:17
          |
        2 |   %low = and i8 %y, 15
          |                 ^^

        @odd: 1 block, 2 instructions
        exit 1"#]]
    .assert_eq(&irlens("check -", &broken));
    assert!(!irlens("rename - --emit", &broken).contains("ret i8"));
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in
        ["check", "check - --emit", "check - --function=none", "run - --limit=many", "check - --target=vax"]
    {
        assert!(irlens(arguments, TWO_FUNCTIONS).ends_with("exit 2"), "{arguments}");
    }
}

#[test]
fn a_diff_exits_as_diff_does() {
    std::fs::write(Path::new(SCRATCH).join("before.ll"), TWO_FUNCTIONS).unwrap();
    let changed = TWO_FUNCTIONS.replace("15", "7");
    assert_eq!(irlens("diff before.ll -", TWO_FUNCTIONS.replace("%odd", "%set")), "exit 0");
    assert!(irlens("diff before.ll -", &changed).ends_with("exit 1"));
    assert_eq!(irlens("diff before.ll - --function=odd", &changed), "exit 0");
    assert!(irlens("diff before.ll - --function=even", &changed).ends_with("`@even`\nexit 2"));
    assert!(irlens("diff no-such-file.ll -", changed).ends_with("exit 2"));
}

#[test]
fn what_is_no_text_gets_a_plain_message() {
    for path in ["no-such-file.ll", "."] {
        let printed = irlens(&format!("check {path}"), "");
        assert!(
            printed.starts_with(&format!("error: cannot read {path}: ")) && printed.ends_with("exit 1"),
            "{printed}"
        );
    }
    expect!["exit 0"].assert_eq(&irlens("check -", ""));
    for arguments in ["check -", "check - --function=main", "diff -"] {
        assert!(irlens(arguments, b"BC\xC0\xDE\x35\x14\0\0").contains("bitcode"), "{arguments}");
    }
    assert!(irlens("check .", "").contains("it is a folder"));
    // The file is sparse, and is refused by its length alone.
    let long = std::fs::File::create(Path::new(SCRATCH).join("long.ll")).unwrap();
    long.set_len(irlens_core::MAX_TEXT_BYTES as u64 + 1).unwrap();
    expect![[r#"
        error: cannot read long.ll: it is longer than the limit of 1 GB; for a shorter pass dump, add `-filter-print-funcs=NAME`, which clang takes after `-mllvm`
        exit 1"#]].assert_eq(&irlens("check long.ll", ""));
}

#[test]
fn a_byte_that_is_not_utf8_never_changes_in_silence() {
    let in_comment = [b"; Gr\xf6\xdfe\n", TWO_FUNCTIONS.as_bytes()].concat();
    let in_string = [TWO_FUNCTIONS.as_bytes(), b"@word = constant [3 x i8] c\";a\xe9\"\n"].concat();
    expect![[r#"
        error: <stdin>:1:5: this byte is not UTF-8; save the file as UTF-8, or write the byte as `\E9` does
        exit 1"#]]
    .assert_eq(&irlens("gvn - --emit", &in_comment));
    expect![[r#"
        error: <stdin>:9:31: this byte is not UTF-8; save the file as UTF-8, or write the byte as `\E9` does
        exit 1"#]]
    .assert_eq(&irlens("known-bits -", &in_string));
    std::fs::write(Path::new(SCRATCH).join("latin1.ll"), &in_string).unwrap();
    assert!(irlens("diff latin1.ll -", &in_string).ends_with("exit 2"));
}

#[test]
fn a_flag_that_does_nothing_gets_a_warning() {
    std::fs::write(Path::new(SCRATCH).join("same.ll"), TWO_FUNCTIONS).unwrap();
    let warnings = [
        "known-bits - --depth=3",
        "known-bits - --depth=3 --mode=llvm",
        "known-bits - --why=%low --versus=%x --bit=1",
        "gvn - --why=%low --bit=1 --at=0",
        "run - --mode=llvm",
        "rename - --seed=2",
        "predicates - --seed=2",
        "predicates - --seed=2 --order=dominance",
        "diff same.ll - --width=80 --stat -U 1",
        "diff same.ll - --raw --symbols=addresses",
    ]
    .map(|arguments| {
        let printed = irlens(arguments, TWO_FUNCTIONS);
        let warnings: String = printed
            .split_inclusive('\n')
            .filter(|line| line.starts_with(['w', 'e']) && line.contains(": "))
            .collect();
        format!("$ {arguments}\n{warnings}")
    });
    expect![[r#"
        $ known-bits - --depth=3
        warning: `--depth` has no effect without `--mode=llvm`
        $ known-bits - --depth=3 --mode=llvm
        $ known-bits - --why=%low --versus=%x --bit=1
        warning: `--versus` has no effect on `known-bits`
        $ gvn - --why=%low --bit=1 --at=0
        warning: `--bit` has no effect on `gvn`
        warning: `--at` has no effect on `gvn`
        error: @low has no use of `%low` in instruction 0, nor has any other function
        $ run - --mode=llvm
        warning: `--mode` has no effect on `run`
        $ rename - --seed=2
        warning: `--seed` has no effect without `--symbols=addresses`
        $ predicates - --seed=2
        warning: `--seed` has no effect without `--order=dfs-in|dominance`
        $ predicates - --seed=2 --order=dominance
        $ diff same.ll - --width=80 --stat -U 1
        warning: `--unified` has no effect with `--stat`
        warning: `--width` has no effect without `--side-by-side`
        $ diff same.ll - --raw --symbols=addresses
        warning: `--symbols` has no effect with `--raw`
    "#]]
    .assert_eq(&warnings.concat());
}

#[test]
fn utf16_and_stray_bytes_in_comments_read_like_a_clean_file() {
    let clean = irlens("check -", TWO_FUNCTIONS);
    let utf16: Vec<u8> =
        format!("\u{feff}{TWO_FUNCTIONS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(irlens("check -", utf16), clean);
    assert_eq!(irlens("check -", [b"; Gr\xf6\xdfe\n", TWO_FUNCTIONS.as_bytes()].concat()), clean);
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let many: String = (0..3000).map(|n| TWO_FUNCTIONS.replace('@', &format!("@f{n}"))).collect();
    std::fs::write(Path::new(SCRATCH).join("many.ll"), &many).unwrap();
    let unread = |arguments, text: String| {
        let mut child = start(arguments, text.as_bytes());
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        (output.status.code().unwrap(), output.stderr.is_empty())
    };
    assert_eq!(unread("rename -", many.clone()), (0, true));
    assert_eq!(unread("rename -", many.replacen("%x, 15", "%y, 15", 1)), (1, false));
    assert_eq!(unread("diff many.ll -", many.replace("15", "7")), (1, true));
}

#[test]
fn completions_know_the_switches() {
    for shell in ["bash", "zsh", "fish"] {
        let script = irlens(&format!("completions {shell}"), "");
        assert!(script.contains("dominance") && script.ends_with("exit 0"), "{shell}");
    }
}

#[test]
fn a_setting_that_cannot_be_used_is_never_dropped_in_silence() {
    expect![[r#"
        error: `%x=256` cannot be used in @low: the number does not fit in 8 bits
        exit 2"#]]
    .assert_eq(&irlens("run - --set=%x=256", TWO_FUNCTIONS));
    expect![[r#"
        error: `%odd=12` cannot be used in @low: expected 0, 1 and ?, highest bit first
        exit 2"#]]
    .assert_eq(&irlens("known-bits - --pin=%odd=12", TWO_FUNCTIONS));
    let answer = irlens("run - --set=%y=1 --stop-at=%odd=1", TWO_FUNCTIONS);
    assert!(
        answer.starts_with("warning: `%y=1` is ignored: it applies to none of the functions\n; @low"),
        "{answer}"
    );
}

#[test]
fn the_functions_of_a_run_share_one_budget() {
    // A fill counts as many instructions at once, so this is quick. It needs 50,000 of them.
    let function = |name: usize, bytes: u64| {
        format!(
            "define void @f{name}(ptr %p) {{\n call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 {bytes}, i1 false)\n ret void\n}}\n"
        )
    };
    let module = |large: u64| {
        (0..1000).map(|name| function(name, if name == 7 { 400_000 } else { large })).collect::<String>()
    };
    let stopped = |arguments: &str, large| {
        let answer = irlens(arguments, module(large));
        (
            answer.matches("step limit").count(),
            answer.starts_with("warning: 1000 functions were stopped after 20000"),
        )
    };
    assert_eq!(stopped("run -", 1), (0, false));
    assert_eq!(stopped("run -", 1 << 40), (1000, true));
    assert_eq!(stopped("run - --limit=60000", 1 << 40), (999, false));
}

/// With a script in place of the compiler, which need not be installed.
#[cfg(unix)]
#[test]
fn a_source_file_goes_through_the_user_s_compiler() {
    use std::os::unix::fs::PermissionsExt;

    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/programs/debug");
    let compiler = Path::new(SCRATCH).join("compiler");
    std::fs::write(
        &compiler,
        "#!/bin/sh\ncase \"$*\" in *-DBAD*) echo no >&2; exit 3;; esac\ncat histogram.ll",
    )
    .unwrap();
    std::fs::set_permissions(&compiler, std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_irlens"));
        command.current_dir(programs).args(arguments.split(' ')).env("NO_COLOR", "1");
        let output = command
            .env("IRLENS_CLANG", &compiler)
            .env("IRLENS_PAGE", "https://example.org/")
            .output()
            .unwrap();
        String::from_utf8([output.stderr, output.stdout].concat()).unwrap().replace(SCRATCH, "")
    };
    let comment = run("gvn histogram.cpp --function=add --why=histogram.cpp:21 --format=markdown -- -O1");
    expect![[r#"
        $ /compiler -O2 -g -fno-discard-value-names -S -emit-llvm -o - -O1 histogram.cpp
        **Value numbers** of `@Histogram::add` (IR Lens)

        ```text
        histogram.cpp:21:5: marks[i] = bin & 1;
        ```

        ```llvm
        store i32 %19, ptr %17  ; #17  1 = MemoryDef(4)
        %21 = load ptr, ptr %7  ; #19  MemoryUse(4)
        store i8 %20, ptr %22  ; #21  2 = MemoryDef(1)
        ```

        ```text
        Why does %21 stay?
        %21 is load ptr #1 + 8 in state 4, which is #19.

        The walk through memory
          Walk up from state 1 (store i32 %19, ptr %17) for 8 bytes at %0 + 8.
            passes store i32 %19, ptr %17: !tbaa says that p1 omnipotent char at 8 in Histogram and int never overlap.
            Paths meet at state 4 (the MemoryPhi of %9), and each must be clear.
              Back from %9 to %6.
              Back from %9 to %9.
                stops at store i8 %20, ptr %22: the argument %0 and %21 may point into the same object.
            stops at the MemoryPhi of %9: one path to it has a clobber.
        On the edge %6 → %9, #6 keeps its name.

        The walk from the end of %6
        ```

        <details><summary>The rest</summary>

        ```text
          Walk up from liveOnEntry for 8 bytes at %0 + 8.
            That is the entry: nothing in the function has written these bytes.
        Nothing has the value at the end of %6, so no PHI can gather it.
        Nothing with #19 dominates it, so it stays.

        What is in the way
        It would go, with load-pre, if none of these could change what it rests on. Each alone is enough to keep it.
          store i8 %20, ptr %22: the argument %0 and %21 may point into the same object. In the source it is a char store, which may alias anything.

        It cannot be hoisted out of %9
          yes Its address is the same in every iteration.
          yes It is sure to run, or its address is safe to read anyway.
          NO  The loop may write what it reads.

        What would remove it
        Each line works by itself. A change of the text is a promise, and it is for you to know that it is true.
          noalias on %0 and --load-pre=on. In the source: restrict.
          Loading it once, at the end of %6. In the source: a local copy.
        ```

        </details>

        [Open this function in IR Lens](<https://example.org/#v=1&tab=value-numbers&select=%2521"#]].assert_eq(comment.split("&code=").next().unwrap());
    assert!(run("gvn histogram.cpp -- -DBAD").ends_with("no\nerror: /compiler failed (exit status: 3)\n"));
    assert!(run("gvn histogram.ll -- -O1").contains("flags after `--` are for a compiler"));

    let link = |arguments| {
        let output = run(arguments);
        let link =
            Link::decode(output.trim().split_once("https://example.org/#").unwrap().1).unwrap().unwrap();
        let Content::Code(code, place) = link.content else { panic!() };
        (code.source.matches("\ndefine").count(), place.tab, place.sources.len())
    };
    assert_eq!(link("link histogram.cpp"), (2, String::new(), 0));
    assert_eq!(link("link histogram.cpp --source --function=sum --tab=loops"), (1, "loops".into(), 1));
}

#[test]
fn json_has_ranges_diagnostics_and_a_tree_of_causes() {
    let text = "%rest = urem i8 %x, 10\nret i8 %rest";
    let output =
        start("known-bits - --format=json --why=%rest --bit=0", text.as_bytes()).wait_with_output().unwrap();
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let function = &json["functions"][0];
    expect![[r#"
        {"name":"%rest","bits":"0000????","sign_bits":4,"range":{"unsigned":["0","9"],"signed":["0","9"]},"line":1}
        {"text":"Bit 0 of %x is unknown: the text does not define it.","cause":"bit.input"}"#]]
        .assert_eq(&format!("{}\n{}", function["values"][1], function["why_tree"]["children"][1]));
    let output = start("gvn - --format=json", b"%y = add i8 %x\nret i8 %y").wait_with_output().unwrap();
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json["diagnostics"][0]["severity"], "error");
}

#[test]
fn verify_has_a_status_for_each_verdict() {
    let pair = |body| {
        format!(
            "define i8 @src(i8 %x) {{\n  %r = mul i8 %x, 2\n  ret i8 %r\n}}\ndefine i8 @tgt(i8 %x) {{\n  %r = {body}\n  ret i8 %r\n}}\n"
        )
    };
    let answers = ["shl i8 %x, 1", "shl nuw i8 %x, 1", "va_arg ptr null, i8", "shl i8 %y, 1"]
        .map(|body| irlens("verify -", pair(body)));
    expect![[r#"
        @src and @tgt: proved.
        exit 0

        @src and @tgt: refuted, as `nuw` makes `%r` poison when `%x` is -1.
          The first returns -2. The second returns poison; see its line 6.
          It is mended if you drop `nuw` from `%r`.
        exit 1

        @src and @tgt: unknown, as `va_arg` is not covered.
        exit 3

        error: 6:15: `%y` is not defined
        exit 2"#]]
    .assert_eq(&answers.join("\n\n"));
}

#[test]
fn findings_take_several_files_and_can_be_denied() {
    let masked =
        "define i8 @masked(i4 %x) {\n  %wide = zext i4 %x to i8\n  %r = and i8 %wide, 15\n  ret i8 %r\n}\n";
    std::fs::write(Path::new(SCRATCH).join("masked.ll"), masked).unwrap();
    let commands = [
        "- masked.ll --deny=check",
        "- masked.ll --function=masked --deny=check,mask",
        "- masked.ll --function=absent",
        "masked.ll --emit",
    ];
    let answers = commands.map(|command| irlens(&format!("findings {command}"), TWO_FUNCTIONS));
    expect![[r#"
        masked.ll:3: mask: %r is %wide, since the bits that it clears are 0 already. (@masked)
        1 finding in 3 functions.
        exit 0

        error: `--deny` forbids 1 finding
        masked.ll:3: mask: %r is %wide, since the bits that it clears are 0 already. (@masked)
        1 finding in 1 function.
        exit 1

        error: there is no function `@absent`
        exit 2

        define i8 @masked(i4 %x) {
          %wide = zext i4 %x to i8
          ret i8 %wide
        }
        exit 0"#]]
    .assert_eq(&answers.join("\n\n"));
}

#[test]
fn check_takes_a_lesson_and_names_each_mistake() {
    let lessons = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/lessons");
    for path in std::fs::read_dir(lessons)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("index.md"))
    {
        std::fs::copy(&path, Path::new(SCRATCH).join("lesson.md")).unwrap();
        let answer = irlens("check lesson.md", "");
        assert!(answer.ends_with("no mistakes\nexit 0"), "{}: {answer}", path.display());
    }
    let stages = "## One\n```view\npane: grahp\nselect: %high\nstep: 99\n```\n\
                  ```reveal\nanswer: %low => 1111\nask: trips %low\n```\n## Two\n```view\nfunction: even\n```\n";
    let lesson = format!("# Slips\n## Code\n```llvm source\n{TWO_FUNCTIONS}```\n{stages}");
    std::fs::write(Path::new(SCRATCH).join("week3.1.md"), lesson).unwrap();
    expect![[r#"
        error: week3.1.md:15: this tab has no pane `grahp`
        error: week3.1.md:16: @low has no `%high`
        error: week3.1.md:17: there is no step 99, since the analysis takes 2 steps
        error: week3.1.md:20: the analysis says `0000????` of `%low`
        error: week3.1.md:21: this tab says `0000????` of `%low`, which does not answer that
        error: week3.1.md:25: this stage's code has no function @even
        exit 1"#]]
    .assert_eq(&irlens("check week3.1.md", ""));
}
