//! The scene on a web page. docs/platforms.md says how to build it.

#![cfg(target_family = "wasm")]

#[path = "../../../opengl/scene/renderer.rs"]
mod renderer;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Page {
    gl: glow::Context,
    scene: renderer::Scene,
}

#[wasm_bindgen]
impl Page {
    #[wasm_bindgen(constructor)]
    pub fn new(context: web_sys::WebGl2RenderingContext) -> Result<Page, JsError> {
        let gl = glow::Context::from_webgl2_context(context);
        // SAFETY: a WebGL context is always current.
        let scene = unsafe { renderer::Scene::new(&gl) }
            .map_err(|error| JsError::new(&error.to_string()))?;
        Ok(Page { gl, scene })
    }

    pub fn set_exposure(&mut self, exposure: f32) -> Result<(), JsError> {
        // SAFETY: this context made the scene.
        Ok(unsafe { self.scene.set_exposure(&self.gl, exposure) }?)
    }

    pub fn draw(&mut self, aspect: f32, seconds: f32) -> Result<(), JsError> {
        // SAFETY: this context made the scene.
        Ok(unsafe { self.scene.draw(&self.gl, aspect, seconds) }?)
    }
}
