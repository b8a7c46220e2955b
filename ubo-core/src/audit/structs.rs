//! The Rust side of an audit: one list of the structs that are to be paired.
//!
//! It holds the structs that the derives have registered, and then the *given* types, which are
//! those that were passed to `Audit::with`. The list also knows which struct is a field of which,
//! since a field's struct is checked along with the outer one, and needs no block of its own.

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::panic::Location;
use std::path::Path;
use std::string::String;
use std::vec::Vec;
use std::{env, format};

use ubo_layout::{Kind, Type};
use ubo_reflect::Wanted;

use super::item::hash_of;
use super::registry::{Derive, Registration};
use crate::schema::CheckedType;

/// An index into [`RustStructs`].
pub(super) type StructId = usize;

/// A call of `Audit::with`.
#[derive(Clone)]
pub(super) struct GivenType {
    /// The name of the blocks that the type is for.
    pub name: String,
    pub checked: CheckedType,
    pub type_name: &'static str,
    pub call: &'static Location<'static>,
}

/// A registered struct, or a given type.
pub(super) struct RustStruct {
    /// The description that is compared with a shader.
    pub checked: CheckedType,
    pub rust_name: &'static str,
    /// Where it is declared, as in "src/sky.rs:12". For a given type, that is the call of `with`.
    pub location: String,
    /// What its derive registered, or `None` for a given type.
    pub registration: Option<&'static Registration>,
    /// Whether it is declared in the package whose program is running.
    pub is_own: bool,
    /// The registered structs that its fields hold, at any depth.
    pub fields: Vec<StructId>,
}

/// All structs of an audit.
pub(super) struct RustStructs {
    all: Vec<RustStruct>,
    /// For each given type, the name of the blocks that it is for, and its id.
    pub given: Vec<(String, StructId)>,
}

/// Whether a struct is declared in the package whose test or program is running, as Cargo's
/// environment tells. Outside Cargo, every struct counts as being so.
pub(super) fn is_of_running_package(registration: &Registration) -> bool {
    env::var("CARGO_PKG_NAME").ok().zip(registration.package).is_none_or(|(a, b)| a == b)
}

impl RustStruct {
    /// The names, the kind and the binding by which the struct looks for its block. A `GlslStruct`
    /// may be in a block of any kind.
    pub fn wanted(&self) -> Wanted<'static> {
        let wanted = self.checked.wanted(None);
        if self.is_glsl_struct() { Wanted { kind: None, ..wanted } } else { wanted }
    }

    pub fn is_glsl_struct(&self) -> bool {
        self.registration.is_some_and(|registration| registration.derive == Derive::GlslStruct)
    }

    /// The files that it names in `shader`, or that `include_blocks!` wrote it from.
    pub fn shaders(&self) -> &'static [&'static str] {
        self.registration.map_or(&[], |registration| registration.shaders.paths)
    }

    /// Whether `include_blocks!` wrote it.
    pub fn is_generated(&self) -> bool {
        self.registration.is_some_and(|registration| registration.shaders.is_generated)
    }

    /// Whether only its names say which blocks are its own, since it names no shader file.
    pub fn goes_by_name(&self) -> bool {
        self.registration.is_some() && self.shaders().is_empty()
    }

    /// Whether it is one range of a block of push constants.
    pub fn is_range(&self) -> bool {
        self.checked.options.offset.is_some()
    }

    /// The folder of its Cargo.toml.
    pub fn package_dir(&self) -> &'static Path {
        Path::new(
            self.registration
                .and_then(|registration| registration.manifest_dir)
                .unwrap_or_default(),
        )
    }

    /// Its name and its location, as in "`Sky` at src/sky.rs:12".
    pub fn title(&self) -> String {
        format!("`{}` at {}", self.rust_name, self.location)
    }
}

impl Index<StructId> for RustStructs {
    type Output = RustStruct;

    fn index(&self, id: StructId) -> &RustStruct {
        &self.all[id]
    }
}

impl RustStructs {
    pub fn new(registered: &[&'static Registration], given: &[GivenType]) -> RustStructs {
        let of_registered = registered.iter().map(|&registration| {
            let Registration { rust_name, file, line, name, subject: (ty, options), .. } =
                *registration;
            let is_packed = registration.derive != Derive::MatchesShader;
            RustStruct {
                checked: CheckedType { name, ty, options, is_packed },
                rust_name,
                location: format!("{file}:{line}"),
                registration: Some(registration),
                is_own: is_of_running_package(registration),
                fields: Vec::new(),
            }
        });
        let of_given = given.iter().map(|given| RustStruct {
            checked: given.checked,
            rust_name: given.type_name,
            location: format!("{}:{}", given.call.file(), given.call.line()),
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
/// matched with a registered struct by a hash of its name and its contents. A given type that is
/// registered too counts as holding that registered struct.
fn link_fields(all: &mut [RustStruct]) {
    let mut hashes = TypeHashes::default();
    let mut by_hash: HashMap<u64, Vec<StructId>> = HashMap::new();
    for (id, each) in all.iter().enumerate().filter(|(_, each)| each.registration.is_some()) {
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

/// Hashes types. It remembers the hash of each struct by the address of its description, since a
/// type may hold one struct very many times.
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
                let fields =
                    members.iter().map(|field| (field.rust_name, field.name, self.of(field.ty)));
                let hash = hash_of((name, fields.collect::<Vec<_>>()));
                self.0.insert(ty, hash);
                hash
            }
        }
    }
}
