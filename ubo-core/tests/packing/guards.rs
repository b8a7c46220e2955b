//! Safe code that tries to make packing leave its block. Each test fails, or crashes, without the
//! guard that it names. The guards that act while compiling are in tests/ui/guards and
//! tests/macros/errors_on_build.

#![forbid(unsafe_code)]

use std::cell::Cell;
use std::panic::catch_unwind;

use fastrand::Rng;
use ubo_core::{
    AsGlsl, BlockInfo, ErrorKind, GlslStruct, Layout, MemberInfo, Std140, StorageBlock,
    UniformBlock, field,
};

use crate::common::assert_error;

fn table(data_size: usize, members: Vec<MemberInfo>) -> BlockInfo {
    BlockInfo { name: "B".into(), data_size, members, ..BlockInfo::default() }
}

#[test]
fn elements_of_one_array_have_one_type() {
    #[derive(GlslStruct)]
    struct L {
        m: [[f32; 4]; 4],
    }
    #[derive(UniformBlock)]
    struct B {
        l: [L; 2],
    }
    let mut members = Layout::<B>::std140().members().to_vec();
    members[1].gl_type = glow::FLOAT_MAT2;
    assert_error(Layout::<B>::from_info(&table(96, members)), ErrorKind::InvalidTable, &["l[1].m"]);
}

#[test]
fn arrays_under_one_name_have_one_depth() {
    #[derive(UniformBlock)]
    #[ubo(allow_inactive)]
    struct B {
        #[ubo(array = 2)]
        g: [[f32; 2]; 2],
    }
    for name in ["g[0]", "g[1][0][0]"] {
        let mut members = Layout::<B>::std140().members().to_vec();
        members[1].name = name.into();
        assert_error(Layout::<B>::from_info(&table(64, members)), ErrorKind::InvalidTable, &[name]);
    }
}

#[test]
fn a_table_stays_below_2_gib() {
    #[derive(UniformBlock)]
    struct B {
        x: f32,
    }
    let members = Layout::<B>::std140().members().to_vec();
    assert!(Layout::<B>::from_info(&table((1 << 31) - 16, members.clone())).is_ok());
    for size in [(1 << 31) - 15, usize::MAX - 3] {
        let outcome = Layout::<B>::from_info(&table(size, members.clone()));
        assert_error(outcome, ErrorKind::InvalidTable, &["more than GL can address"]);
    }
}

#[test]
fn elements_of_no_size_cannot_wrap_a_length() {
    #[derive(Clone, Copy)]
    struct Nothing;
    impl AsGlsl for Nothing {
        type Repr = [f32; 4];
        fn to_glsl(&self) -> [f32; 4] {
            [0.0; 4]
        }
        fn from_glsl(_: [f32; 4]) -> Option<Nothing> {
            Some(Nothing)
        }
    }
    #[derive(StorageBlock)]
    struct Huge {
        all: Vec<Nothing>,
    }
    // Its 16 bytes for each element make 0, if the product wraps.
    let all = Vec::from([Nothing; usize::MAX / 16 + 1]);
    assert_error(Huge { all }.write_std430(&mut [0; 64]), ErrorKind::SliceTooShort, &["64"]);
}

/// Changes itself when it is written.
#[derive(Default)]
struct Restless(Cell<u32>, #[expect(dead_code)] Box<u8>);

impl AsGlsl for Restless {
    type Repr = [[f32; 3]; 3];
    fn to_glsl(&self) -> Self::Repr {
        [[self.0.replace(self.0.get() + 1) as f32; 3]; 3]
    }
    fn from_glsl(_: Self::Repr) -> Option<Restless> {
        Some(Restless::default())
    }
}

#[derive(Default, GlslStruct)]
struct Inner {
    b: [bool; 3],
    #[ubo(row_major)]
    m: [[f64; 3]; 2],
    #[ubo(array = 2)]
    g: [[f32; 3]; 2],
    o: [Restless; 2],
}

#[derive(Default, UniformBlock)]
#[ubo(allow_inactive)]
struct Nested {
    f: f32,
    #[ubo(array = 2)]
    s: [[Inner; 2]; 2],
    m: [[[f32; 4]; 4]; 2],
    i: [i32; 5],
}

fn mutate(rng: &mut Rng, member: &mut MemberInfo, other: &MemberInfo) {
    let numbers = [rng.usize(..9), rng.usize(..2000), 1 << 31, usize::MAX - rng.usize(..9)];
    let number = numbers[rng.usize(..4)];
    match rng.u8(..9) {
        0 => member.offset = number,
        1 => member.array_size = number,
        2 => member.array_stride = number,
        3 => member.matrix_stride = number,
        4 => member.row_major ^= true,
        5 => member.gl_type = other.gl_type,
        6 => member.name = other.name.clone(),
        7 => {
            let new = ["", &format!("[{number}]"), "[0][0]"][rng.usize(..3)].to_owned();
            member.name = member.name.replacen(["[0]", "[1]"][rng.usize(..2)], &new, 1);
        }
        _ => member.name += "[0]",
    }
}

#[test]
fn no_mutated_table_writes_past_its_size() {
    let (rng, base, mut accepted) = (&mut Rng::with_seed(7), Layout::<Nested>::std140(), 0);
    let sizes: Vec<usize> = (0..=256).map(|rows| 16 * rows).collect();
    for _ in 0..1000 {
        let (mut members, keep) = (base.members().to_vec(), rng.u8(1..12));
        members.retain(|_| rng.u8(..10) < keep);
        for _ in 0..rng.usize(0..4).min(members.len()) {
            let (index, other) = (rng.usize(..members.len()), rng.choice(base.members()).unwrap());
            mutate(rng, &mut members[index], other);
        }
        // With the least size that is accepted, any overrun shows.
        let sized = |size| Layout::<Nested>::from_info(&table(size, members.clone()));
        if sized(4096).is_err() {
            continue;
        }
        let layout = sized(sizes[sizes.partition_point(|&size| sized(size).is_err())]).unwrap();
        let mut memory = vec![0xAA; layout.size() + 4096];
        let out = &mut memory[..layout.size()];
        layout.write(&Nested::default(), out).unwrap();
        let (i, j, k) = (rng.usize(..3), rng.usize(..3), rng.usize(..4));
        let outcomes = [
            layout.write_field(field!(Nested, s[i][j]), &Inner::default(), out),
            layout.write_field(field!(Nested, s[i][j].m[k]), &[1.0; 3], out),
            layout.write_field(field!(Nested, s[i][j].o[k]), &Restless::default(), out),
            layout.write_field(field!(Nested, s[i][j].g[k]), &[1.0; 3], out),
            layout.write_field(field!(Nested, m[i][k][j]), &1.0, out),
        ];
        let (element, inner) = (i < 2 && j < 2, i < 2 && j < 2 && k < 2);
        assert_eq!(outcomes.map(|outcome| outcome.is_ok()), [element, inner, inner, inner, i < 2]);
        layout.read(out).unwrap();
        assert!(memory[layout.size()..].iter().all(|&byte| byte == 0xAA), "{members:?}");
        accepted += 1;
    }
    assert!(accepted > 300, "{accepted}");
}

/// The traits are for deriving only. By hand they may panic, but stay inside the block.
#[test]
fn traits_that_are_implemented_by_hand() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared")]
    struct Shared {
        x: f32,
    }
    impl Std140 for Shared {}
    assert_eq!(Shared { x: 1.0 }.write_std140(&mut [0; 15]).map_err(|_| ()), Err(()));

    #[derive(GlslStruct)]
    struct L {
        a: f32,
        m: [[f32; 4]; 4],
    }
    #[derive(StorageBlock)]
    #[ubo(allow_inactive)]
    struct S {
        n: u32,
        v: Vec<L>,
    }
    impl UniformBlock for S {
        const STD140_SIZE: usize = 1;
    }
    impl Std140 for S {}
    let l = || L { a: 1.0, m: [[2.0; 4]; 4] };
    assert!(S { n: 1, v: vec![l()] }.write_std140(&mut [0; 16]).is_err());
    for name in ["v.a", "v[0].a", "v[9].a"] {
        let (gl_type, name) = (glow::FLOAT, name.into());
        let member = MemberInfo { name, gl_type, array_size: 1, offset: 12, ..Default::default() };
        // A uniform block has no run-time array, so only a table without `v` is taken.
        assert!(Layout::<S>::from_info(&table(16, vec![member.clone()])).is_err());
        let count = MemberInfo { name: "n".into(), gl_type: glow::UNSIGNED_INT, ..member };
        let layout = Layout::<S>::from_info(&table(16, vec![count])).unwrap();
        let mut memory = [0xAA; 1024];
        let out = &mut memory[..16];
        layout.write(&S { n: 1, v: vec![l(), l()] }, out).ok();
        layout.write_field(field!(S, v[9].m), &[[1.0; 4]; 4], out).ok();
        layout.write_field(field!(S, v[9]), &l(), out).ok();
        layout.read(out).ok();
        assert!(memory[16..].iter().all(|&byte| byte == 0xAA));
    }
}

#[test]
fn what_a_conversion_made_is_never_lent() {
    thread_local!(static CALLS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    fn numbered(_: &()) -> Vec<u32> {
        CALLS.set(CALLS.get() + 1);
        vec![CALLS.get(); 64]
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Made {
        #[ubo(via = Vec<u32>, with = numbered)]
        values: (),
    }
    let mut sent = Vec::new();
    Layout::fixed()
        .write_field_with(field!(Made, values), &(), |_, bytes| sent = bytes.to_vec())
        .unwrap();
    // The lists of all earlier calls are gone by then.
    assert_eq!(sent, CALLS.get().to_ne_bytes().repeat(64));
}

#[test]
fn a_read_that_stops_drops_exactly_what_it_made() {
    use std::cell::Cell;
    thread_local!(static ALIVE: Cell<i32> = const { Cell::new(0) });
    thread_local!(static LEFT: Cell<(u32, bool)> = const { Cell::new((0, false)) });
    struct Counted;
    fn make() -> Option<Counted> {
        match LEFT.get() {
            (0, true) => std::panic::resume_unwind(Box::new(())),
            (0, false) => return None,
            (left, panics) => LEFT.set((left - 1, panics)),
        }
        ALIVE.set(ALIVE.get() + 1);
        Some(Counted)
    }
    impl Drop for Counted {
        fn drop(&mut self) {
            ALIVE.set(ALIVE.get() - 1);
        }
    }
    impl Default for Counted {
        fn default() -> Counted {
            make().unwrap_or_else(|| std::panic::resume_unwind(Box::new(())))
        }
    }
    impl AsGlsl for Counted {
        type Repr = u32;
        fn to_glsl(&self) -> u32 {
            0
        }
        fn from_glsl(_: u32) -> Option<Counted> {
            make()
        }
    }
    #[derive(GlslStruct)]
    struct Inner {
        a: Counted,
        plain: [f32; 5],
        b: [Counted; 2],
        #[ubo(skip)]
        _c: Counted,
        #[ubo(skip)]
        _d: Counted,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "std430", allow_inactive)]
    struct Outer {
        first: Counted,
        inner: [Inner; 2],
        #[ubo(max = 2)]
        list: Vec<Inner>,
        boxed: Box<[Counted; 2]>,
        tail: Vec<Inner>,
    }
    let inner = "struct Inner { uint a; float plain[5]; uint b[2]; };";
    let other = format!(
        "{inner} layout(std140) buffer Outer {{ uint boxed[2]; Inner list[2], inner[1]; \
         uint first; Inner tail[]; }};"
    );
    for layout in [Layout::<Outer>::fixed(), Layout::from_source(&other).unwrap()] {
        let bytes = vec![0; layout.size_for(2)];
        for (left, panics) in (0..=33).flat_map(|left| [(left, false), (left, true)]) {
            LEFT.set((left, panics));
            let is_whole =
                catch_unwind(std::panic::AssertUnwindSafe(|| layout.read(&bytes).is_ok()))
                    .unwrap_or(false);
            assert_eq!((is_whole, ALIVE.get()), (left == 33, 0), "after {left}");
        }
    }
}

/// Only an optimised build joins members. `.ci/run` makes one.
#[test]
fn neighbours_in_the_block_are_copied_at_once_only_if_they_are_so_in_rust() {
    macro_rules! check_gaps {
        ($($before:literal $between:literal),*) => {$({
            #[derive(Debug, PartialEq, UniformBlock)]
            #[repr(C)]
            struct Apart {
                #[ubo(skip)]
                before: [u32; $before],
                a: f32,
                #[ubo(skip)]
                between: [u32; $between],
                b: f32,
            }
            let value = Apart { before: [0; $before], a: 1.0, between: [0; $between], b: 2.0 };
            assert_eq!(value.to_std140()[..], crate::common::block(16, &[(0, &[1.0, 2.0])]));
            assert_eq!(Apart::read_std140(&value.to_std140()).unwrap(), value);
        })*};
    }
    check_gaps!(0 0, 0 1, 1 0, 1 1, 1 2, 2 1);
}
