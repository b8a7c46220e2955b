//! Explains why a search of a [`Shader`] found no block or struct.
//!
//! The plain error lists what the shader does have. But the reader may have seen a likelier cause:
//! the name is in text that an `#if` switches off, a brace that never closes hides the rest of the
//! text, or an import that could not be followed may declare it. The message then names that cause.

use std::collections::HashSet;
use std::sync::Arc;

use ubo_layout::{BlockKind, Language, shown};

use crate::block::ShaderEntry;
use crate::fault::{Cures, Fault, FaultKind, faults};
use crate::find::{Wanted, not_found};
use crate::location::Location;
use crate::shader::Shader;
use crate::struct_uses::is_element;
use crate::tree::Record;

impl Shader {
    /// The error for a `wanted` block that the shader does not have.
    pub fn missing(&self, wanted: Wanted<'_>) -> Fault {
        self.hidden_block_fault(wanted.name).unwrap_or_else(|| {
            self.with_skipped_import(match self.blocks[..] {
                [] if self.language != Language::SpirV => {
                    Absence::AtAll { owner: self.label().into() }.into()
                }
                _ => not_found(&self.candidates(wanted), wanted, self.label()),
            })
        })
    }

    /// What the error lists for the caller to choose from: the blocks, and where a storage block
    /// would do, the other structs that are an array's element.
    fn candidates(&self, wanted: Wanted<'_>) -> Vec<ShaderEntry> {
        let mut listed = self.blocks.clone();
        if matches!(wanted.kind, None | Some(BlockKind::Storage)) {
            let mut seen: HashSet<Arc<str>> = listed.iter().map(|it| it.name.clone()).collect();
            let is_other = |record: &Record| wanted.names().all(|name| *record.name != *name);
            let elements = self.struct_uses(&|record| !record.name.is_empty() && is_other(record));
            let elements = elements.into_iter().filter(is_element);
            listed.extend(elements.filter(|element| seen.insert(element.name.clone())));
        }
        listed
    }

    /// The error for a shader that has no block at all. It names one that is switched off, if any
    /// is.
    pub fn no_blocks_fault(&self) -> Fault {
        let switched_off = self.switched_off.iter().find(|(_, off)| off.is_block);
        self.missing(Wanted::named(switched_off.map_or("", |(name, _)| name)))
    }

    /// The error that says what hides `name`, if the text may declare it where the reader did not
    /// look: under a condition that is false, or after a brace that never closes.
    pub fn hidden_block_fault(&self, name: &str) -> Option<Fault> {
        let off = self.switched_off.get(name);
        let off =
            off.map(|off| Absence::SwitchedOff { name: name.into(), reason: off.reason.clone() });
        let unclosed = || {
            let name = if name.is_empty() { String::new() } else { format!(" `{}`", shown(name)) };
            Some(Absence::Unclosed { name, brace: self.unclosed.clone()? })
        };
        off.or_else(unclosed).map(Fault::from)
    }

    /// Adds to `fault` that what is missing may come from an import, if one was skipped. The result
    /// stays `NotFound` only if the note is a mere hint. After an import that failed, it is
    /// `Invalid`.
    pub(crate) fn with_skipped_import(&self, fault: Fault) -> Fault {
        match self.skipped.clone() {
            Some(hint) if hint.kind() == FaultKind::NotFound => {
                Absence::WithHint { fault, hint }.into()
            }
            Some(skipped) => Absence::AfterSkipped { fault, skipped }.into(),
            None => fault,
        }
    }
}

faults!(
    #[cures(cures @ Cures { defines, .. })]
    pub(crate) enum Absence {
        #[kind(NotFound)]
        #[says(
            "{owner} declares no block: check that it is the right one, and pass the host's macros \
             in {defines}"
        )]
        AtAll { owner: String },
        #[kind(NotFound)]
        #[says("`{name}` is {reason}: switch it on with {defines}")]
        SwitchedOff { name: Arc<str>, reason: Arc<str> },
        #[says("no block{name} comes before the `{{` at {brace}, which never closes: close it")]
        Unclosed { name: String, brace: Location },
        #[says("{}{}", fault.worded(cures), skipped.worded(cures))]
        AfterSkipped { fault: Fault, skipped: Fault },
        #[kind(NotFound)]
        #[says("{}{}", fault.worded(cures), hint.worded(cures))]
        WithHint { fault: Fault, hint: Fault },
        #[kind(NotFound)]
        #[says(
            "`{name}`{} is a struct, and no block: derive `GlslStruct`, or for the element of an \
             array, `StorageBlock`",
            at.phrase()
        )]
        IsStruct { name: Arc<str>, at: Location },
        #[kind(NotFound)]
        #[says(
            "no block holds the struct `{name}`{}, so it has no layout: name a shader that uses it",
            at.phrase()
        )]
        Unused { name: Arc<str>, at: Location },
        #[kind(NotFound)]
        #[says(
            "{owner} has no struct `{name}`{}{list}: name one with `#[ubo(name = \"...\")]`, or \
             name the file that declares it",
            if list.is_empty() { "" } else { ", only " }
        )]
        NoStruct { owner: String, name: String, list: String },
        #[kind(Mismatch)]
        #[says(
            "{owner} has different blocks at binding {binding} of sets {} and {}: pick one with \
             `#[ubo(set = ...)]`",
            sets.0, sets.1
        )]
        SeveralSets { owner: String, binding: u32, sets: (u32, u32) },
    }
);
