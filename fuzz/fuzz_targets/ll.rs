//! The IR reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    irlens_stress::read(text);
});
