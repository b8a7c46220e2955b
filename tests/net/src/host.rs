//! A `#[repr(C)]` struct as plain data: its text, its offsets, and the value that its author meant
//! each scalar to be.

use crate::shader::{Id, Meaning, Scalar};

#[derive(Clone, Debug)]
pub enum Type {
    Scalar(Scalar),
    /// A type of glam, which has `columns` of `rows` floats.
    Math {
        name: &'static str,
        columns: usize,
        rows: usize,
    },
    Array(Box<Type>, usize),
    Struct(Struct),
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub rename: Option<String>,
    /// The flags of `OwnField` for its other options. Only the test of any input gives it some.
    pub options: u8,
    pub ty: Type,
    /// The members that lead from those of the field's struct to what the field mirrors.
    pub members: Vec<Id>,
    /// How many of the outer array levels of `ty` are arrays in the shader too.
    pub array_levels: usize,
    pub intent: Intent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Padding,
    /// The field is a struct, or an array of them, whose own fields say more.
    Inner,
    /// What each scalar of one column is for: a member and its row. A column is `column_len`
    /// scalars apart from the next, and those past the list hold no value.
    Rows {
        rows: Vec<(Id, usize)>,
        column_len: usize,
    },
    /// The field was pasted from a cure, so it is for the member of this name, if there are names.
    Pasted(String),
}

/// One scalar of the struct that is in no padding field.
#[derive(Clone, Debug)]
pub struct Written {
    pub offset: usize,
    pub scalar: Scalar,
    /// `None` in the spare end of a row, and in a pasted field.
    pub meaning: Option<Meaning>,
    pub intent: Intent,
    /// Each field that holds the scalar, outermost first, with its offset.
    pub path: Vec<(String, usize)>,
    /// The offsets at which its innermost array, vector or column starts and ends.
    pub row: (usize, usize),
    /// Whether that is an array, and no type of glam.
    pub is_in_array: bool,
}

/// glam's types with their columns and rows.
pub const MATH: [(&str, usize, usize); 8] = [
    ("Vec2", 1, 2),
    ("Vec3", 1, 3),
    ("Vec3A", 1, 3),
    ("Vec4", 1, 4),
    ("Mat2", 2, 2),
    ("Mat3", 3, 3),
    ("Mat3A", 3, 3),
    ("Mat4", 4, 4),
];

impl Type {
    pub fn array(self, len: usize) -> Type {
        Type::Array(Box::new(self), len)
    }

    pub fn math(name: &str) -> Option<Type> {
        let &(name, columns, rows) = MATH.iter().find(|(own, ..)| *own == name)?;
        Some(Type::Math { name, columns, rows })
    }

    pub fn alignment(&self) -> usize {
        match self {
            Type::Scalar(scalar) => scalar.size(),
            Type::Math { name: "Vec2" | "Vec3" | "Mat3", .. } => 4,
            Type::Math { .. } => 16,
            Type::Array(element, _) => element.alignment(),
            Type::Struct(inner) => inner.alignment(),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Type::Scalar(scalar) => scalar.size(),
            Type::Math { name, columns, .. } if name.ends_with('A') => 16 * columns,
            Type::Math { columns, rows, .. } => 4 * columns * rows,
            Type::Array(element, len) => len * element.size(),
            Type::Struct(inner) => inner.size(),
        }
    }

    pub fn inner_struct(&mut self) -> Option<&mut Struct> {
        match self {
            Type::Array(element, _) => element.inner_struct(),
            Type::Struct(inner) => Some(inner),
            _ => None,
        }
    }

    /// Adds the structs that the type uses to `text`.
    fn spelled(&self, is_tuple: bool, text: &mut String) -> String {
        match self {
            Type::Scalar(scalar) => scalar.name(),
            Type::Math { name, .. } => format!("glam::{name}"),
            Type::Array(element, len) => format!("[{}; {len}]", element.spelled(is_tuple, text)),
            Type::Struct(inner) => {
                *text += &inner.text(is_tuple);
                inner.name.clone()
            }
        }
    }
}

impl Field {
    /// The name that the check sees. In a tuple struct, only padding and pasted fields have one.
    pub fn seen_name(&self, is_tuple: bool) -> &str {
        let is_unnamed = is_tuple && matches!(self.intent, Intent::Inner | Intent::Rows { .. });
        self.rename.as_deref().unwrap_or(if is_unnamed { "" } else { &self.name })
    }
}

impl Struct {
    pub fn alignment(&self) -> usize {
        self.fields.iter().map(|field| field.ty.alignment()).max().unwrap_or(1)
    }

    pub fn offsets(&self) -> Vec<usize> {
        let mut end = 0_usize;
        let place = |field: &Field| {
            let offset = end.next_multiple_of(field.ty.alignment());
            end = offset + field.ty.size();
            offset
        };
        self.fields.iter().map(place).collect()
    }

    /// The struct of this name: this one, or one at any depth inside it.
    pub fn find(&mut self, name: &str) -> Option<&mut Struct> {
        if self.name == name {
            return Some(self);
        }
        self.fields.iter_mut().find_map(|field| field.ty.inner_struct()?.find(name))
    }

    pub fn size(&self) -> usize {
        let ends = self.offsets().into_iter().zip(&self.fields).map(|(at, it)| at + it.ty.size());
        ends.max().unwrap_or(0).next_multiple_of(self.alignment())
    }

    /// This struct on one line, followed by the structs that it uses.
    pub fn text(&self, is_tuple: bool) -> String {
        let mut others = String::new();
        let declare = |field: &Field| {
            let ty = field.ty.spelled(is_tuple, &mut others);
            let own = if is_tuple { "" } else { &field.name };
            let rename = match field.seen_name(is_tuple) {
                seen if seen == own => String::new(),
                seen => format!("#[ubo(rename = {seen:?})] "),
            };
            if is_tuple { format!("{rename}{ty}, ") } else { format!("{rename}{own}: {ty}, ") }
        };
        let fields: String = self.fields.iter().map(declare).collect();
        let body = if is_tuple { format!("({fields});") } else { format!("{{ {fields}}}") };
        format!("#[repr(C)] #[derive(MatchesShader)] struct {} {body} {others}", self.name)
    }

    pub fn written(&self, is_tuple: bool) -> Vec<Written> {
        let mut all = Vec::new();
        self.write(is_tuple, (0, &Meaning::default(), &[]), &mut all);
        all
    }

    fn write(&self, is_tuple: bool, (start, outer, path): Context, all: &mut Vec<Written>) {
        for (field, offset) in self.fields.iter().zip(self.offsets()) {
            let mut meaning = outer.clone();
            meaning.members.extend(&field.members);
            let path = [path, &[(field.seen_name(is_tuple).into(), start + offset)]].concat();
            if field.intent != Intent::Padding {
                let writer = Writer { field, is_tuple, path: &path };
                writer.write(&field.ty, start + offset, &meaning, field.array_levels, all);
            }
        }
    }
}

/// The offset, the meaning and the path of what holds a struct.
type Context<'a> = (usize, &'a Meaning, &'a [(String, usize)]);

/// Lists the scalars of one field.
struct Writer<'a> {
    field: &'a Field,
    is_tuple: bool,
    path: &'a [(String, usize)],
}

impl Writer<'_> {
    fn write(
        &self,
        ty: &Type,
        at: usize,
        meaning: &Meaning,
        levels: usize,
        all: &mut Vec<Written>,
    ) {
        let first = all.len();
        match ty {
            Type::Struct(inner) => {
                // A step with no name tells the elements of an array apart.
                let path = [self.path, &[(String::new(), at)]].concat();
                return inner.write(self.is_tuple, (at, meaning, &path), all);
            }
            Type::Array(element, len) => {
                for index in 0..*len {
                    let mut meaning = meaning.clone();
                    meaning.indices.extend((levels > 0).then_some(index));
                    let at = at + index * element.size();
                    self.write(element, at, &meaning, levels.saturating_sub(1), all);
                }
                if let Type::Scalar(_) = **element {
                    for written in &mut all[first..] {
                        (written.row, written.is_in_array) = ((at, at + ty.size()), true);
                    }
                }
            }
            Type::Scalar(scalar) => all.push(self.scalar(*scalar, at, (at, at + scalar.size()))),
            Type::Math { columns, rows, .. } => {
                for start in (at..at + ty.size()).step_by(ty.size() / columns) {
                    let row = (start, start + 4 * rows);
                    all.extend(
                        (row.0..row.1).step_by(4).map(|at| self.scalar(Scalar::F32, at, row)),
                    );
                }
            }
        }
        // A value that is one vector or matrix of the shader gives its scalars their meaning. The
        // outermost such value has the last word.
        if let (0, Intent::Rows { rows, column_len }) = (levels, &self.field.intent) {
            for (index, written) in all[first..].iter_mut().enumerate() {
                written.meaning = rows.get(index % column_len).map(|&(member, row)| Meaning {
                    members: [&meaning.members[..], &[member]].concat(),
                    indices: meaning.indices.clone(),
                    column: index / column_len,
                    row,
                });
            }
        }
    }

    fn scalar(&self, scalar: Scalar, offset: usize, row: (usize, usize)) -> Written {
        let (intent, path) = (self.field.intent.clone(), self.path.to_vec());
        Written { offset, scalar, meaning: None, intent, path, row, is_in_array: false }
    }
}
