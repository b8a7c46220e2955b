//! Owns the texts that tokens borrow.
//!
//! A token is a `&str` into its file, which keeps it small and `Copy`. But files are loaded on
//! demand while earlier tokens are alive, and pushing to a `Vec<String>` would need a mutable
//! borrow. So the texts go in a linked list of `OnceCell`s, which can grow through a shared
//! reference.

use std::cell::OnceCell;

/// One link of the list: either empty, or a text and the next link. A text never moves once it is
/// kept.
#[derive(Default)]
pub(super) struct TextStore(OnceCell<Box<(String, TextStore)>>);

impl TextStore {
    /// Puts `text` in `end`, which must be the list's empty last link, and moves `end` on to the
    /// new last link.
    pub fn keep<'a>(end: &mut &'a TextStore, text: String) -> &'a str {
        let (kept, rest) = &**end.0.get_or_init(|| Box::new((text, TextStore::default())));
        *end = rest;
        kept
    }
}

impl Drop for TextStore {
    /// Drops the links in a loop. The default would recurse once for each link, and could overflow
    /// the stack.
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next {
            next = link.1.0.take();
        }
    }
}
