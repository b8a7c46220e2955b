//! What only a compiled module can show: which members named like padding its code reads.

use ubo_core::{MatchesShader, ShaderBlocks};

#[test]
fn a_member_that_a_module_loads_is_no_padding() {
    use naga::back::spv::{Options, WriterFlags, write_vec};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Item {
        count: u32,
        _gap: u32,
    }

    let check = |member: &str| {
        let module = naga::front::wgsl::parse_str(&format!(
            "struct Item {{ count: u32, pad0: u32 }}
            @group(0) @binding(0) var<storage, read_write> items: array<Item>;
            @compute @workgroup_size(1) fn main() {{ items[0].count = items[1].{member}; }}"
        ));
        let module = module.unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        let options = Options { flags: WriterFlags::DEBUG, ..Options::default() };
        let words = write_vec(&module, &info.unwrap(), &options, None).unwrap();
        ShaderBlocks::from_spirv(bytemuck::cast_slice(&words)).unwrap().check::<Item>()
    };
    check("count").unwrap();
    assert!(check("pad0").unwrap_err().to_string().contains("`_gap` is padding"));
}
