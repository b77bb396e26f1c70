//! Files and standard input, as documents.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use irlens_core::{Document, MAX_TEXT_BYTES};

use crate::Failure;

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub document: Document,
}

pub fn read(path: &Path, target: Option<&String>) -> Result<Input, Failure> {
    let is_standard_input = path == Path::new("-");
    let name = if is_standard_input { "<stdin>".into() } else { path.display().to_string() };
    let bytes = if is_standard_input { read_up_to_limit(io::stdin(), 0) } else { read_file(path) };
    let bytes = bytes.map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Failure::Input(format!(
            "{name} is longer than the limit of {} MB",
            MAX_TEXT_BYTES >> 20
        )));
    }
    let document = Document::read(encoding_rs::UTF_8.decode(&bytes).0);
    let document = match target {
        Some(target) => document.for_target(target)?,
        None => document,
    };
    Ok(Input { name, document })
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_up_to_limit(file, length)
}

/// Stops one byte past the limit, so that an endless stream is refused too.
fn read_up_to_limit(source: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let most = MAX_TEXT_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(expected_length.min(most) as usize + 1);
    source.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
