//! Spells out blocks as GLSL text. For each block it first declares the structs that the block
//! holds, each only once, and it collects the `#extension` lines that go at the top.
//!
//! The text must compile, so the writer refuses what the version lacks, and any name that is
//! reserved or taken. Structs, blocks and instances share GLSL's global scope, and so do the
//! members of a block that has no instance name.

use std::collections::{BTreeMap, BTreeSet};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::block::{BlockToDeclare, MemberQualifiers};
use super::names;
use super::version::{self, GlslVersion};
use crate::error::{Error, ErrorKind};
use crate::schema::{Declaration, Declared, Record, quoted_list};
use ubo_layout::{BlockKind, Qualifier, Scalar};

// The cures for a name that cannot be declared.
const RENAME_STRUCT: &str = "give it another with `#[ubo(name = \"...\")]`";
const RENAME_FIELD: &str = "give it another with `#[ubo(rename = \"...\")]`";
const RENAME_GLOBAL_FIELD: &str =
    "give the block an `#[ubo(instance = \"...\")]`, or the field a `rename`";

/// The whole text for `blocks`, or the first error among them.
pub(crate) fn write(
    version: GlslVersion,
    blocks: Vec<Result<BlockToDeclare, Error>>,
) -> Result<String, Error> {
    version.check()?;
    let mut writer = GlslWriter {
        version,
        extensions: BTreeSet::new(),
        declarations: Vec::new(),
        globals: BTreeMap::new(),
        is_derived: true,
        is_for_vulkan: false,
    };
    blocks.into_iter().try_for_each(|block| writer.block(&block?))?;
    let extensions = writer.extensions.iter().map(|name| format!("#extension {name} : require\n"));
    Ok(extensions.collect::<String>() + &writer.declarations.join("\n"))
}

/// The text so far, and the names that it has taken.
struct GlslWriter {
    version: GlslVersion,
    extensions: BTreeSet<&'static str>,
    /// The text of each struct and block, in order.
    declarations: Vec<String>,
    /// For each name at global scope: its owner, in the words of an error, and the index of its
    /// declaration.
    globals: BTreeMap<String, (String, usize)>,
    /// Whether the block that is being written is from a Rust struct, whose options a cure can
    /// name.
    is_derived: bool,
    /// Whether that block needs Vulkan's GLSL, which has more reserved words.
    is_for_vulkan: bool,
}

impl GlslWriter {
    /// Declares `block` and its structs, unless the very same block has been declared.
    fn block(&mut self, block: &BlockToDeclare) -> Result<(), Error> {
        let name = &*block.name;
        self.is_derived = block.is_derived;
        let qualifiers = self.block_qualifiers(block)?;
        self.check_name(name, "a block", RENAME_STRUCT)?;

        let mut text = format!("{qualifiers}{} {name} {{\n", block.kind.keyword());
        for (member, wanted) in &block.members {
            let declaration = self.member(name, member)?;
            let qualifiers = self.member_qualifiers(name, member, *wanted)?;
            text += &format!("    {qualifiers}{declaration};\n");
        }
        text +=
            &block.instance.as_ref().map_or("};\n".into(), |instance| format!("}} {instance};\n"));

        if !self.is_declared(name, &text) {
            self.claim_names(block)?;
            self.declarations.push(text);
        }
        Ok(())
    }

    /// Takes the global names of `block`: its own, and its instance's or else its members'.
    fn claim_names(&mut self, block: &BlockToDeclare) -> Result<(), Error> {
        let name = &*block.name;
        self.claim(name, format!("block `{name}`"), RENAME_STRUCT)?;
        if let Some(instance) = &block.instance {
            let subject = format!("`{name}` has an instance name");
            self.version.require(version::INSTANCE_NAMES, &subject, "remove `instance`")?;
            return self.claim(instance, format!("the instance of `{name}`"), "change `instance`");
        }
        for (member, _) in &block.members {
            let owner = format!("field `{name}.{}`", member.rust_name());
            self.claim(&member.name, owner, RENAME_GLOBAL_FIELD)?;
        }
        Ok(())
    }

    /// The `layout(...) ` before a block. This also settles whether the block is for Vulkan, and
    /// fails if the version cannot declare such a block.
    fn block_qualifiers(&mut self, block: &BlockToDeclare) -> Result<String, Error> {
        let name = &block.name;
        // The extension that has `scalar` is also what allows std430 on a uniform block.
        let needs_scalar_extension = block.layout == Qualifier::Scalar
            || (block.kind, block.layout) == (BlockKind::Uniform, Qualifier::Std430);
        self.is_for_vulkan =
            needs_scalar_extension || block.kind == BlockKind::PushConstant || block.set.is_some();

        if block.kind == BlockKind::Storage {
            self.version.require(
                version::STORAGE_BLOCKS,
                &format!("`{name}` is a storage block"),
                "make it a uniform block",
            )?;
        }
        if self.is_for_vulkan {
            self.version.require(
                version::VULKAN,
                &format!("`{name}` needs Vulkan's GLSL"),
                "make it a plain std140 block, with no `set`",
            )?;
            if block.layout.standard().is_none() {
                let message = format!(
                    "`{name}` is for Vulkan, which has no `layout({})`: give it a constant \
                     `layout`",
                    block.layout.word()
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
        self.extensions.extend(needs_scalar_extension.then_some("GL_EXT_scalar_block_layout"));

        let mut qualifiers = Vec::new();
        qualifiers.extend((block.kind == BlockKind::PushConstant).then(|| "push_constant".into()));
        // WebGL2 (ES 300) refuses the words `shared` and `packed`, so leave them out there. Outside
        // WebGL2, a block with no qualifier is `shared`.
        if block.layout.standard().is_some() || self.version != GlslVersion::Es(300) {
            qualifiers.push(block.layout.word().into());
        }
        qualifiers.extend(block.set.map(|set| format!("set = {set}")));
        let binding = block.binding.filter(|_| self.version.has(version::BINDINGS));
        qualifiers.extend(binding.map(|binding| format!("binding = {binding}")));
        Ok(layout(&qualifiers))
    }

    /// The `layout(...) ` before one of the own members of `block`, if it needs any.
    fn member_qualifiers(
        &self,
        block: &str,
        member: &Declaration,
        wanted: MemberQualifiers,
    ) -> Result<String, Error> {
        let mut qualifiers = Vec::new();
        qualifiers.extend(wanted.offset.map(|offset| format!("offset = {offset}")));
        qualifiers.extend((wanted.align > 1).then(|| format!("align = {}", wanted.align)));
        if !qualifiers.is_empty() && !self.is_for_vulkan {
            let subject = format!("`{block}.{}` has `offset` or `align`", member.rust_name());
            self.version.require(version::OFFSETS, &subject, "add padding fields instead")?;
        }
        qualifiers.extend(wanted.row_major.then(|| "row_major".into()));
        Ok(layout(&qualifiers))
    }

    /// Spells a member of the block or struct `owner`, as in `highp float weights[3]`. If its type
    /// is a struct, this declares that first.
    fn member(&mut self, owner: &str, member: &Declaration) -> Result<String, Error> {
        let field = format!("field `{owner}.{}`", member.rust_name());
        self.check_name(&member.name, &field, RENAME_FIELD)?;
        if member.ty.lengths().count() > 1 {
            self.version.require(
                version::ARRAYS_OF_ARRAYS,
                &format!("{field} is an array of arrays"),
                "wrap the inner array in a struct",
            )?;
        }
        let ty = match member.ty.innermost() {
            Declared::Struct(record) => {
                // GLSL reserves every name with two underscores in a row.
                let (outer, own) =
                    (owner.trim_end_matches('_'), member.name.trim_start_matches('_'));
                self.structure(record, &format!("{outer}_{own}"))?
            }
            Declared::Basic(basic, _) => {
                format!("{}{}", self.precision(basic.scalar, &field)?, basic.name())
            }
            _ => unreachable!("a block with an unknown type has no layout"),
        };
        let lengths =
            member.ty.lengths().map(|len| len.map_or("[]".into(), |len| format!("[{len}]")));
        Ok(format!("{ty} {}{}", member.name, lengths.collect::<String>()))
    }

    /// The precision qualifier for a type made of `scalar`, which is empty except in ES. It also
    /// fails if the version lacks that scalar, and notes the extensions that the scalar needs.
    fn precision(&mut self, scalar: Scalar, field: &str) -> Result<&'static str, Error> {
        let (since, what, cure, extensions): (_, _, _, &[_]) = match scalar {
            // A block's members need the same precision in every stage, and defaults differ.
            Scalar::Float | Scalar::Int | Scalar::Uint if self.version.is_es() => {
                return Ok("highp ");
            }
            Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Bool => return Ok(""),
            Scalar::Double => (version::DOUBLES, "doubles", "use `f32`", &[]),
            Scalar::Int64 | Scalar::Uint64 => (
                version::LONG_INTEGERS,
                "64-bit integers",
                "use `[u32; 2]`",
                &["GL_ARB_gpu_shader_int64"],
            ),
            Scalar::Float16 => (
                version::VULKAN,
                "16-bit floats",
                "use `f32`",
                &["GL_EXT_shader_16bit_storage", "GL_EXT_shader_explicit_arithmetic_types_float16"],
            ),
            Scalar::Int16 | Scalar::Uint16 => (
                version::VULKAN,
                "16-bit integers",
                "use 32 bits",
                &["GL_EXT_shader_16bit_storage", "GL_EXT_shader_explicit_arithmetic_types_int16"],
            ),
            Scalar::Int8 | Scalar::Uint8 => (
                version::VULKAN,
                "8-bit integers",
                "use 32 bits",
                &["GL_EXT_shader_8bit_storage", "GL_EXT_shader_explicit_arithmetic_types_int8"],
            ),
        };
        self.version.require(since, &format!("{field} holds {what}"), cure)?;
        self.extensions.extend(extensions);
        Ok("")
    }

    /// Declares the struct `record` unless it is there already, and gives its name. That is
    /// `fallback` if the record has none, as when it comes from a driver.
    fn structure(&mut self, record: &Record, fallback: &str) -> Result<String, Error> {
        let name = if record.name.is_empty() { fallback } else { &record.name };
        self.check_name(name, "a struct", RENAME_STRUCT)?;
        let mut text = format!("struct {name} {{\n");
        for member in &record.members {
            text += &format!("    {};\n", self.member(name, member)?);
        }
        text += "};\n";
        if !self.is_declared(name, &text) {
            self.claim(name, format!("struct `{name}`"), RENAME_STRUCT)?;
            self.declarations.push(text);
        }
        Ok(name.into())
    }

    /// Whether `name` has been declared with exactly this `text`.
    fn is_declared(&self, name: &str, text: &str) -> bool {
        let earlier = self.globals.get(name).and_then(|(_, index)| self.declarations.get(*index));
        earlier.is_some_and(|earlier| earlier == text)
    }

    /// Fails if GLSL allows `name` in no scope. `owner` says what has the name, for the error.
    fn check_name(&self, name: &str, owner: &str, cure: &str) -> Result<(), Error> {
        names::objection(name, self.is_for_vulkan)
            .map_or(Ok(()), |objection| Err(self.invalid_name(name, owner, objection, cure)))
    }

    /// Takes a name at global scope, for the declaration that is pushed next.
    fn claim(&mut self, name: &str, owner: String, cure: &str) -> Result<(), Error> {
        self.check_name(name, &owner, cure)?;
        if let Some(objection) = names::global_objection(name, self.version.is_es()) {
            return Err(self.invalid_name(name, &owner, objection, cure));
        }
        if let Some((other, _)) = self.globals.get(name) {
            let which = if *other == owner { "a different " } else { "" };
            return Err(self.invalid_name(
                name,
                &owner,
                &format!("is taken by {which}{other}"),
                cure,
            ));
        }
        self.globals.insert(name.into(), (owner, self.declarations.len()));
        Ok(())
    }

    fn invalid_name(&self, name: &str, owner: &str, objection: &str, cure: &str) -> Error {
        let cure =
            if self.is_derived { cure } else { "give it another where the schema comes from" };
        Error::new(
            ErrorKind::InvalidName,
            format!("the name {} of {owner} {objection}: {cure}", quoted_list([name].into_iter())),
        )
    }
}

/// As in `layout(std140, binding = 1) `, with the space. It is empty if there are no qualifiers.
fn layout(qualifiers: &[String]) -> String {
    if qualifiers.is_empty() {
        String::new()
    } else {
        format!("layout({}) ", qualifiers.join(", "))
    }
}
