//! Hands a generated pair to the check. To compile a crate for each would take hours, so this
//! describes the struct at run time, as the derive does.

use std::cell::RefCell;
use std::collections::VecDeque;

use ubo_core::__private::{self as ubo, OwnBytes};
use ubo_core::{Schema, ShaderBlocks};
use ubo_layout::PaddingSign;

use crate::generate::Pair;
use crate::host::{Struct, Type};
use crate::shader::{Api, Scalar, Shader};

/// The error of the check, if there is one.
pub fn refusal(pair: &Pair) -> Option<String> {
    refusal_by(&schema(&pair.shader), pair)
}

/// The error for the struct of `pair`, and a `schema` that need not be its shader's.
pub fn refusal_by(schema: &Schema, pair: &Pair) -> Option<String> {
    let ty = describe_struct(&pair.rust, pair.is_tuple());
    let error = ubo::check_description(schema, ty).err()?.to_string();
    Some(error.split_once("\n  - ").unwrap().1.into())
}

/// Most slips and every cure change only the struct, so a test asks for one shader many times in a
/// row. The last few are kept.
pub fn schema(shader: &Shader) -> Schema {
    const MOST_KEPT: usize = 16;
    thread_local!(static KEPT: RefCell<VecDeque<(Api, String, Schema)>> = RefCell::default());

    let text = shader.text();
    KEPT.with_borrow_mut(|kept| {
        if let Some((.., schema)) = kept.iter().find(|it| (it.0, &it.1) == (shader.api, &text)) {
            return schema.clone();
        }
        let schema = read(shader.api, &text);
        kept.push_front((shader.api, text, schema.clone()));
        kept.truncate(MOST_KEPT);
        schema
    })
}

fn read(api: Api, text: &str) -> Schema {
    let schema = match api {
        Api::GlUniform | Api::GlStorage => ShaderBlocks::from_glsl(text).unwrap().get("Subject"),
        Api::Wgsl => ShaderBlocks::from_wgsl(text).unwrap().get("Subject"),
        Api::StrippedModule => ShaderBlocks::from_spirv(&stripped(text)).unwrap().at(0, 0),
    };
    schema.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn stripped(wgsl: &str) -> Vec<u8> {
    use naga::back::spv::{Options, WriterFlags, write_vec};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let options = Options { flags: WriterFlags::empty(), ..Options::default() };
    let words = write_vec(&module, &info.unwrap(), &options, None).unwrap();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn describe(ty: &Type, is_tuple: bool) -> &'static ubo::Type {
    match ty {
        Type::Scalar(Scalar::F32) => f32::__UBO_BYTES,
        Type::Scalar(Scalar::I32) => i32::__UBO_BYTES,
        Type::Scalar(Scalar::U32) => u32::__UBO_BYTES,
        Type::Scalar(Scalar::F64) => f64::__UBO_BYTES,
        Type::Scalar(Scalar::U16) => u16::__UBO_BYTES,
        Type::Scalar(Scalar::U8) => u8::__UBO_BYTES,
        Type::Math { name: "Vec2", .. } => glam::Vec2::__UBO_BYTES,
        Type::Math { name: "Vec3", .. } => glam::Vec3::__UBO_BYTES,
        Type::Math { name: "Vec3A", .. } => glam::Vec3A::__UBO_BYTES,
        Type::Math { name: "Vec4", .. } => glam::Vec4::__UBO_BYTES,
        Type::Math { name: "Mat2", .. } => glam::Mat2::__UBO_BYTES,
        Type::Math { name: "Mat3", .. } => glam::Mat3::__UBO_BYTES,
        Type::Math { name: "Mat3A", .. } => glam::Mat3A::__UBO_BYTES,
        Type::Math { .. } => glam::Mat4::__UBO_BYTES,
        Type::Array(element, len) => {
            let kind = ubo::Kind::Array(describe(element, is_tuple), ubo::Length::Exactly(*len));
            with_size(ubo::Type { kind, ..*<[u8; 1]>::__UBO_BYTES }, ty.size())
        }
        Type::Struct(inner) => describe_struct(inner, is_tuple),
    }
}

fn describe_struct(rust: &Struct, is_tuple: bool) -> &'static ubo::Type {
    let text = |text: &str| &*text.to_owned().leak();
    let members =
        rust.fields.iter().zip(rust.offsets()).enumerate().map(|(index, (field, offset))| {
            let (name, ty) = (field.seen_name(is_tuple), describe(&field.ty, is_tuple));
            let is_padding = PaddingSign::of(name) != PaddingSign::None;
            let own = Box::new(ubo::OwnField {
                spelling: ubo_layout::spelling(name),
                words: ubo_layout::number_table(&ubo_layout::words(name)).leak(),
                align: field.ty.alignment(),
                flags: field.options
                    | if is_padding { ubo::OwnField::NAMED_LIKE_PADDING } else { 0 },
            });
            let rust_name = if is_tuple { index.to_string() } else { field.name.clone() };
            ubo::own_field(text(&rust_name), ty, offset, Box::leak(own))
        });
    with_size(
        ubo::own_struct::<()>(text(&rust.name), members.collect::<Vec<_>>().leak()),
        rust.size(),
    )
}

fn with_size(mut ty: ubo::Type, size: usize) -> &'static ubo::Type {
    ty.memory.size = size;
    Box::leak(Box::new(ty))
}
