//! The state of evaluating one item, and the errors that every step of that shares.
//!
//! An [`ItemEvaluator`] is a position in the item's tokens, with access to the items that were
//! evaluated before. It also tracks the *subject*: the declaration or member that is being read. So
//! a mistake in `struct Sky { sun: vec3<bool> }` is reported for `sun`, at its line.

use std::ops::Range;

use ubo_layout::shown;

use crate::expr::{ExprCause, ExprContext, ExprValue};
use crate::fault::Fault;
use crate::location::Location;
use crate::wgsl::contents::WgslItem;
use crate::wgsl::errors::WgslError;
use crate::wgsl::names::NameResolver;
use crate::wgsl::tokens::{WgslToken, placeholder};
use crate::wgsl::types::WgslType;

/// The number of tokens before an attribute's arguments: the `@` and the name.
pub(super) const ATTRIBUTE_START: usize = 2;

/// What an item stands for once it is evaluated. A variable stands for its type.
#[derive(Clone)]
pub enum Meaning {
    Type(WgslType),
    Value(ExprValue),
}

/// Why the evaluation of an item failed.
pub enum EvalError {
    Fault(Fault),
    /// An expression has no value. `ItemEvaluator::item` adds the name and the location. The box
    /// keeps the recursive parser's stack frames small.
    ExprCause(Box<ExprCause>),
}

impl From<ExprCause> for EvalError {
    fn from(cause: ExprCause) -> EvalError {
        EvalError::ExprCause(cause.into())
    }
}

impl From<Fault> for EvalError {
    fn from(fault: Fault) -> EvalError {
        EvalError::Fault(fault)
    }
}

/// The result of one step in evaluating an item.
pub(super) type EvalResult<T> = Result<T, EvalError>;

/// Reads the tokens of one item from left to right, and evaluates them as it goes.
pub struct ItemEvaluator<'s, 'a> {
    pub names: &'s NameResolver<'a>,
    /// What each item stands for, by its index. An item that this one uses is `None` only if it is
    /// itself waiting for this one, which is a cycle.
    pub meanings: &'s [Option<crate::Result<Meaning>>],
    /// The indices of the tokens that have not been read yet.
    pub range: Range<usize>,
    /// How many bytes of the next token have been read. That is 1 after the first half of a `>>`
    /// that ends two template lists, or of a `>=`, and otherwise 0.
    pub taken: usize,
    /// The name of the declaration or member that is being read, for errors.
    pub subject: WgslToken<'a>,
    pub context: ExprContext,
}

impl<'s, 'a> ItemEvaluator<'s, 'a> {
    /// An evaluator at the start of the body of `item`.
    pub fn new(
        names: &'s NameResolver<'a>,
        meanings: &'s [Option<crate::Result<Meaning>>],
        item: &WgslItem<'a>,
    ) -> ItemEvaluator<'s, 'a> {
        let (range, context) = (item.body.clone(), ExprContext::default());
        ItemEvaluator { names, meanings, range, taken: 0, subject: item.name, context }
    }

    /// The tokens that have not been read yet.
    pub(super) fn rest(&self) -> &'s [WgslToken<'a>] {
        &self.names.modules.text.tokens[self.range.clone()]
    }

    pub(super) fn at(&self, token: &WgslToken<'_>) -> Location {
        self.names.modules.text.at(token)
    }

    /// Makes `error` from the name and the location of the subject.
    pub(super) fn fail(&self, error: impl FnOnce(String, Location) -> WgslError) -> EvalError {
        EvalError::Fault(error(shown(self.subject.text), self.at(&self.subject)).into())
    }

    /// The error "the subject has `what`: make it `cure`".
    pub(super) fn wrong(&self, what: String, cure: &str) -> EvalError {
        self.fail(|name, at| WgslError::Wrong { name, at, what, cure: cure.into() })
    }

    /// If the next token is a placeholder whose name nothing has defined, the error that says so.
    pub(super) fn unfilled(&self) -> Option<EvalError> {
        let token = self.rest().first()?;
        let (name, ..) = placeholder(token.text)?;
        let is_unknown = self.names.modules.text.settings.get(name).is_none();
        is_unknown
            .then(|| EvalError::Fault(WgslError::no_value(name, token, self.at(token)).into()))
    }

    /// The most helpful error for `token`, a name that was just read and that nothing declares.
    pub(super) fn undeclared(&self, token: &WgslToken<'_>) -> EvalError {
        let handles = ["texture_", "sampler", "acceleration_structure"];
        if handles.iter().any(|start| token.text.starts_with(start)) {
            return self.fail(|name, at| WgslError::NotShareable { name, at });
        }
        if token.text == "buffer" {
            return self.fail(|name, at| WgslError::Untyped { name, at });
        }
        // As in `vec#{N}`, the name may be only the start of a word.
        if let Some(error) = self.unfilled().filter(|_| self.rest()[0].before.is_empty()) {
            return error;
        }

        let text = &self.names.modules.text;
        // The name may be a define's value that `{{NAME}}` put here. That leaves no trace of the
        // define, so the values are searched.
        if let Some((name, value)) = text.options.defines.iter().find(|it| it.1 == token.text) {
            let (name, value, at) = (shown(name), shown(value), self.at(token));
            return EvalError::Fault(WgslError::NoShaderText { name, value, at }.into());
        }

        let missing = text.missing.clone();
        let missing = missing.map(|cause| WgslError::Skipped { cause }.into());
        EvalError::Fault(
            WgslError::Undeclared { name: shown(token.text), at: self.at(token), missing }.into(),
        )
    }
}
