//! The MIR reader. The heading keeps the fuzzer from drifting off into IR.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    irlens_stress::read(text);
    irlens_stress::read(&format!("bb.0:\n{text}"));
});
