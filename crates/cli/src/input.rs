//! Files and standard input, as documents.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::path::PathBuf;

use clap::ArgMatches;
use irlens_core::source::Sources;
use irlens_core::{Document, MAX_TEXT_BYTES, SHORTER_TEXT};

use crate::Failure;
use crate::compile::Tool;
use rayon::prelude::*;

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub document: Document,
    /// The file that it was compiled from, if it was.
    pub sources: Sources,
}

/// Whether a command's answer depends on the comments, as when it prints or compares the text.
#[derive(Clone, Copy, PartialEq)]
pub enum Comments {
    Matter,
    Ignored,
}

pub fn read(path: &Path, matches: &ArgMatches, comments: Comments) -> Result<Input, Failure> {
    let is_standard_input = path == Path::new("-");
    let name = if is_standard_input { "<stdin>".into() } else { path.display().to_string() };
    if path.is_dir() {
        return Err(Failure::Input(format!("cannot read {name}: it is a folder; name a file in it")));
    }
    let bytes = if is_standard_input { read_up_to_limit(io::stdin(), 0) } else { read_file(path) };
    let mut bytes = bytes.map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
    let (mut name, mut sources) = (name, Sources::new());
    let passed: Vec<&OsString> = matches.get_many("passed").into_iter().flatten().collect();
    match Tool::for_file(path) {
        Some(tool) => {
            sources.extend(
                tool.reads_source.then(|| (name.clone(), String::from_utf8_lossy(&bytes).into_owned())),
            );
            (bytes, name) = (tool.run(path, &passed)?, format!("<the IR of {name}>"));
        }
        None if passed.is_empty() => {}
        None => {
            return Err(Failure::Usage(format!(
                "flags after `--` are for a compiler, and {name} needs none"
            )));
        }
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = match text {
        Cow::Owned(text) => text,
        // A dump can take a gigabyte, so it is not copied.
        Cow::Borrowed(text) => {
            bytes.drain(..bytes.len() - text.len());
            String::from_utf8(bytes).expect("the decoder has checked it")
        }
    };
    let lost = is_malformed.then(|| first_lost_character(&text, comments)).flatten();
    let document = Document::read(text);
    // What is no text at all, such as bitcode, has a better message of its own.
    if let Some((line, column)) =
        lost.filter(|_| document.function_names().len() > 0 || document.check_outline().is_ok())
    {
        let encoding = encoding.name();
        return Err(Failure::Input(format!(
            "{name}:{line}:{column}: this byte is not {encoding}; save the file as UTF-8, or write the byte as `\\E9` does"
        )));
    }
    let document = match matches.get_one::<String>("target") {
        Some(target) => document.for_target(target)?,
        None => document,
    };
    Ok(Input { name, document, sources })
}

/// The one or two files of a command on pairs.
pub fn read_versions(matches: &ArgMatches) -> Result<Vec<Input>, Failure> {
    let paths: Vec<&PathBuf> = ["before", "after"].into_iter().filter_map(|id| matches.get_one(id)).collect();
    if paths.len() == 2 && paths.iter().all(|path| path.as_os_str() == "-") {
        return Err(Failure::Usage("only one of the files can be standard input".into()));
    }
    paths
        .par_iter()
        .map(|path| read(path, matches, Comments::Matter))
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

/// The line and column, from 1, of the first byte that the decoder replaced and the answer depends on.
fn first_lost_character(text: &str, comments: Comments) -> Option<(usize, usize)> {
    text.lines().enumerate().find_map(|(index, line)| {
        let (before, _) = line.split_once(char::REPLACEMENT_CHARACTER)?;
        let is_in_comment = before.trim_start().starts_with('#')
            || before.split_once(';').is_some_and(|(code, _)| code.matches('"').count() % 2 == 0);
        (comments == Comments::Matter || !is_in_comment).then(|| (index + 1, before.chars().count() + 1))
    })
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_up_to_limit(file, length)
}

/// Stops one byte past the limit, so that an endless stream is refused too.
fn read_up_to_limit(source: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_TEXT_BYTES as u64;
    let too_long =
        || io::Error::other(format!("it is longer than the limit of {} GB; {SHORTER_TEXT}", limit >> 30));
    if expected_length > limit {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(expected_length as usize + 1);
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_long());
    }
    Ok(bytes)
}
