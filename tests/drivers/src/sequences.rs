//! Seeded random calls, good and bad, against a plain model of the bytes that GL must then hold.

use fastrand::Rng;
use glow::HasContext;
use ubo_core::{
    ArenaSlot, GlslStruct, Layout, StorageBlock, StorageBuffer, UniformArena, UniformBlock,
    UniformStream, field,
};

use crate::harness::{Backend, Gl, Suite, on_every_driver};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        a_buffer_agrees_with_its_model,
        a_stream_and_an_arena_agree_with_theirs
    );
}

#[derive(Clone, Copy, Debug, Default, PartialEq, GlslStruct)]
struct Item {
    position: [u32; 3],
    id: u32,
    on: bool,
}

#[derive(Clone, Debug, Default, PartialEq, StorageBlock)]
struct Scene {
    #[ubo(len_of = taps)]
    tap_count: u32,
    #[ubo(max = 4)]
    taps: Vec<u32>,
    #[ubo(len_of = items)]
    item_count: u32,
    items: Vec<Item>,
}

/// A text for `Scene`, and the word at which the rules put the count of taps, the taps, their
/// stride, the count of items, and the items.
const LAYOUTS: [(&str, [usize; 5]); 2] = [
    (
        "layout(std430) buffer Scene { uint tap_count, taps[4], item_count; Item items[]; };",
        [0, 1, 1, 5, 8],
    ),
    (
        "layout(std140) buffer Scene { uint item_count, taps[4], tap_count; Item items[]; };",
        [20, 4, 4, 0, 24],
    ),
];

fn words_of(Item { position: [x, y, z], id, on }: Item) -> [u32; 8] {
    [x, y, z, id, on.into(), 0, 0, 0]
}

fn items(rng: &mut Rng, len: usize) -> Vec<Item> {
    (0..len).map(|_| Item { position: [rng.u32(..); 3], id: rng.u32(..), on: rng.bool() }).collect()
}

fn contents(gl: &glow::Context, buffer: glow::Buffer) -> Vec<u32> {
    const TARGET: u32 = glow::COPY_READ_BUFFER;
    unsafe {
        gl.bind_buffer(TARGET, Some(buffer));
        let size = gl.get_buffer_parameter_i32(TARGET, glow::BUFFER_SIZE);
        let words = std::slice::from_raw_parts(
            gl.map_buffer_range(TARGET, 0, size, glow::MAP_READ_BIT).cast(),
            size as usize / 4,
        )
        .to_vec();
        gl.unmap_buffer(TARGET);
        words
    }
}

fn a_buffer_agrees_with_its_model<G: Backend>(gl: &Gl<G>) {
    let rng = &mut Rng::with_seed(7);
    let context = &**gl;
    for (text, [tap_count, first_tap, tap_stride, item_count, first_item]) in LAYOUTS {
        let layout = Layout::<Scene>::from_source(&format!(
            "struct Item {{ uvec3 position; uint id; bool on; }}; {text}"
        ))
        .unwrap();
        let mut buffer = unsafe { StorageBuffer::zeroed(context, layout, 0) }.unwrap();
        let mut model = vec![0; first_item];
        let set_taps = |model: &mut Vec<u32>, start: usize, taps: &[u32]| {
            (start..)
                .zip(taps)
                .for_each(|(index, tap)| model[first_tap + index * tap_stride] = *tap);
        };
        let set_items = |model: &mut Vec<u32>, start: usize, items: &[Item]| {
            (start..).zip(items).for_each(|(index, item)| {
                model[first_item + 8 * index..][..8].copy_from_slice(&words_of(*item))
            });
        };
        let mut refused = 0;
        for step in 0..3000 {
            let len = (model.len() - first_item) / 8;
            let [start, end, given] = [0; 3].map(|_| rng.usize(..6));
            let given = if rng.bool() { end.saturating_sub(start) } else { given };
            let taps: Vec<u32> = (0..given).map(|_| rng.u32(..)).collect();
            let list = [&taps[..], &[0; 4]].concat();
            let new_items = items(rng, given);
            let fits = |len| start <= end && end <= len && given == end - start;
            let mut next = model.clone();
            next.resize(next.len() + 8 * 12 + 32, 0);
            let mut next_len = len;
            let (outcome, is_good) = unsafe {
                match rng.u8(..9) {
                    0 => {
                        let value = Scene {
                            taps: taps.clone(),
                            items: items(rng, start),
                            ..Scene::default()
                        };
                        (next[tap_count], next[item_count], next_len) =
                            (given as u32, start as u32, start);
                        set_taps(&mut next, 0, &list[..4]);
                        set_items(&mut next, 0, &value.items);
                        (buffer.write(context, &value), given <= 4)
                    }
                    1 => {
                        next_len = if given == 5 { usize::MAX / 8 } else { start };
                        next[item_count] = start as u32;
                        (buffer.resize(context, next_len), given != 5)
                    }
                    2 => {
                        next[tap_count] = given as u32;
                        set_taps(&mut next, 0, &list[..4]);
                        (buffer.set(context, field!(Scene, taps), &taps), given <= 4)
                    }
                    3 => {
                        set_taps(&mut next, start, &taps);
                        (buffer.set(context, field!(Scene, taps[start..end]), &taps), fits(4))
                    }
                    4 => {
                        set_items(&mut next, start, &new_items);
                        (
                            buffer.set(context, field!(Scene, items[start..end]), &new_items),
                            fits(len),
                        )
                    }
                    5 => {
                        next[item_count] = given as u32;
                        set_items(&mut next, 0, &new_items);
                        (buffer.set(context, field!(Scene, items), &new_items), given == len)
                    }
                    6 => {
                        next[first_item + 8 * start + end] = 9;
                        (
                            buffer.set(context, field!(Scene, items[start].position[end]), &9),
                            start < len && end < 3,
                        )
                    }
                    7 => {
                        next[tap_count] = start as u32;
                        (buffer.set(context, field!(Scene, tap_count), &(start as u32)), start <= 4)
                    }
                    _ => {
                        let read = buffer.get(context, field!(Scene, items[start..end]));
                        let is_right = |read: Vec<Item>| {
                            assert_eq!(
                                read.into_iter().flat_map(words_of).collect::<Vec<_>>(),
                                model[first_item + 8 * start..first_item + 8 * end]
                            )
                        };
                        (read.map(is_right), start <= end && end <= len)
                    }
                }
            };
            assert_eq!(outcome.is_ok(), is_good, "step {step}: {outcome:?}");
            if is_good {
                model = next[..first_item + 8 * next_len].to_vec();
            }
            refused += usize::from(!is_good);
            assert_eq!(
                contents(gl.glow(), G::glow_buffer(unsafe { buffer.raw(context) })),
                model,
                "step {step}"
            );
            let read = unsafe { buffer.read(context) }.unwrap();
            assert_eq!(
                (read.taps.len(), read.items.len(), buffer.len()),
                (model[tap_count] as usize, (model.len() - first_item) / 8, read.items.len())
            );
        }
        assert!((500..2500).contains(&refused));
    }
}

#[derive(UniformBlock)]
#[ubo(layout = "std140")]
struct Draw {
    #[ubo(len_of = taps)]
    count: u32,
    #[ubo(max = 2)]
    taps: Vec<u32>,
}

/// The words of the range at binding point 1.
fn bound(gl: &glow::Context, buffer: glow::Buffer) -> Vec<u32> {
    let [start, size] = [glow::UNIFORM_BUFFER_START, glow::UNIFORM_BUFFER_SIZE]
        .map(|name| unsafe { gl.get_parameter_indexed_i32(name, 1) } as usize / 4);
    contents(gl, buffer)[start..][..size].to_vec()
}

fn a_stream_and_an_arena_agree_with_theirs<G: Backend>(gl: &Gl<G>) {
    let rng = &mut Rng::with_seed(8);
    let context = &**gl;
    let layout = Layout::<Draw>::fixed();
    // One in ten is too long.
    let draw = |rng: &mut Rng| Draw {
        count: 0,
        taps: (0..[0, 1, 2, 1, 2, 1, 2, 1, 2, 3][rng.usize(..10)]).map(|_| rng.u32(..)).collect(),
    };
    let words = |draw: &Draw| -> Vec<u32> {
        [draw.taps.len() as u32]
            .iter()
            .chain(&draw.taps)
            .chain(&[0, 0])
            .take(3)
            .flat_map(|&word| [word, 0, 0, 0])
            .collect()
    };
    unsafe {
        let mut stream = UniformStream::new(context, layout.clone()).unwrap();
        let mut arena = UniformArena::new(context).unwrap();
        let mut frame: Vec<Vec<u32>> = Vec::new();
        // Each slot, its words, and whether it can be bound. Those from `live` on are of this
        // frame.
        let mut slots: Vec<(ArenaSlot, Vec<u32>, bool)> = Vec::new();
        let mut live = 0;
        for _ in 0..3000 {
            match rng.u8(..12) {
                0 => {
                    let values: Vec<Draw> = (0..rng.usize(..6)).map(|_| draw(rng)).collect();
                    let is_good = values.iter().all(|draw| draw.taps.len() <= 2);
                    assert_eq!(stream.upload(context, &values).is_ok(), is_good);
                    if is_good {
                        frame = values.iter().map(words).collect();
                    }
                }
                1..4 => {
                    let index = rng.usize(..6);
                    let seen = stream
                        .bind(context, 1, index)
                        .map(|()| bound(gl.glow(), G::glow_buffer(stream.raw(context))));
                    assert_eq!((seen.ok().as_ref(), stream.len()), (frame.get(index), frame.len()));
                }
                4..7 => {
                    let value = draw(rng);
                    let slot = arena.push(&layout, &value);
                    assert_eq!(slot.is_ok(), value.taps.len() <= 2);
                    slots.extend(slot.map(|slot| (slot, words(&value), false)));
                }
                7 => {
                    arena.upload(context).unwrap();
                    slots[live..].iter_mut().for_each(|slot| slot.2 = true);
                }
                8 if rng.bool() => {
                    arena.clear();
                    slots[live..].iter_mut().for_each(|slot| slot.2 = false);
                    live = slots.len();
                }
                _ => {
                    let Some((slot, words, is_usable)) = slots.iter().rev().nth(rng.usize(..8))
                    else {
                        continue;
                    };
                    let seen = arena
                        .bind(context, 1, *slot)
                        .map(|()| bound(gl.glow(), G::glow_buffer(arena.raw(context))));
                    assert_eq!(seen.ok().as_ref(), is_usable.then_some(words));
                }
            }
        }
    }
}
