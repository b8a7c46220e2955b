//! Typed paths to a part of a block.

use core::fmt;
use core::marker::PhantomData;

use crate::block::{Struct, type_of};
use crate::convert::{Array, Natural, RuntimeArray, Via};
use crate::describe::{Kind, Type, same_text};
use crate::error::Error;
use crate::pack::Pack;
use crate::plan::Entry;
use crate::rules::Rules;
#[cfg(feature = "std")]
use crate::{layout::table::Part, pack, plan::Fixed};

/// A path to a part of the block `T` that has the Rust type `V`. Make one with [`field!`].
///
/// [`field!`]: crate::field!
pub struct Field<T, V> {
    pub(crate) position: Position,
    #[cfg(feature = "std")]
    pub(crate) write_part: fn(&V, &Part<'_>, &mut [u8]),
    /// Replaces the vector's content with the part's std430 bytes.
    #[cfg(feature = "std")]
    pub(crate) write_std430: fn(&V, &mut std::vec::Vec<u8>),
    marker: Invariant<(T, V)>,
}

/// A subtype could implement the traits in another way, so there is none.
pub(crate) type Invariant<T> = PhantomData<fn(T) -> T>;

impl<T, V> Clone for Field<T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, V> Copy for Field<T, V> {}

impl<T, V> fmt::Debug for Field<T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").field("name", &self.position.name).finish_non_exhaustive()
    }
}

/// Where a path leads, in terms that serve any table, and under std430.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub ty: &'static Type,
    /// The last field on the path.
    pub name: &'static str,
    /// The part's first entry in a table, and its element, column and row inside that entry.
    pub entry: usize,
    pub element: usize,
    pub column: usize,
    pub row: usize,
    pub std430_offset: usize,
    pub std430_rules: Rules,
    /// For a column of a row-major matrix, the bytes between its scalars.
    pub std430_scatter: Option<usize>,
    /// The run-time array on the path and the index into it, which only a buffer can check.
    pub tail_index: Option<(&'static str, usize)>,
    /// The first array whose index was out of range, the index, and the array's length.
    out_of_range: Option<(&'static str, usize, usize)>,
}

impl Position {
    pub fn check(&self) -> Result<(), Error> {
        match self.out_of_range {
            Some((array, index, len)) => Err(Error::out_of_range(array, index, len)),
            None => Ok(()),
        }
    }

    /// `stride` is an array's std430 stride, and `entries` the entries of one element.
    const fn index(
        mut self,
        index: usize,
        element: &'static Type,
        stride: usize,
        entries: usize,
    ) -> Self {
        let len = match self.ty.kind {
            Kind::Basic(basic) if basic.is_matrix() => Some(basic.columns as usize),
            Kind::Basic(basic) => Some(basic.rows as usize),
            Kind::Array(_, len) => len,
            Kind::Struct { .. } => Some(0),
        };
        let step = match (len, self.ty.kind) {
            (Some(len), _) if index >= len => {
                if self.out_of_range.is_none() {
                    self.out_of_range = Some((self.name, index, len));
                }
                0
            }
            (None, _) => {
                self.tail_index = Some((self.name, index));
                stride
            }
            (_, Kind::Basic(basic)) if basic.is_matrix() => {
                let matrix = Entry::fixed(basic, self.std430_rules);
                if self.std430_rules.row_major {
                    self.std430_scatter = Some(matrix.scalar_stride as usize);
                }
                self.column = index;
                matrix.column_stride as usize
            }
            (_, Kind::Basic(basic)) => {
                self.row = index;
                match self.std430_scatter.take() {
                    Some(scatter) => scatter,
                    None => basic.scalar.size(),
                }
            }
            _ if element.as_basic().is_some() => {
                self.element = index;
                stride
            }
            _ => {
                self.entry += index * entries;
                stride
            }
        };
        self.std430_offset = self.std430_offset.saturating_add(index.saturating_mul(step));
        self.ty = element;
        self
    }
}

/// A path under construction: it has reached a `V`, which is packed as `As` says.
pub struct Path<T, V, As>(Position, Invariant<(T, V, As)>);

/// A field's Rust name, as a type, so that it is looked up while compiling.
pub trait Name: Copy {
    /// The name, without `r#`.
    const NAME: &'static str;
}

/// The marker of a skipped field.
pub struct Skipped;

#[diagnostic::on_unimplemented(
    message = "this field is not in the block",
    label = "skipped",
    note = "remove its `#[ubo(skip)]`, or name another field"
)]
pub trait InBlock {
    type As;
}

macro_rules! in_block {
    ($([$($parameter:ident),*] $marker:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> InBlock for $marker {
            type As = Self;
        }
    )+};
}
in_block!([] Natural, [As] Array<As>, [As] RuntimeArray<As>, [R, As] Via<R, As>);

#[diagnostic::on_unimplemented(
    message = "`field!` cannot enter `{Self}`",
    label = "set as a whole",
    note = "a path enters derived structs, Rust arrays and a storage block's `Vec`, but no math type and no converted type: end it here"
)]
pub trait Enter<As> {}

#[diagnostic::do_not_recommend]
impl<T: Struct> Enter<T::__UboAs> for T {}

#[diagnostic::on_unimplemented(
    message = "`field!` cannot index `{Self}`",
    label = "set as a whole",
    note = "a path enters derived structs, Rust arrays and a storage block's `Vec`, but no math type and no converted type: end it here"
)]
pub trait Index<As> {
    type Element;
    type As;
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Index<Natural> for [T; N] {
    type Element = T;
    type As = Natural;
}

#[diagnostic::do_not_recommend]
impl<T, As, const N: usize> Index<Array<As>> for [T; N] {
    type Element = T;
    type As = As;
}

#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
impl<T, As> Index<RuntimeArray<As>> for std::vec::Vec<T> {
    type Element = T;
    type As = As;
}

/// The path to a whole block.
pub const fn path<T: Struct>() -> Path<T, T, T::__UboAs> {
    let position = Position {
        ty: type_of::<T>(),
        name: "",
        entry: 0,
        element: 0,
        column: 0,
        row: 0,
        std430_offset: 0,
        std430_rules: Rules::STD430,
        std430_scatter: None,
        tail_index: None,
        out_of_range: None,
    };
    Path(position, PhantomData)
}

const ROW_MAJOR_STD430: Rules = Rules { row_major: true, ..Rules::STD430 };

impl<T, V: Pack<As>, As> Path<T, V, As> {
    /// Enters the field `N`. The function is never called: it gives the field's type and marker,
    /// and has the compiler check the name.
    pub const fn member<N: Name, F: Pack<M::As>, M: InBlock>(
        self,
        _: N,
        _: fn(&V) -> (&F, PhantomData<M>),
    ) -> Path<T, F, M::As>
    where
        V: Enter<As>,
    {
        let found = const { find(V::__UBO_TYPE, N::NAME, F::__UBO_TYPE) };
        let (member, mut position) = (&V::__UBO_TYPE.members()[found.index], self.0);
        let offset = found.std430_offsets[position.std430_rules.row_major as usize];
        position.std430_offset = position.std430_offset.saturating_add(offset);
        position.std430_rules = position.std430_rules.inside(member);
        position.entry += found.entry;
        (position.ty, position.name) = (member.ty, member.rust_name);
        Path(position, PhantomData)
    }

    pub const fn index<E: Pack<Inner>, Inner>(self, index: usize) -> Path<T, E, Inner>
    where
        V: Index<As, Element = E, As = Inner>,
    {
        let stride = match self.0.std430_rules.row_major {
            true => const { ROW_MAJOR_STD430.stride(E::__UBO_TYPE) },
            false => const { Rules::STD430.stride(E::__UBO_TYPE) },
        };
        let entries = const { E::__UBO_TYPE.entries() };
        Path(self.0.index(index, E::__UBO_TYPE, stride, entries), PhantomData)
    }

    pub const fn finish(self) -> Field<T, V> {
        Field {
            position: self.0,
            #[cfg(feature = "std")]
            write_part: pack::write_part::<V, As>,
            #[cfg(feature = "std")]
            write_std430: match self.0.std430_rules.row_major {
                true => write_alone::<V, As, Fixed<false, true>>,
                false => write_alone::<V, As, Fixed<false, false>>,
            },
            marker: PhantomData,
        }
    }
}

#[cfg(feature = "std")]
fn write_alone<V: Pack<As>, As, M: crate::plan::Mode>(value: &V, out: &mut std::vec::Vec<u8>) {
    out.resize(pack::fixed_size::<V, As, M>(value), 0);
    pack::write_fixed::<V, As, M>(value, out).expect("the vector has the value's size");
}

#[derive(Clone, Copy)]
struct Found {
    index: usize,
    entry: usize,
    /// Column major, then row major.
    std430_offsets: [usize; 2],
}

/// The member `name` of `parent`, which must have the type `expected`. `Deref` can lead the compiler
/// to a field of another struct, and packing that one would be unsound.
const fn find(parent: &Type, name: &str, expected: &Type) -> Found {
    let (members, mut index, mut entry) = (parent.members(), 0, 0);
    while index < members.len() && !same_text(members[index].rust_name, name) {
        entry += members[index].ty.entries();
        index += 1;
    }
    assert!(
        index < members.len() && same_shape(members[index].ty, expected),
        "`field!` names a field that is reached through `Deref`: name one of the block's own"
    );
    let std430_offsets = [
        Rules::STD430.after(members, index).next(&members[index]),
        ROW_MAJOR_STD430.after(members, index).next(&members[index]),
    ];
    Found { index, entry, std430_offsets }
}

const fn same_shape(a: &Type, b: &Type) -> bool {
    match (a.kind, b.kind) {
        (Kind::Basic(a), Kind::Basic(b)) => a.is(b),
        (Kind::Array(a, None), Kind::Array(b, None)) => same_shape(a, b),
        (Kind::Array(a, Some(m)), Kind::Array(b, Some(n))) => m == n && same_shape(a, b),
        (Kind::Struct { members: a, .. }, Kind::Struct { members: b, .. })
            if a.len() == b.len() =>
        {
            let mut index = 0;
            while index < a.len() && same_shape(a[index].ty, b[index].ty) {
                index += 1;
            }
            index == a.len()
        }
        _ => false,
    }
}

/// Makes a [`Field`]: a typed path to a part of a block, in Rust names.
///
/// A path enters derived structs, Rust arrays, and the `Vec` that ends a storage block. An unknown
/// or skipped field is a compile error, and so is entering a math or converted type. An index out
/// of range is an [`Error`] where the path is used.
///
/// ```
/// use ubo_core::{Field, GlslStruct, Layout, UniformBlock, field};
///
/// #[derive(GlslStruct)]
/// struct Light { position: [f32; 3], color: [f32; 3] }
///
/// #[derive(UniformBlock)]
/// struct Lights { count: u32, lights: [Light; 8] }
///
/// const COUNT: Field<Lights, u32> = field!(Lights, count);
///
/// let (layout, i) = (Layout::std140(), 2);
/// assert_eq!(layout.offset_of(COUNT)?, 0);
/// assert_eq!(layout.offset_of(field!(Lights, lights[i].color))?, 96);
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[macro_export]
macro_rules! field {
    ($block:ty, $($path:tt)+) => {
        $crate::__private::field!($crate, $block, $($path)+)
    };
}
