//! Writes each shape as a shader file and as a Rust module. Nothing here uses ubo.

mod glsl;
mod rust;
mod shape;

use std::{env, fs};

use shape::Shape;

const FIXTURE: &str = "fixtures/block-shapes.json";

fn main() {
    println!("cargo::rerun-if-changed={FIXTURE}");
    let fixture: Vec<_> = serde_json::from_str(&fs::read_to_string(FIXTURE).unwrap()).unwrap();
    let random = (0..60).map(|seed| Shape::random(seed, seed >= 40));
    let random = random.chain((60..76).map(|seed| Shape::random_with_holders(seed, seed >= 68)));
    let (out, mut modules, mut visits) =
        (env::var("OUT_DIR").unwrap(), String::new(), String::new());
    let step = if cfg!(feature = "few-shapes") { 6 } else { 1 };
    for shape in fixture.iter().map(Shape::from_json).chain(random).step_by(step) {
        let shader = format!("{out}/{}.glsl", shape.id);
        fs::write(&shader, glsl::declarations(&shape)).unwrap();
        modules += &rust::module(&shape, &shader);
        visits += &format!(
            "visitor.{}::<{}::Block>();\n",
            if shape.storage { "storage" } else { "uniform" },
            shape.id
        );
    }
    let all = format!("{modules}pub fn visit_all(visitor: &mut impl ShapeVisitor) {{ {visits} }}");
    fs::write(format!("{out}/shapes.rs"), all).unwrap();
}
