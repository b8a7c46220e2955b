//! Reads a top-level declaration that has no body, and adds what a later block could depend on to
//! the scanner:
//!
//! ```glsl
//! layout(std140) uniform;                    // the default for later uniform blocks
//! const int N = 4;                           // a constant
//! layout(constant_id = 0) const int M = 2;   // a specialization constant
//! uniform float weights[3];                  // a variable, for `weights.length()`
//! layout(local_size_x = 8) in;               // `gl_WorkGroupSize.x`
//! layout(buffer_reference) buffer Node;      // the name of a block that comes later
//! ```

use super::scanner::Scanner;
use super::syntax::{has_layout_word, layout_items, skip_qualifiers};
use crate::Constant;
use crate::expr::{ExprValue, Number, NumberType};
use crate::glsl::errors::NoValue;
use crate::glsl::expr::{self, Declarations};
use crate::glsl::lex::GlslToken;
use crate::glsl::preprocess::{DEFAULTS, WORK_GROUP_SIZE};
use crate::prelude::*;

/// The axes of a work group, as `local_size_x` and its relatives spell them.
const AXES: [&str; 3] = ["x", "y", "z"];

impl Scanner<'_> {
    /// Reads a declaration with no body. `tokens` do not include its `;`.
    pub fn simple(&mut self, tokens: &[GlslToken]) {
        self.work_group_size(tokens);
        // `layout(buffer_reference) buffer Node;` declares the name ahead of its block.
        if let (true, [.., keyword, name]) = (has_layout_word(tokens, "buffer_reference"), tokens) {
            if keyword.is("buffer") {
                return self.add_reference(name);
            }
        }

        let keyword = tokens.iter().position(|token| token.is_any(&["uniform", "buffer"]));
        // A variable has a type and a name after its keyword, while a default has at most one word,
        // which would be a macro of the host's. Before version 4.30 `buffer` is no keyword, so
        // `float buffer;` is a variable too.
        let is_default = |&keyword: &usize| {
            let follows_type =
                tokens[..keyword].last().is_some_and(|ty| self.scope.base(&ty.text).is_some());
            skip_qualifiers(&tokens[keyword..]).len() < 2 && !follows_type
        };
        if let Some(keyword) = keyword.filter(is_default) {
            let is_storage = tokens[keyword].is("buffer");
            self.defaults[usize::from(is_storage)] =
                Some(self.qualifiers(tokens, is_storage, true));
            self.scope.declared.push(DEFAULTS.into());
        } else if let Some(name) = self.scope.variables(tokens) {
            let id = layout_items(tokens).into_iter().find(|(name, _)| name.is("constant_id"));
            if let Some((_, Some(id))) = id {
                self.specialize(self.scope.index(id), name);
            }
        }
    }

    /// Updates the constant `gl_WorkGroupSize`, which an array's length may use, from items such as
    /// `local_size_x = 8` and `local_size_x_id = 0` in `tokens`.
    fn work_group_size(&mut self, tokens: &[GlslToken]) {
        let mut items = layout_items(tokens);
        // The `_id` items go last, since the plain sizes are their defaults.
        items.sort_by_key(|(name, _)| name.text.ends_with("_id"));
        for (name, value) in items {
            let suffix = name.text.strip_prefix("local_size_").unwrap_or_default();
            let axis = AXES.iter().position(|axis| *axis == suffix.trim_end_matches("_id"));
            let (Some(axis), Some(value)) = (axis, value) else { continue };

            // An axis that no item mentions has the size 1.
            let one = Number::new(1, NumberType::UINT);
            let sizes_so_far =
                self.scope.constant(WORK_GROUP_SIZE).unwrap_or(ExprValue::of(&[one; AXES.len()]));
            let mut size = self.scope.evaluate(value);
            if suffix.ends_with("_id") {
                let constant = Constant { id: self.scope.index(value), name: None };
                let default = (constant.label(), sizes_so_far.clone());
                self.scope.specialized.entry(WORK_GROUP_SIZE.into()).or_insert(default);
                let value = constant.value_in(&self.options.specialized);
                self.constants.push(constant);
                let Some(value) = value else { continue };
                size = Ok(ExprValue::Number(Number::new(value.into(), NumberType::UINT)));
            }

            let with_size = || -> expr::OrNoValue<ExprValue> {
                let mut sizes = sizes_so_far.numbers()?.to_vec();
                sizes.resize(AXES.len(), one);
                sizes[axis] = size?.numbers()?[0].cast(NumberType::UINT);
                Ok(ExprValue::of(&sizes))
            };
            let unknown =
                |why: Box<NoValue>| ExprValue::Opaque([AXES.len()].into(), why.to_string().into());
            self.scope.add_constant(WORK_GROUP_SIZE.into(), with_size().unwrap_or_else(unknown));
        }
    }

    /// Makes the constant `name`, which was just declared, a specialization constant. It takes the
    /// value that the options give it, if they give one, and its initializer stays as its default.
    fn specialize(&mut self, id: Option<u32>, name: Arc<str>) {
        let constant = Constant { id, name: Some(name.clone()) };
        let default = self.scope.constants[&name].clone();
        let value = constant.value_in(&self.options.specialized).map(|bits| match default.ty() {
            Some(ty) if ty.is_float() => Number::Float(f32::from_bits(bits).into(), ty),
            ty => Number::new(bits.into(), ty.unwrap_or(NumberType::INT)),
        });
        self.scope.constants.extend(value.map(|value| (name.clone(), ExprValue::Number(value))));
        self.scope.specialized.insert(name.clone(), (name, default));
        self.constants.push(constant);
    }
}
