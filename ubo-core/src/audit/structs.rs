//! The Rust side of an audit. In go the registered structs and the types of `Audit::with`, and out
//! comes one list of them that knows which struct is a field of which.

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::panic::Location;
use std::path::Path;
use std::string::String;
use std::vec::Vec;
use std::{env, format};

use ubo_layout::{Kind, Type};
use ubo_reflect::Wanted;

use super::items::hash_of;
use super::registry::{Derive, Registration};
use crate::schema::CheckedType;

pub(super) type StructId = usize;

/// A call of `Audit::with`.
#[derive(Clone)]
pub(super) struct Given {
    pub name: String,
    pub checked: CheckedType,
    pub type_name: &'static str,
    pub call: &'static Location<'static>,
}

pub(super) struct RustStruct {
    pub checked: CheckedType,
    pub rust_name: &'static str,
    /// Where it is declared, as in "src/sky.rs:12". For a given type, that is the call of `with`.
    pub place: String,
    /// `None` for a given type.
    pub registration: Option<&'static Registration>,
    /// Whether it is declared in the package whose program is running.
    pub is_own: bool,
    /// The registered structs that its fields hold, at any depth.
    pub fields: Vec<StructId>,
}

pub(super) struct RustStructs {
    all: Vec<RustStruct>,
    /// The name and the id of each given type.
    pub given: Vec<(String, StructId)>,
}

/// Cargo tells a test or a program its package. Without that, every struct counts as its own.
pub(super) fn is_of_running_package(registration: &Registration) -> bool {
    env::var("CARGO_PKG_NAME").ok().zip(registration.package).is_none_or(|(a, b)| a == b)
}

impl RustStruct {
    pub fn wanted(&self) -> Wanted<'static> {
        let wanted = self.checked.wanted(None);
        if self.is_glsl_struct() { Wanted { kind: None, ..wanted } } else { wanted }
    }

    pub fn is_glsl_struct(&self) -> bool {
        self.registration.is_some_and(|it| it.derive == Derive::GlslStruct)
    }

    /// The files that it names in `shader`, or that `include_blocks!` wrote it from.
    pub fn shaders(&self) -> &'static [&'static str] {
        self.registration.map_or(&[], |it| it.shaders.paths)
    }

    pub fn is_generated(&self) -> bool {
        self.registration.is_some_and(|it| it.shaders.is_generated)
    }

    /// Whether only its names say which blocks are its own.
    pub fn goes_by_name(&self) -> bool {
        self.registration.is_some() && self.shaders().is_empty()
    }

    /// Whether it is one range of a block of push constants.
    pub fn is_range(&self) -> bool {
        self.checked.options.offset.is_some()
    }

    /// The folder of its Cargo.toml.
    pub fn package_dir(&self) -> &'static Path {
        Path::new(self.registration.and_then(|it| it.manifest_dir).unwrap_or_default())
    }

    /// As in "`Sky` at src/sky.rs:12".
    pub fn title(&self) -> String {
        format!("`{}` at {}", self.rust_name, self.place)
    }
}

impl Index<StructId> for RustStructs {
    type Output = RustStruct;

    fn index(&self, id: StructId) -> &RustStruct {
        &self.all[id]
    }
}

impl RustStructs {
    pub fn new(registered: &[&'static Registration], given: &[Given]) -> RustStructs {
        let of_registered = registered.iter().map(|&registration| {
            let Registration { rust_name, file, line, name, subject: (ty, options), .. } =
                *registration;
            let is_packed = registration.derive != Derive::MatchesShader;
            RustStruct {
                checked: CheckedType { name, ty, options, is_packed },
                rust_name,
                place: format!("{file}:{line}"),
                registration: Some(registration),
                is_own: is_of_running_package(registration),
                fields: Vec::new(),
            }
        });
        let of_given = given.iter().map(|given| RustStruct {
            checked: given.checked,
            rust_name: given.type_name,
            place: format!("{}:{}", given.call.file(), given.call.line()),
            registration: None,
            is_own: true,
            fields: Vec::new(),
        });
        let mut all: Vec<RustStruct> = of_registered.chain(of_given).collect();
        link_fields(&mut all);
        let names = given.iter().map(|given| given.name.clone());
        RustStructs { all, given: names.zip(registered.len()..).collect() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (StructId, &RustStruct)> {
        self.all.iter().enumerate()
    }
}

/// Fills in each struct's `fields`. A constant has no address of its own, so a field's type is
/// known by its name and its contents. A given type holds itself, if it is registered too.
fn link_fields(all: &mut [RustStruct]) {
    let mut hashes = TypeHashes::default();
    let mut by_hash: HashMap<u64, Vec<StructId>> = HashMap::new();
    for (id, each) in all.iter().enumerate().filter(|(_, it)| it.registration.is_some()) {
        by_hash.entry(hashes.of(each.checked.ty)).or_default().push(id);
    }
    for each in all {
        let ty = each.checked.ty;
        let mut pending: Vec<&Type> = match each.registration {
            Some(_) => ty.members().iter().map(|field| field.ty).collect(),
            None => std::vec![ty],
        };
        let mut visited = HashSet::new();
        while let Some(inner) = pending.pop().map(Type::innermost) {
            if !inner.members().is_empty() && visited.insert(hashes.of(inner)) {
                each.fields.extend(by_hash.get(&hashes.of(inner)).into_iter().flatten());
                pending.extend(inner.members().iter().map(|field| field.ty));
            }
        }
    }
}

/// Remembers each struct's hash, since a type may hold one struct very many times.
#[derive(Default)]
struct TypeHashes(HashMap<*const Type, u64>);

impl TypeHashes {
    fn of(&mut self, ty: &Type) -> u64 {
        match ty.kind {
            Kind::Basic(basic) => hash_of(basic),
            Kind::Array(element, len) => hash_of((self.of(element), len.declared())),
            Kind::Struct { name, members, .. } => {
                if let Some(&known) = self.0.get(&std::ptr::from_ref(ty)) {
                    return known;
                }
                let fields = members.iter().map(|it| (it.rust_name, it.name, self.of(it.ty)));
                let hash = hash_of((name, fields.collect::<Vec<_>>()));
                self.0.insert(ty, hash);
                hash
            }
        }
    }
}
