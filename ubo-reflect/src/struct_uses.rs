//! Finds the structs inside a shader's blocks, at any depth.
//!
//! One struct can have several layouts, since the block that holds it decides.
//! `struct S { vec2 v; float f; }` has a stride of 16 as the element of a std140 array, and of 12
//! under the scalar layout. Each such *use* becomes an entry of its own, which looks like a storage
//! block whose size is that stride, so that a Rust struct is checked against it as against any
//! block.

use std::collections::HashSet;
use std::sync::Arc;

use ubo_layout::BlockKind;

use crate::block::{DeclaredBlock, ShaderEntry};
use crate::entry::{Entry, Key};
use crate::find::{Wanted, find};
use crate::portability::Holder;
use crate::shader::Shader;
use crate::tree::{Declaration, Record};

impl Shader {
    /// The uses of the struct that the `wanted` names find best.
    pub(crate) fn uses_of_struct(&self, wanted: Wanted<'_>) -> Vec<ShaderEntry> {
        let is_named = |record: &Record| {
            let plain = record.plain_name.as_deref();
            wanted.names().any(|name| *record.name == *name || plain == Some(name))
        };
        best_named(&self.struct_uses(&is_named), wanted)
    }

    /// The uses of each struct that passes `is_named`: one for each layout and stride with which
    /// the blocks hold it.
    pub(crate) fn struct_uses(&self, is_named: &dyn Fn(&Record) -> bool) -> Vec<ShaderEntry> {
        let mut uses = Vec::new();
        let mut visited = HashSet::new();
        let mut listed = HashSet::new();
        for block in self.blocks.iter().flat_map(|entry| &entry.block) {
            let mut pending = vec![&block.body];
            while let Some(outer) = pending.pop() {
                if !visited.insert((Arc::as_ptr(outer), block.layout)) {
                    continue;
                }
                for member in &outer.members {
                    let Some(record) = member.inner_record() else { continue };
                    pending.push(record);
                    let stride = member.spacing.strides.last().copied();
                    if is_named(record)
                        && listed.insert((Arc::as_ptr(record), block.layout, stride))
                    {
                        uses.extend(block.struct_of(member));
                    }
                }
            }
        }

        // A use as an array's element has a stride too, so it says all that a use of the same
        // struct as a plain member would. Such plain uses are dropped.
        let elements: HashSet<_> = listed
            .iter()
            .filter(|(.., stride)| stride.is_some())
            .map(|(record, ..)| *record)
            .collect();
        uses.retain(|used: &ShaderEntry| {
            used.block
                .iter()
                .all(|it| it.stride.is_some() || !elements.contains(&Arc::as_ptr(&it.body)))
        });
        uses
    }

    /// Which kind of variable holds `entry`. It is one of the shader's structs if `is_struct`, and
    /// otherwise one of its blocks.
    pub fn holder_of<B>(&self, entry: &Entry<B>, is_struct: bool) -> Holder {
        let is_uniform = |kind| kind == BlockKind::Uniform;
        if !is_struct {
            return if is_uniform(entry.kind) { Holder::Uniform } else { Holder::Other };
        }

        fn body_of(entry: &ShaderEntry) -> Option<&Record> {
            entry.block.as_ref().ok().map(|block| &*block.body)
        }
        let variables = |of_uniforms: bool| {
            let all = self.blocks.iter().filter(move |it| is_uniform(it.kind) == of_uniforms);
            all.filter_map(body_of)
        };
        // Only storage can have a run-time array, so a struct that ends in one is meant for
        // storage, even if no variable has it.
        let with_tails = self.structs.iter().filter_map(body_of).filter(|it| it.has_tail());
        if holds(variables(true), &entry.name) {
            Holder::InsideUniform
        } else if holds(variables(false).chain(with_tails), &entry.name) {
            Holder::Other
        } else {
            Holder::None
        }
    }
}

impl DeclaredBlock {
    /// The struct that `member` is, or is an array of, as this block lays it out. The member may
    /// lie at any depth.
    pub fn struct_of(&self, member: &Declaration) -> Option<ShaderEntry> {
        let stride = member.spacing.strides.last().copied();
        let used = DeclaredBlock::of_struct(member.inner_record()?.clone(), self.layout, stride);
        Some(Entry::of_struct(DeclaredBlock {
            has_vulkan_default: self.has_vulkan_default,
            ..used
        }))
    }
}

impl ShaderEntry {
    /// The entry of a struct. Only the struct's own name finds it, mangled or not.
    pub(crate) fn of_struct(block: DeclaredBlock) -> ShaderEntry {
        let (name, at) = (block.name.clone(), block.at.clone());
        let keys = block.plain_name.iter().map(|name| (Key::Plain, name.clone()));
        Entry { keys: keys.collect(), ..Entry::named(name, BlockKind::Storage, at, Ok(block)) }
    }
}

/// Whether this use of a struct is as the element of an array.
pub(crate) fn is_element(used: &ShaderEntry) -> bool {
    used.block.as_ref().is_ok_and(|block| block.stride.is_some())
}

/// Whether the struct called `name` is one of `records`, or is anywhere inside one.
fn holds<'a>(records: impl Iterator<Item = &'a Record>, name: &str) -> bool {
    let mut pending: Vec<&Record> = records.collect();
    let mut visited = HashSet::new();
    while let Some(record) = pending.pop() {
        if *record.name == *name {
            return true;
        }
        let inner = record.members.iter().filter_map(|member| member.inner_record());
        pending.extend(inner.filter(|it| visited.insert(Arc::as_ptr(it))).map(|it| &**it));
    }
    false
}

/// Those of `structs` that the `wanted` names find best. Kinds and bindings do not count.
pub(crate) fn best_named(structs: &[ShaderEntry], wanted: Wanted<'_>) -> Vec<ShaderEntry> {
    let found = find(structs, Wanted { kind: None, binding: None, ..wanted });
    found.iter().flat_map(|found| &found.hits).map(|hit| structs[hit.index].clone()).collect()
}
