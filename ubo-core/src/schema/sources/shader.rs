//! Makes the [`Schema`] of a block that one of ubo-reflect's readers found in GLSL, WGSL or SPIR-V.
//! The reader has worked out the members, their offsets and the sizes already, and the schema
//! shares its tree. What is left is to fill in the block's head, and above all to decide whether
//! the shader settles the offsets: under GLSL's `shared` and `packed` only a driver knows them.

use std::format;
use std::string::String;
use std::sync::Arc;

use ubo_layout::{Language, Qualifier, Standard};
use ubo_reflect::{DeclaredBlock, Entry, Holder, Shader, Usage};

use crate::error::Error;
use crate::schema::{BlockHead, OffsetSource, Schema, Sizes};

/// What the rest of a shader tells about one of its blocks or structs.
#[derive(Clone)]
pub(crate) struct Surroundings {
    pub language: Language,
    pub is_vulkan: bool,
    /// What the shader's code shows about which members are only padding.
    pub usage: Arc<Usage>,
    /// What holds the block or struct in WGSL. It is `None` in other languages.
    pub holder: Option<Holder>,
}

impl Schema {
    /// The schema of `entry`, or the error that the reader met in it. `is_struct` says that the
    /// entry is one of the shader's structs, and not a block.
    pub(crate) fn of_entry(
        entry: &Entry<ubo_reflect::Result<DeclaredBlock>>,
        shader: &Shader,
        is_struct: bool,
    ) -> Result<Schema, Error> {
        let (language, is_vulkan) = (shader.language, shader.is_vulkan);
        let holder = (language == Language::Wgsl).then(|| shader.holder_of(entry, is_struct));
        let around = Surroundings { language, is_vulkan, usage: shader.usage.clone(), holder };
        Schema::of_entry_in(entry, around, is_struct)
    }

    /// [`of_entry`](Self::of_entry), for a caller that no longer has the whole shader.
    pub(crate) fn of_entry_in(
        entry: &Entry<ubo_reflect::Result<DeclaredBlock>>,
        Surroundings { language, is_vulkan, usage, holder }: Surroundings,
        is_struct: bool,
    ) -> Result<Schema, Error> {
        let block = entry.block.as_ref().map_err(Error::of_fault)?;

        let left_to_driver = |why| (OffsetSource::LeftToDriver(why), None);
        let (source, standard) = match (block.layout, block.layout.and_then(Qualifier::standard)) {
            (_, standard @ Some(_)) => (OffsetSource::Shader, standard),
            (Some(layout), _) => left_to_driver(format!("says `layout({})`", layout.word())),
            (None, _) if language != Language::Glsl => (OffsetSource::Shader, None),
            // WebGL2 makes every block std140.
            (None, _) if cfg!(all(target_family = "wasm", not(target_os = "emscripten"))) => {
                (OffsetSource::Shader, Some(Standard::Std140))
            }
            (None, _) => left_to_driver("has no layout qualifier, which means `shared`".into()),
        };

        // DXC gives each `cbuffer` of HLSL a variable with the block's own name (`$Globals` for the
        // loose uniforms). The author never wrote that, so it is no instance name.
        let instance = entry.instance.as_deref();
        let has_instance = instance.is_some_and(|it| *it.trim_start_matches('$') != *entry.name);
        let head = BlockHead {
            language,
            is_vulkan,
            usage: Some(usage),
            holder,
            standard,
            qualifier: block.layout,
            instance: instance.map(String::from),
            has_prefix: has_instance && language != Language::Wgsl,
            is_bare: block.is_bare,
            is_struct,
            element_stride: block.stride,
            set: entry.set,
            binding: entry.binding,
            at: entry.at.clone(),
            ..BlockHead::new(entry.name.clone(), entry.kind, source)
        };
        let sizes = Sizes { size: block.size, min_size: block.min_size };
        Ok(Schema::of_spaced(head, block.body.clone(), sizes))
    }
}
