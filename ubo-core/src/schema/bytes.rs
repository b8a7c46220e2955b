//! Runs the comparison by bytes, which is `check::ByteComparison`, on a schema.

use std::format;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use ubo_layout::{Language, Place, Rules, Shape, Type, shown};
use ubo_reflect::{Declaration, Declared, Outline, Record, Spacing};

use super::description::{OffsetSource, Schema};
use super::mismatch::MOST_LISTED;
use crate::check::ByteComparison;
use crate::error::Error;

impl Schema {
    /// Checks the own memory of `ty`, a struct that derives `MatchesShader`.
    pub(crate) fn check_own_bytes(
        &self,
        ty: &'static Type,
        allow_inactive: bool,
    ) -> Result<(), Error> {
        if let OffsetSource::LeftToDriver(why) = &self.head().source {
            let difference = format!("the block {why}, {}", Language::LEFT_TO_DRIVER);
            return self.mismatch(ty.name(), &[difference]);
        }
        self.clone().usable()?.compare_bytes(ty, None, allow_inactive, |_| ())
    }

    /// The places that `rules` give `ty`, if the shader reads them. A field that it does not read
    /// has none.
    pub(super) fn places_by_bytes(
        &self,
        ty: &'static Type,
        rules: Rules,
        allow_inactive: bool,
    ) -> Result<Place, Error> {
        self.compare_bytes(ty, Some(rules), allow_inactive, |comparison| {
            let each = Place::by_rules(ty, rules);
            let kept = each.inner.into_iter().map(|place| {
                let start = each.offset + place.offset;
                let end = if place.is_tail() { usize::MAX } else { start + place.len };
                let is_read = comparison.reads(start, end);
                if is_read { Place { offset: start, ..place } } else { Place::ABSENT }
            });
            Place::structure(kept.collect())
        })
    }

    /// Calls `then` if there is no difference.
    fn compare_bytes<R>(
        &self,
        rust: &'static Type,
        rules: Option<Rules>,
        allow_inactive: bool,
        then: impl FnOnce(&ByteComparison<'_>) -> R,
    ) -> Result<R, Error> {
        let head = self.head();
        let hides_starts = head.source != OffsetSource::Shader;
        let spaced = hides_starts.then(|| spaced(self.record(), self.root(), self.root().offset));
        let outline = Outline::new(spaced.as_ref().unwrap_or(self.record()), head.language);
        let comparison = ByteComparison {
            rust,
            rules,
            allow_inactive,
            nodes: &outline.nodes,
            labels: &outline.labels,
            block: &format!("`{}`{}", shown(self.name()), head.at.phrase()),
            needed: match head.language {
                Language::Wgsl if hides_starts => self.size(),
                // A schema's own size is padded to the whole words that wgpu writes.
                Language::Wgsl => self.size().min(self.record().size_in_text()),
                Language::Glsl | Language::SpirV => 0,
            },
            stride: head.element_stride,
            hides_starts,
        };
        let first = comparison.difference(0);
        let all = std::iter::successors(first, |last| comparison.difference(last.next?));
        let texts = all.take(MOST_LISTED).map(|difference| difference.text.as_str().to_string());
        self.mismatch(rust.name(), &texts.collect::<Vec<_>>())?;
        Ok(then(&comparison))
    }
}

/// The active members of `record`, with the spacing that `place` gives them, from `start` on.
fn spaced(record: &Record, place: &Place, start: usize) -> Record {
    let each = record.members.iter().zip(&place.inner);
    let members = each.filter_map(|(member, place)| {
        let mut spaced = member_at(member.name.to_string(), &member.ty, place)?;
        spaced.spacing.offset += start;
        Some(Declaration { is_nameless: member.is_nameless, at: member.at.clone(), ..spaced })
    });
    Record::new(record.name.clone(), members.collect())
}

fn member_at(name: String, ty: &Declared, place: &Place) -> Option<Declaration> {
    let mut spacing = Spacing::default();
    let ty = match (ty, place.shape) {
        (_, Shape::Absent) => return None,
        (Declared::Struct(record), _) => Declared::Struct(Arc::new(spaced(record, place, 0))),
        (Declared::Array(element, len), Shape::Even { count, stride, .. }) => {
            let first = member_at(name.clone(), element, place.member(0))?;
            spacing = first.spacing;
            spacing.strides.insert(0, stride);
            first.ty.array(len.map(|_| count))
        }
        (Declared::Array(element, _), _) => {
            let each = place.inner.iter().enumerate();
            let each = each.filter_map(|(at, it)| member_at(format!("{name}[{at}]"), element, it));
            Declared::Struct(Arc::new(Record::new("", each.collect())))
        }
        (_, Shape::Strided { basic, columns, scalars }) => {
            spacing.row_major = scalars != basic.scalar.size();
            spacing.matrix_stride = if spacing.row_major { scalars } else { columns };
            ty.clone()
        }
        _ => ty.clone(),
    };
    spacing.offset = place.offset;
    Some(Declaration { spacing, ..Declaration::new(name, ty) })
}
