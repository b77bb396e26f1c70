//! What can be told from a target triple, and where to find one.

use memchr::memmem;

use crate::Name;

/// The `-mtriple` or else the `-march` of the first `RUN:` line that has one.
pub(super) fn from_run_line(text: &str) -> Option<Name> {
    let mut read = 0;
    memmem::find_iter(text.as_bytes(), "RUN:").find_map(|at| {
        let line = text.get(at..).filter(|_| at >= read)?.lines().next()?;
        read = at + line.len();
        let option = |name: &str| {
            let value = line.split_once(name)?.1.trim_start_matches(['=', ' ', '"', '\'']);
            value.split([' ', '\t', '"', '\'']).next().filter(|value| value.starts_with(char::is_alphabetic))
        };
        let architecture = || option("-march").map(|name| if name == "x86-64" { "x86_64" } else { name });
        option("-mtriple").or_else(architecture).map(Name::from)
    })
}

/// The sizes and alignments that LLVM gives a triple. Empty if it is not known.
pub(super) fn usual_layout(triple: &str) -> String {
    let architecture = triple.split('-').next().unwrap_or_default();
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| architecture.starts_with(prefix));
    let has = |part: &str| triple.contains(part);
    let is_x86 = matches!(architecture, "x86" | "i386" | "i486" | "i586" | "i686");
    let is_apple = has("darwin") || has("ios") || has("macos");
    let sizes = match () {
        () if is(&["x86_64", "amd64"]) && has("x32") => "p:32:32-i64:64-i128:128-f80:128",
        () if is(&["x86_64", "amd64"]) => "i64:64-i128:128-f80:128",
        () if is_x86 && (has("windows") || has("win32") || has("mingw")) => "p:32:32-i64:64-i128:128-f80:128",
        () if is_x86 && is_apple => "p:32:32-i128:128-f64:32-f80:128",
        () if is_x86 => "p:32:32-i128:128-f64:32-f80:32",
        () if is(&["arm64_32", "aarch64_32", "wasm32"]) || has("ilp32") => "p:32:32-i64:64-i128:128",
        () if is(&["aarch64", "arm64", "riscv64", "loongarch64", "wasm64", "bpf"]) => "i64:64-i128:128",
        () if is(&["powerpc64", "ppc64", "mips64", "sparcv9", "sparc64"]) => "i64:64-i128:128",
        () if is(&["arm", "thumb"]) && is_apple => "p:32:32-f64:32-v64:32-v128:32",
        () if is(&["arm", "thumb"]) => "p:32:32-i64:64-v128:64",
        () if is(&["sparc"]) => "p:32:32-i64:64-i128:128-f128:64",
        () if is(&["riscv32", "loongarch32", "hexagon", "powerpc", "ppc", "mips"]) => "p:32:32-i64:64",
        () if is(&["s390x", "systemz"]) => "i64:64-f128:64-v128:64",
        () if is(&["nvptx64"]) => "p6:32:32-p7:32:32-i64:64-i128:128-i256:256",
        () if is(&["nvptx"]) => "p:32:32-i64:64-i128:128-i256:256",
        () if is(&["amdgcn"]) => {
            "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-\
             i64:64-A5-G1-ni:7:8:9"
        }
        () if is(&["r600"]) => "p:32:32-i64:64-A5-G1",
        () if is(&["avr"]) => "P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8",
        () if is(&["msp430"]) => "p:16:16-i32:16-i64:16-f32:16-f64:16",
        () if is(&["m68k"]) => "p:32:16-i32:16",
        () => return String::new(),
    };
    let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| architecture.ends_with(suffix));
    let is_big_endian = ends(&["eb", "_be"])
        || is(&["armeb", "thumbeb"])
        || (is(&["powerpc", "ppc", "mips", "sparc", "s390x", "systemz", "m68k"]) && !ends(&["le", "el"]));
    let order = if is_big_endian { "E" } else { "e" };
    let has_mixed_pointers = is_x86 || is(&["x86_64", "amd64", "aarch64", "arm64"]);
    format!("{order}-{sizes}{}", if has_mixed_pointers { "-p270:32:32-p271:32:32-p272:64:64" } else { "" })
}
