//! What wgpu's OpenGL back end does to a WGSL block, and the errors that say so.
//!
//! That back end translates the block to GLSL, and drops `@size` and `@align` on the way. So it
//! reads a uniform as std140, and every other block as std430, which need not give WGSL's offsets.
//! WebGL2 limits a uniform's size too. ubo-core and ubo-reflect find the differences, and both take
//! their wording from here.

use crate::{Backends, Rules, Text};

/// The least `MAX_UNIFORM_BLOCK_SIZE` of WebGL2, which is the limit that wgpu sets for it.
const WEBGL2_UNIFORM_SIZE: usize = 16 * 1024;

/// WebGL2 takes a uniform only if its size is a multiple of this.
const WEBGL2_SIZE_UNIT: usize = 16;

/// Ends the error for each [`Misreading`].
const OR_PRIMARY: &str = ". If the program never runs on OpenGL or WebGL2, add the option \
    `backends = \"primary\"`";

impl Backends {
    /// Every variant, each at the index that `as usize` gives.
    pub const ALL: [Backends; 3] = [Backends::Unstated, Backends::Primary, Backends::All];

    /// The rules by which the OpenGL back end reads a block.
    pub const fn gl_rules(is_uniform: bool) -> Rules {
        if is_uniform { Rules::STD140 } else { Rules::STD430 }
    }

    /// The error for the uniform `name` of `size` bytes, if WebGL2 refuses that size and the block
    /// says `backends = "all"`.
    pub const fn size_refusal(self, name: &str, size: usize) -> Option<Text> {
        let is_accepted = size % WEBGL2_SIZE_UNIT == 0 && size <= WEBGL2_UNIFORM_SIZE;
        if is_accepted || !matches!(self, Backends::All) {
            return None;
        }

        let mut text = Text::new();
        text.push(&["the uniform `", name, "` takes "]).number(size);
        if size > WEBGL2_UNIFORM_SIZE {
            text.push(&[" bytes, but WebGL2 takes at most "]).number(WEBGL2_UNIFORM_SIZE);
            text.push(&[": shorten its arrays, or split it"]);
        } else {
            text.push(&[" bytes, but WebGL2 takes only a multiple of 16: end it with "]);
            text.number(WEBGL2_SIZE_UNIT - size % WEBGL2_SIZE_UNIT);
            text.push(&[" bytes of padding members, such as `pad0: u32`"]);
        }
        text.push(&[". If the program never runs on WebGL2, remove `backends = \"all\"`"]);
        Some(text)
    }
}

/// What the OpenGL back end gets wrong about one member. Each variant holds WGSL's number of bytes,
/// and then the back end's.
#[derive(Clone, Copy)]
pub enum Misreading {
    /// Where the member starts in its struct.
    Offset(usize, usize),
    /// The bytes between the elements of an array of structs.
    StructStride(usize, usize),
    /// The bytes between the elements of any other array.
    Stride(usize, usize),
    /// The bytes between the columns of a matrix of two rows.
    Columns(usize, usize),
}

impl Misreading {
    /// The error, with the edit that cures it. `member` is as in "`m: mat3x2<f32>` at a.wgsl:3".
    pub const fn explain(self, member: &str) -> Text {
        let (before, wgsl, gl, after) = match self {
            Misreading::Offset(wgsl, gl) => (" is at offset ", wgsl, gl, ""),
            Misreading::StructStride(wgsl, gl) | Misreading::Stride(wgsl, gl) => {
                (" has a stride of ", wgsl, gl, "")
            }
            Misreading::Columns(wgsl, gl) => (" has columns ", wgsl, gl, " bytes apart"),
        };
        let mut text = Text::new();
        text.push(&[member, before]).number(wgsl).push(&[after]);
        text.push(&[", but wgpu's OpenGL back end takes that for "]).number(gl).push(&[": "]);

        let padding = " bytes of padding members, such as `pad0: u32`";
        let in_place = if wgsl > gl { ", in place of `@size` and `@align`" } else { "" };
        let missing = wgsl.abs_diff(gl);
        match self {
            Misreading::Offset(..) => {
                text.push(&["put "]).number(missing).push(&[padding, ", before it", in_place])
            }
            Misreading::StructStride(..) => {
                text.push(&["end its struct with "]).number(missing).push(&[padding, in_place])
            }
            Misreading::Stride(..) => text.push(&["use `vec4` elements"]),
            Misreading::Columns(..) => text.push(&[
                "declare one member for each column, as in `m0: vec2f, m1: vec2f`, or use a \
                 matrix of four rows",
            ]),
        };
        text.push(&[OR_PRIMARY]);
        text
    }
}
