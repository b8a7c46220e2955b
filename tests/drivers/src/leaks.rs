//! No byte of a Rust value's padding or skipped fields reaches a block. The structs are random, and
//! build/leaks.rs writes them.

use std::any::type_name;

use glam_034::{Mat2, Mat3, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};
use glow::HasContext;
use half::f16;
use ubo_core::{
    Block, BlockBatch, Elements, Field, GlslStruct, Layout, StorageBlock, StorageBuffer, field,
};

use crate::harness::{Gl, Suite, Tool};

/// Fills a value's memory, and each destination, before anything else is stored there.
const MARKER: u8 = 0xAB;
/// Each byte of each number.
const DATA: u8 = 0x11;
/// The length of each list, which its count must have too.
const LIST_LEN: usize = 2;
/// A run-time array of this length is long enough for the AVX2 code.
const TAIL_LEN: usize = 35;

pub fn add(suite: &mut Suite) {
    suite.with(Tool::Nothing, "leaks::no_marker_is_written", || visit_all(&mut InMemory));
    suite.with(Tool::Valgrind, "valgrind::no_marker_is_written", || visit_all(&mut InMemory));
    suite.on_driver(Tool::LLVMPIPE, "leaks::no_marker_is_uploaded", |gl| visit_all(&mut OnGl(gl)));
}

/// A type whose values are built in place, since a move need not keep the marker in their padding.
trait Marked {
    /// Stores what is packed, and returns how many bytes of that are `DATA`. A list gets `len`
    /// elements, and one inside it `LIST_LEN`.
    ///
    /// # Safety
    ///
    /// `value` is memory for a value, full of markers. They are valid for each field that is left.
    unsafe fn fill(value: *mut Self, len: usize) -> usize;
}

/// `len` values, and the bytes of `DATA` in them.
fn marked<T: Marked>(len: usize, list_len: usize) -> (Vec<T>, usize) {
    let mut values = Vec::<T>::with_capacity(len);
    // SAFETY: the vector has memory for the values, and `fill` makes each valid.
    unsafe {
        values.as_mut_ptr().write_bytes(MARKER, len);
        let data = (0..len).map(|index| T::fill(values.as_mut_ptr().add(index), list_len)).sum();
        values.set_len(len);
        (values, data)
    }
}

macro_rules! numbers {
    ($($ty:ty: $bytes:literal),+) => {$(
        impl Marked for $ty {
            unsafe fn fill(value: *mut Self, _: usize) -> usize {
                // SAFETY: the type starts with that many bytes of numbers.
                unsafe { value.cast::<u8>().write_bytes(DATA, $bytes) };
                $bytes
            }
        }
    )+};
}
numbers!(u8: 1, u16: 2, f16: 2, f32: 4, u32: 4, f64: 8, Vec2: 8, Vec3: 12, Vec3A: 12, Vec4: 16);
numbers!(Mat2: 16, Mat3: 36, Mat4: 64);

impl Marked for bool {
    unsafe fn fill(value: *mut bool, _: usize) -> usize {
        // SAFETY: it is memory for a `bool`.
        unsafe { value.write(false) };
        0
    }
}

impl Marked for Mat3A {
    unsafe fn fill(value: *mut Mat3A, _: usize) -> usize {
        // SAFETY: it is three columns.
        unsafe { <[Vec3A; 3]>::fill(value.cast(), 0) }
    }
}

impl<T: Marked, const N: usize> Marked for [T; N] {
    unsafe fn fill(value: *mut Self, _: usize) -> usize {
        // SAFETY: each index is one of the array's.
        (0..N).map(|index| unsafe { T::fill(value.cast::<T>().add(index), LIST_LEN) }).sum()
    }
}

impl<T: Marked> Marked for Vec<T> {
    unsafe fn fill(value: *mut Self, len: usize) -> usize {
        let (elements, data) = marked(len, LIST_LEN);
        // SAFETY: it is memory for a vector.
        unsafe { value.write(elements) };
        data
    }
}

/// Skipped fields and counts keep the marker.
macro_rules! packed_fields {
    ($name:ident: $($field:ident)+) => {
        impl Marked for $name {
            unsafe fn fill(value: *mut Self, len: usize) -> usize {
                // SAFETY: each field lies in the struct.
                unsafe { 0 $(+ Marked::fill(&raw mut (*value).$field, len))+ }
            }
        }
    };
}

/// `bytes` may hold only zeros, counts, and exactly `data` bytes of numbers.
#[track_caller]
fn assert_clean(bytes: &[u8], data: usize, what: &str) {
    let stray = |byte: &u8| ![0, DATA, LIST_LEN as u8, TAIL_LEN as u8].contains(byte);
    assert_eq!(bytes.iter().position(stray), None, "{what} has a stray byte");
    assert_eq!(bytes.iter().filter(|&&byte| byte == DATA).count(), data, "{what}");
}

trait Visitor {
    /// A block of two `E`, a count, and a run-time array of `E`.
    fn block<T: Block + StorageBlock + Marked, E: Marked>(
        &mut self,
        tail: Field<T, Vec<E>>,
        range: Field<T, [E]>,
        pair: Field<T, [E; 2]>,
    );

    fn elements<T: Block + Marked>(&mut self) {}
}

struct InMemory;

impl Visitor for InMemory {
    fn block<T: Block + Marked, E: Marked>(
        &mut self,
        tail: Field<T, Vec<E>>,
        range: Field<T, [E]>,
        pair: Field<T, [E; 2]>,
    ) {
        let (name, layout) = (type_name::<T>(), Layout::<T>::fixed());
        let (value, data) = marked::<T>(1, TAIL_LEN);
        assert_clean(&value[0].to_fixed_vec(), data, name);
        let mut bytes = vec![MARKER; value[0].fixed_size()];
        value[0].write_into(&mut bytes).unwrap();
        assert_clean(&bytes, data, name);
        let mut batch = BlockBatch::new(1);
        batch.push(&layout, &value[0]).unwrap();
        assert_clean(batch.bytes(), data, name);

        let (elements, elements_data) = marked::<E>(TAIL_LEN, LIST_LEN);
        let (two, two_data) = marked::<[E; 2]>(1, 0);
        layout.write_field(tail, &elements, &mut bytes).unwrap();
        assert_clean(&bytes, data, name);
        // These calls hand out the user's own memory where they can.
        let mut sent = Vec::new();
        let mut send = |_, bytes: &[u8]| sent.extend_from_slice(bytes);
        layout.write_field_with(tail, &elements, &mut send).unwrap();
        layout.write_field_with(range, &elements, &mut send).unwrap();
        layout.write_field_with(pair, &two[0], &mut send).unwrap();
        assert_clean(&sent, 2 * elements_data + two_data, name);
    }

    fn elements<T: Block + Marked>(&mut self) {
        for len in [1, TAIL_LEN] {
            let (values, data) = marked::<T>(len, LIST_LEN);
            assert_clean(&values.to_fixed_vec(), data, type_name::<T>());
            let mut bytes = vec![MARKER; values.fixed_size()];
            values.write_into(&mut bytes).unwrap();
            assert_clean(&bytes, data, type_name::<T>());
        }
    }
}

struct OnGl<'a>(&'a Gl<glow::Context>);

impl Visitor for OnGl<'_> {
    fn block<T: Block + StorageBlock + Marked, E: Marked>(
        &mut self,
        _: Field<T, Vec<E>>,
        range: Field<T, [E]>,
        _: Field<T, [E; 2]>,
    ) {
        let (gl, (value, data)) = (self.0.glow(), marked::<T>(1, TAIL_LEN));
        let mut bytes = vec![0; value[0].fixed_size()];
        unsafe {
            // Each transfer leaves the buffer bound to this target.
            let mut buffer = StorageBuffer::new(gl, &value[0]).unwrap();
            gl.get_buffer_sub_data(glow::COPY_WRITE_BUFFER, 0, &mut bytes);
            assert_clean(&bytes, data, type_name::<T>());
            buffer.set(gl, range, &marked::<E>(TAIL_LEN, LIST_LEN).0).unwrap();
            gl.get_buffer_sub_data(glow::COPY_WRITE_BUFFER, 0, &mut bytes);
            assert_clean(&bytes, data, type_name::<T>());
        }
    }
}

include!(concat!(env!("OUT_DIR"), "/leaks.rs"));
