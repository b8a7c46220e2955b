//! Runs each test in a process of its own, since Mesa picks its driver once for a process. A test
//! whose tool is missing is ignored, with the command that installs it, and fails if `CI=true`.

use std::env;
use std::process::{Command, ExitCode};

use glow::HasContext;
use headless::{Api, Headless};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use ubo_core::{Error, ErrorKind};

pub use crate::context::{Backend, Gl};

/// In a child process, the name of the test to run.
const CHILD: &str = "UBO_TEST";

/// Set to run the tests for a GPU on whatever driver the system picks, even a software one.
pub const ANY_GPU: &str = "UBO_ANY_GPU";

/// Something outside that a test needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Nothing,
    /// A Mesa driver by name, or `gpu` for whatever the system picks.
    Driver(&'static str, Api),
    Glslang,
    /// llvmpipe, with glslang to compile for it.
    Spirv,
    Valgrind,
    /// A Vulkan device, with glslang to compile for it if that is `true`.
    Vulkan(bool),
    /// wgpu's OpenGL back end.
    WgpuGl,
}

impl Tool {
    pub const LLVMPIPE: Tool = Tool::Driver("llvmpipe", Api::Desktop);

    /// The command that runs the test `name`.
    fn command(self, name: &str) -> Command {
        let this = env::current_exe().unwrap();
        let mut command = Command::new(if self == Tool::Valgrind {
            "valgrind".as_ref()
        } else {
            this.as_os_str()
        });
        match self {
            Tool::Valgrind => command
                .args([
                    "--quiet",
                    "--error-exitcode=1",
                    "--leak-check=full",
                    "--errors-for-leak-kinds=definite",
                ])
                .arg(this),
            Tool::Nothing | Tool::Driver("gpu", _) | Tool::Glslang => &mut command,
            Tool::Vulkan(_) => command.env("WGPU_BACKEND", "vulkan"),
            Tool::WgpuGl => command.env("WGPU_BACKEND", "gl"),
            Tool::Spirv => return Tool::LLVMPIPE.command(name),
            Tool::Driver(driver, _) => {
                command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", driver)
            }
        };
        command.env(CHILD, name);
        command
    }

    fn is_present(self) -> bool {
        if self == Tool::WgpuGl {
            return Tool::LLVMPIPE.is_present();
        }
        if self == Tool::Spirv {
            return Tool::LLVMPIPE.is_present() && Tool::Glslang.is_present();
        }
        if let Tool::Vulkan(compiles) = self {
            return self.command("Vulkan").output().unwrap().status.success()
                && (!compiles || Tool::Glslang.is_present());
        }
        let runs = |program| Command::new(program).arg("--version").output().is_ok();
        let Tool::Driver(driver, api) = self else {
            return self == Tool::Nothing
                || runs(if self == Tool::Valgrind { "valgrind" } else { "glslangValidator" });
        };
        let output = self.command(&format!("{api:?}")).output().unwrap();
        let found = String::from_utf8_lossy(&output.stdout);
        let is_software =
            ["llvmpipe", "softpipe"].iter().any(|software| found.starts_with(software));
        output.status.success()
            && if driver == "gpu" {
                !is_software || env::var_os(ANY_GPU).is_some()
            } else {
                found.starts_with(driver)
            }
    }

    fn install(self) -> &'static str {
        match self {
            Tool::Driver(..) | Tool::WgpuGl => headless::INSTALL,
            Tool::Nothing => "",
            Tool::Glslang => "sudo apt-get install glslang-tools",
            Tool::Spirv => "sudo apt-get install libegl1 libgl1-mesa-dri glslang-tools",
            Tool::Valgrind => "sudo apt-get install valgrind",
            Tool::Vulkan(_) => "sudo apt-get install mesa-vulkan-drivers libvulkan1 glslang-tools",
        }
    }
}

type Test = Box<dyn Fn()>;

#[derive(Default)]
pub struct Suite {
    tests: Vec<(String, Tool, Test)>,
}

/// Adds functions that take a [`Gl`] of any back end as tests, under their names.
macro_rules! on_every_driver {
    ($suite:expr, $($test:ident),+ $(,)?) => {$(
        let name =
            format!("{}::{}", module_path!().trim_start_matches("drivers::"), stringify!($test));
        $suite.on_drivers(&name, true, $test::<glow::Context>);
        $suite.on_drivers(&name, true, $test::<ubo_core::RawGl>);
    )+};
}
pub(crate) use on_every_driver;

impl Suite {
    pub fn with(&mut self, tool: Tool, name: &str, test: impl Fn() + 'static) {
        self.tests.push((name.into(), tool, Box::new(test)));
    }

    /// The test fails too if it leaves a GL error.
    pub fn on_driver<G: Backend>(&mut self, tool: Tool, name: &str, test: fn(&Gl<G>)) {
        let (driver, api) = match tool {
            Tool::Driver(driver, api) => (driver, api),
            _ => ("llvmpipe", Api::Desktop),
        };
        self.with(tool, &format!("{name}::{}::{driver}::{api:?}", G::NAME), move || {
            let gl = Gl::open(api);
            test(&gl);
            assert_eq!(unsafe { gl.glow().get_error() }, glow::NO_ERROR);
        });
    }

    pub fn on_drivers<G: Backend>(&mut self, name: &str, in_es_too: bool, test: fn(&Gl<G>)) {
        for driver in ["llvmpipe", "softpipe", "gpu"] {
            for api in [Api::Desktop, Api::Es].into_iter().take(1 + usize::from(in_es_too)) {
                // Outside a sweep, Mesa's two drivers take one API each.
                let is_spare =
                    matches!((driver, api), ("llvmpipe", Api::Es) | ("softpipe", Api::Desktop));
                if cfg!(feature = "sweep") || !is_spare {
                    self.on_driver(Tool::Driver(driver, api), name, test);
                }
            }
        }
    }

    /// `open_vulkan` panics if there is no such device.
    pub fn run(self, open_vulkan: fn()) -> ExitCode {
        match env::var(CHILD).as_deref() {
            Ok("Vulkan") => open_vulkan(),
            Ok("Desktop") => println!("{}", Headless::open(Api::Desktop).unwrap().driver()),
            Ok("Es") => println!("{}", Headless::open(Api::Es).unwrap().driver()),
            Ok(name) => self.tests.iter().find(|(test, ..)| test == name).unwrap().2(),
            Err(_) => {
                return libtest_mimic::run(&Arguments::from_args(), self.trials()).exit_code();
            }
        }
        ExitCode::SUCCESS
    }

    fn trials(self) -> Vec<Trial> {
        let mut known: Vec<(Tool, bool)> = Vec::new();
        let trials = self.tests.into_iter().filter_map(|(name, tool, _)| {
            if !known.iter().any(|(other, _)| *other == tool) {
                known.push((tool, tool.is_present()));
            }
            let is_present = known.contains(&(tool, true));
            // A GPU adds to the software drivers; nothing can install one.
            (is_present || !matches!(tool, Tool::Driver("gpu", _))).then(|| {
                Trial::ignorable_test(name.clone(), move || run_child(&name, tool, is_present))
            })
        });
        trials.collect()
    }
}

fn run_child(name: &str, tool: Tool, is_present: bool) -> Result<Completion, Failed> {
    if !is_present {
        let reason = format!("needs `{}`", tool.install());
        return if env::var("CI").is_ok_and(|ci| ci == "true") {
            Err(reason.into())
        } else {
            Ok(Completion::ignored_with(reason))
        };
    }
    let output = tool.command(name).output()?;
    match output.status.success() {
        true => Ok(Completion::Completed),
        false => {
            Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)).into())
        }
    }
}

#[track_caller]
pub fn assert_error<T>(outcome: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let error = outcome.map(drop).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}
