//! Keeps texts that tokens borrow, while more texts are still being added.

use std::cell::OnceCell;

/// A list that grows through a shared reference, and never moves what it has.
#[derive(Default)]
pub(super) struct Store(OnceCell<Box<(String, Store)>>);

impl Store {
    /// Keeps `text` at the `end` of a list, and moves `end` on.
    pub fn keep<'a>(end: &mut &'a Store, text: String) -> &'a str {
        let (kept, rest) = &**end.0.get_or_init(|| Box::new((text, Store::default())));
        *end = rest;
        kept
    }
}

impl Drop for Store {
    /// Dropping one link inside another would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next {
            next = link.1.0.take();
        }
    }
}
