//! A struct against a driver's table, which may lack any member or element.

use ubo_core::{BlockInfo, MatchesShader, MemberInfo, Schema};

#[test]
fn a_table_may_place_each_element_on_its_own() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct Light {
        near: f32,
        far: f32,
    }
    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(allow_inactive)]
    struct Scene {
        count: f32,
        lights: [Light; 3],
    }

    let check = |members: &[(&str, usize)]| {
        const GL_FLOAT: u32 = 0x1406;
        let members = members.iter().map(|&(name, offset)| {
            let name = name.into();
            MemberInfo { name, gl_type: GL_FLOAT, array_size: 1, offset, ..Default::default() }
        });
        let info = BlockInfo { data_size: 28, members: members.collect(), ..Default::default() };
        Schema::from_info(&info).unwrap().check::<Scene>().map_err(|error| error.to_string())
    };
    check(&[("lights[0].far", 8), ("lights[2].near", 20), ("lights[2].far", 24)]).unwrap();
    check(&[("lights[0].far", 8), ("lights[1].far", 16)]).unwrap();
    for wrong in [
        &[("lights[0].far", 8), ("lights[2].near", 24), ("lights[2].far", 20)][..],
        &[("lights[0].far", 8), ("lights[2].near", 12), ("lights[2].far", 16)],
        &[("lights[0].far", 4), ("lights[1].far", 12)],
    ] {
        assert!(check(wrong).unwrap_err().contains("`lights["), "{wrong:?}");
    }
}

#[test]
fn a_table_hides_the_start_of_no_array_of_scalars() {
    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(allow_inactive)]
    struct Blur {
        taps: [[f32; 4]; 2],
        grid: [[[f32; 4]; 2]; 3],
    }

    let check = |members: &[(&str, usize)]| {
        let members = members.iter().map(|&(name, offset)| {
            let (name, gl_type, array_size, array_stride) = (name.into(), 0x1406, 2, 16);
            MemberInfo { name, gl_type, array_size, array_stride, offset, ..Default::default() }
        });
        let info = BlockInfo { data_size: 128, members: members.collect(), ..Default::default() };
        Schema::from_info(&info).unwrap().check::<Blur>().is_ok()
    };
    assert!(check(&[("taps[0]", 0), ("grid[0][0]", 32), ("grid[2][0]", 96)]));
    assert!(!check(&[("taps[0]", 4), ("grid[0][0]", 32), ("grid[2][0]", 96)]));
    assert!(!check(&[("taps[0]", 0), ("grid[0][0]", 32), ("grid[2][0]", 100)]));
}
