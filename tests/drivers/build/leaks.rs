//! Writes the random structs of src/leaks.rs, which have every field option in combination.

use fastrand::Rng;

const LAYOUTS: [&str; 4] = ["wgsl", "std140", "std430", "scalar"];

/// Each with its size in WGSL, which a `size` must reach, and the option that it needs.
const LEAVES: [(&str, usize, &str); 18] = [
    ("f32", 4, ""),
    ("u32", 4, ""),
    ("bool", 4, ""),
    ("f16", 2, ""),
    ("[f16; 3]", 6, ""),
    ("[f32; 3]", 12, ""),
    ("[f32; 2]", 8, "array"),
    ("Vec2", 8, ""),
    ("Vec3", 12, ""),
    ("Vec3A", 12, ""),
    ("Vec4", 16, ""),
    ("Mat2", 16, ""),
    ("Mat3", 48, ""),
    ("Mat3A", 48, ""),
    ("Mat4", 64, ""),
    // WGSL lacks the last three.
    ("f64", 8, ""),
    ("[u8; 3]", 3, "narrow"),
    ("u16", 2, "narrow"),
];

struct Writer {
    rng: Rng,
    layout: &'static str,
    /// The options and the type of each field of the struct that is being written.
    fields: Vec<(Vec<String>, String)>,
    code: String,
}

/// A module for each seed, and `visit_all`, which hands each module's blocks to a visitor.
pub fn modules(seeds: u64) -> String {
    let (mut code, mut visits) = (String::new(), String::new());
    for seed in 0..seeds {
        let (rng, layout) = (Rng::with_seed(seed), LAYOUTS[seed as usize % 4]);
        let mut writer = Writer { rng, layout, fields: Vec::new(), code: String::new() };
        writer.module();
        code += &format!("mod seed{seed} {{ use super::*; {} }}\n", writer.code);
        visits += &format!(
            "{{ use seed{seed}::*;
            visitor.block(field!(Rows, tail), field!(Rows, tail[..]), field!(Rows, pair));
            visitor.block(field!(Mixed, tail), field!(Mixed, tail[..]), field!(Mixed, pair));
            visitor.elements::<Element>(); }}\n"
        );
    }
    format!("{code} fn visit_all(visitor: &mut impl Visitor) {{ {visits} }}")
}

impl Writer {
    fn module(&mut self) {
        self.rows();
        self.finish("Row", "GlslStruct");
        self.mixed(&["Row"], false);
        self.finish("Inner", "GlslStruct");
        for (name, element) in [("Rows", "Row"), ("Mixed", "Inner")] {
            self.field(&[], &format!("[{element}; 2]"));
            self.field(&["len_of = tail"], "u32");
            self.field(&[], &format!("Vec<{element}>"));
            self.finish(name, "StorageBlock");
        }
        if self.rng.bool() {
            self.rows();
        } else {
            self.mixed(&["Row", "Inner"], true);
        }
        self.finish("Element", "StorageBlock");
    }

    fn field(&mut self, options: &[&str], ty: &str) {
        let options = options.iter().filter(|option| !option.is_empty());
        self.fields.push((options.map(|&option| option.into()).collect(), ty.into()));
    }

    /// Rows of 16 bytes that may end in a hole, on either side or on both. So the struct often has
    /// one size in Rust and in the block, and only the holes forbid a bulk copy.
    fn rows(&mut self) {
        self.field(&[], "Vec4");
        for _ in 0..self.rng.usize(1..3) {
            let (ty, size) = [("f32", 4), ("Vec2", 8), ("Vec3", 12)][self.rng.usize(..3)];
            let is_sized = self.layout == "wgsl" && self.rng.u8(..4) > 0;
            self.field(&[if is_sized { "size = 16" } else { "" }], ty);
            match self.rng.u8(..4) {
                0 | 1 => self.field(&["skip"], &format!("[u8; {}]", 16 - size)),
                2 if !is_sized => (size..16).step_by(4).for_each(|_| self.field(&[], "u32")),
                _ => {}
            }
        }
    }

    /// Fields of any kind. Only a block's own may have `align`.
    fn mixed(&mut self, structs: &[&str], is_block: bool) {
        let is_wgsl = self.layout == "wgsl";
        for _ in 0..self.rng.usize(2..6) {
            let leaves = &LEAVES[..LEAVES.len() - if is_wgsl { 3 } else { 0 }];
            let (ty, size, needed) = match self.rng.u8(..5) {
                0 => (*self.rng.choice(structs).unwrap(), 0, ""),
                _ => *self.rng.choice(leaves).unwrap(),
            };
            let has_matrices = ty.starts_with("Mat") || size == 0;
            let axis = if has_matrices && !is_wgsl && self.rng.bool() { "row_major" } else { "" };
            let align = if is_block && self.rng.u8(..3) == 0 { "align = 64" } else { "" };
            let (length, ty, count) = match self.rng.u8(..5) {
                0 if needed != "array" => ("max = 3", format!("Vec<{ty}>"), 3),
                1 if needed != "array" => ("", format!("[{ty}; 5]"), 5),
                _ => ("", ty.into(), 1),
            };
            let is_sized = is_wgsl && size > 0 && self.rng.u8(..3) == 0;
            let size = format!("size = {}", count * size.next_multiple_of(16));
            self.field(&[needed, axis, align, length, if is_sized { &size } else { "" }], &ty);
            let list = format!("len_of = f{}", self.fields.len() - 1);
            match self.rng.u8(..4) {
                0 | 1 if !length.is_empty() => self.field(&[&list], "u32"),
                2 => self.field(&["skip"], "[u8; 4]"),
                _ => {}
            }
        }
    }

    fn finish(&mut self, name: &str, derive: &str) {
        let (mut fields, mut packed) = (String::new(), String::new());
        let has_tail = matches!(name, "Rows" | "Mixed");
        for (index, (options, ty)) in self.fields.drain(..).enumerate() {
            let field = if has_tail {
                ["pair", "count", "tail"][index].into()
            } else {
                format!("f{index}")
            };
            if !options.iter().any(|option| option == "skip" || option.starts_with("len_of")) {
                packed += &format!("{field} ");
            }
            if !options.is_empty() {
                fields += &format!("#[ubo({})] ", options.join(", "));
            }
            fields += &format!("pub {field}: {ty}, ");
        }
        let repr = if self.rng.u8(..3) > 0 { "#[repr(C)]" } else { "" };
        let layout = match derive {
            "GlslStruct" => String::new(),
            _ if self.layout == "wgsl" => r#"#[ubo(layout = "wgsl", backends = "primary")]"#.into(),
            _ => format!("#[ubo(layout = {:?})]", self.layout),
        };
        self.code += &format!(
            "#[derive({derive})] {layout} {repr} pub struct {name} {{ {fields} }}
            packed_fields!({name}: {packed});\n"
        );
    }
}
