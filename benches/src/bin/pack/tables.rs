//! Offset tables that drivers might give.

use ubo_core::{BlockInfo, Layout, MemberInfo, Std140};

const FLOAT: u32 = 0x1406;

/// std430, as llvmpipe lays out `shared`. In these blocks only the `float` arrays make a
/// difference.
pub fn std430<T: Std140>() -> Layout<T> {
    let (mut members, mut saved) = (Layout::<T>::std140().members().to_vec(), 0);
    let mut end = 0;
    for member in &mut members {
        member.offset -= saved;
        if member.gl_type == FLOAT && member.array_size > 1 {
            let std140_end = member.offset + 16 * member.array_size;
            (member.offset, member.array_stride) = (end, 4);
            saved += std140_end - (end + 4 * member.array_size).next_multiple_of(16);
        }
        end = member.offset + span(member);
    }
    layout(members, T::STD140_SIZE - saved)
}

/// The members in reverse order, each at a multiple of its size or of 16.
pub fn reversed<T: Std140>() -> Layout<T> {
    let (mut members, mut end) = (Layout::<T>::std140().members().to_vec(), 0_usize);
    for member in members.iter_mut().rev() {
        member.offset = end.next_multiple_of(span(member).next_power_of_two().min(16));
        end = member.offset + span(member);
    }
    layout(members, end)
}

fn span(member: &MemberInfo) -> usize {
    match member.gl_type {
        _ if member.array_size > 1 => member.array_size * member.array_stride,
        0x8B50 => 8,
        0x8B51 => 12,
        0x8B52 => 16,
        0x8B5B => 48,
        0x8B5C => 64,
        _ => 4,
    }
}

fn layout<T: Std140>(members: Vec<MemberInfo>, data_size: usize) -> Layout<T> {
    Layout::from_info(&BlockInfo { members, data_size, ..BlockInfo::default() }).unwrap()
}
