//! A block as plain data: its text, and its offsets as the specifications give them (OpenGL 4.6,
//! section 7.6.2.2, and WGSL's "Memory Layout"). Nothing here calls ubo's rules.

/// Tells one member from all others, whatever a slip does to its name or its place.
pub type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    F32,
    I32,
    U32,
    /// The last three are only ever a slip on the Rust side.
    F64,
    U16,
    U8,
}

#[derive(Clone, Debug)]
pub enum Type {
    /// A scalar has one column of one row, and a vector has one column.
    Basic {
        scalar: Scalar,
        columns: usize,
        rows: usize,
    },
    /// `None` is a run-time length.
    Array(Box<Type>, Option<usize>),
    Struct(String, Vec<Member>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub id: Id,
    pub name: String,
    pub ty: Type,
    pub is_padding: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    GlUniform,
    GlStorage,
    Wgsl,
    /// WGSL that naga has compiled to SPIR-V with no names.
    StrippedModule,
}

#[derive(Clone, Debug)]
pub struct Shader {
    pub api: Api,
    /// The members of `Subject`, which the Rust struct mirrors.
    pub members: Vec<Member>,
    /// Whether `Subject` is the element of a run-time array, and no block.
    pub is_element: bool,
}

/// Which value a scalar is: the members and the array indices that lead to it, and its place in a
/// vector or a matrix.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meaning {
    pub members: Vec<Id>,
    pub indices: Vec<usize>,
    pub column: usize,
    pub row: usize,
}

/// One scalar that the shader reads.
#[derive(Clone, Debug)]
pub struct Read {
    pub offset: usize,
    pub scalar: Scalar,
    pub meaning: Meaning,
    /// Each member that holds the scalar, outermost first, with its offset.
    pub path: Vec<(String, usize)>,
    /// The offsets at which its vector or column starts and ends.
    pub row: (usize, usize),
}

impl Scalar {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn size(self) -> usize {
        match self {
            Scalar::U8 => 1,
            Scalar::U16 => 2,
            Scalar::F64 => 8,
            _ => 4,
        }
    }
}

impl Api {
    fn is_glsl(self) -> bool {
        matches!(self, Api::GlUniform | Api::GlStorage)
    }

    /// std140 rounds the alignment of an array, a matrix or a struct up to that of a `vec4`.
    fn compound_alignment(self, own: usize) -> usize {
        if self == Api::GlUniform { own.max(16) } else { own }
    }

    pub fn alignment(self, ty: &Type) -> usize {
        match ty {
            Type::Basic { columns: 1, rows, .. } => 4 * rows.next_power_of_two(),
            Type::Basic { rows, .. } => self.compound_alignment(4 * rows.next_power_of_two()),
            Type::Array(element, _) => self.compound_alignment(self.alignment(element)),
            Type::Struct(_, members) => self.struct_alignment(members),
        }
    }

    pub fn struct_alignment(self, members: &[Member]) -> usize {
        self.compound_alignment(members.iter().map(|it| self.alignment(&it.ty)).max().unwrap())
    }

    pub fn size(self, ty: &Type) -> usize {
        match ty {
            Type::Basic { columns: 1, rows, .. } => 4 * rows,
            Type::Basic { columns, .. } => columns * self.alignment(ty),
            Type::Array(element, len) => len.unwrap_or(0) * self.stride(element),
            Type::Struct(_, members) => self.struct_size(members),
        }
    }

    pub fn struct_size(self, members: &[Member]) -> usize {
        let end = self.offsets(members).last().unwrap() + self.size(&members.last().unwrap().ty);
        end.next_multiple_of(self.struct_alignment(members))
    }

    pub fn stride(self, element: &Type) -> usize {
        self.size(element).next_multiple_of(self.compound_alignment(self.alignment(element)))
    }

    pub fn offsets(self, members: &[Member]) -> Vec<usize> {
        let mut end = 0_usize;
        let place = |member: &Member| {
            let offset = end.next_multiple_of(self.alignment(&member.ty));
            end = offset + self.size(&member.ty);
            offset
        };
        members.iter().map(place).collect()
    }
}

impl Shader {
    /// The offset and the stride of the run-time array that ends the block.
    pub fn tail(&self) -> Option<(usize, usize)> {
        let Type::Array(element, None) = &self.members.last()?.ty else { return None };
        Some((*self.api.offsets(&self.members).last()?, self.api.stride(element)))
    }

    /// Whether the API takes a struct of `size` bytes that holds no part of a run-time array.
    pub fn takes(&self, size: usize) -> bool {
        let whole = self.api.struct_size(&self.members);
        match (self.tail(), self.api) {
            (Some((offset, _)), _) => size == offset,
            _ if self.is_element => size == whole,
            (_, Api::GlUniform | Api::Wgsl) => size >= whole,
            (_, Api::GlStorage | Api::StrippedModule) => true,
        }
    }

    /// Every scalar that is no padding, with `tail_len` elements in a run-time array.
    pub fn reads(&self, tail_len: usize) -> Vec<Read> {
        let meaning = Meaning::default();
        let start = Read { offset: 0, scalar: Scalar::F32, meaning, path: Vec::new(), row: (0, 0) };
        self.reads_of(&Type::Struct(String::new(), self.members.clone()), &start, tail_len)
    }

    fn reads_of(&self, ty: &Type, outer: &Read, tail_len: usize) -> Vec<Read> {
        let mut reads = Vec::new();
        match *ty {
            Type::Basic { scalar, columns, rows } => {
                for (column, row) in (0..columns).flat_map(|c| (0..rows).map(move |r| (c, r))) {
                    let start = outer.offset + column * self.api.alignment(ty);
                    let meaning = Meaning { column, row, ..outer.meaning.clone() };
                    let (offset, row) = (start + 4 * row, (start, start + 4 * rows));
                    reads.push(Read { offset, scalar, meaning, row, path: outer.path.clone() });
                }
            }
            Type::Array(ref element, len) => {
                for index in 0..len.unwrap_or(tail_len) {
                    let mut inner = outer.clone();
                    inner.offset += index * self.api.stride(element);
                    inner.meaning.indices.push(index);
                    reads.extend(self.reads_of(element, &inner, tail_len));
                }
            }
            Type::Struct(_, ref members) => {
                let placed = members.iter().zip(self.api.offsets(members));
                for (member, offset) in placed.filter(|(member, _)| !member.is_padding) {
                    let mut inner = outer.clone();
                    inner.offset += offset;
                    inner.meaning.members.push(member.id);
                    inner.path.push((member.name.clone(), inner.offset));
                    reads.extend(self.reads_of(&member.ty, &inner, tail_len));
                }
            }
        }
        reads
    }

    /// GLSL, or else WGSL.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let body = self.body(&self.members, &mut text);
        let variable = "@group(0) @binding(0) var<storage> all";
        let layout = match self.api {
            Api::GlUniform => "layout(std140) uniform",
            _ => "layout(std430) buffer",
        };
        text + &match (self.api.is_glsl(), self.is_element) {
            (true, false) => format!("{layout} Subject {{ {body}}};"),
            (true, true) => {
                format!("struct Subject {{ {body}}};\n{layout} All {{ Subject all[2]; }};")
            }
            (false, false) => format!("struct Subject {{ {body}}}\n{variable}: Subject;"),
            (false, true) => format!("struct Subject {{ {body}}}\n{variable}: array<Subject>;"),
        }
    }

    /// The declarations of `members`. Adds the structs that they use to `text`.
    fn body(&self, members: &[Member], text: &mut String) -> String {
        let declare = |member: &Member| match self.spelled(&member.ty, text) {
            ty if self.api.is_glsl() => format!("{ty} {}; ", member.name),
            ty => format!("{}: {ty}, ", member.name),
        };
        members.iter().map(declare).collect()
    }

    fn spelled(&self, ty: &Type, text: &mut String) -> String {
        let is_glsl = self.api.is_glsl();
        match *ty {
            Type::Basic { scalar, columns, rows } => {
                let (glsl, prefix) = [("float", ""), ("int", "i"), ("uint", "u")][scalar as usize];
                match (columns, rows, is_glsl) {
                    (1, 1, true) => glsl.into(),
                    (1, 1, false) => scalar.name(),
                    (1, _, true) => format!("{prefix}vec{rows}"),
                    (1, _, false) => format!("vec{rows}<{}>", scalar.name()),
                    (.., true) => format!("mat{columns}x{rows}"),
                    (.., false) => format!("mat{columns}x{rows}f"),
                }
            }
            Type::Array(ref element, len) => {
                let element = self.spelled(element, text);
                let len = len.map_or(String::new(), |len| len.to_string());
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                match is_glsl {
                    true => format!("{base}[{len}]{inner}"),
                    false => format!("array<{element}, {len}>").replace(", >", ">"),
                }
            }
            Type::Struct(ref name, ref members) => {
                let body = self.body(members, text);
                *text += &format!("struct {name} {{ {body}}};\n");
                name.clone()
            }
        }
    }
}
