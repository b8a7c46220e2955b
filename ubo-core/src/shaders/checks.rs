//! The public `check` methods, which test a Rust type against a shader or against one schema.
//! `schema/checked_type.rs` compares a type with one block. This file picks the blocks: a struct
//! must be right for every block that its name finds, and for every array of it. Only among blocks
//! of push constants, which are found by their kind, is one match enough.

use super::blocks::{ShaderBlocks, closest, distinct};
use crate::error::Error;
use crate::layout::Checked;
use crate::schema::{CheckedType, Schema};
use ubo_reflect::Selection;

impl ShaderBlocks {
    /// Checks that the bytes which `T` gives under its constant layout are right for this shader.
    /// Only the offsets count, not which layout either side names.
    ///
    /// A struct with no constant layout, such as a `shared` one, passes if its fields match. For a
    /// struct that derives [`MatchesShader`](crate::MatchesShader), the bytes are its own memory.
    /// Bindings are compared only with a linked program.
    ///
    /// ```
    /// use ubo_core::{ShaderBlocks, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// #[ubo(layout = "std140")]
    /// struct Fog { color: [f32; 3], density: f32 }
    ///
    /// let right = "layout(std140) uniform Fog { vec3 color; float density; };";
    /// ShaderBlocks::from_glsl(right)?.check::<Fog>()?;
    ///
    /// let swapped = "layout(std140) uniform Fog { float density; vec3 color; };";
    /// assert!(ShaderBlocks::from_glsl(swapped)?.check::<Fog>().is_err());
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`layout`](Self::layout), and a mismatch for each member that is somewhere else.
    pub fn check<T: Checked>(&self) -> Result<(), Error> {
        const {
            assert!(
                !T::__UBO_NAME.is_empty(),
                "only a struct has a name to find its block by: call `get(\"...\")?.check::<T>()`"
            );
        }
        self.check_type(&CheckedType::of::<T>())
    }

    fn check_type(&self, checked: &CheckedType) -> Result<(), Error> {
        let wanted = checked.wanted(None);
        let Selection { hits, is_choice } = self.catalog.find(wanted)?;
        if !is_choice {
            distinct(&hits).try_for_each(|block| block.check_type(checked))?;
            let elements = self.catalog.elements_beside(wanted)?;
            return elements.iter().try_for_each(|element| check_element(element, checked));
        }

        // These are blocks of push constants, and a struct whose bytes fit one may well be meant
        // for another. A packed struct has to have its members' names too, which tells them apart.
        // For any other, the blocks must all be the same.
        let is_same =
            |other: &Schema| other.record().same(other.root(), hits[0].record(), hits[0].root());
        if !checked.is_packed && !hits.iter().all(is_same) {
            let labels = hits.iter().map(Schema::name);
            return Err(Error::of_fault(ubo_reflect::several_push_constants(wanted.name, labels)));
        }

        if distinct(&hits).any(|block| block.check_type(checked).is_ok()) {
            return Ok(());
        }
        closest(&hits, checked.ty).check_type(checked)
    }
}

/// Checks a struct that has a block of its own against its use as the `element` of an array too. A
/// packed struct with no constant offsets has nothing to compare there.
fn check_element(element: &Schema, checked: &CheckedType) -> Result<(), Error> {
    match checked.constant_rules() {
        Some(rules) => element.check_packed_element(checked.ty, rules, &checked.options),
        None if checked.is_packed => Ok(()),
        None => element.check_type(checked),
    }
}

impl Schema {
    /// [`ShaderBlocks::check`] for a block that you found yourself, whatever it is called. `T` may
    /// also be a scalar, a type of an enabled math crate or an array, such as `[Mat4; 512]`, whose
    /// own memory is then compared.
    ///
    /// ```
    /// use ubo_core::{Schema, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let haze = Schema::std140("Haze").member::<f32>("density").member::<[f32; 3]>("color");
    /// haze.finish()?.check::<Fog>()?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](crate::ErrorKind::Mismatch) that lists the differences.
    pub fn check<T: Checked>(&self) -> Result<(), Error> {
        self.check_type(&CheckedType::of::<T>())
    }
}
