//! The rules of `MatchesShader`, while compiling and at run time, and the cures of its errors. Each
//! wrong struct stands beside the one that is right, and many are mistakes that real renderers have
//! made. tests/net has the random shaders, and tests/drivers more, with a driver as the oracle.

/// `cases!` with `#[repr(C)]` and the derive on each struct.
macro_rules! own_memory {
    ($($file:literal, $shader:literal => $($verdict:ident $(($words:literal))? {
        $($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* })+
    })+;)+) => {
        cases! {$($file, $shader => $($verdict $(($words))? {
            $(
                #[repr(C)] #[derive(MatchesShader)] $(#[$($attribute)*])*
                struct $name { $($fields)* }
            )+
        })+;)+}
    };
}

mod arrays;
mod backends;
mod driver_tables;
mod finding;
mod names;
mod nesting;
mod rust_types;
mod scalars;
mod sizes;
