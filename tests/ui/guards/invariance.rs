// A type and its subtype can implement `AsGlsl` with two `Repr`s, so their tables differ.
use ubo_core::{Field, Layout};

type General = for<'a> fn(&'a u8);
type Special = fn(&'static u8);

fn layout_up(layout: Layout<General>) -> Layout<Special> {
    layout
}

fn layout_down(layout: Layout<Special>) -> Layout<General> {
    layout
}

fn block_up(field: Field<General, ()>) -> Field<Special, ()> {
    field
}

fn block_down(field: Field<Special, ()>) -> Field<General, ()> {
    field
}

fn part_up(field: Field<(), General>) -> Field<(), Special> {
    field
}

fn part_down(field: Field<(), Special>) -> Field<(), General> {
    field
}

fn main() {}
