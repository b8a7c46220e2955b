//! A block's layout in one program: matched by name, checked once, then used for every write.

#![forbid(unsafe_code)]

use std::mem::MaybeUninit;
use std::string::String;
use std::sync::OnceLock;
use std::vec::Vec;
use std::{fmt, format};

use super::{Std140, UniformBlock};
use crate::error::{Error, ErrorKind};
use crate::model::{BlockKind, Place, Standard, Type};
use crate::pack::{Derived, Table, type_of};
use crate::reflect::{
    self, BlockInfo, BlockLabel, Compared, Interleaving, Matched, MemberInfo, OffsetSource, Report,
};

/// Where one program keeps the members of the uniform or storage block `T`.
///
/// It is all that a renderer with its own buffers needs: allocate [`size`](Self::size) bytes,
/// [`write`](Self::write) into them, and upload.
///
/// | to get one | call |
/// | --- | --- |
/// | from the driver, under any layout | `T::bind_layout(&gl, program)` |
/// | for a shader that says `std140` or `std430`, and has the struct's order | [`fixed`](Self::fixed) |
/// | from the text of such a shader, in any order | `Layout::from_source(text)` |
///
/// `Display` prints its table. Two layouts are equal if they have the same name and put every
/// member at the same place; their bindings do not count.
///
/// ```
/// use ubo_core::{Layout, UniformBlock, field};
///
/// #[derive(Debug, PartialEq, UniformBlock)]
/// struct Fog { density: f32, color: [f32; 3] }
///
/// let layout = Layout::<Fog>::fixed();
/// let mut bytes = vec![0; layout.size()];
/// layout.write(&Fog { density: 0.5, color: [1.0; 3] }, &mut bytes)?;
/// layout.write_field(field!(Fog, color[2]), &0.0, &mut bytes)?;
/// assert_eq!(layout.read(&bytes)?, Fog { density: 0.5, color: [1.0, 1.0, 0.0] });
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[repr(C)]
pub struct Layout<T> {
    pub(super) table: Table<T>,
    pub(super) about: About,
}

/// All of a layout that packing does not need.
#[derive(Clone)]
pub(super) struct About {
    ty: &'static Type,
    kind: BlockKind,
    name: String,
    binding: Option<u32>,
    /// What GL puts before each member's name: `Block.` if the block has an instance name.
    prefix: String,
    pub is_from_text: bool,
    /// Listed only on demand, since an array of structs has names for each element.
    members: OnceLock<Vec<MemberInfo>>,
    pub interleaving: Option<Interleaving>,
}

impl<T: UniformBlock> Layout<T> {
    /// The std140 layout of a uniform block, with no GL. It is the same as [`fixed`](Self::fixed).
    pub fn std140() -> Self
    where
        T: Std140,
    {
        let () = T::__UBO_FITS;
        const { Standard::Std140.rules().block_size(type_of::<T>()) };
        Self::by_standard(Standard::Std140).expect("the size was checked while compiling")
    }

    /// Matches `T` with a uniform block of any name, with no GL.
    ///
    /// ```
    /// # extern crate glow_018 as glow;
    /// use ubo_core::{BlockInfo, Layout, MemberInfo, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let name = "density".into();
    /// let density = MemberInfo { name, gl_type: glow::FLOAT, array_size: 1, offset: 8, ..Default::default() };
    /// let info = BlockInfo { data_size: 12, members: vec![density], ..Default::default() };
    /// assert_eq!(Layout::from_info(&info)?.offset_of(field!(Fog, density))?, 8);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](ErrorKind::Mismatch) that lists every difference, or
    /// [`InvalidTable`](ErrorKind::InvalidTable) if members overlap or run past `data_size`.
    pub fn from_info(info: &BlockInfo) -> Result<Self, Error> {
        Self::from_report(&Report::uniform(info.clone(), OffsetSource::Driver))
    }
}

impl<T: Derived> Layout<T> {
    /// The layout that the struct declares, std140 or std430, with no GL. Under `layout = "shared"`
    /// or `"packed"` it fails `cargo build`.
    ///
    /// ```
    /// use ubo_core::{Layout, StorageBlock};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "std140")]
    /// struct Weights { count: u32, values: Vec<f32> }
    ///
    /// let layout = Layout::<Weights>::fixed();
    /// assert_eq!((layout.size(), layout.stride(), layout.size_for(3)), (16, Some(16), 64));
    /// ```
    pub fn fixed() -> Self {
        Self::by_standard(const { super::fixed::declared_standard::<T>() })
            .expect("the size was checked while compiling")
    }

    pub(super) fn by_standard(standard: Standard) -> Result<Self, Error> {
        let ty = type_of::<T>();
        let options = T::__UBO_OPTIONS;
        let rules = standard.rules();
        let mut root = Place::by_rules(ty, rules);
        let size = rules.buffer_size(ty);
        if size <= crate::model::MAX_SIZE {
            root.mark_constant_arrays(ty, size - root.offset);
        }
        let table = Table::new(root, size).ok_or_else(|| {
            let message = format!(
                "`{}` is larger than the 2 GiB that GL can address: shorten its arrays",
                ty.name()
            );
            Error::new(ErrorKind::LimitExceeded, message)
        })?;
        Ok(Layout {
            table,
            about: Self::about(ty.name(), options.binding, options.instance.is_some()),
        })
    }

    fn about(name: &str, binding: Option<u32>, has_instance: bool) -> About {
        let block = name.split('[').next().unwrap_or_default();
        About {
            ty: type_of::<T>(),
            kind: T::__UBO_OPTIONS.kind,
            name: name.into(),
            binding,
            prefix: if has_instance { format!("{block}.") } else { String::new() },
            is_from_text: false,
            members: OnceLock::new(),
            interleaving: None,
        }
    }

    pub(super) fn from_report(report: &Report) -> Result<Self, Error> {
        let Matched { table, interleaving, members, has_instance } = reflect::match_block(report)?;
        let mut about =
            About { interleaving, ..Self::about(&report.label.name, report.binding, has_instance) };
        about.is_from_text = matches!(report.source, OffsetSource::Text { .. });
        if (report.source, about.kind) == (OffsetSource::Driver, BlockKind::Uniform) {
            about.members = members.into();
        }
        Ok(Layout { table, about })
    }

    /// The same layout for a block of another name, which [`attach`](Self::attach) then looks for.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.about.name = name.into();
        self
    }

    /// The block's name in GLSL.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// The active members, in the order of the struct's fields. As in GL, a storage block lists an
    /// array of structs or of arrays by its first element.
    pub fn members(&self) -> &[MemberInfo] {
        self.listed()
    }

    /// The bytes that a buffer needs: the driver's size, rounded up to 16. With a run-time array, it
    /// is that array's offset; see [`size_for`](Self::size_for).
    #[inline]
    pub fn size(&self) -> usize {
        self.table.size()
    }

    /// The bytes of the block with `len` elements in its run-time array. It saturates, and is never
    /// rounded, since the shader's `length()` follows from it. With no such array it is [`size`](Self::size).
    #[inline]
    pub fn size_for(&self, len: usize) -> usize {
        self.table.size_for(len)
    }

    /// The bytes between the elements of the run-time array, if the program's block has one.
    #[inline]
    pub fn stride(&self) -> Option<usize> {
        self.table.stride()
    }

    /// The binding point that the driver reported, or else the one that the shader's text or
    /// `#[ubo(binding = ...)]` gives.
    pub fn binding(&self) -> Option<u32> {
        self.about.binding
    }

    /// Writes the block's bytes at the start of `out`, padding as zeros, and nothing past them. The
    /// slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline(always)]
    pub fn write(&self, value: &T, out: &mut [u8]) -> Result<(), Error> {
        self.table.write(&self.table.measure(value)?, out)
    }

    /// [`write`](Self::write) into memory that may be uninitialised, such as a mapping of your own.
    /// After `Ok`, every one of the block's bytes is initialised.
    ///
    /// ```
    /// use std::mem::MaybeUninit;
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let mut mapping = [MaybeUninit::uninit(); 16];
    /// Layout::fixed().write_uninit(&Fog { density: 0.5 }, &mut mapping)?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `write`.
    #[inline(always)]
    pub fn write_uninit(&self, value: &T, out: &mut [MaybeUninit<u8>]) -> Result<(), Error> {
        self.table.write(&self.table.measure(value)?, out)
    }

    /// Reads a value back. Inactive parts read as zeros, and skipped fields get their `Default`. A
    /// list is cut to its count, and a run-time array gets as many elements as the slice holds.
    ///
    /// # Errors
    ///
    /// If the slice is too short, a conversion refuses what it holds, a count does not fit its list,
    /// or a field can only be written.
    #[inline]
    pub fn read(&self, bytes: &[u8]) -> Result<T, Error> {
        self.table.read(bytes)
    }

    /// Checks that bytes which are written with this layout are right for the block `label`, whose
    /// layout is `other`.
    pub(super) fn check_against(
        &self,
        other: &Layout<T>,
        label: &BlockLabel,
        by: Compared,
    ) -> Result<(), Error> {
        let ty = type_of::<T>();
        let ours = &self.table;
        let theirs = &other.table;
        let mut differences = reflect::differences(ty, ours.root(), theirs.root(), label, by);
        let our_size = ours.size();
        let their_size = theirs.size();
        if differences.is_empty() && by == Compared::Offsets && ours.size_for(1) < their_size {
            differences
                .push(format!("{our_size} bytes are written, but the program needs {their_size}"));
        }
        if !differences.is_empty() {
            let layout = T::__UBO_OPTIONS.layout;
            let is_declared = layout
                .standard()
                .is_some_and(|standard| Place::by_rules(ty, standard.rules()) == *ours.root());
            let cure = match is_declared {
                true => format!(
                    "`layout({})`, with the struct's order, major axes and offsets",
                    layout.word()
                ),
                false => "in the same way in each program, and not as `packed`".into(),
            };
            differences.push(format!(
                "cure: declare the block {cure}; or write with this program's own `bind_layout`"
            ));
        }
        reflect::mismatch(ty, label, &differences)
    }
}

impl<T> Layout<T> {
    fn listed(&self) -> &[MemberInfo] {
        let About { ty, kind, ref prefix, ref members, .. } = self.about;
        members.get_or_init(|| reflect::list(ty, kind, self.table.root(), prefix))
    }
}

impl<T> Clone for Layout<T> {
    fn clone(&self) -> Self {
        Layout { table: self.table.clone(), about: self.about.clone() }
    }
}

impl<T> PartialEq for Layout<T> {
    fn eq(&self, other: &Self) -> bool {
        self.about.name == other.about.name
            && self.table.size() == other.table.size()
            && self.table.root() == other.table.root()
    }
}

impl<T> fmt::Display for Layout<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let About { ty, kind, ref name, .. } = self.about;
        reflect::print_table(
            f,
            name,
            self.table.size(),
            self.listed(),
            &reflect::unlisted(ty, kind, self.table.root()),
        )
    }
}

impl<T> fmt::Debug for Layout<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layout")
            .field("name", &self.about.name)
            .field("size", &self.table.size())
            .field("stride", &self.table.stride())
            .field("binding", &self.about.binding)
            .field("members", &self.listed())
            .finish()
    }
}
