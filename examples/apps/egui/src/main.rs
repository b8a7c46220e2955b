//! The scene in an eframe paint callback, with a slider that uploads one member.

#[path = "../../../opengl/scene/renderer.rs"]
mod renderer;

use std::sync::{Arc, Mutex};

use eframe::{egui, egui_glow};

struct App {
    scene: Arc<Mutex<renderer::Scene>>,
    exposure: f32,
}

fn main() -> eframe::Result {
    let options = eframe::NativeOptions { depth_buffer: 24, ..Default::default() };
    eframe::run_native(
        "ubo",
        options,
        Box::new(|creation| {
            let gl = creation.gl.as_ref().ok_or("eframe must use its glow renderer")?;
            // SAFETY: eframe's context is current.
            let scene = unsafe { renderer::Scene::new(gl) }.map_err(|error| error.to_string())?;
            Ok(Box::new(App { scene: Arc::new(Mutex::new(scene)), exposure: 1.0 }))
        }),
    )
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            let moved =
                ui.add(egui::Slider::new(&mut self.exposure, 0.1..=8.0).text("exposure")).changed();
            let (rect, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
            let (scene, exposure, seconds) =
                (self.scene.clone(), self.exposure, ui.input(|input| input.time) as f32);
            let paint = egui_glow::CallbackFn::new(move |_, painter| {
                let (gl, mut scene) = (painter.gl(), scene.lock().unwrap());
                // SAFETY: the context is current in a paint callback, and it made the scene.
                unsafe {
                    if moved {
                        scene.set_exposure(gl, exposure).expect("cannot set the exposure");
                    }
                    scene.draw(gl, rect.aspect_ratio(), seconds).expect("cannot draw");
                }
            });
            // The clip keeps the scene's `glClear` off the slider.
            ui.painter_at(rect).add(egui::PaintCallback { rect, callback: Arc::new(paint) });
        });
        ui.ctx().request_repaint();
    }
}
