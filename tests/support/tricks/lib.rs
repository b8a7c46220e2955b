//! Macros that try to mislead the derives, with no `unsafe` code.

use std::collections::BTreeMap;
use std::sync::Mutex;

use proc_macro::TokenStream;

/// Replaces its item with its arguments, after any derive has seen the item.
#[proc_macro_attribute]
pub fn replace(new: TokenStream, _item: TokenStream) -> TokenStream {
    new
}

/// `turns!(key | a | b | c)` expands to `a` the first time, then to `b`, and to `c` ever after.
/// Each key has a count of its own.
#[proc_macro]
pub fn turns(input: TokenStream) -> TokenStream {
    static CALLS: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());
    let text = input.to_string();
    let parts: Vec<&str> = text.split('|').collect();
    let mut calls = CALLS.lock().unwrap();
    let calls = calls.entry(parts[0].trim().into()).or_default();
    *calls += 1;
    parts[(*calls).min(parts.len() - 1)].parse().unwrap()
}
