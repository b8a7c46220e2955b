//! encase, crevice and glsl-layout, each used as its documentation advises.

macro_rules! make_plain {
    () => {
        crate::workloads::make! {
            Vec2: [f32; 2] => From::from,
            Vec3: [f32; 3] => From::from,
            Vec4: [f32; 4] => From::from,
            Mat3: [[f32; 3]; 3] => From::from,
            Mat4: [[f32; 4]; 4] => From::from,
        }
    };
}

pub mod encase {
    macro_rules! contender {
        () => {
            /// WGSL has no `bool` in buffers.
            type Bool = u32;
            crate::workloads::block!(
                #[derive(::encase::ShaderType)] Element { #[shader(size(16))] value: f32 }
            );
            crate::workloads::blocks!(
                flat: #[derive(::encase::ShaderType)], short: #[derive(::encase::ShaderType)],
                long: #[derive(::encase::ShaderType)], float3: #[shader(align(16))]
            );
            contender!(Transform Camera Lights Skin Object);
        };
        ($($name:ident)+) => {$(
            impl crate::workloads::Write for $name {
                #[inline]
                fn write(&self, out: &mut [u8]) {
                    ::encase::UniformBuffer::new(out).write(self).unwrap();
                }
            }
        )+};
    }

    pub mod glam {
        use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
        contender!();
    }

    /// encase takes no plain arrays as vectors; its macros adapt a newtype.
    pub mod plain {
        use encase::{impl_matrix, impl_vector};

        macro_rules! newtype {
            ($($name:ident $array:ty),+) => {$(
                #[derive(Clone, Copy)]
                pub struct $name($array);

                impl AsRef<$array> for $name {
                    fn as_ref(&self) -> &$array {
                        &self.0
                    }
                }

                impl AsMut<$array> for $name {
                    fn as_mut(&mut self) -> &mut $array {
                        &mut self.0
                    }
                }

                impl From<$array> for $name {
                    fn from(array: $array) -> Self {
                        Self(array)
                    }
                }

                crate::workloads::make!($name: $array => $name);
            )+};
        }
        newtype!(
            Vec2 [f32; 2], Vec3 [f32; 3], Vec4 [f32; 4], Mat3 [[f32; 3]; 3], Mat4 [[f32; 4]; 4]
        );
        impl_vector!(2, Vec2, f32; using AsRef AsMut From);
        impl_vector!(3, Vec3, f32; using AsRef AsMut From);
        impl_vector!(4, Vec4, f32; using AsRef AsMut From);
        impl_matrix!(3, 3, Mat3, f32; using AsRef AsMut From);
        impl_matrix!(4, 4, Mat4, f32; using AsRef AsMut From);
        contender!();
    }
}

pub mod crevice {
    macro_rules! contender {
        () => {
            use ::crevice::std140::{AsStd140, Writer};

            use crate::workloads::Write;

            type Bool = bool;
            crate::workloads::block!(#[derive(AsStd140)] Element { value: f32 });
            crate::workloads::blocks!(flat: #[derive(AsStd140)], short:, long:, float3:);
            contender!(Camera Object);
            // crevice derives no arrays, so these go through its `Writer`.
            contender!(Transform: scale, translation, rotation[..], projection);
            contender!(Lights: lights[..], count, normal);
            contender!(Skin: bones[..], weights[..]);
        };
        ($($name:ident)+) => {$(
            impl Write for $name {
                #[inline]
                fn write(&self, out: &mut [u8]) {
                    let value = self.as_std140();
                    let bytes = value.as_bytes();
                    out[..bytes.len()].copy_from_slice(bytes);
                }
            }
        )+};
        ($name:ident: $($field:ident $([$all:tt])?),+) => {
            impl Write for $name {
                #[inline]
                fn write(&self, out: &mut [u8]) {
                    let mut writer = Writer::new(out);
                    $(writer.write(&self.$field $([$all])?).unwrap();)+
                }
            }
        };
    }

    pub mod glam {
        use glam_033::{Mat3, Mat4, Vec2, Vec3, Vec4};
        contender!();
    }

    /// crevice takes no plain arrays; mint's types are its plain ones.
    pub mod plain {
        type Vec2 = mint::Vector2<f32>;
        type Vec3 = mint::Vector3<f32>;
        type Vec4 = mint::Vector4<f32>;
        type Mat3 = mint::ColumnMatrix3<f32>;
        type Mat4 = mint::ColumnMatrix4<f32>;
        make_plain!();
        contender!();
    }
}

#[allow(non_local_definitions, reason = "its derive has them")]
pub mod glsl_layout {
    macro_rules! contender {
        () => {
            use ::glsl_layout::{Std140, Uniform, boolean as Bool};

            type Element = f32;
            crate::workloads::blocks!(
                flat: #[derive(Uniform)], short: #[derive(Uniform)], long:, float3:
            );
            contender!(Transform Camera Object);
            // Its derive takes no array longer than 32, so these go member by member.
            contender!(Lights: lights 0, count 3072, normal 3088);
            contender!(Skin: bones 0, weights 8192);
        };
        ($name:ident: $($field:ident $offset:literal),+) => {
            impl crate::workloads::Write for $name {
                #[inline]
                fn write(&self, out: &mut [u8]) {
                    $(let value = self.$field.std140();
                    out[$offset..][..size_of_val(&value)].copy_from_slice(value.as_raw());)+
                }
            }
        };
        ($($name:ident)+) => {$(
            impl crate::workloads::Write for $name {
                #[inline]
                fn write(&self, out: &mut [u8]) {
                    let value = self.std140();
                    let bytes = value.as_raw();
                    out[..bytes.len()].copy_from_slice(bytes);
                }
            }
        )+};
    }

    crate::workloads::make!(glsl_layout::boolean: bool => From::from);

    pub mod glam {
        use glam_022::{Mat3, Mat4, Vec2, Vec3, Vec4};
        contender!();
    }

    /// glsl-layout's plain types are its own. Its `mat3` is stored with the padding already in.
    pub mod plain {
        use glsl_layout::{mat3 as Mat3, mat4 as Mat4, vec2 as Vec2, vec3 as Vec3, vec4 as Vec4};
        make_plain!();
        contender!();
    }
}
