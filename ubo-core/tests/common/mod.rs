//! Helpers of the tests that need no outside tool.

#![allow(dead_code)]

use ubo_core::{Error, ErrorKind};

/// `size` zeros, with `floats` at their offsets.
pub fn block(size: usize, floats: &[(usize, &[f32])]) -> Vec<u8> {
    let mut bytes = vec![0; size];
    for (offset, floats) in floats {
        bytes[*offset..][..4 * floats.len()].copy_from_slice(bytemuck::cast_slice(floats));
    }
    bytes
}

#[track_caller]
pub fn assert_error<T>(outcome: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let error = outcome.map(drop).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert_eq!(format!("{error:?}"), error.to_string());
    for part in parts {
        assert!(error.to_string().contains(part), "no {part:?} in: {error}");
    }
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}
