//! Which controls a block gets.

use eframe::egui;
use ubo_core::{DynamicBlock, Error, Schema};

/// One scalar, vector or matrix.
#[derive(Debug, PartialEq)]
pub struct Control {
    pub path: String,
    pub type_name: String,
}

/// In the order of the members' offsets, with one for each element of an array.
pub fn controls(schema: &Schema) -> Vec<Control> {
    // GL puts the block's name before a member's if the block has an instance name.
    let prefix = format!("{}.", schema.name().split('[').next().unwrap_or_default());
    let mut members = Vec::from_iter(schema.members());
    members.sort_by_key(|member| member.offset);
    let each = members.into_iter().flat_map(|member| {
        let name = member.name.strip_prefix(&prefix).unwrap_or(&member.name);
        (0..member.array_size).map(move |index| Control {
            path: name.strip_suffix("[0]").map_or(name.into(), |array| format!("{array}[{index}]")),
            type_name: member.type_name(),
        })
    });
    each.collect()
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
