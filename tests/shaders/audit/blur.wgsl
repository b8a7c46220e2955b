struct Filter { radius: f32, steps: u32 }
@group(0) @binding(0) var<uniform> args: Filter;
