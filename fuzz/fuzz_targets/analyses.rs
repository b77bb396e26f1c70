//! Reading, and then every analysis with its explanations, steps and edits.
#![no_main]

use irlens_stress::{Effort, analyse, mutant};

libfuzzer_sys::fuzz_target!(|text: &str| analyse(text, Effort::Thorough));

// Few changes of bytes leave a text that can be analysed, so most changes are of words and lines.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = str::from_utf8(&data[..size]).ok().filter(|_| !seed.is_multiple_of(8));
    match text.map(|text| mutant(text, seed.into())).filter(|changed| changed.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});
