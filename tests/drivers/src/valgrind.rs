//! The `unsafe` packing code, on slices that are misaligned, uninitialised and exactly long enough.

use std::hint::black_box;
use std::mem::MaybeUninit;

use ubo_core::{BlockInfo, Error, Field, Layout, Std140, StorageBlock, UniformBlock};

use crate::harness::{Suite, Tool};
use crate::shapes::{PartVisitor, Shape, ShapeVisitor, visit_all};
use crate::values::{Fill, numbered_list};

pub fn add(suite: &mut Suite) {
    suite.with(Tool::Valgrind, "valgrind::packing_runs_clean", || visit_all(&mut Packer));
}

/// Has `write` fill fresh memory, and branches on every byte so that valgrind sees any it missed.
fn fresh(
    size: usize,
    write: impl Fn(&mut [MaybeUninit<u8>]) -> Result<(), Error>,
    then: impl Fn(&mut [u8]),
) {
    for skew in [0, 1, 7] {
        let mut memory = Box::<[u8]>::new_uninit_slice(skew + size);
        memory[..skew].fill(MaybeUninit::new(0));
        write(&mut memory[skew..]).unwrap();
        // SAFETY: a write that succeeds initialises all of the block, which is what valgrind
        // checks.
        let mut memory = unsafe { memory.assume_init() };
        let bytes = &mut memory[skew..];
        for byte in &*bytes {
            if *byte == 0xFF {
                black_box(byte);
            }
        }
        then(bytes);
    }
}

struct Packer;

impl ShapeVisitor for Packer {
    fn uniform<T: Shape<Included: Std140> + Std140>(&mut self) {
        let (value, _) = T::numbered(1);
        fresh(
            T::STD140_SIZE,
            |out| Layout::std140().write_into(&value, out),
            |bytes| assert_reads_back(T::read_std140(bytes), &value),
        );

        // Every offset odd, and every stride wider.
        let mut members = Layout::<T>::std140().members().to_vec();
        for member in &mut members {
            (member.offset, member.array_stride, member.matrix_stride) =
                (2 * member.offset + 1, 2 * member.array_stride, 2 * member.matrix_stride);
        }
        let info = BlockInfo {
            name: "Block".into(),
            members,
            data_size: 2 * T::STD140_SIZE + 1,
            ..BlockInfo::default()
        };
        let layout = Layout::<T>::from_info(&info).unwrap();
        fresh(
            layout.size(),
            |out| layout.write_into(&value, out),
            |bytes| {
                assert_reads_back(layout.read(bytes), &value);
                T::parts(&mut OfUniform(&layout, bytes));
            },
        );
    }

    fn storage<T: Shape<Included: StorageBlock> + StorageBlock>(&mut self) {
        let (value, _) = T::numbered(1);
        fresh(
            value.std430_size(),
            |out| Layout::fixed().write_into(&value, out),
            |bytes| assert_reads_back(T::read_std430(bytes), &value),
        );
        let layout =
            Layout::<T>::from_source(&T::FACTS.shuffled.replace("std430", "std140")).unwrap();
        fresh(
            layout.size_for(3),
            |out| layout.write_into(&value, out),
            |bytes| {
                assert_reads_back(layout.read(bytes), &value);
                T::parts(&mut OfStorage(&layout, bytes));
            },
        );
    }
}

/// A read that fails must free what it has made.
fn assert_reads_back<T: Shape>(read: Result<T, Error>, value: &T) {
    assert!(!T::FACTS.is_readable || read.unwrap() == *value);
}

macro_rules! part_visitors {
    ($($name:ident: $block:ident, $is_in_order:literal),+) => {$(
        struct $name<'a, T>(&'a Layout<T>, &'a mut [u8]);

        impl<T: Shape + $block> PartVisitor<T> for $name<'_, T> {
            fn part<V: Fill>(&mut self, field: Field<T, V>, _: usize) {
                let (part, words) = V::numbered(5);
                self.0.write_field(field, &part, self.1).unwrap();
                // A struct's first word comes first only in a table that has the struct's order.
                if $is_in_order {
                    let offset = self.0.offset_of(field).unwrap();
                    assert_eq!(self.1[offset..][..4], words[0].to_ne_bytes());
                }
                let read = self.0.read_field(field, self.1);
                assert!(!T::FACTS.is_readable || read.unwrap() == part);
            }

            fn range<V: Fill>(&mut self, field: Field<T, [V]>, _: usize, len: usize) {
                let (part, _) = numbered_list(5, len);
                self.0.write_field(field, &part, self.1).unwrap();
                let read = self.0.read_field(field, self.1);
                assert!(!T::FACTS.is_readable || read.unwrap() == part);
            }
        }
    )+};
}
part_visitors!(OfUniform: UniformBlock, true, OfStorage: StorageBlock, false);
