//! Turns a module's struct types into `Record`s. The id of an `OpTypeStruct` goes in, and its
//! members come out with their names, types, offsets and strides.
//!
//! The offsets and strides are those of the decorations `Offset`, `ArrayStride` and `MatrixStride`,
//! and a member that lacks one is an error. Array lengths come from `constants`, and `dialect`
//! removes what a compiler added. A struct inside another is read once, and is shared by all that
//! hold it.

use ubo_layout::{Basic, Scalar};

use super::codes::{class, op};
use super::constants::SpirvConstants;
use super::dialect::{SpirvDialect, without_namespace};
use super::errors::UnreadableSpirvBlock;
use super::module::SpirvModule;
use crate::block::ShaderEntry;
use crate::limits::TYPE_NESTING;
use crate::prelude::*;
use crate::{Declaration, Declared, DeclaredBlock, Entry, Handle, Location, Record, Result};

/// The struct types of one module, with all that is needed to read them.
pub(crate) struct SpirvTypes<'a> {
    pub module: &'a SpirvModule<'a>,
    pub constants: &'a SpirvConstants<'a>,
    pub dialect: SpirvDialect,
    pub at: &'a Location,
    /// The ids of the types that are members or elements of others, sorted.
    pub inner: Vec<u32>,
    /// The structs among `inner`. A struct that is in no block has no offsets, so its entry is an
    /// error, which nobody asks for.
    structs: BTreeMap<u32, Result<Arc<Record>>>,
}

impl<'a> SpirvTypes<'a> {
    /// Reads each struct that another type holds. Inner structs come first in a module, so this
    /// needs no recursion, and cannot meet a cycle.
    pub fn new(
        module: &'a SpirvModule<'a>,
        constants: &'a SpirvConstants<'a>,
        dialect: SpirvDialect,
        at: &'a Location,
    ) -> SpirvTypes<'a> {
        let mut inner = Vec::new();
        for (_, opcode, operands) in module.types() {
            match opcode {
                op::TYPE_STRUCT => inner.extend(operands),
                op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY => inner.extend(operands.first()),
                _ => {}
            }
        }
        inner.sort_unstable();
        inner.dedup();

        let mut types =
            SpirvTypes { module, constants, dialect, at, inner, structs: BTreeMap::new() };
        for &id in &module.structs {
            if types.inner.binary_search(&id).is_ok() {
                types.structs.insert(id, types.record(id).map(Arc::new));
            }
        }
        types
    }

    /// The name of the type `id`, without the compiler's affixes.
    pub fn name(&self, id: u32) -> Arc<str> {
        let name = self.module.name(id, None);
        let plain = self.dialect.type_name(&name);
        if plain.len() == name.len() { name } else { plain.into() }
    }

    /// The entries for `Shader::structs`: the structs inside other types that have a name and
    /// offsets, and that are neither blocks nor a compiler's wrappers.
    pub fn named_structs(&self) -> Vec<ShaderEntry> {
        let each = self.structs.iter().filter_map(|(&id, record)| {
            // A struct that is in no block has no `Offset` on its first member.
            self.module.decorations(id, Some(0)).offset?;
            let is_block = self.module.decorations(id, None).is_block;
            let name = Some(self.name(id)).filter(|name| !is_block && !name.is_empty())?;
            (!self.dialect.is_wrapper(&name)).then(|| match record.clone() {
                Ok(record) => Entry::of_struct(DeclaredBlock::of_struct(record, None, None)),
                Err(fault) => {
                    Entry::named(name, ubo_layout::BlockKind::Storage, self.at.clone(), Err(fault))
                }
            })
        });
        each.collect()
    }

    /// Makes a checked record of `members`, which have their offsets and strides. If its `name` is
    /// in a namespace, the name without that finds it too.
    pub fn placed(&self, name: Arc<str>, members: Vec<Declaration>) -> Result<Record> {
        let mut record = Record::checked(name, self.at.clone(), members, true)?.placed()?;
        record.plain_name = without_namespace(&record.name).map(Arc::from);
        record.is_surely_mangled = record.plain_name.is_some();
        Ok(record)
    }

    /// Reads the struct type `id`. A member with no name is called `_m0`, `_m1` and so on, by its
    /// index.
    pub fn record(&self, id: u32) -> Result<Record> {
        let module = self.module;
        let types = module.ty(id).map_or(&[][..], |(_, members)| members);
        let names: Vec<_> = (0..types.len() as u32).map(|at| module.name(id, Some(at))).collect();
        let mut members = Vec::with_capacity(types.len());
        let mut taken: Option<BTreeSet<&str>> = None;
        for ((index, &ty), name) in (0..).zip(types).zip(&names) {
            // HLSL allows an empty struct, which takes no byte.
            if let Some((op::TYPE_STRUCT, [])) = module.ty(ty) {
                continue;
            }

            // Slang starts the integer that holds bit fields with a `$`, which no Rust name has.
            let mut member_name: Arc<str> = match name.strip_prefix('$') {
                _ if name.is_empty() => format!("_m{index}").into(),
                plain => plain.map_or(name.clone(), Arc::from),
            };
            // A name that was made up or changed must not be another member's.
            let all_names = || names.iter().map(|name| &**name).collect();
            while member_name != *name
                && taken.get_or_insert_with(all_names).contains(&*member_name)
            {
                member_name = format!("{member_name}_").into();
            }

            let member = self.member(id, index, member_name, ty)?;
            members.push(Declaration { is_nameless: name.is_empty(), ..member });
        }

        if members.iter().any(|member| member.is_nameless) {
            // Without names, only the order of the bytes can pair members with fields.
            members.sort_by_key(|member| member.spacing.offset);
        }
        self.placed(self.name(id), members)
    }

    /// Reads the member at `index` of the struct `owner`. `ty` is the id of the member's type.
    fn member(&self, owner: u32, index: u32, name: Arc<str>, ty: u32) -> Result<Declaration> {
        let (module, at) = (self.module, self.at.clone());
        let decorations = module.decorations(owner, Some(index));
        let lacks = |decoration| {
            let (name, at) = (name.clone(), at.clone());
            UnreadableSpirvBlock::Undecorated { name, at, decoration }
        };
        let mut member = Declaration::new(name.clone(), Declared::Unknown(0));
        member.at = at.clone();
        member.spacing.offset = decorations.offset.ok_or_else(|| lacks("Offset"))? as usize;

        // Go down through the array levels, outermost first.
        let (mut ty, mut lengths) = (ty, Vec::new());
        while let Some((element, len)) = module.array(ty) {
            if lengths.len() == TYPE_NESTING {
                return Err(UnreadableSpirvBlock::TooDeep { name, at, limit: TYPE_NESTING }.into());
            }
            lengths.push(len.map(|len| self.length(&mut member, len)).transpose()?);
            let stride = module.decorations(ty, None).array_stride;
            member.spacing.strides.push(stride.ok_or_else(|| lacks("ArrayStride"))? as usize);
            ty = element;
        }

        let unknown = || UnreadableSpirvBlock::UnknownType { name: name.clone(), at: at.clone() };
        let innermost = match module.ty(ty) {
            Some((op::TYPE_STRUCT, _)) => match self.structs.get(&ty) {
                Some(record) => Declared::Struct(record.clone()?),
                None => return Err(UnreadableSpirvBlock::DeclaredLater { name, at }.into()),
            },
            Some((
                op::TYPE_POINTER | op::TYPE_UNTYPED_POINTER_KHR,
                [class::PHYSICAL_STORAGE_BUFFER, ..],
            )) => {
                let name = self.pointee(ty).map(|id| self.name(id)).filter(|it| !it.is_empty());
                Declared::handle(Handle::Named(name.unwrap_or_else(|| "pointer".into())))
            }
            Some((op::TYPE_MATRIX, &[column, columns @ 2..=4])) => {
                let stride = decorations.matrix_stride.ok_or_else(|| lacks("MatrixStride"))?;
                let row_major = decorations.row_major.ok_or_else(|| lacks("ColMajor"))?;
                let column = module
                    .vector(column)
                    .filter(|&(scalar, rows)| scalar.has_matrices() && rows > 1);
                let (scalar, rows) = column.ok_or_else(unknown)?;
                if row_major && self.dialect.language.is_none() {
                    return Err(UnreadableSpirvBlock::UnknownLanguage { name, at }.into());
                }
                member.spacing.matrix_stride = stride as usize;
                self.dialect.matrix(&mut member, Basic::new(scalar, columns as u8, rows), row_major)
            }
            // SPIR-V's `bool` has no size, so a block stores an integer instead.
            _ => match module.vector(ty).ok_or_else(unknown)? {
                (Scalar::Bool, _) => return Err(unknown().into()),
                (scalar, rows) => Declared::basic(Basic::new(scalar, 1, rows)),
            },
        };

        member.ty = innermost.arrays(&lengths);
        self.dialect.unwrap(&mut member);
        Ok(member)
    }

    /// The length of an array level of `member`, which is the constant `id`. If that depends on a
    /// specialization constant, `member` notes which.
    fn length(&self, member: &mut Declaration, id: u32) -> Result<usize> {
        let (name, at) = (member.name.clone(), self.at.clone());
        let Some(value) = self.constants.scalar(id).cloned() else {
            return Err(UnreadableSpirvBlock::UnknownLength { name, at }.into());
        };
        member.specialized_by = member.specialized_by.take().or(value.specialized_by.clone());
        let fault = match (value.number.map(|number| number.whole()), value.specialized_by) {
            // The limit on a block's scalars refuses a length that is too large.
            (Some(len @ 1..), _) => return Ok(len.min(i32::MAX.into()) as usize),
            (Some(len), Some(constant)) => {
                UnreadableSpirvBlock::SpecializedLength { name, at, len, constant }
            }
            (Some(len), None) => UnreadableSpirvBlock::Length { name, at, len },
            (None, _) => UnreadableSpirvBlock::UndefinedLength { name, at },
        };
        Err(fault.into())
    }

    /// The struct that an address of type `pointer` leads to, if its author wrote one.
    pub fn pointee(&self, pointer: u32) -> Option<u32> {
        let (class::PHYSICAL_STORAGE_BUFFER, id) = self.module.pointer(pointer)? else {
            return None;
        };
        self.is_authors_struct(id).then_some(id)
    }

    /// Whether the type `id` is a struct, and not one of the wrappers that Slang makes up.
    pub fn is_authors_struct(&self, id: u32) -> bool {
        let is_wrapper = || self.dialect.is_slang && self.dialect.is_wrapper(&self.name(id));
        matches!(self.module.ty(id), Some((op::TYPE_STRUCT, _))) && !is_wrapper()
    }
}
