//! A block's layout in one program: matched by name, checked once, then used for every write.

mod compare;
mod info;
mod listing;
pub(crate) mod matching;
mod names;
pub(crate) mod table;
mod webgl;

use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

pub use info::{BlockInfo, MemberInfo};

use crate::block::{Std140, UniformBlock, type_of};
use crate::describe::Type;
use crate::error::{Error, ErrorKind};
use crate::field::Field;
use crate::gl::{GlContext, Program};
use crate::pack::{self, Byte};
use crate::plan::{Std140Mode, Std430Mode};
use crate::rules::Rules;
use compare::{equal_rules, placed_elsewhere};
use listing::{Listed, list};
use table::Table;

/// Where one program keeps the members of the uniform block `T`.
///
/// It is all that a renderer with its own buffers needs: allocate [`size`](Self::size) bytes,
/// [`write`](Self::write) into them, and upload. Get one from
/// [`bind_layout`](UniformBlock::bind_layout), or without GL from [`std140`](Self::std140).
/// `Display` prints its table.
///
/// ```
/// use ubo_core::{Layout, UniformBlock, field};
///
/// #[derive(Debug, PartialEq, UniformBlock)]
/// struct Fog { density: f32, color: [f32; 3] }
///
/// let layout = Layout::<Fog>::std140();
/// let mut bytes = vec![0; layout.size()];
/// layout.write(&Fog { density: 0.5, color: [1.0; 3] }, &mut bytes)?;
/// layout.write_field(field!(Fog, color[2]), &0.0, &mut bytes)?;
/// assert_eq!(layout.read(&bytes)?, Fog { density: 0.5, color: [1.0, 1.0, 0.0] });
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub struct Layout<T> {
    name: String,
    binding: Option<u32>,
    members: Vec<MemberInfo>,
    table: Table<T>,
    /// Rules that give this very table, so that the constant code can do the writing.
    fixed: Option<Rules>,
}

impl<T: UniformBlock> Layout<T> {
    /// The std140 layout, with no GL.
    pub fn std140() -> Self
    where
        T: Std140,
    {
        let () = T::__UBO_STD140_FITS;
        let (ty, options) = (type_of::<T>(), T::__UBO_OPTIONS);
        let layout = Self::from_info(&std140_info(ty, options.instance.is_some()));
        Layout { binding: options.binding, ..layout.expect("a struct matches its own listing") }
    }

    /// Matches `T` with a block of any name, with no GL.
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](ErrorKind::Mismatch) that lists every difference, or
    /// [`InvalidTable`](ErrorKind::InvalidTable) if members overlap or run past `data_size`.
    pub fn from_info(info: &BlockInfo) -> Result<Self, Error> {
        let ty = type_of::<T>();
        let matched = matching::match_members(ty, info, T::__UBO_OPTIONS.allow_inactive)?;
        let table = Table::new(info, &matched)?;
        Ok(Layout {
            name: info.name.clone(),
            binding: Some(info.binding),
            members: matched.into_iter().flatten().cloned().collect(),
            fixed: equal_rules(ty, table.entries(), table.size()),
            table,
        })
    }

    pub(crate) unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
        name: &str,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise, as for `bind_layout`.
        Self::from_reported(&unsafe { Program::new(gl, program) }?.block(name)?)
    }

    fn from_reported(reported: &BlockInfo) -> Result<Self, Error> {
        if Program::REPORTS_OFFSETS {
            return Self::from_info(reported);
        }
        let assumed = webgl::assume_std140(type_of::<T>(), reported)?;
        let layout = Self::from_info(&assumed)?;
        webgl::check_size(type_of::<T>(), reported, &assumed)?;
        Ok(layout)
    }

    /// The same layout for a block of another name, which [`attach`](Self::attach) then looks for.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Layout { name: name.into(), ..self }
    }

    /// The active members, in the order of the struct's fields.
    pub fn members(&self) -> &[MemberInfo] {
        &self.members
    }

    /// The bytes that a buffer needs: the driver's size, rounded up to 16.
    #[inline]
    pub fn size(&self) -> usize {
        self.table.size()
    }

    /// The binding point that the driver reported, or for [`std140`](Self::std140) the one in
    /// `#[ubo(binding = ...)]`.
    pub fn binding(&self) -> Option<u32> {
        self.binding
    }

    /// Writes the first [`size`](Self::size) bytes of `out`, padding as zeros, and nothing past
    /// them. The slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short. Nothing is written then.
    #[inline(always)]
    pub fn write(&self, value: &T, out: &mut [u8]) -> Result<(), Error> {
        self.write_bytes(value, out)
    }

    #[inline(always)]
    pub(crate) fn write_bytes(&self, value: &T, out: &mut [impl Byte]) -> Result<(), Error> {
        match self.fixed {
            Some(Rules { std140: true, .. }) => {
                pack::write_fixed::<T, T::__UboAs, Std140Mode>(value, out)
            }
            Some(_) => pack::write_padded::<T, T::__UboAs, Std430Mode>(value, out),
            None => pack::write_queried::<T, T::__UboAs>(value, &self.table, out),
        }
    }

    /// Reads a value back. Inactive parts read as zeros, and skipped fields get their `Default`.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a conversion refuses what it holds.
    pub fn read(&self, bytes: &[u8]) -> Result<T, Error> {
        pack::read_queried::<T, T::__UboAs>(&self.table, bytes)
    }

    /// The offset of a part's first byte.
    ///
    /// # Errors
    ///
    /// If an index is out of range, or the part is [`Inactive`](ErrorKind::Inactive).
    pub fn offset_of<V>(&self, field: Field<T, V>) -> Result<usize, Error> {
        let (bounds, _) = self.table.part(&field)?.bounds().ok_or_else(|| {
            let message = format!(
                "this part of `{}` has no offset, since the program's block `{}` lacks it: \
                 use it in the shader, or skip this write",
                field.position.name, self.name
            );
            Error::new(ErrorKind::Inactive, message)
        })?;
        Ok(bounds.start)
    }

    /// Changes one part in a whole block's bytes, and no other byte. An inactive part is not written.
    ///
    /// # Errors
    ///
    /// If an index is out of range, or the slice is shorter than the block.
    pub fn write_field<V>(
        &self,
        field: Field<T, V>,
        part: &V,
        block: &mut [u8],
    ) -> Result<(), Error> {
        self.write_part(field, part, block).map(drop)
    }

    pub(crate) fn write_part<V>(
        &self,
        field: Field<T, V>,
        value: &V,
        block: &mut [u8],
    ) -> Result<table::Part<'_>, Error> {
        if block.len() < self.size() {
            return Err(Error::short_slice(type_of::<T>(), self.size(), block.len()));
        }
        let part = self.table.part(&field)?;
        (field.write_part)(value, &part, block);
        Ok(part)
    }

    /// Checks that the block of this name in `program` has this layout, then has it read from the
    /// binding point `binding` (`glUniformBlockBinding`).
    ///
    /// # Errors
    ///
    /// As for [`bind_layout`](UniformBlock::bind_layout); a mismatch if the program places a member
    /// elsewhere; and [`LimitExceeded`](ErrorKind::LimitExceeded) if there is no such binding point.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn attach<G: GlContext>(
        &self,
        gl: &G,
        program: G::Program,
        binding: u32,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let program = unsafe { Program::new(gl, program) }?;
        let block = program.block(&self.name)?;
        self.serves(&Self::from_reported(&block)?)?;
        program.set_binding(&block, binding)
    }

    /// Checks that bytes written with this layout are right for a program that has the other.
    pub(crate) fn serves(&self, program: &Layout<T>) -> Result<(), Error> {
        let (ty, ours, theirs) = (type_of::<T>(), &self.table, &program.table);
        let cure = match (self.fixed, T::__UBO_OPTIONS.driver_layout) {
            (Some(Rules::STD140), None) => {
                "declare the block `layout(std140)`, with the struct's order, major axes and offsets"
            }
            _ => "declare the block in the same way in each program, and not as `packed`",
        };
        let mut differences = placed_elsewhere(ty, ours.entries(), theirs.entries());
        if differences.is_empty() && ours.size() < theirs.size() {
            let (ours, theirs) = (ours.size(), theirs.size());
            differences.push(format!("{ours} bytes are written, but the program needs {theirs}"));
        }
        if !differences.is_empty() {
            differences
                .push(format!("cure: {cure}; or write with this program's own `bind_layout`"));
        }
        matching::mismatch(ty, &program.name, &differences)
    }
}

fn std140_info(ty: &Type, has_instance: bool) -> BlockInfo {
    let (listed, data_size) = list(ty, Rules::STD140, None);
    let prefix = if has_instance { format!("{}.", ty.name()) } else { String::new() };
    let members = listed
        .into_iter()
        .map(|Listed { info, .. }| MemberInfo { name: [&*prefix, &info.name].concat(), ..info });
    BlockInfo {
        name: ty.name().into(),
        data_size,
        members: members.collect(),
        ..BlockInfo::default()
    }
}

impl<T> Clone for Layout<T> {
    fn clone(&self) -> Self {
        Layout {
            name: self.name.clone(),
            members: self.members.clone(),
            table: self.table.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Display for Layout<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        info::print_table(f, &self.name, self.table.size(), &self.members)
    }
}

impl<T> fmt::Debug for Layout<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layout")
            .field("name", &self.name)
            .field("size", &self.table.size())
            .field("binding", &self.binding)
            .field("members", &self.members)
            .finish()
    }
}
