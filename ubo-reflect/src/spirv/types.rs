//! From a module's types to placed structs.

use crate::{Declaration, Declared, Location, Record};
use ubo_layout::{Basic, Scalar};

use crate::prelude::*;
use crate::spirv::constants::Constants;
use crate::spirv::dialect::Dialect;
use crate::spirv::module::{Module, class, op};
use crate::spirv::{Result, limits};

pub(crate) struct Types<'a> {
    module: &'a Module<'a>,
    constants: &'a Constants<'a>,
    at: &'a Location,
    pub dialect: Dialect,
    /// `None` while a struct is being converted.
    structs: BTreeMap<u32, Option<Result<Arc<Record>>>>,
    /// The structs that members point to, in the order in which they were met.
    pub pointees: Vec<u32>,
}

impl<'a> Types<'a> {
    pub fn new(
        module: &'a Module<'a>,
        constants: &'a Constants<'a>,
        at: &'a Location,
    ) -> Types<'a> {
        Types {
            module,
            constants,
            at,
            dialect: Dialect::of(module),
            structs: BTreeMap::new(),
            pointees: Vec::new(),
        }
    }

    pub fn name(&self, id: u32) -> Arc<str> {
        self.dialect.type_name(&self.module.name(id, None)).into()
    }

    /// `depth` counts the structs around it.
    fn structure(&mut self, id: u32, depth: usize) -> Result<Arc<Record>> {
        match self.structs.get(&id) {
            Some(Some(known)) => return known.clone(),
            Some(None) => {
                return Err(self.corrupt(&self.name(id), "holds itself, in a cycle of types"));
            }
            None if depth > limits::NESTING => return Err(self.too_deep(&self.name(id))),
            None => {}
        }
        self.structs.insert(id, None);
        let converted = self.convert(id, depth).map(Arc::new);
        self.structs.insert(id, Some(converted.clone()));
        converted
    }

    /// The same for a block, which no other struct holds.
    pub fn body(&mut self, id: u32) -> Result<Record> {
        self.convert(id, 0)
    }

    fn convert(&mut self, id: u32, depth: usize) -> Result<Record> {
        let types = self.module.ty(id).map_or(&[][..], |(_, members)| members);
        let names: Vec<Arc<str>> =
            (0..types.len() as u32).map(|index| self.module.name(id, Some(index))).collect();
        let taken: BTreeSet<&str> = names.iter().map(|name| &**name).collect();
        let mut members = Vec::with_capacity(types.len().min(crate::limits::MEMBERS));
        for ((index, &ty), name) in (0..).zip(types).zip(&names) {
            let is_nameless = name.is_empty();
            let name = if is_nameless { made_up_name(index, &taken) } else { name.clone() };
            members.push(Declaration { is_nameless, ..self.member(id, index, name, ty, depth)? });
        }
        if taken.contains("") {
            // They are matched in order, and a Rust struct has the order of its bytes.
            members.sort_by_key(|member| member.spacing.offset);
        }
        Ok(Record::checked(self.name(id), self.at.clone(), members, true)?.placed()?)
    }

    fn member(
        &mut self,
        owner: u32,
        index: u32,
        name: Arc<str>,
        mut ty: u32,
        depth: usize,
    ) -> Result<Declaration> {
        let decorations = self.module.decorations(owner, Some(index));
        let lacks = |what: &str| self.corrupt(&name, &format!("has no `{what}` decoration"));
        let mut member = Declaration::new(name.clone(), Declared::Unknown(0));
        let mut lengths = Vec::new();
        member.at = self.at.clone();
        member.spacing.offset = decorations.offset.ok_or_else(|| lacks("Offset"))? as usize;
        while let Some((op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, [element, len @ ..])) =
            self.module.ty(ty)
        {
            if lengths.len() > limits::NESTING {
                return Err(self.too_deep(&name));
            }
            let len = len.first().map(|len| self.length(&mut member, *len)).transpose()?;
            lengths.push(len);
            member.spacing.strides.push(
                self.module
                    .decorations(ty, None)
                    .array_stride
                    .ok_or_else(|| lacks("ArrayStride"))? as usize,
            );
            ty = *element;
        }
        let base = match self.module.ty(ty) {
            Some((op::TYPE_STRUCT, _)) => Declared::Struct(self.structure(ty, depth + 1)?),
            Some((
                op::TYPE_POINTER | op::TYPE_UNTYPED_POINTER,
                [class::PHYSICAL, pointee @ ..],
            )) => self.pointer(pointee.first().copied()),
            Some((op::TYPE_MATRIX, &[column, columns @ 2..=4])) => {
                member.spacing.matrix_stride =
                    decorations.matrix_stride.ok_or_else(|| lacks("MatrixStride"))? as usize;
                let row_major =
                    decorations.row_major.ok_or_else(|| lacks("ColMajor` or `RowMajor"))?;
                let column =
                    self.vector(column).filter(|&(scalar, rows)| rows > 1 && scalar.has_matrices());
                let (scalar, rows) = column.ok_or_else(|| self.unknown_type(&name))?;
                member.spacing.row_major = row_major != self.dialect.transposes;
                match self.dialect.transposes {
                    true => Declared::basic(Basic::new(scalar, rows, columns as u8)),
                    false => Declared::basic(Basic::new(scalar, columns as u8, rows)),
                }
            }
            _ => self
                .vector(ty)
                .map(|(scalar, rows)| Declared::basic(Basic::new(scalar, 1, rows)))
                .ok_or_else(|| self.unknown_type(&name))?,
        };
        member.ty = base.arrays(&lengths);
        self.dialect.unwrap(&mut member);
        member.row_major = member.spacing.row_major;
        Ok(member)
    }

    fn length(&self, member: &mut Declaration, id: u32) -> Result<usize> {
        let value = self.constants.values.get(&id);
        member.specialized_by =
            member.specialized_by.take().or(value.and_then(|value| value.specialized_by.clone()));
        match (value.and_then(|value| value.bits), &member.specialized_by) {
            (Some(len @ 1..=0x7FFF_FFFF), _) => Ok(len as usize),
            (Some(len), Some(constant)) => Err(format!(
                "`{}` in {} gets the length {} from `{constant}`: specialize it to give 1 or more",
                member.name, self.at, len as i32
            )),
            _ => Err(self
                .corrupt(&member.name, "has an array length that is no positive integer constant")),
        }
    }

    fn pointer(&mut self, pointee: Option<u32>) -> Declared {
        let pointee =
            pointee.filter(|&id| matches!(self.module.ty(id), Some((op::TYPE_STRUCT, _))));
        self.pointees.extend(pointee);
        Declared::handle(crate::Handle::Named(
            pointee
                .map(|id| self.name(id))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| "pointer".into()),
        ))
    }

    /// A scalar or a vector, and its number of components.
    fn vector(&self, ty: u32) -> Option<(Scalar, u8)> {
        let (ty, rows) = match self.module.ty(ty)? {
            (op::TYPE_VECTOR, &[component, rows @ 2..=4]) => (component, rows as u8),
            _ => (ty, 1),
        };
        let scalar = match self.module.ty(ty)? {
            (op::TYPE_FLOAT, [16]) => Scalar::Float16,
            (op::TYPE_FLOAT, [32]) => Scalar::Float,
            (op::TYPE_FLOAT, [64]) => Scalar::Double,
            (op::TYPE_INT, [8, 0]) => Scalar::Uint8,
            (op::TYPE_INT, [8, 1]) => Scalar::Int8,
            (op::TYPE_INT, [16, 0]) => Scalar::Uint16,
            (op::TYPE_INT, [16, 1]) => Scalar::Int16,
            (op::TYPE_INT, [32, 0]) => Scalar::Uint,
            (op::TYPE_INT, [32, 1]) => Scalar::Int,
            (op::TYPE_INT, [64, 0]) => Scalar::Uint64,
            (op::TYPE_INT, [64, 1]) => Scalar::Int64,
            _ => return None,
        };
        Some((scalar, rows))
    }

    fn corrupt(&self, name: &str, what: &str) -> String {
        format!(
            "`{name}` in {} {what}, so it is no valid SPIR-V: compile the shader again",
            self.at
        )
    }

    fn too_deep(&self, name: &str) -> String {
        format!(
            "`{name}` in {} nests past the limit of {} types, or lies on a cycle of them: make it smaller",
            self.at,
            limits::NESTING
        )
    }

    fn unknown_type(&self, name: &str) -> String {
        format!(
            "`{name}` in {} has a type that no Rust type stands for: use a scalar, a vector or a matrix of 8 to 64 bits",
            self.at
        )
    }
}

/// A name for the nameless member `index` that no other member has.
fn made_up_name(index: u32, taken: &BTreeSet<&str>) -> Arc<str> {
    let mut name = format!("_m{index}");
    while taken.contains(&*name) {
        name.push('_');
    }
    name.into()
}
