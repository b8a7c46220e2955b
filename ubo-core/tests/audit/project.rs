//! A folder of shaders for one test, and the ways to look at what an audit says.

use std::fs;
use std::path::{Path, PathBuf};

use ubo_core::{Audit, AuditReport, ErrorKind};

/// The shaders that structs name while compiling.
pub const FIXTURES: &str = "../tests/shaders/audit";

pub struct Project {
    pub folder: PathBuf,
    /// The module whose structs take part.
    module: &'static str,
}

impl Project {
    /// An empty folder for the structs in `module`. Each module has one test, or more with `named`.
    pub fn new(module: &'static str) -> Project {
        Project::named(module, "")
    }

    pub fn named(module: &'static str, name: &str) -> Project {
        let name = [module, name].join("-").replace("::", "-");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        Project { folder, module }
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Project {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    /// An audit of the whole folder.
    pub fn audit(&self) -> Audit {
        Audit::new().read(&self.folder)
    }

    #[track_caller]
    pub fn report(&self, audit: Audit) -> AuditReport {
        ubo_core::__private::run_audit_in_module(audit, self.module).unwrap()
    }

    /// Asserts a pass with this many blocks proved and skipped.
    #[track_caller]
    pub fn passes(&self, audit: Audit, proved: usize, skipped: usize) -> String {
        let report = self.report(audit);
        assert_eq!((report.proved(), report.skipped()), (proved, skipped), "\n{report}");
        self.shortened(&report.to_string())
    }

    /// Asserts that the audit finds exactly `summary`, and says each of `parts` in that order.
    #[track_caller]
    pub fn fails(&self, audit: Audit, summary: &str, parts: &[&str]) -> String {
        let error = ubo_core::__private::run_audit_in_module(audit, self.module).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Mismatch);
        let message = self.shortened(&error.to_string());
        assert_eq!(
            message.lines().next().unwrap(),
            format!("the audit found {summary}."),
            "\n{message}"
        );
        assert_in_order(&message, parts);
        message
    }

    /// Without the way to the project's folder, be it absolute or from ubo-core.
    fn shortened(&self, text: &str) -> String {
        let folder = format!("{}/", self.folder.display());
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().display();
        let relative = folder.replace(&workspace.to_string(), "..");
        text.replace(&folder, "").replace(&relative, "")
    }
}

#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in\n{text}"))
            .1;
    }
}
