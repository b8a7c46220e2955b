//! Turns two of our derives on one struct into one clear error.
//!
//! `#[derive(UniformBlock, GlslStruct)]` would implement the same traits twice, and the compiler
//! would report each conflict. No derive can see another, so they find each other through
//! constants. `UniformBlock` and `StorageBlock` each give the struct an inherent constant that is
//! true, which hides the false one of [`NoDerive`].
//!
//! A derive that finds another's constant is refused. It fails on the bound [`Free`], which has the
//! message. It also sets the parameter `REFUSED` in its own impls, so that they conflict with none.

/// The answers for a struct that lacks those derives.
pub trait NoDerive {
    const __UBO_IS_UNIFORM: bool = false;
    const __UBO_IS_STORAGE: bool = false;
}

impl<T> NoDerive for T {}

/// Carries the answer into a bound: `ANOTHER` is true if the struct has another of our derives.
pub struct Derives<const ANOTHER: bool>;

/// Holds if no other derive has claimed `Struct`. That parameter is the user's own type, which lets
/// the compiler rely on an impl being absent.
#[diagnostic::on_unimplemented(
    message = "a struct takes only one of the derives `UniformBlock`, `StorageBlock` and \
               `GlslStruct`",
    label = "remove this one",
    note = "a `UniformBlock` can be a member of other blocks too, so it needs no `GlslStruct`",
    note = "for a uniform block and a storage block with the same fields, derive `GlslStruct`, \
            and wrap it in one struct for each"
)]
pub trait Free<Struct> {}

#[diagnostic::do_not_recommend]
impl<Struct> Free<Struct> for Derives<false> {}
