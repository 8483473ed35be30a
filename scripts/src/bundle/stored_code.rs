//! Stores trees of tokens in a file of the cache, with a header that says when they may be used.
//!
//! The file is a checksum, the header as one line of JSON, and then the tokens. The checksum also covers
//! the tool's build, so a damaged file and one from another build both count as missing.

use super::syntax::{Token, codec};
use crate::files::{self, CacheFile, Digest};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct StoredCode<Header> {
    pub header: Header,
    pub roots: Vec<Token>,
}

pub fn write<'a>(
    file: &CacheFile,
    header: &impl Serialize,
    roots: impl IntoIterator<Item = &'a Token>,
) {
    let Ok(header) = serde_json::to_vec(header) else { return };
    let tokens = codec::encode(roots);
    file.write(&[checksum(&header, &tokens), header, tokens].join(&b'\n'));
}

/// Returns `None` unless the file has a header that `is_current` accepts.
pub fn read<Header: DeserializeOwned>(
    file: &CacheFile,
    is_current: impl FnOnce(&Header) -> bool,
) -> Option<StoredCode<Header>> {
    let content = file.read()?;
    let parts: Vec<&[u8]> = content.splitn(3, |&byte| byte == b'\n').collect();
    let [stored_checksum, header, tokens] = parts[..] else { return None };
    if stored_checksum != checksum(header, tokens) {
        return None;
    }
    let header = serde_json::from_slice(header).ok()?;
    if !is_current(&header) {
        return None;
    }
    Some(StoredCode { header, roots: codec::decode(tokens)? })
}

fn checksum(header: &[u8], tokens: &[u8]) -> Vec<u8> {
    Digest::of((files::tool_build(), header, tokens)).to_string().into_bytes()
}
