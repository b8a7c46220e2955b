//! Holds the macros that are defined, and expands them in a list of tokens.
//!
//! Expansion follows C: arguments are expanded first unless `##` pastes them, the result is read
//! again for further macros, and a macro is never expanded inside itself.
//!
//! ```glsl
//! #define VEC(n) vec ## n
//! #define COLOR VEC(4) color
//! COLOR;   // gives `vec4 color;`
//! ```
//!
//! The tokens of a macro's body take the location of the call, and the questions that could give
//! the macro another definition (see `guess`). So a block that uses a doubtful macro is known to
//! rest on it.

use std::mem::take;
use std::rc::Rc;

use crate::Result;
use crate::glsl::errors::{GlslError, Limit};
use crate::glsl::guess::{Basis, Trace};
use crate::glsl::lex::{GlslToken, TokenKind, lex_piece};
use crate::glsl::limits;
use crate::prelude::*;

/// The definition of one macro.
pub(super) struct Macro {
    /// The position of each parameter, by its name. `None` if the macro takes no parentheses.
    parameters: Option<BTreeMap<Arc<str>, usize>>,
    pub body: Vec<GlslToken>,
}

impl Macro {
    /// A macro that takes no parentheses, such as `#define N 4`.
    pub fn object(body: Vec<GlslToken>) -> Macro {
        Macro { parameters: None, body }
    }

    /// If token `index` of the body is a parameter, that parameter's position.
    fn parameter(&self, index: usize) -> Option<usize> {
        self.parameters.as_ref()?.get(&self.body[index].text).copied()
    }

    /// Whether token `index` of the body has a `##` on either side.
    fn pastes(&self, index: usize) -> bool {
        [index.wrapping_sub(1), index + 1]
            .iter()
            .any(|&beside| self.body.get(beside).is_some_and(|token| token.is("##")))
    }

    /// Parses what follows the name in a `#define`. A `(` starts parameters only if it touches the
    /// name.
    pub fn parse(tokens: &[GlslToken]) -> Result<Macro> {
        let has_parameters = tokens.first().is_some_and(|open| open.is("(") && !open.after_space);
        let Some(close) = tokens.iter().position(|token| token.is(")")).filter(|_| has_parameters)
        else {
            return Ok(Macro::object(tokens.to_vec()));
        };
        let mut parameters = BTreeMap::new();
        for name in tokens[..close].iter().filter(|token| token.kind == TokenKind::Word) {
            if parameters.insert(name.text.clone(), parameters.len()).is_some() {
                let GlslToken { text: name, at, .. } = name.clone();
                return Err(GlslError::RepeatedParameter { name, at }.into());
            }
        }
        Ok(Macro { parameters: Some(parameters), body: tokens[close + 1..].to_vec() })
    }
}

/// The macros at the current line, and the state of their expansion.
#[derive(Default)]
pub(super) struct Macros {
    pub defined: BTreeMap<Arc<str>, Rc<Macro>>,
    /// For each name, the questions whose answers could define it differently. A name that is not
    /// defined may have an entry too, if switched-off text defines it.
    pub bases: BTreeMap<Arc<str>, Basis>,
    /// The questions of the calls since the last token. A call may expand to nothing, so the next
    /// token inherits them.
    calls: Trace,
    /// The macros whose expansions are being read, and which therefore are not expanded again.
    active: BTreeSet<Arc<str>>,
    /// The tokens that macros have taken and made, counted against `limits::EXPANSION`.
    pub spent: usize,
    /// What `#line` makes `__LINE__` add to a line's real number, with wrapping so that it can be
    /// negative. `None` if that is not known.
    pub line_shift: Option<usize>,
}

/// One use of a macro, with its arguments.
struct MacroCall {
    name: GlslToken,
    called: Rc<Macro>,
    /// The arguments as they were written, which is how `##` takes them.
    arguments: Vec<Vec<GlslToken>>,
    /// A copy of each argument that the body uses outside a paste. `Macros::expand` expands the
    /// macros in these before they are substituted.
    expanded: Vec<Option<Vec<GlslToken>>>,
}

/// An entry in the stack of what is left to read. The top of the stack comes next.
enum PendingInput {
    Token(GlslToken),
    /// The expansion of this macro ends here, so its name may be expanded again.
    EndOf(Arc<str>),
}

impl Macros {
    pub fn new() -> Macros {
        Macros { line_shift: Some(0), ..Macros::default() }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        name == "__LINE__" || self.defined.contains_key(name)
    }

    /// Expands the macros in ordinary text. A call with the wrong arguments stays as it is, and is
    /// no error, since it matters only if a block depends on it.
    pub fn expand_text(&mut self, tokens: Vec<GlslToken>) -> Result<Vec<GlslToken>> {
        self.expand(tokens, false, 0)
    }

    /// Expands tokens that do not go into the output, such as the condition of an `#if`, and adds
    /// the questions that could change them to `basis`. The operand of `defined` stays as it is.
    pub fn expand_aside(
        &mut self,
        tokens: &[GlslToken],
        basis: &mut Basis,
    ) -> Result<Vec<GlslToken>> {
        let of_text = take(&mut self.calls);
        let tokens = self.expand(tokens.to_vec(), true, 0)?;
        basis.add(&std::mem::replace(&mut self.calls, of_text).own);
        tokens.iter().for_each(|token| basis.add(&token.trace.own));
        Ok(tokens)
    }

    /// Expands all macros in `tokens`, which are inside the arguments of `depth` calls. With
    /// `in_condition`, the operand of `defined` is left alone.
    ///
    /// Only this method recurses. It is kept small, so that the deepest nesting fits a stack of 1
    /// MiB.
    fn expand(
        &mut self,
        tokens: Vec<GlslToken>,
        in_condition: bool,
        depth: usize,
    ) -> Result<Vec<GlslToken>> {
        let mut output: Vec<GlslToken> = Vec::with_capacity(tokens.len());
        // Collecting first and reversing afterwards reuses the allocation of `tokens`.
        let mut pending: Vec<PendingInput> = tokens.into_iter().map(PendingInput::Token).collect();
        pending.reverse();
        while let Some(mut call) = self.next_call(&mut pending, &mut output, in_condition, depth)? {
            for argument in call.expanded.iter_mut().flatten() {
                *argument = self.expand(take(argument), in_condition, depth + 1)?;
            }
            self.substitute(&call, &mut pending)?;
        }
        Ok(output)
    }

    /// Moves tokens from `pending` to `output` until one calls a macro, and returns that call.
    /// Returns `None` when nothing is left.
    fn next_call(
        &mut self,
        pending: &mut Vec<PendingInput>,
        output: &mut Vec<GlslToken>,
        in_condition: bool,
        depth: usize,
    ) -> Result<Option<Box<MacroCall>>> {
        while let Some(mut name) = self.next(pending) {
            name.trace.inherit(&take(&mut self.calls));
            if name.kind != TokenKind::Word {
                output.push(name);
                continue;
            }

            self.bases.get(&name.text).inspect(|basis| name.trace.own.add(basis));
            let previous = || output.iter().rev().take(2).find(|token| !token.is("("));
            let is_operand = || in_condition && previous().is_some_and(|token| token.is("defined"));
            let is_inert = name.is_inert || is_operand();
            let Some(called) = self.defined.get(&name.text).filter(|_| !is_inert).cloned() else {
                if name.is("__LINE__") && !is_inert {
                    let line = self.line_shift.map(|shift| name.at.line.wrapping_add(shift));
                    // If the number is unknown, the token becomes one that no expression accepts.
                    name.kind = if line.is_some() { TokenKind::Number } else { TokenKind::Other };
                    name.text = line.map_or(name.text, |line| line.to_string().into());
                }
                output.push(name);
                continue;
            };

            name.is_inert = self.active.contains(&name.text);
            let arguments = match &called.parameters {
                _ if name.is_inert => None,
                Some(parameters) => self.arguments(pending, parameters.len(), &mut name)?,
                None => Some(Vec::new()),
            };
            let Some(arguments) = arguments else {
                output.push(name);
                continue;
            };
            if depth >= limits::NESTING {
                return Err(Limit::MacroCalls.at(&name.at));
            }

            let mut expanded = vec![None; arguments.len()];
            for position in (0..called.body.len())
                .filter(|&index| !called.pastes(index))
                .filter_map(|index| called.parameter(index))
            {
                expanded[position].get_or_insert_with(|| arguments[position].clone());
            }
            return Ok(Some(Box::new(MacroCall { name, called, arguments, expanded })));
        }
        Ok(None)
    }

    /// Pops the next token, and ends each macro's expansion that it passes on the way.
    fn next(&mut self, pending: &mut Vec<PendingInput>) -> Option<GlslToken> {
        loop {
            match pending.pop()? {
                PendingInput::Token(token) => return Some(token),
                PendingInput::EndOf(name) => self.active.remove(&name),
            };
        }
    }

    /// Takes the parenthesized arguments that follow the macro's name `call`. If no parentheses
    /// follow, or they do not hold `count` arguments, it puts the tokens back and returns `None`.
    fn arguments(
        &mut self,
        pending: &mut Vec<PendingInput>,
        count: usize,
        call: &mut GlslToken,
    ) -> Result<Option<Vec<Vec<GlslToken>>>> {
        let mut taken = Vec::<GlslToken>::new();
        let mut commas = Vec::new();
        let mut depth = 0;
        while let Some(token) = self.next(pending) {
            self.spend(1, call)?;
            // A conditional directive between the arguments could change the whole call.
            call.trace.own.add(&token.trace.before);
            match &*token.text {
                "(" => depth += 1,
                ")" if depth > 0 => depth -= 1,
                "," if depth == 1 => commas.push(taken.len()),
                _ => {}
            }
            taken.push(token);
            if depth == 0 {
                break;
            }
        }

        let is_call = depth == 0 && taken.len() > 1;
        // Empty parentheses are one empty argument, or none for a macro that has no parameters.
        let is_empty_call = count == 0 && taken.len() == ["(", ")"].len();
        let has_right_count = commas.len() + 1 == count || is_empty_call;
        if !is_call || !has_right_count {
            pending.extend(taken.into_iter().rev().map(PendingInput::Token));
            return Ok(None);
        }

        // Each argument lies between two delimiters: the `(`, the commas and the `)`.
        let starts = [0].into_iter().chain(commas.iter().copied());
        let ends = commas.iter().copied().chain([taken.len() - 1]);
        Ok(Some(starts.zip(ends).map(|(start, end)| taken[start + 1..end].to_vec()).collect()))
    }

    /// Puts the macro's body, with its arguments filled in, in front of what is left to read.
    fn substitute(
        &mut self,
        MacroCall { name: call, called, arguments, expanded }: &MacroCall,
        pending: &mut Vec<PendingInput>,
    ) -> Result<()> {
        let trace = Trace { before: Basis::default(), ..call.trace.clone() };
        let from_call = |token| GlslToken { at: call.at.clone(), trace: trace.clone(), ..token };
        let mut output: Vec<GlslToken> = Vec::new();
        // Where the left operand of a following `##` starts in `output`. An empty argument leaves
        // that operand empty, and then nothing is pasted.
        let mut operand_start = 0;
        for (index, token) in called.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let pastes_left = index > 0 && called.body[index - 1].is("##");
            let mut tokens = match called.parameter(index) {
                None => vec![from_call(token.clone())],
                Some(position) if called.pastes(index) => arguments[position].clone(),
                Some(position) => expanded[position].clone().unwrap_or_default(),
            };
            self.spend(tokens.len().max(1), call)?;
            if !pastes_left {
                operand_start = output.len();
            } else if let (true, Some(right)) = (output.len() > operand_start, tokens.first()) {
                let left = output.pop().expect("the operand is not empty");
                self.spend(left.text.len() + right.text.len(), call)?;
                let text = [&*left.text, &right.text].concat();
                let pasted = lex_piece(&text, &call.at.file).unwrap_or_default();
                // Switched-off text may paste the same name together, and skimming that text would
                // not find the name. So the pasted token rests on the enclosing conditions too.
                let mut own = trace.under.clone();
                [&left, right, call].iter().for_each(|token| own.add(&token.trace.own));
                let trace = Trace { own, ..trace.clone() };
                let as_pasted = |token| GlslToken { trace: trace.clone(), ..from_call(token) };
                tokens.splice(..1, pasted.into_iter().map(as_pasted));
            }
            output.append(&mut tokens);
        }

        if let Some(first) = output.first_mut() {
            first.comment = call.comment.clone();
        }
        self.calls.inherit(&call.trace);
        self.active.insert(call.text.clone());
        pending.push(PendingInput::EndOf(call.text.clone()));
        pending.extend(output.into_iter().rev().map(PendingInput::Token));
        Ok(())
    }

    /// Counts `tokens` against the limit on expansion, and blames `call` if that is passed.
    fn spend(&mut self, tokens: usize, call: &GlslToken) -> Result<()> {
        self.spent += tokens;
        if self.spent > limits::EXPANSION { Err(Limit::Expansion.at(&call.at)) } else { Ok(()) }
    }
}
