//! Asks a browser for offsets, which glow cannot.
//!
//! glow does not pass `getActiveUniforms` on, and keeps its context and programs private. But it
//! hands both to the browser's `isProgram`, where a proxy can see them.

use std::cell::Cell;
use std::rc::Rc;
use std::vec::Vec;

use js_sys::wasm_bindgen::closure::Closure;
use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Array, Function, Object, Proxy, Reflect};

/// Calls `getActiveUniforms` on the context and the program that `is_program` asks about.
pub(super) fn active_uniforms(
    is_program: impl FnOnce() -> bool,
    uniforms: &[u32],
    name: u32,
) -> Option<Vec<i32>> {
    let (context, program) = intercept(is_program)?;
    let method: Function = property(&context, "getActiveUniforms")?.dyn_into().ok()?;
    let indices: Array = uniforms.iter().copied().map(JsValue::from).collect();
    let answers: Array =
        method.call3(&context, &program, &indices, &name.into()).ok()?.dyn_into().ok()?;
    // `UNIFORM_IS_ROW_MAJOR` is answered with booleans.
    let number = |answer: JsValue| answer.as_f64().or(answer.as_bool().map(f64::from));
    (0..uniforms.len() as u32).map(|index| Some(number(answers.get(index))? as i32)).collect()
}

/// Returns the context and the program that `is_program` gives the browser. The browser's own
/// method is back in place before any other script can run.
fn intercept(is_program: impl FnOnce() -> bool) -> Option<(JsValue, JsValue)> {
    let class = property(&js_sys::global(), "WebGL2RenderingContext")?;
    let prototype = property(&class, "prototype")?;
    let original: Function = property(&prototype, "isProgram")?.dyn_into().ok()?;
    let install = |method: &JsValue| Reflect::set(&prototype, &"isProgram".into(), method).ok();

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
    is_program();
    install(&original)?;
    seen.take()
}

fn property(object: &JsValue, name: &str) -> Option<JsValue> {
    Reflect::get(object, &name.into()).ok()
}
