//! A block has the names that its author wrote, whatever the compiler made of them.

use ubo_reflect::Wanted;

use super::{assert_refused, get, members, module};

#[test]
fn slangs_names() {
    let shader = &module("names.slang");
    assert_eq!(members(get(shader, "Scene")), "float near@0, vec3 eye@4");
    assert_eq!(members(get(shader, "Packed")), "float near@0, vec3 eye@4");
    assert_eq!(members(get(shader, "Flags")), "uint bit_field_backing_0@0, float depth@4");
    assert_eq!(members(get(shader, "view")), "mat4 view@0");
    for name in ["Sun", "sky.Sun", "light"] {
        assert_eq!(members(get(shader, name)), "float power@0");
    }
}

#[test]
fn the_names_of_dxc() {
    let shader = &module("dxc-records");
    assert_eq!(members(get(shader, "SBT")), "vec3 color@0");
    assert_eq!(members(get(shader, "Old")), "float depth@0");
    assert_eq!(members(get(shader, "Derived")), "Base _m0@0, float near@16, float far@20");
}

#[test]
fn an_append_buffer_is_the_same_from_each_compiler() {
    let cases = [
        ("names.slang", "Particle[] alive@0", "alive.counter"),
        ("append.hlsl", "Particle[] alive@0", "alive@count"),
        ("dxc-records", "float[] alive@0", "counter.var.alive"),
    ];
    for (name, elements, own_name_of_counter) in cases {
        let shader = &module(name);
        assert_eq!(members(get(shader, "alive")), elements);
        let counter = members(get(shader, "alive_counter"));
        assert!(counter.ends_with(" alive_counter@0"), "{counter}");
        assert_eq!(members(get(shader, own_name_of_counter)), counter);
    }
}

#[test]
fn an_element_is_found_with_its_stride() {
    assert_eq!(get(&module("names.slang"), "Particle").unwrap().stride, Some(12));
    assert_eq!(get(&module("append.hlsl"), "Particle").unwrap().stride, Some(16));
    let missing = module("forms.slang").search_struct(Wanted::named("Lamp"));
    assert_refused(missing, "no struct `Lamp`, only `Light`");
}
