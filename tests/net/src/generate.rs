//! Makes a shader and a right, hand-padded struct from a seed.

use fastrand::Rng;

use crate::host::{self, Field, Intent, Struct};
use crate::shader::{Api, Id, Member, Scalar, Shader, Type};

/// Few enough that many names share a word.
const WORDS: [&str; 24] = [
    "color", "light", "pos", "dir", "view", "proj", "near", "far", "size", "scale", "time", "fog",
    "sun", "tint", "count", "depth", "gain", "bias", "wind", "eye", "mask", "bone", "glow", "edge",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    /// `fog_color` on both sides.
    Equal,
    /// `fogColor` in the shader.
    CamelCase,
    /// `uFogColor` in the shader.
    LeadingU,
    /// `m_fog_color` in the shader.
    Prefixed,
    /// `fog_color_value` in Rust.
    Suffixed,
    /// The Rust structs are tuple structs.
    Tuples,
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub shader: Shader,
    pub rust: Struct,
    pub naming: Naming,
}

pub struct Generator {
    pub random: Rng,
    api: Api,
    naming: Naming,
    /// Each member's name in snake_case, at the index of its id.
    names: Vec<String>,
    /// Numbers the padding and the structs.
    count: usize,
    /// Whether the block's size lets the struct hold a type that Rust aligns to 16.
    takes_aligned_types: bool,
}

impl Pair {
    pub fn is_tuple(&self) -> bool {
        self.naming == Naming::Tuples
    }

    pub fn has_names(&self) -> bool {
        !self.is_tuple() && self.shader.api != Api::StrippedModule
    }
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        use {Api::*, Naming::*};
        let mut random = Rng::with_seed(seed);
        let api = random.choice([GlUniform, GlUniform, GlStorage, Wgsl, Wgsl, StrippedModule]);
        let naming = random.choice([Equal, CamelCase, LeadingU, Prefixed, Suffixed, Tuples]);
        let (api, naming) = (api.unwrap(), naming.unwrap());
        Generator { random, api, naming, names: Vec::new(), count: 0, takes_aligned_types: true }
    }

    pub fn pair(&mut self) -> Pair {
        let api = self.api;
        let mut members = self.members(2);
        let is_element = api != Api::StrippedModule && self.one_in(5);
        if api != Api::GlUniform && !is_element && self.one_in(3) {
            let element = self.element(1);
            members.push(self.member(Type::Array(Box::new(element), None)));
        }
        let shader = Shader { api, members, is_element };
        let size = shader.tail().map_or(api.struct_size(&shader.members), |(offset, _)| offset);
        self.takes_aligned_types = size.is_multiple_of(16);
        let rust = self.mirror("Subject".into(), &shader.members, size);
        Pair { shader, rust, naming: self.naming }
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.random.usize(..count) == 0
    }

    fn next_number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn members(&mut self, depth: usize) -> Vec<Member> {
        let mut members = Vec::new();
        for _ in 0..self.random.usize(1..=2 + 2 * depth) {
            let ty = match self.random.usize(..12) {
                0..2 => Type::Array(Box::new(self.element(depth)), Some(self.random.usize(1..6))),
                2 => {
                    let row = Type::Array(Box::new(self.basic()), Some(self.random.usize(2..4)));
                    Type::Array(Box::new(row), Some(2))
                }
                _ => self.element(depth),
            };
            members.push(self.member(ty));
            if self.one_in(10) {
                members.extend(self.padding_member());
            }
        }
        members
    }

    fn element(&mut self, depth: usize) -> Type {
        match depth > 0 && self.one_in(4) {
            true => Type::Struct(format!("S{}", self.next_number()), self.members(depth - 1)),
            false => self.basic(),
        }
    }

    pub fn basic(&mut self) -> Type {
        if self.one_in(7) {
            let (columns, rows) = (self.random.usize(2..=4), self.random.usize(2..=4));
            return Type::Basic { scalar: Scalar::F32, columns, rows };
        }
        let scalars = [Scalar::F32, Scalar::F32, Scalar::F32, Scalar::U32, Scalar::I32];
        let (scalar, rows) = (self.random.choice(scalars), self.random.choice([1, 1, 1, 2, 3, 4]));
        Type::Basic { scalar: scalar.unwrap(), columns: 1, rows: rows.unwrap() }
    }

    /// A member with a name that no other has.
    pub fn member(&mut self, ty: Type) -> Member {
        let plain = loop {
            let [first, second] = [(); 2].map(|()| self.random.choice(WORDS).unwrap());
            let plain = match self.random.usize(..5) {
                0 | 1 => first.to_string(),
                2 => format!("{first}{}", self.random.usize(..3)),
                _ => format!("{first}_{second}"),
            };
            if first != second && !self.names.contains(&plain) {
                break plain;
            }
        };
        let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
        let camel: String = plain.split('_').map(capital).collect();
        let name = match self.naming {
            Naming::CamelCase => camel[..1].to_lowercase() + &camel[1..],
            Naming::LeadingU => format!("u{camel}"),
            Naming::Prefixed => format!("m_{plain}"),
            _ => plain.clone(),
        };
        self.names.push(plain);
        Member { id: self.names.len() as Id - 1, name, ty, is_padding: false }
    }

    /// `None` in a module with no names, which cannot say that a member is padding.
    pub fn padding_member(&mut self) -> Option<Member> {
        let ty = Type::Basic { scalar: Scalar::U32, columns: 1, rows: 1 };
        let name = format!("pad{}", self.next_number());
        let member = Member { id: Id::MAX, name, ty, is_padding: true };
        Some(member).filter(|_| self.api != Api::StrippedModule)
    }

    pub fn padding_field(&mut self, bytes: usize) -> Field {
        let name = format!("{}{}", ["_pad_", "padding", "_"][self.count % 3], self.next_number());
        let scalar = self.random.choice([Scalar::U8, Scalar::U32, Scalar::F32]).unwrap();
        let ty = host::Type::Scalar(scalar).array(bytes / scalar.size());
        Field {
            name,
            rename: None,
            options: 0,
            ty,
            members: vec![],
            array_levels: 0,
            intent: Intent::Padding,
        }
    }

    /// A struct of at least `size` bytes for `members`.
    fn mirror(&mut self, name: String, members: &[Member], size: usize) -> Struct {
        let api = self.api;
        let has_tail = matches!(members.last().unwrap().ty, Type::Array(_, None));
        let may_align = api.struct_alignment(members) == 16 && self.takes_aligned_types;
        let real = members.iter().zip(api.offsets(members)).filter(|(it, _)| !it.is_padding);
        let mut real: Vec<(&Member, usize)> = real.collect();
        if has_tail && self.one_in(3) {
            real.pop();
        }
        let mut mirror = Struct { name, fields: Vec::new() };
        let (mut rest, mut end) = (&real[..], 0);
        while let [(member, offset), others @ ..] = rest {
            let room = others.first().map_or(size, |(_, next)| *next) - offset;
            let (used, fields) = match self.merged(rest) {
                Some((used, field)) => (used, vec![field]),
                None => (1, self.fields(member, room, may_align && offset % 16 == 0)),
            };
            // Rust adds some padding by itself.
            let is_implicit = usize::next_multiple_of(end, fields[0].ty.alignment()) == *offset;
            if end < *offset && !(is_implicit && self.random.bool()) {
                mirror.fields.push(self.padding_field(offset - end));
            }
            end = offset + fields.iter().map(|field| field.ty.size()).sum::<usize>();
            mirror.fields.extend(fields);
            rest = &rest[used..];
        }
        if end < size {
            mirror.fields.push(self.padding_field(size - end));
        }
        self.regroup(&mut mirror);
        mirror
    }

    fn field_name(&self, member: &Member) -> String {
        let suffix = if self.naming == Naming::Suffixed { "_value" } else { "" };
        format!("{}{suffix}", self.names[member.id as usize])
    }

    /// Sometimes, one field for the first two of `members`, and how many members that is.
    fn merged(&mut self, members: &[(&Member, usize)]) -> Option<(usize, Field)> {
        let [(first, start), (second, next), ..] = members else { return None };
        let (
            &Type::Basic { scalar, columns: 1, rows: first_rows },
            &Type::Basic { scalar: other, columns: 1, rows: second_rows },
        ) = (&first.ty, &second.ty)
        else {
            return None;
        };
        let len = first_rows + second_rows;
        let name = format!("{}_and_{}", self.names[first.id as usize], self.field_name(second));
        if scalar != other || len > 4 || start + 4 * first_rows != *next || self.random.bool() {
            return None;
        }
        let rows = (0..first_rows).map(|row| (first.id, row));
        let rows = rows.chain((0..second_rows).map(|row| (second.id, row))).collect();
        let (ty, intent) =
            (self.vector(scalar, len, false), Intent::Rows { rows, column_len: len });
        Some((
            2,
            Field { name, rename: None, options: 0, ty, members: vec![], array_levels: 0, intent },
        ))
    }

    /// The fields for `member`, which may fill `room` bytes, and be aligned to 16 if `may_align`.
    pub fn fields(&mut self, member: &Member, room: usize, may_align: bool) -> Vec<Field> {
        let field = self.field(member, &member.ty, room, may_align);
        match (&member.ty, &field.ty) {
            // One field for each scalar of a vector.
            (&Type::Basic { scalar, columns: 1, rows: rows @ 2.. }, _) if self.one_in(8) => {
                let part = |row: usize| Field {
                    name: format!("{}_{}", field.name, ["x", "y", "z", "w"][row]),
                    ty: host::Type::Scalar(scalar),
                    intent: Intent::Rows { rows: vec![(member.id, row)], column_len: 1 },
                    ..field.clone()
                };
                (0..rows).map(part).collect()
            }
            // The fields of a nested struct in its place, if they then lie where they did.
            (_, host::Type::Struct(inner)) if inner.alignment() <= 4 && self.one_in(3) => {
                let prefix = format!("{}_", field.name);
                let prefix = if self.random.bool() { &prefix } else { "" };
                let flat = |own: &Field| match own.intent {
                    Intent::Padding => own.clone(),
                    _ => Field {
                        name: format!("{prefix}{}", own.name),
                        members: [&field.members[..], &own.members].concat(),
                        ..own.clone()
                    },
                };
                inner.fields.iter().map(flat).collect()
            }
            _ => vec![field],
        }
    }

    /// A field for `ty`, which is the type of `member` or an element inside it.
    fn field(&mut self, member: &Member, ty: &Type, room: usize, may_align: bool) -> Field {
        let name = self.field_name(member);
        let make = |ty, members, intent| Field {
            name,
            rename: None,
            options: 0,
            ty,
            members,
            array_levels: 0,
            intent,
        };
        match *ty {
            Type::Array(ref element, len) => {
                let stride = self.api.stride(element);
                let mut field = match **element {
                    // The element has to fill its stride.
                    Type::Basic { scalar, columns: 1, rows } if 4 * rows < stride => {
                        let rows = (0..rows).map(|row| (member.id, row)).collect();
                        let intent = Intent::Rows { rows, column_len: 4 };
                        make(self.vector(scalar, 4, may_align), vec![], intent)
                    }
                    _ => {
                        self.field(member, element, stride, may_align && stride.is_multiple_of(16))
                    }
                };
                field.ty = field.ty.array(len.unwrap_or_else(|| self.random.usize(1..5)));
                field.array_levels += 1;
                field
            }
            Type::Struct(ref name, ref members) => {
                let name = format!("{}{name}", if self.random.bool() { "Gpu" } else { "" });
                let inner = self.mirror(name, members, self.api.struct_size(members));
                make(host::Type::Struct(inner), vec![member.id], Intent::Inner)
            }
            Type::Basic { scalar, columns, rows } => {
                let (ty, column_len) = match columns {
                    1 if rows == 3 && room >= 16 && self.random.bool() => {
                        match may_align && scalar == Scalar::F32 && self.random.bool() {
                            true => (host::Type::math("Vec3A").unwrap(), 3),
                            false => (self.vector(scalar, 4, may_align), 4),
                        }
                    }
                    1 => (self.vector(scalar, rows, may_align), rows),
                    _ => self.matrix(columns, rows, self.api.alignment(ty) / 4, may_align),
                };
                let rows = (0..rows).map(|row| (member.id, row)).collect();
                make(ty, vec![], Intent::Rows { rows, column_len })
            }
        }
    }

    fn vector(&mut self, scalar: Scalar, len: usize, may_align: bool) -> host::Type {
        let is_math = scalar == Scalar::F32 && (len < 4 || may_align) && self.random.bool();
        match len {
            1 => host::Type::Scalar(scalar),
            _ if is_math => host::Type::math(&format!("Vec{len}")).unwrap(),
            _ => host::Type::Scalar(scalar).array(len),
        }
    }

    /// A type for a matrix whose columns are `len` floats apart, and the scalars in its columns.
    fn matrix(
        &mut self,
        columns: usize,
        rows: usize,
        len: usize,
        may_align: bool,
    ) -> (host::Type, usize) {
        let math = |name| host::Type::math(name).unwrap();
        match (self.random.usize(..3), columns, rows, len) {
            (0, 2, 2, 2) if may_align => (math("Mat2"), 2),
            (0, 3, 3, _) if may_align => (math("Mat3A"), 3),
            (0, 4, _, 4) if may_align => (math("Mat4"), 4),
            (1, ..) => (host::Type::Scalar(Scalar::F32).array(columns * len), len),
            _ => (self.vector(Scalar::F32, len, may_align).array(columns), len),
        }
    }

    /// Sometimes moves a few fields into a struct that the shader does not have.
    fn regroup(&mut self, holder: &mut Struct) {
        let start = self.random.usize(..holder.fields.len());
        let end = self.random.usize(start + 1..=holder.fields.len());
        let number = self.next_number();
        let group = Struct { name: format!("G{number}"), fields: holder.fields[start..end].into() };
        let has_values = group.fields.iter().any(|field| field.intent != Intent::Padding);
        let is_aligned = holder.offsets()[start].is_multiple_of(4);
        if group.alignment() == 4 && is_aligned && has_values && self.one_in(3) {
            let field = Field {
                name: format!("group{number}"),
                rename: None,
                options: 0,
                ty: host::Type::Struct(group),
                members: vec![],
                array_levels: 0,
                intent: Intent::Inner,
            };
            holder.fields.splice(start..end, [field]);
        }
    }
}
