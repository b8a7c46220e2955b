//! Says whether WGSL lets a shader declare a name. A field may well be called `filter` or `target`
//! in Rust, but WGSL reserves both. The writer asks here, so that the user gets an error that names
//! the field, and not a shader that fails to compile.

/// The keywords and reserved words of the WGSL specification.
const RESERVED: &str = "alias break case const const_assert continue continuing default diagnostic \
    discard else enable false fn for if let loop override requires return struct switch true var \
    while NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await \
    become binding_array cast catch class co_await co_return co_yield coherent column_major common \
    compile compile_fragment concept const_cast consteval constexpr constinit crate debugger \
    decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern \
    external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl \
    implements import inline instanceof interface layout lowp macro macro_rules match mediump meta \
    mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent \
    noncoherent noperspective null nullptr of operator package packoffset partition pass patch \
    pixelfragment precise precision premerge priv protected pub public readonly ref regardless \
    register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static \
    static_assert static_cast std subroutine super target template this thread_local throw trait \
    try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying \
    virtual volatile wgsl where with writeonly yield";

/// Names that WGSL declares itself and that our declarations use. A global of the same name would
/// hide one.
const USED: &str = "array f16 f32 i32 u32 vec2 vec3 vec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 \
    mat4x2 mat4x3 mat4x4 uniform storage immediate read read_write";

/// Why `name` cannot be declared, or `None` if it can. `is_global` is false for a struct's member,
/// which hides nothing. The derive has checked the name's characters already.
pub(super) fn objection(name: &str, is_global: bool) -> Option<&'static str> {
    let is_in = |words: &str| words.split(' ').any(|word| word == name);
    if is_in(RESERVED) || name == "_" || name.starts_with("__") {
        Some("is reserved in WGSL")
    } else {
        (is_global && is_in(USED)).then_some("would hide a name of WGSL's own")
    }
}
