//! Makes the WebGL2 calls that glow lacks on the web, or cannot make without a risk of a panic.
//!
//! Those calls need the JavaScript objects for the context and for a program or a buffer, which
//! glow keeps private. But glow hands them to the browser's `isProgram` and `isBuffer`. So
//! [`intercept`] puts a proxy in place of such a method for the length of one call, and keeps what
//! glow passes to it. Each function here takes a closure that has glow make that call.

use std::boxed::Box;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::string::String;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::vec::Vec;

use js_sys::wasm_bindgen::closure::Closure;
use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Array, Function, Object, Proxy, Reflect};

use super::driver::LossWitness;
use super::names::SYNC_GPU_COMMANDS_COMPLETE;

/// Calls `getActiveUniforms` on the context and the program that `is_program` asks about.
pub(super) fn active_uniforms(
    is_program: impl FnOnce() -> bool,
    uniforms: &[u32],
    name: u32,
) -> Option<Vec<i32>> {
    let (context, program) = intercept("isProgram", is_program)?;
    let ask = method(&context, "getActiveUniforms")?;
    let indices: Array = uniforms.iter().copied().map(JsValue::from).collect();
    let answers: Array =
        ask.call3(&context, &program, &indices, &name.into()).ok()?.dyn_into().ok()?;
    // `UNIFORM_IS_ROW_MAJOR` is answered with booleans.
    let number = |answer: JsValue| answer.as_f64().or(answer.as_bool().map(f64::from));
    (0..uniforms.len() as u32).map(|index| Some(number(answers.get(index))? as i32)).collect()
}

/// Calls `getActiveUniformBlockName` on the context and the program that `is_program` asks about.
pub(super) fn block_name(is_program: impl FnOnce() -> bool, block: u32) -> Option<String> {
    let (context, program) = intercept("isProgram", is_program)?;
    let ask = method(&context, "getActiveUniformBlockName")?;
    ask.call2(&context, &program, &block.into()).ok()?.as_string()
}

/// A WebGL sync object that was made along with a buffer. A loss of the context makes both invalid
/// for good, so the fence can answer for the buffer. That is quicker: Chromium answers `isSync` at
/// once, while `isBuffer` waits for its GPU process.
#[derive(Debug)]
struct Fence {
    /// The fence's key in `QUESTIONS`.
    id: usize,
}

std::thread_local! {
    /// For each fence's id, the function `isSync`, bound to its context and to that fence. These
    /// are kept here because a buffer is `Send`, and so cannot hold a JavaScript value.
    static QUESTIONS: RefCell<BTreeMap<usize, Function>> = RefCell::default();
}

/// Makes a fence in the context that `is_buffer` calls `isBuffer` on.
pub(super) fn witness(is_buffer: impl FnOnce() -> bool) -> Option<Box<dyn LossWitness>> {
    static IDS: AtomicUsize = AtomicUsize::new(0);
    let (context, _) = intercept("isBuffer", is_buffer)?;
    let condition = SYNC_GPU_COMMANDS_COMPLETE.into();
    let fence = method(&context, "fenceSync")?.call2(&context, &condition, &0.into()).ok()?;
    let question = method(&context, "isSync")?.bind1(&context, &fence).unchecked_into();
    let id = IDS.fetch_add(1, Ordering::Relaxed);
    QUESTIONS.with_borrow_mut(|questions| questions.insert(id, question));
    Some(Box::new(Fence { id }))
}

impl LossWitness for Fence {
    fn has_seen_loss(&self) -> bool {
        let answer = QUESTIONS.with_borrow(|all| all.get(&self.id)?.call0(&JsValue::NULL).ok());
        !answer.is_some_and(|is_sync| is_sync.is_truthy())
    }
}

impl Drop for Fence {
    /// Forgets the fence, which the browser deletes once nothing refers to it.
    fn drop(&mut self) {
        _ = QUESTIONS.try_with(|questions| questions.borrow_mut().remove(&self.id));
    }
}

/// Runs `ask`, which must call the WebGL method `name`, and returns the context and the first
/// argument of that call. The browser's own method is back before any other script can run.
fn intercept(name: &str, ask: impl FnOnce() -> bool) -> Option<(JsValue, JsValue)> {
    let class = property(&js_sys::global(), "WebGL2RenderingContext")?;
    let prototype = property(&class, "prototype")?;
    let original = method(&prototype, name)?;
    let install = |method: &JsValue| Reflect::set(&prototype, &name.into(), method).ok();

    let seen = Rc::new(Cell::new(None));
    let seen_by_trap = seen.clone();
    let trap = Closure::<dyn Fn(JsValue, JsValue, Array) -> bool>::new(
        move |_method, context, arguments: Array| {
            seen_by_trap.set(Some((context, arguments.get(0))));
            true
        },
    );
    let handler = Object::new();
    Reflect::set(&handler, &"apply".into(), trap.as_ref()).ok()?;

    install(&Proxy::new(&original, &handler))?;
    ask();
    install(&original)?;
    seen.take()
}

fn method(object: &JsValue, name: &str) -> Option<Function> {
    property(object, name)?.dyn_into().ok()
}

fn property(object: &JsValue, name: &str) -> Option<JsValue> {
    Reflect::get(object, &name.into()).ok()
}
