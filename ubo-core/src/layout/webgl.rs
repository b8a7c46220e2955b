//! WebGL2 is always std140, but glow cannot query its offsets. This fills them in.

use std::collections::BTreeMap;
use std::format;

use super::listing::list;
use super::names::{Node, prefix_len};
use super::{BlockInfo, MemberInfo, matching};
use crate::describe::Type;
use crate::error::Error;
use crate::rules::{Rules, round_up};

/// Gives the reported members std140's places, in the order of `ty`'s fields. Under std140 every
/// declared member is active, so one that is not reported takes no room.
pub(super) fn assume_std140(ty: &Type, reported: &BlockInfo) -> Result<BlockInfo, Error> {
    let (listed, data_size) = list(ty, Rules::STD140, Some(&Node::tree(reported, ty)?));
    let places: BTreeMap<&str, &MemberInfo> =
        listed.iter().map(|listed| (&*listed.info.name, &listed.info)).collect();
    let (mut assumed, prefix) =
        (BlockInfo { data_size, ..reported.clone() }, prefix_len(reported, ty));
    for member in &mut assumed.members {
        if let Some(place) = places.get(&member.name[prefix..]) {
            (member.offset, member.array_stride) = (place.offset, place.array_stride);
            (member.matrix_stride, member.row_major) = (place.matrix_stride, place.row_major);
        }
    }
    Ok(assumed)
}

/// The size is the only sign of another order or major axis that WebGL2 gives.
pub(super) fn check_size(
    ty: &Type,
    reported: &BlockInfo,
    assumed: &BlockInfo,
) -> Result<(), Error> {
    let (ours, theirs) = (assumed.data_size, round_up(reported.data_size, 16));
    let difference = (ours != theirs).then(|| {
        format!(
            "the struct takes {ours} bytes under std140, but the block takes {theirs}: on WebGL2 \
             the fields must have the shader's order and major axes"
        )
    });
    matching::mismatch(ty, &reported.name, difference.as_slice())
}
