//! Runs each test in a process of its own, since Mesa picks its driver once for a process. A test
//! whose tool is missing is ignored, with the command that installs it, and fails if `CI=true`.

use std::env;
use std::process::{Command, ExitCode};

use glow::HasContext;
use headless::{Api, Headless};
use libtest_mimic::{Arguments, Completion, Failed, Trial};

/// In a child process, the name of the test to run.
const CHILD: &str = "UBO_TEST";

/// A context, and what its shaders start with.
pub struct Gl {
    pub context: Headless,
    pub api: Api,
    pub header: String,
}

impl std::ops::Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context.gl
    }
}

impl Gl {
    fn open(api: Api) -> Gl {
        let context = Headless::open(api).unwrap();
        let extensions = [
            "arrays_of_arrays",
            "compute_shader",
            "enhanced_layouts",
            "gpu_shader_fp64",
            "shader_storage_buffer_object",
            "shading_language_420pack",
        ];
        let header = match api {
            Api::Desktop => extensions.iter().fold("#version 330\n".into(), |header, name| {
                format!("{header}#extension GL_ARB_{name} : enable\n")
            }),
            Api::Es => "#version 310 es\nprecision highp float; precision highp int;\n".into(),
        };
        Gl { context, api, header }
    }

    /// Links `source`, which defines `uint probe(int k)`.
    pub fn probe(&self, source: &str) -> glow::Program {
        let source = format!("{}{source}", self.header);
        unsafe { headless::link_probe(self, &source) }
            .unwrap_or_else(|log| panic!("{log}\n{source}"))
    }

    /// Links a probe that reads each of `values` as a float.
    pub fn program(&self, declarations: &str, values: &[&str]) -> glow::Program {
        let cases: String = values
            .iter()
            .enumerate()
            .map(|(k, value)| format!("if (k == {k}) w = float({value});\n"))
            .collect();
        self.probe(&format!("{declarations}\nuint probe(int k) {{ float w = 0.0; {cases} return floatBitsToUint(w); }}"))
    }

    /// What a program from [`Gl::program`] reads.
    pub fn floats(&self, program: glow::Program, count: usize) -> Vec<f32> {
        unsafe { headless::read_words(self, program, count) }
            .into_iter()
            .map(f32::from_bits)
            .collect()
    }

    pub fn is(&self, driver: &str) -> bool {
        self.context.driver().starts_with(driver)
    }
}

/// Something outside that a test needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    /// A Mesa driver by name, or `gpu` for whatever EGL picks.
    Driver(&'static str, Api),
    Glslang,
    Valgrind,
}

impl Tool {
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
            Tool::Driver("gpu", _) | Tool::Glslang => &mut command,
            Tool::Driver(driver, _) => {
                command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", driver)
            }
        };
        command.env(CHILD, name);
        command
    }

    fn is_present(self) -> bool {
        let runs = |program| Command::new(program).arg("--version").output().is_ok();
        let Tool::Driver(driver, api) = self else {
            return runs(if self == Tool::Valgrind { "valgrind" } else { "glslangValidator" });
        };
        let output = self.command(&format!("{api:?}")).output().unwrap();
        let found = String::from_utf8_lossy(&output.stdout);
        let is_software =
            ["llvmpipe", "softpipe"].iter().any(|software| found.starts_with(software));
        output.status.success()
            && if driver == "gpu" { !is_software } else { found.starts_with(driver) }
    }

    fn install(self) -> &'static str {
        match self {
            Tool::Driver(..) => headless::INSTALL,
            Tool::Glslang => "sudo apt-get install glslang-tools",
            Tool::Valgrind => "sudo apt-get install valgrind",
        }
    }
}

type Test = Box<dyn Fn()>;

#[derive(Default)]
pub struct Suite {
    tests: Vec<(String, Tool, Test)>,
}

/// Adds functions that take a [`Gl`] as tests, under their names.
macro_rules! on_every_driver {
    ($suite:expr, $($test:ident),+ $(,)?) => {
        $($suite.on_drivers(&format!("{}::{}", module_path!().trim_start_matches("drivers::"), stringify!($test)), true, $test);)+
    };
}
pub(crate) use on_every_driver;

impl Suite {
    pub fn with(&mut self, tool: Tool, name: &str, test: impl Fn() + 'static) {
        self.tests.push((name.into(), tool, Box::new(test)));
    }

    /// The test fails too if it leaves a GL error.
    pub fn on_drivers(&mut self, name: &str, in_es_too: bool, test: fn(&Gl)) {
        for driver in ["llvmpipe", "softpipe", "gpu"] {
            for api in [Api::Desktop, Api::Es].into_iter().take(1 + usize::from(in_es_too)) {
                self.with(
                    Tool::Driver(driver, api),
                    &format!("{name}::{driver}::{api:?}"),
                    move || {
                        let gl = Gl::open(api);
                        test(&gl);
                        assert_eq!(unsafe { gl.get_error() }, glow::NO_ERROR);
                    },
                );
            }
        }
    }

    pub fn run(self) -> ExitCode {
        match env::var(CHILD).as_deref() {
            Ok("Desktop") => println!("{}", Gl::open(Api::Desktop).context.driver()),
            Ok("Es") => println!("{}", Gl::open(Api::Es).context.driver()),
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
