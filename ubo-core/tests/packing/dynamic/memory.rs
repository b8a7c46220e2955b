//! What a block with no struct allocates, and what happens when memory runs out.

use super::*;
use crate::allocator::{MOST, allocated};

#[test]
fn scalars_vectors_and_matrices_allocate_nothing() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    let tint: DynamicField<Vec4> = schema("Material").field("tint").unwrap();
    let bytes = allocated(|| {
        material.set(&tint, &material.get(&tint).unwrap()).unwrap();
        material.set("basis", &material.get::<Mat3>("basis").unwrap()).unwrap();
        material.set("basis[2]", &material.get::<Vec3A>("lights[1].color").unwrap()).unwrap();
        material.set("lights[0].on", &material.get::<bool>("lights[1].on").unwrap()).unwrap();
    });
    assert_eq!(bytes, 0);
}

#[test]
fn a_schema_costs_its_declarations_and_too_much_is_an_error() {
    let build = |len| Schema::std430("B").array::<Light>("lights", len).finish();
    let read = |len: usize| {
        ShaderBlocks::from_glsl(&SOURCE.replace("lights[2]", &format!("lights[{len}]")))
            .unwrap()
            .get("Material")
            .unwrap()
    };
    assert!(allocated(|| drop((build(100_000_000).unwrap(), read(10_000_000)))) < 300_000);
    assert_error(build(usize::MAX), LimitExceeded, &["2 GiB"]);

    MOST.set(1 << 20);
    let huge = build(1_000_000).unwrap();
    assert_error(DynamicBlock::new(&huge), LimitExceeded, &["memory ran out"]);
    let mut items = DynamicBlock::new(&schema("Items")).unwrap();
    assert_error(items.resize(1_000_000), LimitExceeded, &["memory ran out"]);
    assert_error(items.resize(usize::MAX), LimitExceeded, &["2 GiB"]);
    assert_eq!(items.bytes().len(), 16);

    items.set("items", &vec![Light { color: Vec3::ONE, on: true }; 1000]).unwrap();
    let (before, wider) = (items.clone(), SOURCE.replace("bool on;", "bool on; mat4 more[20];"));
    for schema in [huge, read_glsl(&wider, "Items")] {
        assert_error(items.set_schema(&schema), LimitExceeded, &["memory ran out"]);
        assert!(items == before);
    }
    MOST.set(usize::MAX);
}

#[test]
fn a_batch_that_memory_cannot_hold_is_an_error() {
    let block = DynamicBlock::new(&schema("Material")).unwrap();
    let mut batch = BlockBatch::new(1 << 24);
    let first = batch.push_dynamic(&block).unwrap();
    MOST.set(1 << 20);
    let error = batch.push_dynamic(&block).unwrap_err();
    MOST.set(usize::MAX);
    assert_eq!((error.kind(), batch.bytes().len()), (LimitExceeded, first.end));
    assert!(error.to_string().ends_with("memory ran out: free some"), "{error}");
}

#[test]
fn a_read_that_memory_cannot_hold_is_an_error() {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Large {
        boxed: Box<[u32; 100_000]>,
        #[ubo(max = 100_000)]
        list: Vec<u32>,
        tail: Vec<u32>,
    }
    let layout = Layout::<Large>::fixed();
    let bytes = vec![0; layout.size_for(100_000)];
    MOST.set(399_999);
    let outcomes = [
        layout.read(&bytes).map(drop),
        layout.read_field(field!(Large, list), &bytes).map(drop),
        layout.read_field(field!(Large, tail), &bytes).map(drop),
        layout.read_field(field!(Large, tail[..]), &bytes).map(drop),
    ];
    MOST.set(400_000);
    assert!(layout.read(&bytes).is_ok());
    MOST.set(usize::MAX);
    outcomes
        .into_iter()
        .for_each(|outcome| assert_error(outcome, LimitExceeded, &["400000 bytes"]));
}
