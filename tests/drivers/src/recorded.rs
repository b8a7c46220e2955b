//! `MatchesShader` against the tables of drivers that this machine may not have.
//!
//! A recording has, for some uniform blocks of `padded_cases` under each layout, the driver's table
//! and the structs from whose bytes the shader read every value. fixtures/README.md says how to
//! make one.

use std::{env, fs};

use headless::Api;
use serde_json::{Value, json};
use ubo_core::{BlockInfo, MemberInfo, RawGl, Schema};

use crate::harness::{Gl, Suite, Tool};
use crate::padded::Reader;
use crate::padded_cases::CASES;

/// The file to write a recording to.
const RECORD: &str = "UBO_RECORD";
/// Even a short run of the tests has this many uniform blocks.
const BLOCKS: usize = 6;

pub fn add(suite: &mut Suite) {
    suite.with(Tool::Nothing, "recorded::a_pass_means_that_the_driver_read_every_value", || {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/recorded");
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let count = files.map(|path| replay(&fs::read_to_string(path).unwrap())).count();
        assert!(count > 0, "{folder} has no recording");
    });
    let name = "recorded::a_pass_means_that_this_driver_reads_every_value";
    for driver in ["gpu", "llvmpipe"] {
        suite.on_driver(Tool::Driver(driver, Api::Desktop), name, |gl| {
            let recording = record(gl);
            if let Some(path) = env::var_os(RECORD) {
                fs::write(path, &recording).unwrap();
            }
            replay(&recording);
        });
    }
}

/// One line of JSON for each block in each layout.
fn record(gl: &Gl<RawGl>) -> String {
    let mut lines = String::new();
    for case in CASES.iter().filter(|case| case.wgsl.is_none()).take(BLOCKS) {
        for layout in ["std140", "shared", "packed"] {
            let reader = Reader::new(gl, case, &case.glsl.replace("std140", layout));
            let members = reader.schema.members().iter().map(|it| {
                let name = it.name.trim_start_matches("B.");
                json!([
                    name,
                    it.gl_type,
                    it.array_size,
                    it.offset,
                    it.array_stride,
                    it.matrix_stride
                ])
            });
            let size = reader.schema.min_size();
            let is_right =
                |variant| case.is_read_rightly(variant, size, |bytes| reader.read(bytes));
            let line = json!({
                "glsl": case.glsl,
                "layout": layout,
                "size": size,
                "members": members.collect::<Vec<_>>(),
                "read_rightly": case.variants.iter().map(is_right).collect::<Vec<_>>(),
            });
            lines += &format!("{line}\n");
        }
    }
    lines
}

fn replay(recording: &str) {
    assert_eq!(recording.lines().count(), 3 * BLOCKS);
    for line in recording.lines() {
        let entry: Value = serde_json::from_str(line).unwrap();
        let case = CASES.iter().find(|case| entry["glsl"] == case.glsl);
        let case = case.expect("the generator has changed, so record the driver again");
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let members = entry["members"].as_array().unwrap().iter().map(|member| MemberInfo {
            name: member[0].as_str().unwrap().into(),
            gl_type: number(&member[1]) as u32,
            array_size: number(&member[2]),
            offset: number(&member[3]),
            array_stride: number(&member[4]),
            matrix_stride: number(&member[5]),
            ..MemberInfo::default()
        });
        let (data_size, members) = (number(&entry["size"]), members.collect());
        let schema = Schema::from_info(&BlockInfo { data_size, members, ..BlockInfo::default() });
        let schema = schema.unwrap();
        // The structs' values are laid out for std140. Under another layout a slip may give the
        // right type, with its values in the wrong lanes.
        let count = if entry["read_rightly"][0] == true { case.variants.len() } else { 1 };
        for (index, variant) in case.variants[..count].iter().enumerate() {
            let outcome = (variant.check)(&schema);
            let was_right = entry["read_rightly"][index] == true;
            assert!(was_right || outcome.is_err(), "struct {index} passes for {line}");
            // The first struct is the right one, and a slip may lose a value that nothing misses.
            assert!(index > 0 || !was_right || outcome.is_ok(), "{outcome:?} for {line}");
        }
    }
}
