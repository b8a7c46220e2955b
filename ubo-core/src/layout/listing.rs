//! What GL would report for a struct under std140 or std430.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::MemberInfo;
use super::names::Node;
use crate::describe::{Kind, Type};
use crate::rules::{Extent, Rules};

/// One name that GL would report, with its path in Rust names.
#[derive(Clone)]
pub(super) struct Listed {
    pub field: String,
    pub info: MemberInfo,
}

/// Lists the block `ty` in the order of its entries, and gives its size. With `declared`, members
/// and elements that it lacks are left out, as in a shader that does not declare them.
pub(super) fn list(ty: &Type, rules: Rules, declared: Option<&Node<'_>>) -> (Vec<Listed>, usize) {
    let (listed, placer) = list_members(ty, rules, declared, "");
    (listed, placer.block_size(ty.members()))
}

fn list_members(
    ty: &Type,
    rules: Rules,
    declared: Option<&Node<'_>>,
    dot: &str,
) -> (Vec<Listed>, crate::rules::Placer) {
    let (mut listed, mut placer) = (Vec::new(), rules.placer());
    for member in ty.members() {
        let node = declared.map(|parent| parent.children.get(member.name));
        if let Some(None) = node {
            continue;
        }
        let (inner, extent) = list_value(member.ty, rules.inside(member), node.flatten(), 0);
        let offset = placer.place(member, extent);
        let (field, name) = (format!("{dot}{}", member.rust_name), format!("{dot}{}", member.name));
        listed.extend(inner.iter().map(|entry| entry.inside(&field, &name, offset)));
    }
    (listed, placer)
}

/// Names and offsets are relative to the value. `level` counts the array levels already entered.
fn list_value(
    ty: &Type,
    rules: Rules,
    node: Option<&Node<'_>>,
    level: usize,
) -> (Vec<Listed>, Extent) {
    match ty.kind {
        Kind::Basic(basic) => {
            let info = MemberInfo {
                gl_type: basic.gl_type(),
                array_size: 1,
                matrix_stride: rules.matrix_stride(basic),
                row_major: rules.row_major && basic.is_matrix(),
                ..MemberInfo::default()
            };
            (std::vec![Listed { field: String::new(), info }], rules.basic(basic))
        }
        Kind::Array(element, len) => {
            let declared = node.and_then(|node| node.lengths.get(level).copied());
            let len = len.unwrap_or(1).min(declared.unwrap_or(usize::MAX));
            let (mut listed, extent) = list_value(element, rules, node, level + 1);
            let stride = rules.array(extent, 1).size;
            if element.as_basic().is_some() {
                let info = &mut listed[0].info;
                (info.name, info.array_size, info.array_stride) = ("[0]".into(), len, stride);
            } else {
                let first = std::mem::take(&mut listed);
                for index in 0..len {
                    let name = format!("[{index}]");
                    listed.extend(
                        first.iter().map(|entry| entry.inside(&name, &name, index * stride)),
                    );
                }
            }
            (listed, rules.array(extent, len))
        }
        Kind::Struct { .. } => {
            let (listed, placer) = list_members(ty, rules, node, ".");
            (listed, placer.finish())
        }
    }
}

impl Listed {
    /// The same entry, seen from one level further out.
    fn inside(&self, field: &str, name: &str, offset: usize) -> Listed {
        Listed {
            field: [field, &self.field].concat(),
            info: MemberInfo {
                name: [name, &self.info.name].concat(),
                offset: offset + self.info.offset,
                ..self.info
            },
        }
    }
}
