//! Real engines' blocks and seeded random ones: a shader reads every scalar back.
//!
//! That this file compiles is a test too: each struct is compared with its shader file, and
//! `include_blocks!` reads that file again.

use std::fmt::Debug;

use glow::HasContext;
use headless::Api;
use ubo_core::{
    Field, Glsl, GlslVersion, Layout, Std140, StorageBlock, StorageBuffer, UniformBlock,
    UniformBuffer,
};

use crate::harness::{Gl, Suite};
use crate::storage::{Compute, driver_offset};
use crate::values::{Fill, Filler, assert_words};

#[allow(dead_code, clippy::type_complexity)]
mod generated {
    use super::{Facts, Fill, Filler, PartVisitor, Shape, ShapeVisitor};
    include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
}
pub use generated::visit_all;

pub struct Facts {
    pub id: &'static str,
    pub declarations: &'static str,
    /// `probe` for a uniform block, and `main` for a storage block.
    pub body: &'static str,
    /// GL's name for the first element of each member, and the number of its first word.
    pub names: &'static [(&'static str, usize)],
    pub doubles: bool,
    pub offsets: bool,
    pub arrays_of_arrays: bool,
}

impl Facts {
    /// Whether `version` has all that the block uses, by the GLSL specifications.
    pub fn fits(&self, version: GlslVersion, storage: bool) -> bool {
        let needs_430 = self.arrays_of_arrays || storage;
        match version {
            GlslVersion::Core(number) => {
                [(true, 150), (self.doubles, 400), (needs_430, 430), (self.offsets, 440)]
                    .iter()
                    .all(|&(used, since)| !used || number >= since)
            }
            GlslVersion::Es(number) => {
                !self.doubles && !self.offsets && (!needs_430 || number >= 310)
            }
            _ => unreachable!(),
        }
    }
}

pub trait Shape: Fill + Debug + PartialEq + 'static {
    /// The same block, from `include_blocks!`.
    type Included;
    const FACTS: Facts;
    /// Visits some random parts.
    fn parts(visit: &mut impl PartVisitor<Self>);
}

pub trait PartVisitor<T> {
    fn part<V: Fill>(&mut self, field: Field<T, V>, first_word: usize);
}

pub trait ShapeVisitor {
    fn uniform<T: Shape<Included: Std140> + Std140>(&mut self);
    fn storage<T: Shape<Included: StorageBlock> + StorageBlock>(&mut self);
}

pub fn add(suite: &mut Suite) {
    visit_all(suite);
}

impl ShapeVisitor for Suite {
    fn uniform<T: Shape<Included: Std140> + Std140>(&mut self) {
        let in_es = T::FACTS.fits(GlslVersion::Es(310), false);
        self.on_drivers(&format!("shapes::{}", T::FACTS.id), in_es, uniform_block::<T>);
    }

    fn storage<T: Shape<Included: StorageBlock> + StorageBlock>(&mut self) {
        let in_es = T::FACTS.fits(GlslVersion::Es(310), true);
        self.on_drivers(&format!("shapes::{}", T::FACTS.id), in_es, storage_block::<T>);
    }
}

/// The newest version that the context takes, and a header for it without extensions.
fn own_version(gl: &Gl) -> (GlslVersion, String) {
    let number = 100 * gl.version().major + 10 * gl.version().minor;
    match gl.api {
        Api::Desktop => (GlslVersion::Core(number), format!("#version {number}\n")),
        Api::Es => {
            (GlslVersion::Es(number), format!("#version {number} es\nprecision highp int;\n"))
        }
    }
}

/// Sets parts to new values, and keeps the words that the shader must then read.
struct Setter<'a, B> {
    gl: &'a Gl,
    buffer: &'a mut B,
    words: &'a mut [u32],
}

impl<B> Setter<'_, B> {
    fn new_part<V: Fill>(&mut self, first_word: usize) -> V {
        let (part, words) = V::numbered(7 + first_word as u32 % 50);
        self.words[first_word..][..words.len()].copy_from_slice(&words);
        part
    }
}

impl<T: UniformBlock> PartVisitor<T> for Setter<'_, UniformBuffer<T>> {
    fn part<V: Fill>(&mut self, field: Field<T, V>, first_word: usize) {
        let part = self.new_part(first_word);
        unsafe { self.buffer.set(&**self.gl, field, &part) }.unwrap();
    }
}

impl<T: StorageBlock> PartVisitor<T> for Setter<'_, StorageBuffer<T>> {
    fn part<V: Fill>(&mut self, field: Field<T, V>, first_word: usize) {
        let part = self.new_part(first_word);
        unsafe { self.buffer.set(&**self.gl, field, &part) }.unwrap();
    }
}

fn uniform_block<T: Shape<Included: Std140> + Std140>(gl: &Gl) {
    let (facts, context) = (T::FACTS, &**gl);
    let ((first, first_words), (second, mut words)) = (T::numbered(1), T::numbered(2));
    for qualifier in
        ["std140", "shared", "packed"].into_iter().take(if facts.offsets { 1 } else { 3 })
    {
        let program = gl.probe(&(facts.declarations.replace("std140", qualifier) + facts.body));
        let read = || unsafe { headless::read_words(gl, program, first_words.len()) };
        unsafe {
            let layout = T::bind_layout(context, program).unwrap();
            if qualifier == "std140" {
                assert_eq!(layout.members(), Layout::<T>::std140().members());
                assert_eq!(layout.size(), T::STD140_SIZE);
                T::check_std140(context, program).unwrap();
                T::Included::check_std140(context, program).unwrap();
            }
            let mut buffer = UniformBuffer::new(context, layout, &first).unwrap();
            buffer.attach(context, program, 3).unwrap();
            buffer.bind(context, 3).unwrap();
            assert_words(&read(), &first_words, qualifier);

            // The staging copy holds `first`, so a `set` that sent a neighbour from it would show.
            buffer.write_mapped(context, &second).unwrap();
            assert!(buffer.read(context).unwrap() == second);
            T::parts(&mut Setter { gl, buffer: &mut buffer, words: &mut words });
            assert_words(&read(), &words, &format!("{qualifier}, after `set`"));
        }
    }

    let (version, header) = own_version(gl);
    let generated = Glsl::new(version).uniform::<T>().finish();
    assert_eq!(generated.is_ok(), facts.fits(version, false), "{generated:?}");
    if let Ok(declarations) = generated {
        unsafe {
            let program = headless::link_probe(gl, &(header + &declarations + facts.body)).unwrap();
            T::check_std140(context, program).unwrap();
        }
    }
}

fn storage_block<T: Shape<Included: StorageBlock> + StorageBlock>(gl: &Gl) {
    let (facts, context) = (T::FACTS, &**gl);
    let (value, mut words) = T::numbered(1);
    let mut bytes = vec![0xAA; value.std430_size()];
    value.write_std430(&mut bytes).unwrap();
    let mut copy = vec![0xBB; bytes.len()];
    T::Included::read_std430(&bytes).unwrap().write_std430(&mut copy).unwrap();
    assert_eq!(copy, bytes);

    let compute = Compute::new(gl, &gl.header, facts.declarations, facts.body);
    for (name, word) in facts.names {
        let offset = driver_offset(gl, compute.program, name);
        assert_eq!(bytes[offset..offset + 4], words[*word].to_ne_bytes(), "{name}");
    }
    unsafe {
        let mut buffer = StorageBuffer::new(context, &value).unwrap();
        buffer.bind(context, 1).unwrap();
        assert_words(&compute.run(gl, words.len()), &words, "after `new`");
        assert_eq!(buffer.read(context).unwrap(), T::inverted(1));

        buffer.write(context, &value).unwrap();
        T::parts(&mut Setter { gl, buffer: &mut buffer, words: &mut words });
        assert_words(&compute.run(gl, words.len()), &words, "after `set`");

        let (version, header) = own_version(gl);
        let generated = Glsl::new(version).storage::<T>().finish();
        assert_eq!(generated.is_ok(), facts.fits(version, true), "{generated:?}");
        if let Ok(declarations) = generated {
            buffer.write(context, &value).unwrap();
            let seen = Compute::new(gl, &header, &declarations, facts.body).run(gl, words.len());
            assert_words(&seen, &T::numbered(1).1, "generated GLSL");
        }
    }
}
