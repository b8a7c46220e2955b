//! Macro definitions and their expansion.

use std::mem::take;
use std::rc::Rc;

use crate::Result;
use crate::glsl::errors::{Limit, Unreadable};
use crate::glsl::guess::{Basis, Trace};
use crate::glsl::lex::{Kind, Token, lex_piece};
use crate::glsl::limits;
use crate::prelude::*;

pub(super) struct Macro {
    /// Each parameter's position. `None` if the macro takes no parentheses.
    parameters: Option<BTreeMap<Arc<str>, usize>>,
    pub body: Vec<Token>,
}

impl Macro {
    pub fn object(body: Vec<Token>) -> Macro {
        Macro { parameters: None, body }
    }

    /// The parameter that token `index` of the body is.
    fn parameter(&self, index: usize) -> Option<usize> {
        self.parameters.as_ref()?.get(&self.body[index].text).copied()
    }

    fn pastes(&self, index: usize) -> bool {
        [index.wrapping_sub(1), index + 1]
            .iter()
            .any(|&beside| self.body.get(beside).is_some_and(|token| token.is("##")))
    }

    /// From what follows the name in a `#define`.
    pub fn parse(tokens: &[Token]) -> Result<Macro> {
        let has_parameters = tokens.first().is_some_and(|open| open.is("(") && !open.after_space);
        let Some(close) = tokens.iter().position(|token| token.is(")")).filter(|_| has_parameters)
        else {
            return Ok(Macro::object(tokens.to_vec()));
        };
        let mut parameters = BTreeMap::new();
        for name in tokens[..close].iter().filter(|token| token.kind == Kind::Word) {
            if parameters.insert(name.text.clone(), parameters.len()).is_some() {
                let Token { text: name, at, .. } = name.clone();
                return Err(Unreadable::RepeatedParameter { name, at }.into());
            }
        }
        Ok(Macro { parameters: Some(parameters), body: tokens[close + 1..].to_vec() })
    }
}

#[derive(Default)]
pub(super) struct Macros {
    pub defined: BTreeMap<Arc<str>, Rc<Macro>>,
    /// What may define a name in another way.
    pub bases: BTreeMap<Arc<str>, Basis>,
    /// Of the calls since the last token. The next token inherits it, since a call may give none.
    calls: Trace,
    /// The macros whose bodies are being read.
    active: BTreeSet<Arc<str>>,
    /// The tokens that macros have taken and made.
    pub spent: usize,
    /// What `#line` adds to a line's number, wrapping. `None` if that is not known.
    pub line_shift: Option<usize>,
}

struct Call {
    name: Token,
    called: Rc<Macro>,
    arguments: Vec<Vec<Token>>,
    /// The arguments that the body uses outside pastes, with their own macros expanded.
    expanded: Vec<Option<Vec<Token>>>,
}

/// What is left to read, last first.
enum Pending {
    Token(Token),
    EndOf(Arc<str>),
}

impl Macros {
    pub fn new() -> Macros {
        Macros { line_shift: Some(0), ..Macros::default() }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        name == "__LINE__" || self.defined.contains_key(name)
    }

    /// A call with the wrong arguments stays as it is: it matters only if a block depends on it.
    pub fn expand_text(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        self.expand(tokens, false, 0)
    }

    /// Expands tokens that are no part of the text, and adds what may change them to `basis`. The
    /// operand of `defined` stays as it is.
    pub fn expand_aside(&mut self, tokens: &[Token], basis: &mut Basis) -> Result<Vec<Token>> {
        let of_text = take(&mut self.calls);
        let tokens = self.expand(tokens.to_vec(), true, 0)?;
        basis.add(&std::mem::replace(&mut self.calls, of_text).own);
        tokens.iter().for_each(|token| basis.add(&token.trace.own));
        Ok(tokens)
    }

    /// Only this method recurses. It is small, so that the deepest nesting fits a stack of 1 MiB.
    fn expand(&mut self, tokens: Vec<Token>, condition: bool, depth: usize) -> Result<Vec<Token>> {
        let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
        // In this order the list is reused, and not copied.
        let mut pending: Vec<Pending> = tokens.into_iter().map(Pending::Token).collect();
        pending.reverse();
        while let Some(mut call) = self.next_call(&mut pending, &mut output, condition, depth)? {
            for argument in call.expanded.iter_mut().flatten() {
                *argument = self.expand(take(argument), condition, depth + 1)?;
            }
            self.substitute(&call, &mut pending)?;
        }
        Ok(output)
    }

    /// Moves tokens to `output`, up to the next one that calls a macro.
    fn next_call(
        &mut self,
        pending: &mut Vec<Pending>,
        output: &mut Vec<Token>,
        condition: bool,
        depth: usize,
    ) -> Result<Option<Box<Call>>> {
        while let Some(mut name) = self.next(pending) {
            name.trace.inherit(&take(&mut self.calls));
            if name.kind != Kind::Word {
                output.push(name);
                continue;
            }
            self.bases.get(&name.text).inspect(|basis| name.trace.own.add(basis));
            let last = || output.iter().rev().take(2).find(|last| !last.is("("));
            let is_inert = name.inert || condition && last().is_some_and(|it| it.is("defined"));
            let Some(called) = self.defined.get(&name.text).filter(|_| !is_inert).cloned() else {
                if name.is("__LINE__") && !is_inert {
                    let line = self.line_shift.map(|shift| name.at.line.wrapping_add(shift));
                    // No expression takes a token that is neither a word nor a number.
                    name.kind = if line.is_some() { Kind::Number } else { Kind::Other };
                    name.text = line.map_or(name.text, |line| line.to_string().into());
                }
                output.push(name);
                continue;
            };
            name.inert = self.active.contains(&name.text);
            let arguments = match &called.parameters {
                _ if name.inert => None,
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
            return Ok(Some(Box::new(Call { name, called, arguments, expanded })));
        }
        Ok(None)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => self.active.remove(&name),
            };
        }
    }

    /// Takes the `count` arguments of a call, or leaves the tokens if they are no such call.
    fn arguments(
        &mut self,
        pending: &mut Vec<Pending>,
        count: usize,
        call: &mut Token,
    ) -> Result<Option<Vec<Vec<Token>>>> {
        let mut taken = Vec::<Token>::new();
        let mut commas = Vec::new();
        let mut depth = 0;
        while let Some(token) = self.next(pending) {
            self.spend(1, call)?;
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
        if !is_call || (commas.len() + 1 != count && (count, taken.len()) != (0, 2)) {
            pending.extend(taken.into_iter().rev().map(Pending::Token));
            return Ok(None);
        }
        let starts = [0].into_iter().chain(commas.iter().copied());
        let ends = commas.iter().copied().chain([taken.len() - 1]);
        Ok(Some(starts.zip(ends).map(|(start, end)| taken[start + 1..end].to_vec()).collect()))
    }

    /// Puts the macro's body, with its arguments filled in, in front of what is left to read.
    fn substitute(
        &mut self,
        Call { name: call, called, arguments, expanded }: &Call,
        pending: &mut Vec<Pending>,
    ) -> Result<()> {
        let trace = Trace { before: Basis::default(), ..call.trace.clone() };
        let from_call = |token| Token { at: call.at.clone(), trace: trace.clone(), ..token };
        let mut output: Vec<Token> = Vec::new();
        // Where the last operand starts in `output`. It may be empty.
        let mut operand = 0;
        for (index, token) in called.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let pastes_left = index > 0 && called.body[index - 1].is("##");
            let mut tokens = match called.parameter(index) {
                None => vec![from_call(token.clone())],
                Some(position) if called.pastes(index) => arguments[position].clone(),
                Some(position) => expanded[position].clone().unwrap_or_default(),
            };
            self.spend(tokens.len().max(1), call)?;
            if !pastes_left {
                operand = output.len();
            } else if let (true, Some(right)) = (output.len() > operand, tokens.first()) {
                let left = output.pop().expect("the operand is not empty");
                self.spend(left.text.len() + right.text.len(), call)?;
                let text = [&*left.text, &right.text].concat();
                let pasted = lex_piece(&text, &call.at.file).unwrap_or_default();
                // Text that is switched off may paste the same name, which no search of it finds.
                let mut own = trace.under.clone();
                [&left, right, call].iter().for_each(|token| own.add(&token.trace.own));
                let trace = Trace { own, ..trace.clone() };
                let each = |token| Token { trace: trace.clone(), ..from_call(token) };
                tokens.splice(..1, pasted.into_iter().map(each));
            }
            output.append(&mut tokens);
        }
        if let Some(first) = output.first_mut() {
            first.comment = call.comment.clone();
        }
        self.calls.inherit(&call.trace);
        self.active.insert(call.text.clone());
        pending.push(Pending::EndOf(call.text.clone()));
        pending.extend(output.into_iter().rev().map(Pending::Token));
        Ok(())
    }

    fn spend(&mut self, tokens: usize, call: &Token) -> Result<()> {
        self.spent += tokens;
        if self.spent > limits::EXPANSION { Err(Limit::Expansion.at(&call.at)) } else { Ok(()) }
    }
}
