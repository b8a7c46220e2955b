//! Leads from a bound buffer to its layout. GL tells only the buffer's number, and numbers are
//! used again, by each context and after each deletion. So a buffer carries an object label, such
//! as `Camera (ubo 5d0c62b3a41f9e07)`, whose key is that of its [`Contents`] in a table here. A
//! frame debugger shows the label too.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::contents::Contents;
use super::driver::{Driver, Feature, Handle};

/// Every context takes a label of 255 bytes, and a letter has up to four.
const MOST_LETTERS: usize = 56;

/// One entry for each distinct layout that a buffer has had. None is removed, since a GL buffer
/// outlives its Rust value unless that is destroyed.
fn table() -> MutexGuard<'static, BTreeMap<u64, Arc<Contents>>> {
    static TABLE: Mutex<BTreeMap<u64, Arc<Contents>>> = Mutex::new(BTreeMap::new());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records what `buffer` holds from now on, if the context has labels.
///
/// # Safety
///
/// The context is current, and the buffer exists in it.
pub(super) unsafe fn set(driver: &dyn Driver, buffer: Handle, contents: &dyn Fn() -> Contents) {
    if !driver.has(Feature::Labels) {
        return;
    }
    let contents = contents();
    let key = contents.key();
    let letters = contents.block_name.chars().filter(|&letter| letter != '\0');
    let name: String = letters.take(MOST_LETTERS).collect();
    table().entry(key).or_insert_with(|| Arc::new(contents));
    // SAFETY: the context has labels, the buffer exists, and the label is short enough.
    unsafe { driver.set_label(buffer, &format!("{name} (ubo {key:016x})")) };
}

/// What `buffer` holds. `None` if it is not one of ours, the host has given it another label, or
/// the context has none.
///
/// # Safety
///
/// The context is current, and the buffer exists in it.
pub(super) unsafe fn get(driver: &dyn Driver, buffer: Handle) -> Option<Arc<Contents>> {
    // SAFETY: the context has labels, and the buffer exists.
    let label = driver.has(Feature::Labels).then(|| unsafe { driver.label(buffer) })?;
    let (_, key) = label.strip_suffix(')')?.rsplit_once(" (ubo ")?;
    table().get(&u64::from_str_radix(key, 16).ok()?).cloned()
}
