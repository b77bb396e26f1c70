//! Texts as one word of a link: separated by a byte that UTF-8 never uses, then zlib, then base64url.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{LinkError, MAX_TEXT_BYTES};

const SEPARATOR: u8 = 0xff;
const COMPRESSION_LEVEL: u8 = 6;

pub fn pack(texts: &[&str]) -> Result<String, LinkError> {
    if texts.iter().map(|text| text.len() + 1).sum::<usize>() > MAX_TEXT_BYTES {
        return Err(LinkError::TooLarge);
    }
    let joined = texts.iter().map(|text| text.as_bytes()).collect::<Vec<_>>().join(&SEPARATOR);
    Ok(URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&joined, COMPRESSION_LEVEL)))
}

pub fn unpack<const COUNT: usize>(word: &str) -> Result<[String; COUNT], LinkError> {
    // Mail wraps long links, and a sentence's full stop or bracket clings to them. The checksum
    // tells whether what is left is whole.
    let digits: Vec<u8> =
        word.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).collect();
    let compressed = URL_SAFE_NO_PAD.decode(digits).map_err(|_| LinkError::Damaged)?;
    let joined =
        decompress_to_vec_zlib_with_limit(&compressed, MAX_TEXT_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            }
        })?;
    let texts = joined.splitn(COUNT, |&byte| byte == SEPARATOR).map(|text| String::from_utf8(text.to_vec()));
    let texts: Vec<String> = texts.collect::<Result<_, _>>().map_err(|_| LinkError::Damaged)?;
    texts.try_into().map_err(|_| LinkError::Damaged)
}
