//! Checks a Rust type against one block, which is what `Schema::check` does. It takes the type's
//! description, a [`CheckedType`], and gives `Ok` or a mismatch.
//!
//! If the shader reads the type's own memory, `bytes.rs` compares the two. If ubo packs the type,
//! `matching` pairs its fields with the members by name, and `compare.rs` then compares their
//! offsets. Last come the binding point, and the limits of wgpu's backends.
//!
//! Nothing here is generic, so a check adds no code for each type, and an audit can keep types of
//! all kinds in one list.

use std::format;
use std::string::String;

use ubo_layout::{BlockKind, Language, Place, Rules, Standard, StructOptions, Type};
use ubo_reflect::Wanted;

use super::Record;
use super::column::SideColumn;
use super::compare::check_against;
use super::description::{BlockHead, OffsetSource, Schema};
use super::matching::{Host, match_struct};
use super::side_by_side::{Mark, side_by_side};
use crate::error::Error;

/// A Rust type, with all that a check needs to know of it.
#[derive(Clone, Copy)]
pub(crate) struct CheckedType {
    /// The name that finds its block. It is empty unless the type is a struct.
    pub name: &'static str,
    pub ty: &'static Type,
    pub options: StructOptions,
    /// Whether ubo packs it. Otherwise the shader reads the type's own memory.
    pub is_packed: bool,
}

impl CheckedType {
    /// How to look for the struct's block in a shader: by `name` if that is given, and otherwise by
    /// the struct's own name and aliases.
    pub fn wanted<'a>(&self, name: Option<&'a str>) -> Wanted<'a> {
        let options = &self.options;
        // `MatchesShader` does not say whether its block is a uniform or a storage block.
        let has_kind = self.is_packed || options.kind == BlockKind::PushConstant;
        Wanted {
            name: name.unwrap_or(self.name),
            aliases: if name.is_some() { &[] } else { options.aliases },
            kind: has_kind.then_some(options.kind),
            set: options.set,
            binding: options.binding,
        }
    }

    /// The rules that give the type constant offsets. There are none if ubo does not pack it, if
    /// its layout is the driver's, or if a list with `max = _` takes its length from the shader.
    pub fn constant_rules(&self) -> Option<Rules> {
        let standard = self.options.layout.standard();
        standard.filter(|_| self.is_packed && !self.ty.has_open_lists()).map(Standard::rules)
    }
}

impl Schema {
    /// What [`Schema::check`] does.
    pub(crate) fn check_type(&self, checked: &CheckedType) -> Result<(), Error> {
        let CheckedType { name, ty, options, is_packed } = checked;
        match is_packed {
            true => self.check_packed(checked)?,
            false => self.check_own_bytes(ty, options)?,
        }
        self.check_own_binding(name, options)?;
        let refusal = self.unportable(options.backends, options.kind == BlockKind::Storage);
        refusal.map_or(Ok(()), |refusal| Err(self.mismatch(ty.name(), refusal)))
    }

    /// Fails if this block is not of the `kind` that the struct `name` is for. A WGSL struct passes
    /// for any kind, since WGSL lays it out alike in all of them.
    pub(crate) fn check_kind(&self, name: &str, kind: BlockKind) -> Result<(), Error> {
        let BlockHead { kind: own, is_struct, language, .. } = *self.head();
        if own == kind || is_struct && language == Language::Wgsl {
            return Ok(());
        }
        Err(self.mismatch(name, format!("it is a {}: {} instead", own.noun(), own.advice())))
    }

    /// Checks a struct that ubo packs. Its fields must match the members, and if it has constant
    /// offsets, those must be the shader's too.
    fn check_packed(&self, checked: &CheckedType) -> Result<(), Error> {
        let CheckedType { ty, options, .. } = *checked;
        self.check_kind(ty.name(), options.kind)?;

        let fields = &Record::of(ty);
        let host = Host::new(ty.name(), fields, options.allow_inactive);
        let Some(rules) = checked.constant_rules() else {
            return match_struct(host, None, self).map(drop);
        };
        let ours = Place::by_rules(ty, rules);
        let host = Host { places: Some(&ours), ..host };
        let theirs = match_struct(host, Some((ty, rules)), self)?;

        let layout = options.layout.word();
        self.check_offsets_are_known(ty.name(), layout)?;

        let written = rules.unchecked_block_size(ty).max(rules.min_size(ty));
        let declared = Some(rules.standard).filter(|&standard| standard != Standard::Wgsl);
        let cure = || Some(self.cure_for_places(declared));
        check_against(host, [&ours, &theirs], [written, self.needed()], self, cure)?;

        self.check_element_stride(host, rules.stride(ty), layout)
    }

    /// Fails unless this block has offsets to compare with those of the struct `name`, whose
    /// constant layout is called `layout`.
    fn check_offsets_are_known(&self, name: &str, layout: &str) -> Result<(), Error> {
        if let OffsetSource::LeftToDriver(why) = &self.head().source {
            let difference = format!(
                "the struct is {layout}, but the block {why}, so the driver picks its offsets: \
                 write `layout({layout})` in the shader, or add `#[ubo(layout = \"shared\")]` and \
                 write through `bind_layout`. If the shader is for Vulkan, say so with \
                 `layout(set = 0)` or `ShaderReader::vulkan`"
            );
            return Err(self.mismatch(name, difference));
        }
        self.clone().usable().map(drop)
    }

    /// Fails if the shader has an array of this struct, and its stride is not the `stride` that
    /// `host` has under `layout`.
    fn check_element_stride(
        &self,
        host: Host<'_>,
        stride: usize,
        layout: &str,
    ) -> Result<(), Error> {
        let Some(their_stride) = self.head().element_stride.filter(|&it| it != stride) else {
            return Ok(());
        };
        let difference = format!(
            "the struct has a stride of {stride} under {layout}, but of {their_stride} in the \
             shader: give it the shader's `layout`, padding, `size` and `align`"
        );
        let columns =
            [host.column(self).sized(stride), SideColumn::of_schema(self).sized(their_stride)];
        Err(self.list_differences(host.name, &side_by_side(&columns, Mark::Size), &[difference], 1))
    }

    /// The cure that an error offers if a struct's fields are not written where this block has its
    /// members. `declared` is the GLSL layout that the struct names, if its offsets came from that.
    pub(crate) fn cure_for_places(&self, declared: Option<Standard>) -> String {
        match (self.head().language, self.head().standard, declared) {
            (Language::Wgsl, ..) => String::from(
                "give the struct `layout = \"wgsl\"`, and the shader's order, `align` and `size`; \
                 or write with `ShaderBlocks::layout`",
            ),
            (Language::SpirV, Some(standard), _) => format!(
                "give the struct `layout = \"{}\"`, and the shader's order, major axes and \
                 offsets; or write with `ShaderBlocks::layout`",
                standard.word()
            ),
            (Language::SpirV, None, _) => {
                "no constant layout has these offsets, so write with `ShaderBlocks::layout`".into()
            }
            (Language::Glsl, _, Some(declared)) => format!(
                "declare the block `layout({})`, with the struct's order, major axes and offsets; \
                 or write with this program's own `bind_layout`, which a buffer takes with \
                 `set_layout`",
                declared.word()
            ),
            (Language::Glsl, _, None) => String::from(
                "declare the block in the same way in each program, and not as `packed`; or write \
                 with this program's own `bind_layout`, which a buffer takes with `set_layout`",
            ),
        }
    }
}
