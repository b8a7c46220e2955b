//! The passes: types that say what a visit does, and where it finds offsets.
//!
//! A pass joins a [`Direction`] (write, read or measure) to a source of offsets:
//! `ByRules<Write, Std140Rules>` writes at std140's constant offsets, and `ByTable<Read>` reads at
//! the offsets of a table. No value of these types is ever made. A visit tests their constants with
//! `if const`, so each pass compiles to code with only its own branches.

use core::marker::PhantomData;

use ubo_layout::Rules;

/// Whether this build takes the fast paths that need the optimiser. See "Debug builds" in
/// `pack/mod.rs`.
pub(in crate::pack) const OPTIMISES: bool = !cfg!(debug_assertions);

/// No other crate can name this, so none can implement [`Pass`] or [`ConstantRules`].
pub trait SealedPass {}

/// What a visit does, and where it finds offsets. Exactly one of `MEASURES`, `WRITES` and `READS`
/// is true.
pub trait Pass: SealedPass {
    const MEASURES: bool = !Self::WRITES && !Self::READS;
    const WRITES: bool;
    const READS: bool;
    /// Whether offsets come from a table of places.
    const BY_TABLE: bool;
    /// The rules that give the offsets. They mean nothing if `BY_TABLE` is true.
    const RULES: Rules;
    /// Whether the pass runs inside the AVX2 function of `fast/wide.rs`.
    const IS_WIDE: bool = false;
    /// This pass inside that function. Being another type, it gets code of its own, which is
    /// inlined there and so compiled for AVX2.
    type Wide: Pass;
    /// The pass inside a member that has the option `row_major`.
    type RowMajor: Pass;
    /// The pass inside a member that asks for column-major matrices.
    type ColumnMajor: Pass;
    /// Under a table, the constant pass for an array that obeys std140.
    type Std140: Pass;
    /// The same for std430.
    type Std430: Pass;
    /// The same for the scalar layout.
    type Scalar: Pass;
}

/// Copies a value into a block's bytes.
pub struct Write;
/// Builds a value from a block's bytes.
pub struct Read;
/// Checks the lengths of lists, and touches no bytes.
pub struct Measuring;

/// The half of a pass that says what it does. Its items mean what those of [`Pass`] do.
pub trait Direction {
    const WRITES: bool = false;
    const READS: bool = false;
    const IS_WIDE: bool = false;
    type Wide: Direction;
}

/// The direction `D`, in code that is compiled for AVX2.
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
pub trait ConstantRules: SealedPass {
    const RULES: Rules;
    /// These rules with column-major matrices.
    type ColumnMajor: ConstantRules;
}

macro_rules! constant_rules {
    ($($name:ident: $rules:ident),+) => {$(
        pub struct $name;

        impl SealedPass for $name {}

        impl ConstantRules for $name {
            const RULES: Rules = Rules::$rules;
            type ColumnMajor = Self;
        }
    )+};
}
constant_rules!(Std140Rules: STD140, Std430Rules: STD430, ScalarRules: SCALAR, WgslRules: WGSL);

/// The rules `S`, with row-major matrices.
pub struct RowMajor<S>(PhantomData<S>);

impl<S> SealedPass for RowMajor<S> {}

impl<S: ConstantRules> ConstantRules for RowMajor<S> {
    const RULES: Rules = Rules { row_major: true, ..S::RULES };
    type ColumnMajor = S::ColumnMajor;
}

/// A pass in the direction `D`, whose offsets are the constants that the rules `R` give.
pub struct ByRules<D, R>(PhantomData<(D, R)>);

impl<D, R> SealedPass for ByRules<D, R> {}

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

/// A pass in the direction `D`, whose offsets come from a table. The table also says which matrices
/// are row-major.
pub struct ByTable<D>(PhantomData<D>);

impl<D> SealedPass for ByTable<D> {}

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

/// The pass that measures without a table. It needs no offsets, so any rules will do.
pub type Measure = ByRules<Measuring, Std430Rules>;
