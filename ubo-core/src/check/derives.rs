//! Makes two of our derives on one struct one clear error, in place of conflicting impls.
//!
//! No derive can see another. So `UniformBlock` and `StorageBlock` each give the struct an inherent
//! constant, which hides the one of [`NoDerive`]. A derive that finds another's constant is
//! refused: it fails on [`Free`], and gives its own impls the parameter `REFUSED`, so that they
//! conflict with none.

pub trait NoDerive {
    const __UBO_IS_UNIFORM: bool = false;
    const __UBO_IS_STORAGE: bool = false;
}

impl<T> NoDerive for T {}

pub struct Derives<const ANOTHER: bool>;

/// The parameter is the user's own type, which lets the compiler rely on an impl being absent.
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
