//! What is known of one block, in the one form that matching reads.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::{BlockInfo, MemberInfo};

pub(crate) struct Report {
    pub label: BlockLabel,
    pub source: OffsetSource,
    pub binding: Option<u32>,
    pub data_size: usize,
    pub members: Vec<Reported>,
}

/// Where a report's offsets come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OffsetSource {
    /// A driver, or the user's own table.
    Driver,
    /// Nowhere: WebGL2 gives names, types and lengths, but no offsets.
    NamesOnly,
    /// The rules, applied to a shader's text. The names never start with the block's.
    #[cfg_attr(not(feature = "glsl"), expect(dead_code))]
    Text { has_instance: bool },
}

/// The block that a struct is compared with, for messages.
#[derive(Default)]
pub(crate) struct BlockLabel {
    pub name: String,
    /// In a shader's text, the line of each member, by its path without indices. The block's own is at "".
    pub lines: BTreeMap<String, usize>,
}

impl BlockLabel {
    /// As in " at line 7", or nothing if a driver reported the member.
    pub fn at(&self, path: &str) -> String {
        let declaration: String = path.split(['[', ']']).step_by(2).collect();
        self.lines.get(&declaration).map(|line| format!(" at line {line}")).unwrap_or_default()
    }

    pub fn describe(&self) -> String {
        let owner = if self.lines.is_empty() { "program" } else { "shader" };
        format!("the {owner}'s block `{}`{}", self.name, self.at(""))
    }
}

/// One name of a block.
pub(crate) struct Reported {
    pub info: MemberInfo,
    /// For the first so many indices in the name: the name stands for all elements at that level.
    pub repeats: Vec<Repeat>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Repeat {
    /// `None` for a run-time length.
    pub len: Option<usize>,
    pub stride: usize,
}

impl Report {
    /// A uniform block, for which GL lists every element of an array of structs.
    pub fn uniform(block: BlockInfo, source: OffsetSource) -> Report {
        let members = block.members.into_iter().map(|info| Reported { info, repeats: Vec::new() });
        Report {
            label: BlockLabel { name: block.name, ..BlockLabel::default() },
            source,
            binding: Some(block.binding),
            data_size: block.data_size,
            members: members.collect(),
        }
    }

    /// A storage block. GL need list only element 0 of an array of structs or arrays that is one of
    /// the block's own members, and gives that array's length and stride with each name.
    pub fn storage(block: BlockInfo, top_level: Vec<Repeat>) -> Report {
        let mut report = Report::uniform(block, OffsetSource::Driver);
        let prefix = [report.label.name.split('[').next().unwrap_or_default(), "."].concat();
        for (member, repeat) in report.members.iter_mut().zip(top_level) {
            let name = member.info.name.strip_prefix(&prefix).unwrap_or(&member.info.name);
            let own = name.split('.').next().unwrap_or_default();
            let is_leaf = own.len() == name.len() && own.matches('[').count() == 1;
            // In `B.a[0].x` with no instance name, `B` is a struct member, and then the stride is 0.
            if own.contains('[') && !is_leaf && repeat.stride > 0 {
                member.repeats.push(repeat);
            }
        }
        report
    }
}
