//! Says whether GLSL lets a generated declaration use a name, and if not, why.
//!
//! A Rust field may well be called `input` or `sample`, which GLSL reserves. The writer of
//! declarations asks here about each name, so that the user gets a clear error, and not a shader
//! that some driver refuses. Each reason is worded to follow the name in that error.

use ubo_layout::{glsl_dimensions, is_opaque_type, opaque_shape};

/// Keywords and reserved words of any version of GLSL or GLSL ES, apart from type names. One list
/// serves all versions, so that a block which compiles today still does after a version bump.
const RESERVED: &str = "active asm atomic_uint attribute bool break buffer case cast centroid \
    class coherent common const continue default discard do double else enum extern external false \
    filter fixed flat float for goto half highp if in inline inout input int interface invariant \
    layout long lowp mediump namespace noinline noperspective out output packed partition patch \
    precise precision public readonly resource restrict return row_major sample shared short \
    sizeof smooth static struct subroutine superp switch template this true typedef uint uniform \
    union unsigned using varying void volatile while writeonly";

/// GLSL ES does not let a global name hide one of these.
const BUILT_IN_FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atanh atomicAdd atomicAnd \
    atomicCompSwap atomicCounter atomicCounterDecrement atomicCounterIncrement atomicExchange \
    atomicMax atomicMin atomicOr atomicXor barrier bitCount bitfieldExtract bitfieldInsert \
    bitfieldReverse ceil clamp cos cosh cross dFdx dFdy degrees determinant distance dot equal exp \
    exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp fwidth \
    greaterThan greaterThanEqual groupMemoryBarrier imageLoad imageSize imageStore imulExtended \
    intBitsToFloat inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2 \
    matrixCompMult max memoryBarrier min mix mod modf normalize not notEqual outerProduct \
    packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 packUnorm4x8 pow radians reflect refract \
    round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texelFetchOffset \
    texture textureGather textureGatherOffset textureGrad textureGradOffset textureLod \
    textureLodOffset textureOffset textureProj textureProjGrad textureProjLod textureProjOffset \
    textureSize transpose trunc uaddCarry uintBitsToFloat umulExtended unpackHalf2x16 \
    unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 usubBorrow";

/// GLSL ES allows no longer identifier.
const LONGEST_NAME: usize = 1024;

/// Why `name` cannot be declared anywhere, if it cannot.
pub(super) fn objection(name: &str, is_for_vulkan: bool) -> Option<&'static str> {
    if !ubo_layout::is_identifier(name) {
        Some("is no identifier, which has only ASCII letters, digits and `_`, and no digit first")
    } else if RESERVED.split(' ').any(|word| word == name)
        || is_type_name(name)
        || is_for_vulkan && is_vulkan_word(name)
    {
        Some("is a reserved word")
    } else if ["gl_", "GL_", "webgl_", "_webgl_"].iter().any(|prefix| name.starts_with(prefix)) {
        Some("starts with a reserved prefix")
    } else if name.contains("__") {
        Some("holds `__`, which is reserved")
    } else if name.len() > LONGEST_NAME {
        Some("is longer than 1,024 characters")
    } else {
        None
    }
}

/// Why `name` cannot be declared at global scope, if it cannot. `es` is for GLSL ES.
pub(super) fn global_objection(name: &str, es: bool) -> Option<&'static str> {
    let taken = name == "main" || es && BUILT_IN_FUNCTIONS.split(' ').any(|word| word == name);
    taken.then_some("is the name of a GLSL function")
}

/// Whether `name` is a type that only GLSL for Vulkan, or an extension that goes with it, has.
fn is_vulkan_word(name: &str) -> bool {
    let unprefixed = name.strip_prefix(['i', 'u']).unwrap_or(name);
    // A separate texture has the shapes of a sampler, as in `texture2DArray`.
    let is_texture = unprefixed
        .strip_prefix("texture")
        .is_some_and(|shape| is_type_name(&["sampler", shape].concat()));
    // Some types have a number of bits in their names, as `uint8_t` and `f16vec3` do.
    let mut around_bits = ["8", "16", "32", "64"].iter().filter_map(|bits| name.split_once(bits));
    let is_sized = around_bits.any(|pieces| {
        matches!(pieces, ("float" | "int" | "uint", "_t"))
            || matches!(pieces, ("f" | "i" | "u", rest) if is_type_name(rest))
    });

    matches!(name, "sampler" | "samplerShadow")
        || matches!(unprefixed, "subpassInput" | "subpassInputMS")
        || is_texture
        || is_sized
}

/// Whether `name` is a vector, a matrix, a sampler or an image of core GLSL, or is reserved as one.
/// `fvec2`, `hvec2` and `sampler3DRect` are only reserved: no shader has such a type.
fn is_type_name(name: &str) -> bool {
    let dimensions_after = |prefixes: &[&str]| {
        prefixes.iter().find_map(|prefix| glsl_dimensions(name.strip_prefix(prefix)?))
    };
    let is_vector = matches!(dimensions_after(&["", "b", "d", "f", "h", "i", "u"]), Some((1, _)));
    let is_matrix = matches!(dimensions_after(&["", "d"]), Some((2.., _)));
    is_vector || is_matrix || is_opaque_type(name) || opaque_shape(name) == Some("3DRect")
}
