//! [`Audit`]: proves that every block of a renderer has a struct that is right.
//!
//! It takes paths of shaders, blocks that were read elsewhere, and the structs that the derives
//! have registered. It gives a report, or one error that lists every *fault*, which is anything
//! that keeps the proof from holding. This file has the public type, and `run` has the steps:
//!
//! 1. **Read.** `walk` finds the files, and `readings` reads them. Each block and each struct of a
//!    shader is an *item* (`item`), and `items` keeps each of them once. `scope` picks the items
//!    that a real shader has. `registry` and `structs` give the Rust side. `paths` and `skips` make
//!    sense of the user's paths and of the calls of `skip`.
//! 2. **Pair,** by names alone. `named_files` pairs the structs that have the option `shader`, and
//!    `pairing` the rest, by their `claims`. The result is `pairs`. `coverage` tells when a block
//!    has all the structs that it needs.
//! 3. **Judge.** `survey` bundles all that is known by now, and `standing` sorts the blocks.
//!    `unread`, `mismatches`, `copies`, `lone_structs` and `lone_blocks` write the `faults`, with
//!    the help of `compare`, `lookalikes` and `paste`. If there are none, `report` lists what was
//!    proved.

#![forbid(unsafe_code)]

mod claims;
mod compare;
mod copies;
mod coverage;
mod faults;
mod item;
mod items;
mod lone_blocks;
mod lone_structs;
mod lookalikes;
mod mismatches;
mod named_files;
mod pairing;
mod pairs;
mod paste;
mod paths;
mod readings;
mod registry;
mod report;
mod run;
mod scope;
mod skips;
mod standing;
mod structs;
mod survey;
mod unread;
mod walk;

use std::fmt;
use std::path::Path;
use std::string::String;
use std::vec::Vec;

use ubo_layout::Backends;

use crate::error::Error;
use crate::layout::Checked;
use crate::schema::CheckedType;
use crate::shaders::{ShaderBlocks, ShaderReader};
pub use registry::{Derive, Registration, ShaderFiles};
pub use report::AuditReport;
use run::{Calls, ShaderSource};
use structs::GivenType;

// rustdoc puts doctests into one program, whose structs an audit would all see. `standalone_crate`
// keeps an example out of that.
/// Proves, in one test, that every block in your shaders has a struct that is right, and that every
/// struct has a block. Needs the feature `audit`, and that of each language that it reads.
///
/// Each struct that derives `MatchesShader`, `UniformBlock`, `StorageBlock` or `GlslStruct` takes
/// part, private ones too, unless it has type or const parameters. The crate `inventory` collects
/// them. Its generated code allows the lint `non_upper_case_globals`, so your crate may `deny` that
/// lint, but not `forbid` it.
///
/// ```standalone_crate
/// use ubo_core::{Audit, MatchesShader, ShaderBlocks};
///
/// #[repr(C)]
/// #[derive(MatchesShader)]
/// struct Fog { color: [f32; 3], density: f32 }
///
/// let text = "layout(std140) uniform Fog { vec3 color; float density; };";
/// // For files, that is `Audit::new().read("shaders")`.
/// let report = Audit::new().blocks("fog", ShaderBlocks::from_glsl(text)?).run()?;
/// assert_eq!(report.proved(), 1);
///
/// let stale = ShaderBlocks::from_glsl(&text.replace("vec3", "vec4"))?;
/// assert!(Audit::new().blocks("fog", stale).run().is_err());
/// # Ok::<(), ubo_core::Error>(())
/// ```
///
/// # How structs and blocks are paired
///
/// Only names count, since a stale block may fit a struct that was never meant for it.
///
/// 1. A struct with `#[ubo(shader = "...")]` has its blocks in those files, which are read with its
///    own options. It also has a block elsewhere whose members come from the very same declaration.
/// 2. Any other struct has every remaining block and struct of its name or `alias`, in every file.
///    A block with no name goes by `set` and `binding`. A struct that is a field of another is
///    checked along with that one.
/// 3. Where two such structs ask for one block, both need `shader`.
///
/// Each member of a block must be covered by a struct. That can be the struct for the whole block,
/// one for a range of push constants, or for an array, the struct of its elements.
///
/// A block that is only a scalar, a vector or a matrix, such as `uniform Model { mat4 model; }`,
/// needs no struct, unless WGSL wraps that one value in a struct. Nor does a block that is an array
/// of such values with no gaps.
#[derive(Clone, Default)]
#[must_use = "nothing is checked until `run`"]
pub struct Audit(Calls);

/// The back ends that a program runs wgpu on. See [`Audit::backends`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WgpuBackends {
    /// Only Vulkan, Metal, Direct3D and WebGPU, which read any block as WGSL lays it out.
    Primary,
    /// OpenGL and WebGL2 too. A uniform's size is then a multiple of 16, up to 16 KiB.
    All,
}

impl Audit {
    /// An audit with no shaders yet.
    pub fn new() -> Audit {
        Audit::default()
    }

    /// Adds a shader, or every shader under a folder. The path starts at the working directory,
    /// which under `cargo test` is the folder of your Cargo.toml. It may start with an environment
    /// variable, as in `$OUT_DIR`.
    ///
    /// In a folder, a shader is a file that ends in `.wgsl`, `.wesl`, `.spv`, `.spirv`, `.glsl`,
    /// `.vs`, `.fs`, or one of GLSL's stages, such as `.vert` or `.rgen`. Links are followed.
    /// Hidden folders and `target` are passed over.
    ///
    /// A file with no entry point that other shaders include is checked as they see it, so it need
    /// not make sense alone.
    ///
    /// ```
    /// use ubo_core::{Audit, Error};
    ///
    /// fn structs_match_shaders() -> Result<(), Error> {
    ///     let report = Audit::new().read("shaders").read("$OUT_DIR/sky.frag.spv").run()?;
    ///     println!("{report}");
    ///     Ok(())
    /// }
    /// ```
    pub fn read(self, path: impl AsRef<Path>) -> Audit {
        self.read_with(&ShaderReader::new(), path)
    }

    /// [`read`](Self::read), with the macros, folders and preludes of `reader`. To check several
    /// variants, read one path with several readers. For a struct that names one of these files,
    /// its own options fill in whatever `reader` does not say.
    ///
    /// ```
    /// use ubo_core::{Audit, AuditReport, Error, ShaderReader};
    ///
    /// const MAX_LIGHTS: usize = 8;
    ///
    /// fn audit_with_and_without_fog() -> Result<AuditReport, Error> {
    ///     let reader = ShaderReader::new().define("MAX_LIGHTS", MAX_LIGHTS);
    ///     Audit::new()
    ///         .read_with(&reader.clone().define("FOG", true), "shaders")
    ///         .read_with(&reader.undefine("FOG"), "shaders")
    ///         .run()
    /// }
    /// ```
    pub fn read_with(mut self, reader: &ShaderReader, path: impl AsRef<Path>) -> Audit {
        self.0.sources.push(ShaderSource::Path(paths::text(path.as_ref()), reader.0.clone()));
        self
    }

    /// Adds the blocks of a text, a module or a linked GL program. Messages name `label` in place
    /// of a file.
    ///
    /// A `shared` block has no offsets in its text. So a `MatchesShader` struct for one needs a
    /// program with that very block, from [`ShaderBlocks::query`].
    pub fn blocks(mut self, label: impl Into<String>, blocks: ShaderBlocks) -> Audit {
        self.0.sources.push(ShaderSource::Blocks(label.into(), blocks));
        self
    }

    /// Pairs `T` with the blocks called `name` that have no struct. It is for a type that cannot
    /// take part by itself, such as a generic struct or an array. It also gives a struct that has
    /// `shader` a block that is in no file.
    ///
    /// ```standalone_crate
    /// use ubo_core::{Audit, ShaderBlocks};
    ///
    /// let blocks = ShaderBlocks::from_glsl("layout(std140) uniform Taps { float weights[8]; };")?;
    /// let audit = Audit::new().blocks("blur", blocks);
    /// assert!(audit.clone().with::<[[f32; 4]; 8]>("Taps").run().is_ok());
    /// assert!(audit.with::<[f32; 8]>("Taps").run().is_err());
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    #[track_caller]
    pub fn with<T: Checked>(mut self, name: impl Into<String>) -> Audit {
        self.0.given.push(GivenType {
            name: name.into(),
            checked: CheckedType::of::<T>(),
            type_name: std::any::type_name::<T>(),
            call: std::panic::Location::caller(),
        });
        self
    }

    /// Lets something go unchecked. `name` is one of two things:
    ///
    /// - The path of a file or a folder inside one that is read, which is then left out.
    /// - The name of blocks or structs that may lack a partner, such as those that only shaders
    ///   use.
    ///
    /// A pair is compared whatever is skipped, and so is a path that has a `read` of its own. A
    /// `skip` that excuses nothing is an error.
    ///
    /// ```standalone_crate
    /// use ubo_core::{Audit, MatchesShader, ShaderBlocks};
    ///
    /// #[repr(C)]
    /// #[derive(MatchesShader)]
    /// struct Fog { color: [f32; 3], density: f32 }
    ///
    /// let text = "layout(std140) uniform Fog { vec3 color; float density; };
    ///             layout(std430) buffer Scratch { uint count; float total; };";
    /// let audit = Audit::new().blocks("fog", ShaderBlocks::from_glsl(text)?);
    /// assert!(audit.clone().run().is_err()); // `Scratch` has no struct.
    ///
    /// let report = audit.skip("Scratch").run()?;
    /// assert_eq!((report.proved(), report.skipped()), (1, 1));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn skip(mut self, name: impl AsRef<Path>) -> Audit {
        self.0.skips.push(paths::text(name.as_ref()));
        self
    }

    /// Sets the option `backends` for each WGSL block whose struct does not give it. By default, a
    /// block that wgpu's OpenGL back end would misread is an error. A struct that has `shader` or
    /// `layout = "wgsl"` is checked while compiling too, where only its own option counts.
    ///
    /// ```
    /// use ubo_core::{Audit, WgpuBackends};
    ///
    /// /// The audit of a renderer that never runs on OpenGL or WebGL2.
    /// fn audit() -> Audit {
    ///     Audit::new().read("shaders").backends(WgpuBackends::Primary)
    /// }
    /// ```
    pub fn backends(mut self, backends: WgpuBackends) -> Audit {
        self.0.backends = match backends {
            WgpuBackends::Primary => Backends::Primary,
            WgpuBackends::All => Backends::All,
        };
        self
    }

    /// Reads the shaders as they are now, and compares each pair.
    ///
    /// # Errors
    ///
    /// One [`Mismatch`](crate::ErrorKind::Mismatch) that lists every fault, each with where it is
    /// and how to mend it:
    ///
    /// - a path, a shader or a block that cannot be read
    /// - a pair that differs
    /// - a block that has no struct, or a struct of the running package that has no block
    /// - a `with` or a `skip` that does nothing
    /// - a program in which no struct has any of the derives
    pub fn run(self) -> Result<AuditReport, Error> {
        run::run(&self.0, &registry::registered())
    }
}

/// [`Audit::run`] for the structs that are declared in `module`, and no others. It is public for
/// ubo's own tests, which keep many projects in one program.
pub fn run_audit_in_module(audit: Audit, module: &str) -> Result<AuditReport, Error> {
    let is_inside = |registration: &&Registration| {
        registration
            .module
            .strip_prefix(module)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    };
    let registered: Vec<&Registration> =
        registry::registered().into_iter().filter(is_inside).collect();
    run::run(&audit.0, &registered)
}

impl fmt::Debug for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources = self.0.sources.iter().map(|source| match source {
            ShaderSource::Path(name, _) | ShaderSource::Blocks(name, _) => name,
        });
        f.debug_struct("Audit")
            .field("sources", &sources.collect::<Vec<_>>())
            .field("skips", &self.0.skips)
            .finish_non_exhaustive()
    }
}
