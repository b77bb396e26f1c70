//! Paste clean-up.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    irlens_stress::paste(text);
});
