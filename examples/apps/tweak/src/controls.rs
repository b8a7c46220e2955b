//! Which controls a block gets.

use eframe::egui;
use ubo_core::{DynamicBlock, Error, Schema};

/// One scalar, vector or matrix, or an array of them.
#[derive(Debug, PartialEq)]
pub struct Control {
    pub path: String,
    pub type_name: String,
}

pub fn controls(schema: &Schema) -> Vec<Control> {
    schema.paths().map(|(path, type_name)| Control { path, type_name }).collect()
}

impl Control {
    pub fn show(&self, ui: &mut egui::Ui, block: &mut DynamicBlock) -> Result<(), Error> {
        let mut numbers = block.numbers(&self.path)?;
        let mut changed = false;
        for number in &mut numbers {
            let drag = egui::DragValue::new;
            changed |= match self.type_name.as_bytes()[0] {
                b'b' => {
                    let mut is_on = *number != 0.0;
                    let response = ui.checkbox(&mut is_on, "");
                    *number = is_on.into();
                    response
                }
                b'i' => ui.add(drag(number).range(i32::MIN..=i32::MAX).fixed_decimals(0)),
                b'u' => ui.add(drag(number).range(0..=u32::MAX).fixed_decimals(0)),
                _ => ui.add(drag(number).speed(0.01)),
            }
            .changed();
            if self.type_name.starts_with(['i', 'u']) {
                *number = number.round();
            }
        }
        if changed { block.set_numbers(&self.path, &numbers) } else { Ok(()) }
    }
}
