//! Shows a fragment shader, with a control for each member of its blocks: `tweak [FILE]`.
//! Saving the file reloads it, and keeps the values.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use eframe::{egui, egui_glow};
use tweak::{Material, controls};

struct App {
    path: String,
    material: Arc<Mutex<Material>>,
}

fn main() -> eframe::Result {
    let path = std::env::args()
        .nth(1)
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/ripples.frag").into());
    let app = App { path, material: Arc::default() };
    eframe::run_native("tweak", Default::default(), Box::new(|_| Ok(Box::new(app))))
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let mut material = self.material.lock().unwrap();
        egui::Panel::left("values").show(ui, |ui| {
            match std::fs::read(&self.path) {
                // SAFETY: eframe's context is current.
                Ok(bytes) => unsafe {
                    material.load(frame.gl().unwrap(), &String::from_utf8_lossy(&bytes))
                },
                Err(error) => drop(ui.label(format!("cannot read {}: {error}", self.path))),
            }
            if let Some(error) = &material.error {
                ui.colored_label(ui.visuals().error_fg_color, error);
            }
            if !material.dropped.is_empty() {
                ui.label(format!("No longer in the shader: {}", material.dropped.join(", ")));
            }
            egui::ScrollArea::both().auto_shrink([true, false]).show(ui, |ui| {
                for block in material.buffers.iter_mut().map(|buffer| buffer.block_mut()) {
                    ui.heading(block.schema().name());
                    for control in controls(block.schema()) {
                        ui.label(format!("{} {}", control.type_name, control.path));
                        if let Err(error) =
                            ui.horizontal_wrapped(|ui| control.show(ui, block)).inner
                        {
                            ui.label(error.to_string());
                        }
                    }
                }
            });
        });

        let material = self.material.clone();
        let paint = egui_glow::CallbackFn::new(move |_, painter| {
            let mut material = material.lock().unwrap();
            // SAFETY: the context is current in a paint callback, and egui's vertex array is bound.
            if let Err(error) = unsafe { material.draw(painter.gl()) } {
                material.error = Some(error.to_string());
            }
        });
        let rect = ui.available_rect_before_wrap();
        ui.painter_at(rect).add(egui::PaintCallback { rect, callback: Arc::new(paint) });
        ui.ctx().request_repaint_after(Duration::from_millis(250));
    }
}
