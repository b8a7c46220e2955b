//! Macro definitions and their expansion.

use crate::Location;
use crate::glsl::lex::{Kind, Token, lex};
use crate::glsl::{Result, limits};
use crate::prelude::*;

pub(crate) struct Macro {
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
                return Err(format!(
                    "the macro at {} has the parameter `{}` twice: rename one",
                    name.at, name.text
                ));
            }
        }
        Ok(Macro { parameters: Some(parameters), body: tokens[close + 1..].to_vec() })
    }
}

#[derive(Default)]
pub(crate) struct Macros {
    pub defined: BTreeMap<Arc<str>, Arc<Macro>>,
    /// The macros whose bodies are being read.
    active: BTreeSet<Arc<str>>,
    spent: usize,
    /// What `#line` adds to a line's number, wrapping.
    pub line_shift: usize,
}

struct Call {
    name: Token,
    called: Arc<Macro>,
    arguments: Vec<Vec<Token>>,
    /// The arguments that the body uses other than in a paste, which have their own macros expanded.
    expanded: Vec<Option<Vec<Token>>>,
}

/// What is left to read, last first.
enum Pending {
    Token(Token),
    EndOf(Arc<str>),
}

impl Macros {
    pub fn is_defined(&self, name: &str) -> bool {
        name == "__LINE__" || self.defined.contains_key(name)
    }

    /// A call with the wrong arguments stays as it is: it matters only if a block depends on it.
    /// In a `condition`, the operand of `defined` stays too.
    pub fn expand(
        &mut self,
        tokens: Vec<Token>,
        condition: bool,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
        let mut pending: Vec<Pending> = tokens.into_iter().rev().map(Pending::Token).collect();
        // Only this method recurses, and it is small, so that the deepest nesting fits a stack of 1 MiB.
        while let Some(mut call) = self.next_call(&mut pending, &mut output, condition, depth)? {
            for argument in call.expanded.iter_mut().flatten() {
                *argument = self.expand(core::mem::take(argument), condition, depth + 1)?;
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
    ) -> Result<Option<Call>> {
        while let Some(mut name) = self.next(pending) {
            let is_operand = condition
                && output
                    .iter()
                    .rev()
                    .take(2)
                    .find(|last| !last.is("("))
                    .is_some_and(|last| last.is("defined"));
            let found = (name.kind == Kind::Word && !name.inert && !is_operand)
                .then(|| self.defined.get(&name.text));
            let Some(called) = found.flatten().cloned() else {
                output.push(if is_operand { name } else { self.with_line(name) });
                continue;
            };
            name.inert = self.active.contains(&name.text);
            let arguments = match &called.parameters {
                _ if name.inert => None,
                Some(parameters) => self.arguments(pending, parameters.len(), &name)?,
                None => Some(Vec::new()),
            };
            let Some(arguments) = arguments else {
                output.push(name);
                continue;
            };
            if depth >= limits::NESTING {
                return Err(format!(
                    "macro calls at {} nest past the limit of {}: flatten them",
                    name.at,
                    limits::NESTING
                ));
            }
            let mut expanded = vec![None; arguments.len()];
            for position in (0..called.body.len())
                .filter(|&index| !called.pastes(index))
                .filter_map(|index| called.parameter(index))
            {
                expanded[position].get_or_insert_with(|| arguments[position].clone());
            }
            return Ok(Some(Call { name, called, arguments, expanded }));
        }
        Ok(None)
    }

    fn with_line(&self, token: Token) -> Token {
        match token.is("__LINE__") {
            true => Token::new(
                Kind::Number,
                &token.at.line.wrapping_add(self.line_shift).to_string(),
                &token.at,
            ),
            false => token,
        }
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
        call: &Token,
    ) -> Result<Option<Vec<Vec<Token>>>> {
        let mut taken = Vec::<Token>::new();
        let mut commas = Vec::new();
        let mut depth = 0;
        while let Some(token) = self.next(pending) {
            self.spend(1, call)?;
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
        let mut output: Vec<Token> = Vec::new();
        // Where the last operand starts in `output`. It may be empty.
        let mut operand = 0;
        for (index, token) in called.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let pastes_left = index > 0 && called.body[index - 1].is("##");
            let mut tokens = match called.parameter(index) {
                None => vec![Token { at: call.at.clone(), ..token.clone() }],
                Some(position) if called.pastes(index) => arguments[position].clone(),
                Some(position) => expanded[position].clone().unwrap_or_default(),
            };
            self.spend(tokens.len().max(1), call)?;
            if !pastes_left {
                operand = output.len();
            } else if let (true, Some(right)) = (output.len() > operand, tokens.first()) {
                let left = output.pop().expect("the operand is not empty");
                self.spend(left.text.len() + right.text.len(), call)?;
                let pasted = paste(&left.text, &right.text, &call.at);
                tokens.splice(..1, pasted);
            }
            output.append(&mut tokens);
        }
        if let Some(first) = output.first_mut() {
            first.comment = call.comment.clone();
        }
        self.active.insert(call.text.clone());
        pending.push(Pending::EndOf(call.text.clone()));
        pending.extend(output.into_iter().rev().map(Pending::Token));
        Ok(())
    }

    fn spend(&mut self, tokens: usize, call: &Token) -> Result<()> {
        self.spent += tokens;
        if self.spent <= limits::EXPANSION {
            return Ok(());
        }
        Err(format!(
            "expanding `{}` at {} passes the limit of {} tokens for macros: move the blocks to a file of their own",
            call.text,
            call.at,
            limits::EXPANSION
        ))
    }
}

fn paste(left: &str, right: &str, at: &Location) -> impl Iterator<Item = Token> + use<> {
    let tokens = lex(&[left, right].concat(), &at.file).unwrap_or_default().into_iter().flatten();
    let at = at.clone();
    tokens.map(move |token| Token { at: at.clone(), ..token })
}
