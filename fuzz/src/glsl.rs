//! The GLSL reader must answer any input, quickly and without a panic. So must the calls that run
//! it inside users' programs.

#![no_main]

mod reading;

use ubo_core::{GlslStruct, Layout, StorageBlock, UniformBlock};
use ubo_layout::Language;
use ubo_reflect::{Files, Input, ReadOptions};

/// The input, cut at form feeds into the files `a`, `b`, `c` and so on.
struct Pieces<'a>(Vec<&'a [u8]>);

impl Pieces<'_> {
    fn get(&self, path: &str) -> Option<&[u8]> {
        let &[letter] = path.as_bytes() else { return None };
        self.0.get(usize::from(letter.checked_sub(b'a')?)).copied()
    }
}

impl Files for Pieces<'_> {
    fn locate(&self, path: &str) -> Option<String> {
        self.get(path).map(|_| path.into())
    }

    fn load(&mut self, file: &str, _: usize) -> std::io::Result<Vec<u8>> {
        Ok(self.get(file).unwrap().into())
    }
}

#[derive(Default, GlslStruct)]
struct Light {
    position: [f32; 3],
    radius: f32,
}

/// The block of the seeds in tests/shaders.
#[derive(Default, UniformBlock)]
#[ubo(layout = "std140", allow_inactive)]
struct Scene {
    view: [[f32; 4]; 4],
    eye: [f32; 3],
    exposure: f32,
    gamma: f32,
    #[ubo(max = 4)]
    lights: Vec<Light>,
    #[ubo(array)]
    weights: [f32; 3],
    #[ubo(len_of = lights)]
    flags: u32,
}

#[derive(Default, StorageBlock)]
#[ubo(layout = "std430", allow_inactive)]
struct Items {
    count: u32,
    items: Vec<Light>,
}

macro_rules! through_text {
    ($text:expr, $($block:ident),+) => {$(
        $block::check_source($text).ok();
        let layout = Layout::from_source($text).ok();
        if let Some(layout) = layout.filter(|layout| layout.size() < 1 << 16) {
            let mut bytes = vec![0; layout.size_for(2)];
            layout.write(&$block::default(), &mut bytes).unwrap();
            assert!(layout.read(&bytes).is_ok() && !layout.to_string().is_empty());
        }
    )+};
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    through_text!(&String::from_utf8_lossy(input), Scene, Items);

    let mut files = Pieces(input.split(|&byte| byte == b'\x0C').collect());
    let options = ReadOptions {
        defines: vec![("N".into(), "4".into()), ("Q".into(), "Q".into())],
        undefined: vec!["U".into()],
        preludes: files.get("c").map(|_| "c".into()).into_iter().collect(),
        ..ReadOptions::default()
    };
    let shader = ubo_reflect::read(Language::Glsl, &mut files, Input::File("a"), &options);
    reading::check(Language::Glsl, shader);
});
