// `B::x` is private here, so `x` is `Other`'s larger field, which would be written out of bounds.
use ubo_core::{Layout, field};

mod blocks {
    pub struct Other {
        pub x: [[f32; 4]; 4],
    }

    #[derive(ubo_core::UniformBlock)]
    pub struct B {
        x: [[f32; 2]; 2],
    }

    impl std::ops::Deref for B {
        type Target = Other;

        fn deref(&self) -> &Other {
            unreachable!()
        }
    }
}

fn main() {
    Layout::std140().write_field(field!(blocks::B, x), &[[1.0; 4]; 4], &mut [0; 32]).unwrap();
}
