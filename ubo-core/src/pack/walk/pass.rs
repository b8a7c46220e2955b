//! What a visit does, and where it finds offsets. All of it is decided at compile time.

use core::marker::PhantomData;

use ubo_layout::Rules;

/// Whether this build runs the fast paths that need the optimiser. See "Debug builds" in `mod.rs`.
pub(in crate::pack) const OPTIMISES: bool = !cfg!(debug_assertions);

/// No other crate can name this, so none can implement [`Pass`] or [`ConstantRules`].
pub trait Sealed {}

pub trait Pass: Sealed {
    const MEASURES: bool = !Self::WRITES && !Self::READS;
    const WRITES: bool;
    const READS: bool;
    /// Whether offsets come from a table of places. `RULES` mean nothing then.
    const BY_TABLE: bool;
    const RULES: Rules;
    /// Whether the pass runs inside `wide.rs`.
    const IS_WIDE: bool = false;
    /// This pass inside `wide.rs`. It has code of its own, which is inlined there, for AVX2.
    type Wide: Pass;
    /// The pass inside a member that sets its major axis.
    type RowMajor: Pass;
    type ColumnMajor: Pass;
    /// The pass for an array of a table that obeys a standard.
    type Std140: Pass;
    type Std430: Pass;
    type Scalar: Pass;
}

pub struct Write;
pub struct Read;
/// Checks the lengths of lists, and touches no bytes.
pub struct Measuring;

pub trait Direction {
    const WRITES: bool = false;
    const READS: bool = false;
    const IS_WIDE: bool = false;
    type Wide: Direction;
}

pub struct Wide<D>(PhantomData<D>);

impl<D: Direction> Direction for Wide<D> {
    const WRITES: bool = D::WRITES;
    const READS: bool = D::READS;
    const IS_WIDE: bool = true;
    type Wide = Self;
}

impl Direction for Write {
    const WRITES: bool = true;
    type Wide = Wide<Self>;
}

impl Direction for Read {
    const READS: bool = true;
    type Wide = Wide<Self>;
}

impl Direction for Measuring {
    type Wide = Self;
}

/// [`Rules`] as a type.
pub trait ConstantRules: Sealed {
    const RULES: Rules;
    type ColumnMajor: ConstantRules;
}

macro_rules! constant_rules {
    ($($name:ident: $rules:ident),+) => {$(
        pub struct $name;

        impl Sealed for $name {}

        impl ConstantRules for $name {
            const RULES: Rules = Rules::$rules;
            type ColumnMajor = Self;
        }
    )+};
}
constant_rules!(Std140Rules: STD140, Std430Rules: STD430, ScalarRules: SCALAR, WgslRules: WGSL);

pub struct RowMajor<S>(PhantomData<S>);

impl<S> Sealed for RowMajor<S> {}

impl<S: ConstantRules> ConstantRules for RowMajor<S> {
    const RULES: Rules = Rules { row_major: true, ..S::RULES };
    type ColumnMajor = S::ColumnMajor;
}

/// Offsets are constants.
pub struct ByRules<D, R>(PhantomData<(D, R)>);

impl<D, R> Sealed for ByRules<D, R> {}

impl<D: Direction, R: ConstantRules> Pass for ByRules<D, R> {
    const WRITES: bool = D::WRITES;
    const READS: bool = D::READS;
    const BY_TABLE: bool = false;
    const RULES: Rules = R::RULES;
    const IS_WIDE: bool = D::IS_WIDE;
    type Wide = ByRules<D::Wide, R>;
    type RowMajor = ByRules<D, RowMajor<R::ColumnMajor>>;
    type ColumnMajor = ByRules<D, R::ColumnMajor>;
    type Std140 = Self;
    type Std430 = Self;
    type Scalar = Self;
}

/// Offsets come from a table.
pub struct ByTable<D>(PhantomData<D>);

impl<D> Sealed for ByTable<D> {}

impl<D: Direction> Pass for ByTable<D> {
    const WRITES: bool = D::WRITES;
    const READS: bool = D::READS;
    const BY_TABLE: bool = true;
    const RULES: Rules = Rules::STD430;
    type Wide = Self;
    type RowMajor = Self;
    type ColumnMajor = Self;
    type Std140 = ByRules<D, Std140Rules>;
    type Std430 = ByRules<D, Std430Rules>;
    type Scalar = ByRules<D, ScalarRules>;
}

/// Measuring needs no offsets, so any rules do.
pub type Measure = ByRules<Measuring, Std430Rules>;
