//! The blocks with the derive of ubo, which needs nothing else.

macro_rules! contender {
    () => {
        use ubo_core::UniformBlock;

        type Bool = bool;
        type Element = f32;
        crate::workloads::blocks!(flat: #[derive(UniformBlock)], short: #[derive(UniformBlock)], long: #[derive(UniformBlock)], float3: #[ubo(array)]);
    };
}

pub mod glam {
    use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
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
