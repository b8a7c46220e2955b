//! The blocks with the derive of ubo, which needs nothing else.

macro_rules! contender {
    () => {
        use ubo_core::UniformBlock;

        type Bool = bool;
        type Element = f32;
        crate::workloads::blocks!(
            flat: #[derive(UniformBlock)], short: #[derive(UniformBlock)],
            long: #[derive(UniformBlock)], float3: #[ubo(array)]
        );
    };
}

pub mod glam {
    pub use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
    contender!();
}

pub mod plain {
    pub type Vec2 = [f32; 2];
    pub type Vec3 = [f32; 3];
    pub type Vec4 = [f32; 4];
    pub type Mat3 = [[f32; 3]; 3];
    pub type Mat4 = [[f32; 4]; 4];
    contender!();
}

/// The same bytes under `layout = "wgsl"`, declared as they are for encase.
pub mod wgsl {
    macro_rules! contender {
        ($family:ident) => {
            pub mod $family {
                use ubo_core::{Block, GlslStruct, UniformBlock};

                use super::super::$family::{Mat3, Mat4, Vec2, Vec3, Vec4};

                type Bool = u32;
                crate::workloads::block!(
                    #[derive(GlslStruct)] Element { #[ubo(size = 16)] value: f32 }
                );
                crate::workloads::blocks!(
                    flat: #[derive(UniformBlock)] #[ubo(layout = "wgsl")],
                    short: #[derive(UniformBlock)] #[ubo(layout = "wgsl")],
                    long: #[derive(UniformBlock)] #[ubo(layout = "wgsl")],
                    float3: #[ubo(align = 16)]
                );
                contender!(each Transform Camera Lights Skin Object);
            }
        };
        (each $($name:ident)+) => {$(
            impl crate::workloads::Write for $name {
                #[inline]
                fn write(&self, out: &mut [u8]) {
                    self.write_fixed(out).unwrap();
                }
            }
        )+};
    }
    contender!(glam);
    contender!(plain);
}
