//! Real engines' blocks and seeded random ones: a shader reads every scalar back.
//!
//! That this file compiles is a test too: each struct is compared with its shader file, and
//! `include_blocks!` reads that file again.

use std::fmt::Debug;

use glow::HasContext;
use headless::Api;
use ubo_core::{
    Field, Glsl, GlslVersion, Layout, RawGl, Std140, StorageBlock, StorageBuffer, UniformBlock,
    UniformBuffer,
};

use crate::harness::{Backend, Gl, Suite};
use crate::storage::{Compute, driver_offset};
use crate::values::{Fill, Filler, assert_words, numbered_list};

#[allow(dead_code, clippy::type_complexity)]
mod generated {
    use super::{Facts, Fill, Filler, PartVisitor, Shape, ShapeVisitor};
    include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
}
pub use generated::visit_all;

pub struct Facts {
    pub id: &'static str,
    pub declarations: &'static str,
    /// The same members in another order, with the major axes flipped.
    pub shuffled: &'static str,
    /// `probe` for a uniform block, and `main` for a storage block.
    pub body: &'static str,
    /// The path and the scalar type of each value that is no struct and no array, in the order of
    /// their words.
    pub leaves: &'static str,
    /// GL's name for the first element of each member, and the number of its first word.
    pub names: &'static [(&'static str, usize)],
    pub doubles: bool,
    pub offsets: bool,
    pub arrays_of_arrays: bool,
    /// Whether it has lists, counts or pointers.
    pub has_holders: bool,
    pub is_readable: bool,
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

pub trait Shape: ubo_core::Block + Fill + Debug + PartialEq + 'static {
    /// The same block, from `include_blocks!`.
    type Included;
    const FACTS: Facts;
    /// Visits some random parts.
    fn parts(visit: &mut impl PartVisitor<Self>);
}

pub trait PartVisitor<T> {
    fn part<V: Fill>(&mut self, field: Field<T, V>, first_word: usize);
    fn range<V: Fill>(&mut self, field: Field<T, [V]>, first_word: usize, len: usize);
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
pub fn own_version(gl: &Gl) -> (GlslVersion, String) {
    let number = 100 * gl.version().major + 10 * gl.version().minor;
    match gl.api {
        Api::Desktop => (GlslVersion::Core(number), format!("#version {number}\n")),
        Api::Es => {
            (GlslVersion::Es(number), format!("#version {number} es\nprecision highp int;\n"))
        }
    }
}

/// Sets parts to new values and gets them again, and keeps the words that the shader must then
/// read.
struct Setter<'a, G, B> {
    context: &'a G,
    buffer: &'a mut B,
    words: &'a mut [u32],
}

macro_rules! setter {
    ($($buffer:ident: $block:ident),+) => {$(
        impl<G: Backend, T: Shape + $block> PartVisitor<T> for Setter<'_, G, $buffer<T>> {
            fn part<V: Fill>(&mut self, field: Field<T, V>, first_word: usize) {
                let (part, words) = V::numbered(7 + first_word as u32 % 50);
                self.words[first_word..][..words.len()].copy_from_slice(&words);
                unsafe { self.buffer.set(self.context, field, &part) }.unwrap();
                let get = || unsafe { self.buffer.get(self.context, field) }.unwrap();
                assert!(!T::FACTS.is_readable || get() == part);
            }

            fn range<V: Fill>(&mut self, field: Field<T, [V]>, first_word: usize, len: usize) {
                let (part, words) = numbered_list(7 + first_word as u32 % 50, len);
                self.words[first_word..][..words.len()].copy_from_slice(&words);
                unsafe { self.buffer.set(self.context, field, &part) }.unwrap();
                let get = || unsafe { self.buffer.get(self.context, field) }.unwrap();
                assert!(!T::FACTS.is_readable || get() == part);
            }
        }
    )+};
}
setter!(UniformBuffer: UniformBlock, StorageBuffer: StorageBlock);

/// The block as it is declared, and then under each of `others`: a qualifier, and whether it is
/// shuffled.
fn variants(
    facts: &Facts,
    own: &'static str,
    others: &[(&'static str, bool)],
) -> Vec<(&'static str, bool, String)> {
    let all = [(own, false)].into_iter().chain(others.iter().copied());
    let each = all.map(|(qualifier, is_shuffled)| {
        // GLSL has `offset` only under a standard, and a shuffled block has none.
        let is_shuffled = is_shuffled || facts.offsets && qualifier != own;
        (
            qualifier,
            is_shuffled,
            if is_shuffled { facts.shuffled } else { facts.declarations }.replace(own, qualifier),
        )
    });
    each.collect()
}

fn uniform_through<G: Backend, T: Shape + Std140>(
    gl: &Gl,
    program: glow::Program,
    step: &str,
) -> Layout<T> {
    let (context, handle) = (&gl.load::<G>(), G::program(program));
    let ((first, first_words), (second, mut words)) = (T::numbered(1), T::numbered(2));
    let read = || unsafe { headless::read_words(gl, program, first_words.len()) };
    unsafe {
        let mut buffer =
            UniformBuffer::new(context, T::bind_layout(context, handle).unwrap(), &first).unwrap();
        buffer.attach(context, handle, 3).unwrap();
        buffer.bind(context, 3).unwrap();
        assert_words(&read(), &first_words, step);

        // The staging copy holds `first`, so a `set` that sent a neighbour from it would show.
        buffer.write_mapped(context, &second).unwrap();
        assert!(!T::FACTS.is_readable || buffer.read(context).unwrap() == second);
        T::parts(&mut Setter { context, buffer: &mut buffer, words: &mut words });
        assert_words(&read(), &words, &format!("{step}, after `set`"));
        buffer.layout().clone()
    }
}

fn uniform_block<T: Shape<Included: Std140> + Std140>(gl: &Gl) {
    let (facts, context) = (T::FACTS, &**gl);
    for (qualifier, is_shuffled, declarations) in
        variants(&facts, "std140", &[("std140", true), ("shared", false), ("packed", true)])
    {
        let (program, step) = (
            gl.probe(&(declarations.clone() + facts.body)),
            format!("{qualifier}, shuffled: {is_shuffled}"),
        );
        let layout = uniform_through::<glow::Context, T>(gl, program, &step);
        crate::dynamic::read_back::<T>(gl, program, &layout, &step, |count| unsafe {
            headless::read_words(gl, program, count)
        });
        assert_eq!(layout, uniform_through::<RawGl, T>(gl, program, &step));
        if qualifier == "std140" {
            let from_source = Layout::<T>::from_source(&declarations).unwrap();
            assert_eq!(layout.members(), from_source.members());
            // A driver need not count the padding that ends a last struct of doubles.
            assert!(
                layout == from_source || facts.doubles && layout.size() + 16 == from_source.size()
            );
            assert_eq!(
                T::check_source(&declarations).is_ok(),
                unsafe { T::check_std140(context, program) }.is_ok()
            );
        }
        if (qualifier, is_shuffled) == ("std140", false) {
            assert_eq!(layout.members(), Layout::<T>::std140().members());
            assert_eq!(layout.size(), T::STD140_SIZE);
            T::check_source(&declarations).unwrap();
            unsafe { T::Included::check_std140(context, program) }.unwrap();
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

fn storage_through<G: Backend, T: Shape + StorageBlock>(
    gl: &Gl,
    compute: &Compute,
    layout: Layout<T>,
    step: &str,
) {
    let (context, (value, mut words)) = (&gl.load::<G>(), T::numbered(1));
    unsafe {
        let mut buffer = StorageBuffer::with_layout(context, layout, &value).unwrap();
        buffer.bind(context, 1).unwrap();
        assert!(!T::FACTS.is_readable || buffer.read(context).unwrap() == value);
        assert_words(&compute.run(gl, words.len()), &words, step);
        // The shader has inverted any counts too.
        assert!(T::FACTS.has_holders || buffer.read(context).unwrap() == T::inverted(1), "{step}");

        buffer.write(context, &value).unwrap();
        T::parts(&mut Setter { context, buffer: &mut buffer, words: &mut words });
        assert_words(&compute.run(gl, words.len()), &words, &format!("{step}, after `set`"));
    }
}

fn storage_block<T: Shape<Included: StorageBlock> + StorageBlock>(gl: &Gl) {
    let (facts, context) = (T::FACTS, &**gl);
    let (value, words) = T::numbered(1);
    let mut bytes = vec![0xAA; value.std430_size()];
    value.write_std430(&mut bytes).unwrap();
    let mut copy = vec![0xBB; bytes.len()];
    T::Included::read_std430(&bytes).unwrap().write_std430(&mut copy).unwrap();
    assert_eq!(copy, bytes);

    let others = [("std430", true), ("std140", true), ("shared", true), ("packed", false)];
    for (qualifier, is_shuffled, declarations) in variants(&facts, "std430", &others) {
        let (compute, step) = (
            Compute::new(gl, &gl.header, &declarations, facts.body),
            format!("{qualifier}, shuffled: {is_shuffled}"),
        );
        let (raw, program) = (&gl.load::<RawGl>(), compute.program.0.get());
        let layout = unsafe { T::bind_layout(raw, program) }.unwrap();
        if qualifier.starts_with("std") {
            assert_eq!(layout, Layout::from_source(&declarations).unwrap(), "{step}");
            assert_eq!(
                T::check_source(&declarations).is_ok(),
                unsafe { Layout::<T>::fixed().check(raw, program) }.is_ok()
            );
        }
        if (qualifier, is_shuffled) == ("std430", false) {
            assert_eq!(layout, Layout::fixed());
            for (name, word) in facts.names {
                let offset = driver_offset(gl, compute.program, name);
                assert_eq!(bytes[offset..offset + 4], words[*word].to_ne_bytes(), "{name}");
            }
        }
        crate::dynamic::read_back::<T>(gl, compute.program, &layout, &step, |count| {
            compute.run(gl, count)
        });
        storage_through::<glow::Context, T>(gl, &compute, layout.clone(), &step);
        storage_through::<RawGl, T>(gl, &compute, layout, &step);
    }
    unsafe {
        let (version, header) = own_version(gl);
        let generated = Glsl::new(version).storage::<T>().finish();
        assert_eq!(generated.is_ok(), facts.fits(version, true), "{generated:?}");
        if let Ok(declarations) = generated {
            StorageBuffer::new(context, &value).unwrap().bind(context, 1).unwrap();
            let seen = Compute::new(gl, &header, &declarations, facts.body).run(gl, words.len());
            assert_words(&seen, &T::numbered(1).1, "generated GLSL");
        }
    }
}
