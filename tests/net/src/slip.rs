//! Makes one mistake in a right pair, on either side.

use crate::generate::{Generator, Pair};
use crate::host::{self, Field, Intent, Struct};
use crate::shader::{Member, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    Length,
    Type,
    Width,
    Swap,
    Added,
    Dropped,
    PaddingAdded,
    PaddingDropped,
    PaddingMoved,
}

impl Slip {
    pub const ALL: [Slip; 9] = [
        Slip::Length,
        Slip::Type,
        Slip::Width,
        Slip::Swap,
        Slip::Added,
        Slip::Dropped,
        Slip::PaddingAdded,
        Slip::PaddingDropped,
        Slip::PaddingMoved,
    ];
}

impl Generator {
    /// `None` if the place that was drawn has nothing for such a slip.
    pub fn slipped(&mut self, right: &Pair, slip: Slip) -> Option<Pair> {
        let mut pair = right.clone();
        match self.random.bool() {
            true => self.in_members(&mut pair.shader.members, slip)?,
            false => self.in_fields(&mut pair.rust, slip)?,
        }
        // Only a block's last member may be a run-time array.
        let others = &pair.shader.members[..pair.shader.members.len() - 1];
        let is_valid = !others.iter().any(|member| matches!(member.ty, Type::Array(_, None)));
        is_valid.then_some(pair)
    }

    fn in_members(&mut self, members: &mut Vec<Member>, slip: Slip) -> Option<()> {
        let [index, other] = [(); 2].map(|()| self.random.usize(..members.len()));
        let real = members.iter().filter(|member| !member.is_padding).count();
        let is_padding = members[index].is_padding;
        let mut innermost = &mut members[index].ty;
        if let (Slip::Length, Type::Array(_, Some(len)), true) =
            (slip, &mut *innermost, self.random.bool())
        {
            *len = self.other_len(*len);
            return Some(());
        }
        while let Type::Array(element, _) = innermost {
            innermost = element;
        }
        match (slip, innermost) {
            (_, Type::Struct(_, inner)) if !self.one_in(3) => self.in_members(inner, slip)?,
            (Slip::Type, Type::Basic { scalar, columns: 1, .. }) => {
                *scalar = self.other_than(*scalar, &[Scalar::F32, Scalar::I32, Scalar::U32]);
            }
            (Slip::Width, Type::Basic { columns: 1, rows, .. }) => {
                *rows = self.other_than(*rows, &[1, 2, 3, 4]);
            }
            (Slip::Width, Type::Basic { columns, rows, .. }) => {
                let side = if self.random.bool() { columns } else { rows };
                *side = self.other_than(*side, &[2, 3, 4]);
            }
            (Slip::Swap, _) if index != other => members.swap(index, other),
            (Slip::Added, _) => {
                let ty = self.basic();
                members.insert(index + usize::from(self.random.bool()), self.member(ty));
            }
            (Slip::Dropped, _) if !is_padding && real > 1 => drop(members.remove(index)),
            (Slip::PaddingAdded, _) => members.insert(index, self.padding_member()?),
            (Slip::PaddingDropped, _) if is_padding => drop(members.remove(index)),
            (Slip::PaddingMoved, _) if is_padding && index != other => {
                let padding = members.remove(index);
                members.insert(other, padding);
            }
            _ => return None,
        }
        Some(())
    }

    fn in_fields(&mut self, holder: &mut Struct, slip: Slip) -> Option<()> {
        let fields = &mut holder.fields;
        let [index, other] = [(); 2].map(|()| self.random.usize(..fields.len()));
        if let (Some(inner), false) = (fields[index].ty.inner_struct(), self.one_in(3)) {
            return self.in_fields(inner, slip);
        }
        let real = fields.iter().filter(|field| field.intent != Intent::Padding).count();
        let is_padding = fields[index].intent == Intent::Padding;
        match slip {
            Slip::Length if fields[index].array_levels > 0 || is_padding => {
                let host::Type::Array(_, len) = &mut fields[index].ty else { return None };
                *len = self.other_len(*len);
            }
            Slip::Type if !is_padding => self.change_scalar(&mut fields[index].ty)?,
            Slip::Width => self.change_width(&mut fields[index])?,
            Slip::Swap if index != other => fields.swap(index, other),
            Slip::Added => {
                let ty = self.basic();
                let member = self.member(ty);
                let at = index + usize::from(self.random.bool());
                fields.splice(at..at, self.fields(&member, 0, false));
            }
            Slip::Dropped if !is_padding && real > 1 => drop(fields.remove(index)),
            Slip::PaddingAdded => {
                let (at, words) =
                    (index + usize::from(self.random.bool()), self.random.usize(1..5));
                fields.insert(at, self.padding_field(4 * words));
            }
            Slip::PaddingDropped if is_padding => drop(fields.remove(index)),
            Slip::PaddingMoved if is_padding && index != other => {
                let padding = fields.remove(index);
                fields.insert(other, padding);
            }
            _ => return None,
        }
        Some(())
    }

    fn change_scalar(&mut self, ty: &mut host::Type) -> Option<()> {
        use Scalar::*;
        match ty {
            host::Type::Array(element, _) => self.change_scalar(element)?,
            host::Type::Scalar(scalar) => *scalar = self.other_than(*scalar, &[F32, I32, U32, F64]),
            _ => return None,
        }
        Some(())
    }

    /// Gives a field that mirrors one member another number of rows, each with a value in it.
    fn change_width(&mut self, field: &mut Field) -> Option<()> {
        let Intent::Rows { rows, column_len } = &mut field.intent else { return None };
        let mut ty = &mut field.ty;
        for _ in 0..field.array_levels {
            let host::Type::Array(element, _) = ty else { return None };
            ty = element;
        }
        let len = self.other_than(*column_len, &[1, 2, 3, 4]);
        *ty = match &*ty {
            host::Type::Scalar(Scalar::U32) if self.random.bool() => {
                *ty = host::Type::Scalar(Scalar::U16);
                return Some(());
            }
            host::Type::Math { columns: 1, .. } => host::Type::math(&format!("Vec{len}"))?,
            host::Type::Math { name: "Mat3A", .. } => host::Type::math("Mat3")?,
            host::Type::Math { .. } => host::Type::math(&format!("Mat{len}"))?,
            host::Type::Array(column, columns) => match &**column {
                host::Type::Array(scalar, _) => scalar.clone().array(len).array(*columns),
                host::Type::Scalar(_) => column.clone().array(columns / *column_len * len),
                _ => return None,
            },
            scalar => scalar.clone().array(len),
        };
        let len = if let host::Type::Math { rows, .. } = ty { *rows } else { len };
        let &(member, last) = rows.last()?;
        rows.extend((1..4).map(|more| (member, last + more)));
        rows.truncate(len);
        *column_len = len;
        Some(())
    }

    fn other_len(&mut self, len: usize) -> usize {
        self.other_than(len, &[len + 1, 2 * len, len.div_ceil(2), len.max(2) - 1])
    }

    fn other_than<T: Copy + PartialEq>(&mut self, old: T, all: &[T]) -> T {
        let others: Vec<T> = all.iter().copied().filter(|&other| other != old).collect();
        self.random.choice(others).unwrap()
    }
}
