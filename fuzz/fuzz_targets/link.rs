//! Links, and the lessons that they can hold.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    irlens_stress::link(text);
    irlens_stress::lesson(text);
});
