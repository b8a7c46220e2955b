//! Blocks to test: real engines' from the fixture, and seeded random ones.

use fastrand::Rng;
use serde_json::Value;

/// The length that tests give an array of run-time length.
pub const TAIL_LEN: usize = 3;

#[derive(Clone)]
pub struct Shape {
    pub id: String,
    pub storage: bool,
    /// Whether a value reads back as it was written.
    pub is_readable: bool,
    /// Each after those that it uses.
    pub structs: Vec<(String, Vec<Member>)>,
    pub members: Vec<Member>,
}

#[derive(Clone, Default)]
pub struct Member {
    pub name: String,
    pub ty: String,
    /// Outermost first; 0 is a run-time length.
    pub dims: Vec<usize>,
    pub row_major: bool,
    pub offset: Option<usize>,
    pub align: Option<usize>,
    /// WGSL's `@size`.
    pub size: Option<usize>,
    pub holder: Holder,
}

/// How the Rust struct holds a member.
#[derive(Clone, Default, PartialEq)]
pub enum Holder {
    #[default]
    Plain,
    /// An array behind `Box`, `Rc` or `Arc`.
    Pointer(&'static str),
    Borrowed,
    /// A `Vec` or a slice with `max`, and the elements that it has.
    List {
        len: usize,
        is_borrowed: bool,
    },
    /// The length of the member of this name.
    Count {
        list: String,
        len: usize,
    },
}

/// A GLSL scalar, vector or matrix.
pub struct Basic {
    /// `f`, `d`, `i`, `u` or `b`.
    pub scalar: char,
    pub columns: usize,
    pub rows: usize,
}

impl Basic {
    pub fn parse(name: &str) -> Option<Basic> {
        let digits: Vec<usize> =
            name.chars().filter_map(|digit| Some(digit.to_digit(10)? as usize)).collect();
        let (columns, rows) = match digits[..] {
            _ if name.starts_with('S') => return None,
            [rows] if name.contains("vec") => (1, rows),
            [size] => (size, size),
            [columns, rows] => (columns, rows),
            _ => (1, 1),
        };
        let scalar = name.chars().next().filter(|first| "diub".contains(*first)).unwrap_or('f');
        Some(Basic { scalar, columns, rows })
    }

    /// 32-bit words in one scalar.
    pub fn scalar_words(&self) -> usize {
        if self.scalar == 'd' { 2 } else { 1 }
    }
}

impl Shape {
    pub fn members_of(&self, ty: &str) -> &[Member] {
        &self.structs.iter().find(|(name, _)| name == ty).unwrap().1
    }

    /// The 32-bit words that a shader reads from an array `dims` of `ty`.
    pub fn words(&self, ty: &str, dims: &[usize]) -> usize {
        let element = match Basic::parse(ty) {
            Some(basic) => basic.columns * basic.rows * basic.scalar_words(),
            None => {
                self.members_of(ty).iter().map(|member| self.words(&member.ty, &member.dims)).sum()
            }
        };
        dims.iter().map(|&len| length(len)).product::<usize>() * element
    }

    /// The path of each scalar, vector and matrix, in the order of their words.
    pub fn leaves(&self) -> Vec<(String, Basic)> {
        fn add(
            shape: &Shape,
            ty: &str,
            dims: &[usize],
            path: String,
            leaves: &mut Vec<(String, Basic)>,
        ) {
            match (dims, Basic::parse(ty)) {
                ([len, inner @ ..], _) => (0..length(*len))
                    .for_each(|index| add(shape, ty, inner, format!("{path}[{index}]"), leaves)),
                (_, Some(basic)) => leaves.push((path, basic)),
                (_, None) => shape.members_of(ty).iter().for_each(|member| {
                    add(shape, &member.ty, &member.dims, format!("{path}.{}", member.name), leaves)
                }),
            }
        }
        let mut leaves = Vec::new();
        self.members.iter().for_each(|member| {
            add(self, &member.ty, &member.dims, member.name.clone(), &mut leaves)
        });
        leaves
    }

    /// Whether any member that the block reaches is like this.
    pub fn has(&self, test: impl Fn(&Member) -> bool) -> bool {
        fn search(shape: &Shape, members: &[Member], test: &dyn Fn(&Member) -> bool) -> bool {
            members.iter().any(|member| {
                test(member)
                    || Basic::parse(&member.ty).is_none()
                        && search(shape, shape.members_of(&member.ty), test)
            })
        }
        search(self, &self.members, &test)
    }

    pub fn from_json(shape: &Value) -> Shape {
        let members = |list: &Value| -> Vec<Member> {
            let number = |value: &Value| value.as_u64().map(|number| number as usize);
            let each = list.as_array().unwrap().iter().map(|member| Member {
                name: member["name"].as_str().unwrap().into(),
                ty: member["type"].as_str().unwrap().into(),
                dims: member["dims"].as_array().into_iter().flatten().filter_map(number).collect(),
                row_major: member["row_major"] == true,
                offset: number(&member["offset"]),
                ..Member::default()
            });
            each.collect()
        };
        Shape {
            id: shape["id"].as_str().unwrap().into(),
            storage: shape["kind"] == "buffer",
            is_readable: true,
            structs: shape["structs"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, list)| (name.clone(), members(list)))
                .collect(),
            members: members(&shape["members"]),
        }
    }

    /// Every third has doubles and every fifth explicit offsets, which GLSL ES lacks.
    pub fn random(seed: u64, storage: bool) -> Shape {
        let rng = &mut Rng::with_seed(seed);
        let id = format!("random_{}_{seed}", if storage { "storage" } else { "uniform" });
        let mut shape =
            Shape { id, storage, is_readable: true, structs: Vec::new(), members: Vec::new() };
        for index in 0..rng.usize(0..3) {
            shape.structs.push((
                format!("S{index}"),
                shape.random_members(rng, 1..4, seed.is_multiple_of(3)),
            ));
        }
        let (mut members, mut past) = (shape.random_members(rng, 2..8, seed.is_multiple_of(3)), 0);
        for member in &mut members {
            member.row_major = rng.usize(0..3) == 0;
            if seed.is_multiple_of(5) {
                member.offset = rng.bool().then_some(past);
                member.align = rng.bool().then(|| 4 << rng.usize(0..5));
                // Safely past the end of this member, and a multiple of any alignment.
                past += (32 * shape.words(&member.ty, &member.dims) + 64).next_multiple_of(64);
            }
        }
        if storage && !seed.is_multiple_of(4) {
            let last = members.last_mut().unwrap();
            last.dims.insert(0, 0);
            // Mesa refuses these on an array of run-time length.
            (last.offset, last.align) = (None, None);
        }
        Shape { members, ..shape }
    }

    /// A random shape whose arrays are lists and pointers. In every other one, some are borrowed.
    pub fn random_with_holders(seed: u64, storage: bool) -> Shape {
        let (rng, mut shape) = (&mut Rng::with_seed(seed), Shape::random(seed, storage));
        let borrows = seed.is_multiple_of(2);
        let structs = shape.structs.iter_mut().map(|(_, members)| members);
        for members in structs.chain([&mut shape.members]) {
            let mut counts = Vec::new();
            for member in members.iter_mut() {
                if member.dims.is_empty() && rng.bool() {
                    member.dims.push(rng.usize(1..5));
                }
                let Some(&max) = member.dims.first() else { continue };
                let len = if max == 0 { TAIL_LEN } else { rng.usize(0..=max) };
                member.holder = match rng.usize(0..4) {
                    _ if max == 0 => Holder::Plain,
                    0 if borrows => Holder::Borrowed,
                    0 | 1 => {
                        Holder::Pointer(["Box", "std::rc::Rc", "std::sync::Arc"][rng.usize(..3)])
                    }
                    _ => Holder::List { len, is_borrowed: borrows && rng.bool() },
                };
                // With no count, a list reads back longer, so only shapes that are never read lack
                // one.
                if max == 0
                    || matches!(member.holder, Holder::List { .. }) && (!borrows || rng.bool())
                {
                    let holder = Holder::Count { list: member.name.clone(), len };
                    let (name, ty) =
                        (format!("{}_count", member.name), ["int", "uint"][rng.usize(..2)].into());
                    counts.push(Member { name, ty, holder, ..Member::default() });
                }
            }
            // Explicit offsets would leave no room for more members and elements.
            members.iter_mut().for_each(|member| (member.offset, member.align) = (None, None));
            for count in counts {
                members.insert(rng.usize(..members.len()), count);
            }
        }
        Shape { id: format!("{}_holders", shape.id), is_readable: !borrows, ..shape }
    }

    /// The same members in another order, with the major axes flipped, and no offsets.
    pub fn shuffled(&self) -> Shape {
        let (rng, mut shape) =
            (&mut Rng::with_seed(self.id.bytes().map(u64::from).sum()), self.clone());
        shape.structs.iter_mut().for_each(|(_, members)| rng.shuffle(members));
        let movable = shape.members.iter().filter(|member| member.dims.first() != Some(&0)).count();
        rng.shuffle(&mut shape.members[..movable]);
        for member in &mut shape.members {
            (member.row_major, member.offset, member.align) = (!member.row_major, None, None);
        }
        shape
    }

    fn random_members(
        &self,
        rng: &mut Rng,
        count: std::ops::Range<usize>,
        doubles: bool,
    ) -> Vec<Member> {
        let each = (0..rng.usize(count)).map(|index| {
            let float = if doubles && rng.bool() { ("double", "d") } else { ("float", "") };
            let (scalar, prefix) =
                [float, float, ("int", "i"), ("uint", "u"), ("bool", "b")][rng.usize(0..5)];
            let ty = match rng.usize(0..8) {
                0 | 1 if !self.structs.is_empty() => {
                    format!("S{}", rng.usize(..self.structs.len()))
                }
                0..3 => scalar.into(),
                3..6 => format!("{prefix}vec{}", rng.usize(2..5)),
                _ => format!("{}mat{}x{}", float.1, rng.usize(2..5), rng.usize(2..5)),
            };
            let levels = [0, 0, 0, 0, 1, 1, 1, 2][rng.usize(0..8)];
            let dims = (0..levels).map(|_| rng.usize(1..7 - 2 * levels + 1)).collect();
            Member { name: format!("m{index}"), ty, dims, ..Member::default() }
        });
        each.collect()
    }
}

pub fn length(dim: usize) -> usize {
    if dim == 0 { TAIL_LEN } else { dim }
}
