//! Every call that takes a context, while that is lost, as it is being lost, and once it is
//! restored.

use glow::HasContext;
use ubo_core::{
    BlockInfo, DynamicBlock, DynamicBuffer, Error, ErrorKind, Layout, ShaderBlocks, UniformArena,
    UniformBlock, UniformBuffer, UniformStream, check_bindings, field,
};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::WebGl2RenderingContext as Raw;

use crate::{canvas_context, link, seen};

#[wasm_bindgen(inline_js = "
    const switches = new WeakMap();
    const next = (gl, event) => new Promise(resolve => gl.canvas.addEventListener(event, event => {
        event.preventDefault();
        setTimeout(resolve);
    }, { once: true }));

    // Loses the context at once. It can be restored when the promise is kept.
    export function lose(gl) {
        const losing = gl.getExtension('WEBGL_lose_context');
        switches.set(gl, { losing, lost: next(gl, 'webglcontextlost') });
        losing.loseContext();
    }
    export async function restore(gl) {
        const { losing, lost } = switches.get(gl);
        await lost;
        const restored = next(gl, 'webglcontextrestored');
        losing.restoreContext();
        await restored;
    }
    // Loses the context just before its `count`th query from now on.
    export function lose_at_query(gl, count) {
        const queries = ['getParameter', 'getProgramParameter', 'getUniformBlockIndex',
            'getActiveUniformBlockName', 'getActiveUniformBlockParameter', 'getActiveUniforms',
            'getActiveUniform'];
        for (const name of queries) {
            gl[name] = (...all) => {
                if (--count == 0) lose(gl);
                return Object.getPrototypeOf(gl)[name].apply(gl, all);
            };
        }
    }
")]
extern "C" {
    fn lose(gl: &Raw);
    async fn restore(gl: &Raw);
    fn lose_at_query(gl: &Raw, count: u32);
}

#[derive(Clone, Copy, Debug, PartialEq, UniformBlock)]
#[ubo(binding = 1)]
struct Tint {
    color: [f32; 4],
}

const TINT: &str = "uniform Tint { vec4 color; };";
const OLD: Tint = Tint { color: [1.0; 4] };
const NEW: Tint = Tint { color: [2.0; 4] };

type Query = fn(&glow::Context, glow::Program) -> Result<(), Error>;

/// Each call that asks about a program.
const QUERIES: [(&str, Query); 9] = unsafe {
    [
        ("bind_layout", |gl, program| Tint::bind_layout(gl, program).map(drop)),
        ("bind_layout_named", |gl, program| Tint::bind_layout_named(gl, program, "Tint").map(drop)),
        ("check_std140", |gl, program| Tint::check_std140(gl, program)),
        ("Layout::check", |gl, program| Layout::<Tint>::std140().check(gl, program)),
        ("Layout::attach", |gl, program| Layout::<Tint>::std140().attach(gl, program, 1)),
        ("Schema::attach", |gl, program| Layout::<Tint>::std140().schema().attach(gl, program, 1)),
        ("BlockInfo::query", |gl, program| BlockInfo::query(gl, program).map(drop)),
        ("ShaderBlocks::query", |gl, program| ShaderBlocks::query(gl, program).map(drop)),
        ("check_bindings", |gl, program| check_bindings(gl, program)),
    ]
};

#[track_caller]
fn assert_names_the_loss(call: &str, outcome: Result<(), Error>, kind: ErrorKind) {
    let error = outcome.expect_err(call);
    assert!(error.kind() == kind && error.to_string().contains(" lost"), "{call}: {error}");
}

struct Buffers {
    single: UniformBuffer<Tint>,
    stream: UniformStream<Tint>,
    arena: (UniformArena, ubo_core::ArenaSlot),
    dynamic: DynamicBuffer,
}

impl Buffers {
    fn new(gl: &glow::Context) -> Buffers {
        let layout = Layout::<Tint>::std140;
        unsafe {
            let mut stream = UniformStream::new(gl, layout()).unwrap();
            stream.upload(gl, [OLD]).unwrap();
            let mut arena = UniformArena::new(gl).unwrap();
            let slot = arena.push(&layout(), &OLD).unwrap();
            arena.upload(gl).unwrap();
            let block = DynamicBlock::new(&layout().schema()).unwrap();
            Buffers {
                single: UniformBuffer::new(gl, layout(), &OLD).unwrap(),
                stream,
                arena: (arena, slot),
                dynamic: DynamicBuffer::new(gl, block).unwrap(),
            }
        }
    }

    /// Makes each call of each buffer.
    fn call_all(
        &mut self,
        gl: &glow::Context,
        program: glow::Program,
    ) -> Vec<(&'static str, Result<(), Error>)> {
        let Buffers { single, stream, arena: (arena, slot), dynamic } = self;
        let (layout, color) = (Layout::<Tint>::std140, field!(Tint, color));
        macro_rules! calls {
            ($($call:expr,)+) => { vec![$((stringify!($call), unsafe { $call }.map(drop))),+] };
        }
        calls![
            single.write(gl, &OLD),
            single.write_mapped(gl, &OLD),
            single.set_layout(gl, layout(), &OLD),
            single.set(gl, color, &OLD.color),
            single.get(gl, color),
            single.read(gl),
            single.attach(gl, program, 1),
            single.bind(gl, 1),
            stream.set_layout(gl, layout()),
            stream.upload(gl, [OLD]),
            stream.attach(gl, program, 1),
            stream.bind(gl, 1, 0),
            arena.upload(gl),
            arena.bind(gl, 1, *slot),
            dynamic.upload(gl),
            dynamic.block_mut().set("color", &OLD.color).and_then(|()| dynamic.upload(gl)),
            dynamic.attach(gl, program, 1),
            dynamic.bind(gl, 1),
        ]
    }

    fn destroy(self, gl: &glow::Context) {
        unsafe {
            self.single.destroy(gl);
            self.stream.destroy(gl);
            self.arena.0.destroy(gl);
            self.dynamic.destroy(gl);
        }
    }
}

#[wasm_bindgen_test]
fn each_call_fails_while_the_context_is_lost() {
    let raw: Raw = canvas_context("webgl2");
    let gl = &glow::Context::from_webgl2_context(raw.clone());
    let (program, mut buffers) = (link(gl, TINT, "color"), Buffers::new(gl));
    buffers.call_all(gl, program).into_iter().for_each(|(call, outcome)| outcome.expect(call));
    QUERIES.iter().for_each(|(call, query)| query(gl, program).expect(call));

    lose(&raw);
    for (call, outcome) in buffers.call_all(gl, program) {
        assert_names_the_loss(call, outcome, ErrorKind::Driver);
    }
    for (call, query) in QUERIES {
        assert_names_the_loss(call, query(gl, program), ErrorKind::Unsupported);
    }
    let layout = Layout::<Tint>::std140;
    let block = DynamicBlock::new(&layout().schema()).unwrap();
    let made = unsafe {
        [
            UniformBuffer::new(gl, layout(), &OLD).map(drop),
            UniformStream::new(gl, layout()).map(drop),
            UniformArena::new(gl).map(drop),
            DynamicBuffer::new(gl, block).map(drop),
        ]
    };
    made.into_iter().for_each(|it| assert_names_the_loss("new", it, ErrorKind::Unsupported));
    buffers.destroy(gl);
}

/// A program may keep its `glow::Context` after a loss, or make a new one, whose handles then start
/// again from the first. A tool that wraps the context hides it from ubo.
#[wasm_bindgen_test]
async fn an_old_buffer_touches_no_new_one() {
    for (makes_new_glow, is_wrapped) in [(false, false), (true, false), (false, true)] {
        let raw: Raw = canvas_context("webgl2");
        if is_wrapped {
            let method = web_sys::js_sys::Reflect::get(&raw, &"isBuffer".into()).unwrap();
            web_sys::js_sys::Reflect::set(&raw, &"isBuffer".into(), &method).unwrap();
        }
        let mut gl = glow::Context::from_webgl2_context(raw.clone());
        let (old_program, mut old) = (link(&gl, TINT, "color"), Buffers::new(&gl));
        lose(&raw);
        restore(&raw).await;
        for (call, query) in QUERIES {
            assert_names_the_loss(call, query(&gl, old_program), ErrorKind::InvalidProgram);
        }
        if makes_new_glow {
            gl = glow::Context::from_webgl2_context(raw.clone());
        }
        let gl = &gl;
        unsafe {
            gl.get_error();
            let program = link(gl, TINT, "color");
            let new =
                UniformBuffer::new(gl, Tint::bind_layout(gl, program).unwrap(), &NEW).unwrap();
            new.bind(gl, 1).unwrap();
            for (call, outcome) in old.call_all(gl, program) {
                assert_names_the_loss(call, outcome, ErrorKind::Driver);
            }
            if !is_wrapped {
                old.destroy(gl);
            }
            assert_eq!((seen(gl, program), new.read(gl).unwrap()), (NEW.color.into(), NEW));
        }
    }
}

/// The context is lost before each of a call's queries in turn.
#[wasm_bindgen_test]
fn a_loss_in_the_middle_of_a_call_is_an_error() {
    let missing: Query =
        |gl, program| unsafe { Tint::bind_layout_named(gl, program, "No") }.map(drop);
    let distinct = [QUERIES[0], QUERIES[4], QUERIES[7], QUERIES[8], ("a missing block", missing)];
    for (call, query) in distinct {
        for count in 1.. {
            let raw: Raw = canvas_context("webgl2");
            let gl = &glow::Context::from_webgl2_context(raw.clone());
            let program = link(gl, TINT, "color");
            lose_at_query(&raw, count);
            let outcome = query(gl, program);
            if !raw.is_context_lost() {
                assert!(count > 4, "{call} made no queries");
                break;
            }
            assert_names_the_loss(call, outcome, ErrorKind::Unsupported);
        }
    }
}
