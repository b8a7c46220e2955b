//! Tells a test which libraries it was linked with.
//!
//! Many tests compile a small program to see its errors. Through cargo, each would wait for one
//! lock, after a second build of ubo and its dependencies. With these flags they call rustc
//! directly, side by side, on the libraries that are built already.

use proc_macro::TokenStream;

/// The `--extern` and `-L` flags that the calling crate is being compiled with, as an array of
/// strings. A macro runs inside the compiler, so those are the arguments of its own process.
#[proc_macro]
pub fn library_flags(_: TokenStream) -> TokenStream {
    let arguments: Vec<String> = std::env::args().collect();
    let flags = arguments.windows(2).filter(|pair| pair[0] == "--extern" || pair[0] == "-L");
    format!("{:?}", flags.flatten().collect::<Vec<_>>()).parse().unwrap()
}
