//! Checks a Rust type against a block: in goes the type's description, and out comes a pass or a
//! mismatch. Nothing here is generic, so a check adds no code for each type, and an audit can keep
//! types of all kinds in one list.

use std::format;
use std::string::String;

use ubo_layout::{BlockKind, Language, Place, Rules, Standard, StructOptions, Type};
use ubo_reflect::Wanted;

use super::Record;
use super::column::Column;
use super::compare::check_against;
use super::description::{Head, OffsetSource, Schema};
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
    /// What the struct asks a shader for, under its own names or else under `name`.
    pub fn wanted<'a>(&self, name: Option<&'a str>) -> Wanted<'a> {
        let options = &self.options;
        let has_kind = self.is_packed || options.kind == BlockKind::PushConstant;
        Wanted {
            name: name.unwrap_or(self.name),
            aliases: if name.is_some() { &[] } else { options.aliases },
            kind: has_kind.then_some(options.kind),
            set: options.set,
            binding: options.binding,
        }
    }

    /// The rules that pack it, if they give it constant offsets.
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

    /// Fails if the struct `name` is for another `kind` of block. WGSL lays a struct out alike in
    /// every kind.
    pub(crate) fn check_kind(&self, name: &str, kind: BlockKind) -> Result<(), Error> {
        let Head { kind: own, is_struct, language, .. } = *self.head();
        if own == kind || is_struct && language == Language::Wgsl {
            return Ok(());
        }
        Err(self.mismatch(name, format!("it is a {}: {} instead", own.noun(), own.advice())))
    }

    /// Checks that a packed struct's constant bytes are right, or if it has none, its fields.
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

        let word = options.layout.word();
        if let OffsetSource::LeftToDriver(why) = &self.head().source {
            let difference = format!(
                "the struct is {word}, but the block {why}, so the driver picks its offsets: write \
                 `layout({word})` in the shader, or add `#[ubo(layout = \"shared\")]` and write \
                 through `bind_layout`. If the shader is for Vulkan, say so with `layout(set = 0)` \
                 or `ShaderReader::vulkan`"
            );
            return Err(self.mismatch(ty.name(), difference));
        }
        self.clone().usable()?;
        let written = rules.unchecked_block_size(ty).max(rules.min_size(ty));
        let declared = Some(rules.standard).filter(|&standard| standard != Standard::Wgsl);
        let cure = || Some(self.cure_for_places(declared));
        check_against(host, [&ours, &theirs], [written, self.needed()], self, cure)?;

        let stride = rules.stride(ty);
        let Some(their_stride) = self.head().element_stride.filter(|&it| it != stride) else {
            return Ok(());
        };
        let difference = format!(
            "the struct has a stride of {stride} under {word}, but of {their_stride} in the \
             shader: give it the shader's `layout`, padding, `size` and `align`"
        );
        let columns =
            [host.column(self).sized(stride), Column::of_schema(self).sized(their_stride)];
        Err(self.list_differences(ty.name(), &side_by_side(&columns, Mark::Size), &[difference], 1))
    }

    /// What to do if a struct's members are not where this block has them. `declared` is the GLSL
    /// layout that the struct names, if that gave it its places.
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
