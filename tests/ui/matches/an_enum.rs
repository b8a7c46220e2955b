use ubo_core::MatchesShader;

#[repr(u32)]
#[derive(MatchesShader)]
enum Mode {
    Flat,
    Lit,
}

#[repr(C)]
#[derive(MatchesShader)]
struct Draw {
    mode: Mode,
}

fn main() {}
