//! Spells out structs and blocks, and keeps their names apart.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::names;
use super::version::{self, GlslVersion};
use crate::error::{Error, ErrorKind};
use crate::model::{BlockKind, Kind, Member, Options, Scalar, Type};

const RENAME_STRUCT: &str = "give it another with `#[ubo(name = \"...\")]`";
const RENAME_FIELD: &str = "give it another with `#[ubo(rename = \"...\")]`";
const RENAME_GLOBAL_FIELD: &str =
    "give the block an `#[ubo(instance = \"...\")]`, or the field a `rename`";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub ty: &'static Type,
    pub options: Options,
}

pub(crate) fn write(version: GlslVersion, blocks: &[Block]) -> Result<String, Error> {
    version.check()?;
    let mut writer =
        Writer { version, extension: "", declarations: Vec::new(), globals: BTreeMap::new() };
    blocks.iter().try_for_each(|block| writer.block(block))?;
    Ok([writer.extension, &writer.declarations.join("\n")].concat())
}

struct Writer {
    version: GlslVersion,
    /// The line that comes before all declarations, if one is needed.
    extension: &'static str,
    declarations: Vec<String>,
    /// What has each name at global scope, and the index of its declaration.
    globals: BTreeMap<&'static str, (String, usize)>,
}

impl Writer {
    fn block(&mut self, &Block { ty, options }: &Block) -> Result<(), Error> {
        let name = ty.name();
        if options.kind == BlockKind::Storage {
            let subject = format!("`{name}` is a storage block");
            self.version.require(version::STORAGE_BLOCKS, &subject, "make it a uniform block")?;
        }
        let mut qualifiers = Vec::new();
        // WebGL2 refuses the words `shared` and `packed`, and no qualifier means `shared` elsewhere.
        if options.layout.standard().is_some() || self.version != GlslVersion::Es(300) {
            qualifiers.push(options.layout.word().into());
        }
        if let Some(binding) = options.binding.filter(|_| self.version.has(version::BINDINGS)) {
            qualifiers.push(format!("binding = {binding}"));
        }
        let mut text = format!("{}{} {name} {{\n", layout(&qualifiers), options.kind.keyword());
        for member in ty.members() {
            text +=
                &format!("    {}{};\n", self.qualifiers(name, member)?, self.member(name, member)?);
        }
        text += &options.instance.map_or("};\n".into(), |instance| format!("}} {instance};\n"));
        if self.is_declared(name, &text) {
            return Ok(());
        }
        self.claim(name, format!("block `{name}`"), RENAME_STRUCT)?;
        if let Some(instance) = options.instance {
            let subject = format!("`{name}` has an instance name");
            self.version.require(version::INSTANCE_NAMES, &subject, "remove `instance`")?;
            self.claim(instance, format!("the instance of `{name}`"), "change `instance`")?;
        } else {
            for member in ty.members() {
                self.claim(
                    member.name,
                    format!("field `{name}.{}`", member.rust_name),
                    RENAME_GLOBAL_FIELD,
                )?;
            }
        }
        self.declarations.push(text);
        Ok(())
    }

    /// The `layout(...)` of a block's member.
    fn qualifiers(&self, block: &str, member: &Member) -> Result<String, Error> {
        let field = member.rust_name;
        let mut qualifiers = Vec::new();
        qualifiers.extend(member.offset.map(|offset| format!("offset = {offset}")));
        qualifiers.extend((member.align > 1).then(|| format!("align = {}", member.align)));
        if !qualifiers.is_empty() {
            let subject = format!("`{block}.{field}` has `offset` or `align`");
            self.version.require(version::OFFSETS, &subject, "add padding fields instead")?;
        }
        match major_axes(member, false) {
            [true, true] => {
                let message = format!(
                    "`{block}.{field}` holds both row-major and column-major matrices, but GLSL sets \
                     the major axis for a block's member as a whole: move `row_major` to `{field}`"
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            [false, true] => qualifiers.push("row_major".into()),
            _ => {}
        }
        Ok(layout(&qualifiers))
    }

    /// As in `highp float weights[3]`. Declares the member's struct first, if it has one.
    fn member(&mut self, owner: &str, member: &Member) -> Result<String, Error> {
        let field = format!("field `{owner}.{}`", member.rust_name);
        let inner = member.ty.innermost();
        if let Some(objection) = names::objection(member.name) {
            return Err(invalid_name(member.name, &field, objection, RENAME_FIELD));
        }
        if member.ty.lengths().count() > 1 {
            let subject = format!("{field} is an array of arrays");
            self.version.require(
                version::ARRAYS_OF_ARRAYS,
                &subject,
                "wrap the inner array in a struct",
            )?;
        }
        let mut precision = "";
        match inner.as_basic().map(|basic| basic.scalar) {
            None => self.structure(inner)?,
            Some(Scalar::Double) => {
                self.version.require(
                    version::DOUBLES,
                    &format!("{field} holds doubles"),
                    "use `f32`",
                )?;
            }
            Some(Scalar::Int64 | Scalar::Uint64) => {
                let subject = format!("{field} holds 64-bit integers");
                self.version.require(version::LONG_INTEGERS, &subject, "use `[u32; 2]`")?;
                self.extension = "#extension GL_ARB_gpu_shader_int64 : require\n";
            }
            // A block's members need the same precision in every stage, and defaults differ.
            Some(Scalar::Float | Scalar::Int | Scalar::Uint) if self.version.is_es() => {
                precision = "highp "
            }
            Some(_) => {}
        }
        let lengths =
            member.ty.lengths().map(|len| len.map_or("[]".into(), |len| format!("[{len}]")));
        Ok(format!("{precision}{} {}{}", inner.name(), member.name, lengths.collect::<String>()))
    }

    fn structure(&mut self, ty: &Type) -> Result<(), Error> {
        let name = ty.name();
        let mut text = format!("struct {name} {{\n");
        for member in ty.members() {
            text += &format!("    {};\n", self.member(name, member)?);
        }
        text += "};\n";
        if !self.is_declared(name, &text) {
            self.claim(name, format!("struct `{name}`"), RENAME_STRUCT)?;
            self.declarations.push(text);
        }
        Ok(())
    }

    fn is_declared(&self, name: &str, text: &str) -> bool {
        let earlier = self.globals.get(name).and_then(|(_, index)| self.declarations.get(*index));
        earlier.is_some_and(|earlier| earlier == text)
    }

    /// Takes a name at global scope, for the declaration that is pushed next.
    fn claim(&mut self, name: &'static str, owner: String, cure: &str) -> Result<(), Error> {
        if let Some(objection) =
            names::objection(name).or(names::global_objection(name, self.version.is_es()))
        {
            return Err(invalid_name(name, &owner, objection, cure));
        }
        if let Some((other, _)) = self.globals.get(name) {
            let which = if *other == owner { "a different " } else { "" };
            return Err(invalid_name(name, &owner, &format!("is taken by {which}{other}"), cure));
        }
        self.globals.insert(name, (owner, self.declarations.len()));
        Ok(())
    }
}

fn layout(qualifiers: &[String]) -> String {
    if qualifiers.is_empty() {
        String::new()
    } else {
        format!("layout({}) ", qualifiers.join(", "))
    }
}

fn invalid_name(name: &str, owner: &str, objection: &str, cure: &str) -> Error {
    Error::new(ErrorKind::InvalidName, format!("the name `{name}` of {owner} {objection}: {cure}"))
}

/// Whether `member` holds a column-major matrix, and whether it holds a row-major one.
fn major_axes(member: &Member, inherited: bool) -> [bool; 2] {
    let row_major = member.row_major.unwrap_or(inherited);
    let inner = member.ty.innermost();
    match inner.kind {
        Kind::Basic(basic) if basic.is_matrix() => [!row_major, row_major],
        _ => inner.members().iter().fold([false; 2], |[columns, rows], member| {
            let axes = major_axes(member, row_major);
            [columns || axes[0], rows || axes[1]]
        }),
    }
}
