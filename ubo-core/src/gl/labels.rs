//! Remembers what each of ubo's buffers holds, so that `check_bindings` can get from a bound buffer
//! to its layout.
//!
//! GL tells only the number of a bound buffer, and a number cannot be the key of a table: each
//! context counts by itself, and uses a number again after a deletion. So ubo gives a buffer an
//! object label, such as `Camera (ubo 5d0c62b3a41f9e07)`. The digits are the key of its
//! [`BufferContents`] in one table for the whole process. A frame debugger shows the label too.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::contents::BufferContents;
use super::driver::{Driver, Feature, GlHandle};

/// How much of a block's name a label has. Every context takes a label of 255 bytes. A letter has
/// up to 4 bytes and the key's suffix has 23, which makes 4 * 56 + 23 = 247.
const MOST_LETTERS: usize = 56;

/// Locks the table, which has one entry for each distinct layout that a buffer has had. No entry is
/// ever removed, since a GL buffer outlives its Rust value unless `destroy` is called.
fn table() -> MutexGuard<'static, BTreeMap<u64, Arc<BufferContents>>> {
    static TABLE: Mutex<BTreeMap<u64, Arc<BufferContents>>> = Mutex::new(BTreeMap::new());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records what `buffer` holds from now on. If the context has no labels, this does nothing, and
/// does not call `contents`.
///
/// # Safety
///
/// The context is current, and the buffer exists in it.
pub(super) unsafe fn set(
    driver: &dyn Driver,
    buffer: GlHandle,
    contents: &dyn Fn() -> BufferContents,
) {
    if !driver.has(Feature::Labels) {
        return;
    }

    let contents = contents();
    let key = contents.key();
    let letters = contents.block_name.chars().filter(|&letter| letter != '\0');
    let name: String = letters.take(MOST_LETTERS).collect();
    table().entry(key).or_insert_with(|| Arc::new(contents));
    // SAFETY: the caller promises that the context is current and that the buffer exists. The
    // context has labels, as checked above, and `MOST_LETTERS` keeps the label short enough.
    unsafe { driver.set_label(buffer, &format!("{name} (ubo {key:016x})")) };
}

/// What `buffer` holds. Gives `None` if ubo did not label it, if the host has given it another
/// label, or if the context has no labels.
///
/// # Safety
///
/// The context is current, and the buffer exists in it.
pub(super) unsafe fn get(driver: &dyn Driver, buffer: GlHandle) -> Option<Arc<BufferContents>> {
    // SAFETY: the caller promises that the context is current and that the buffer exists. The
    // closure runs only if the context has labels.
    let label = driver.has(Feature::Labels).then(|| unsafe { driver.label(buffer) })?;
    let (_, key) = label.strip_suffix(')')?.rsplit_once(" (ubo ")?;
    table().get(&u64::from_str_radix(key, 16).ok()?).cloned()
}
