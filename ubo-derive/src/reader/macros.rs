//! Macro definitions and their expansion.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::lex::{Kind, Token, lex};
use super::{Location, Result, limits};

pub struct Macro {
    /// Each parameter's position. `None` if the macro takes no parentheses.
    parameters: Option<HashMap<Rc<str>, usize>>,
    pub body: Vec<Token>,
}

impl Macro {
    pub fn object(body: Vec<Token>) -> Macro {
        Macro { parameters: None, body }
    }

    /// From what follows the name in a `#define`.
    pub fn parse(tokens: &[Token]) -> Result<Macro> {
        let has_parameters = tokens.first().is_some_and(|open| open.is("(") && !open.after_space);
        let Some(close) = tokens.iter().position(|token| token.is(")")).filter(|_| has_parameters)
        else {
            return Ok(Macro::object(tokens.to_vec()));
        };
        let mut parameters = HashMap::new();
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
pub struct Macros {
    pub defined: HashMap<Rc<str>, Rc<Macro>>,
    /// The macros whose bodies are being read.
    active: HashSet<Rc<str>>,
    spent: usize,
}

/// What is left to read, last first.
enum Pending {
    Token(Token),
    EndOf(Rc<str>),
}

impl Macros {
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
        while let Some(mut token) = self.next(&mut pending) {
            let is_operand = condition
                && output
                    .iter()
                    .rev()
                    .take(2)
                    .find(|last| !last.is("("))
                    .is_some_and(|last| last.is("defined"));
            let found = (token.kind == Kind::Word && !token.inert && !is_operand)
                .then(|| self.defined.get(&token.text));
            let Some(called) = found.flatten().cloned() else {
                output.push(token);
                continue;
            };
            token.inert = self.active.contains(&token.text);
            let arguments = match &called.parameters {
                _ if token.inert => None,
                Some(parameters) => self.arguments(&mut pending, parameters.len(), &token)?,
                None => Some(Vec::new()),
            };
            let Some(arguments) = arguments else {
                output.push(token);
                continue;
            };
            if depth >= limits::NESTING {
                return Err(format!(
                    "macro calls at {} nest past the limit of {}: flatten them",
                    token.at,
                    limits::NESTING
                ));
            }
            let mut body = self.substitute(&called, &arguments, &token, condition, depth)?;
            if let Some(first) = body.first_mut() {
                first.comment = token.comment;
            }
            self.active.insert(token.text.clone());
            pending.push(Pending::EndOf(token.text));
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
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
        let (mut taken, mut commas, mut depth) = (Vec::<Token>::new(), Vec::new(), 0);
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

    fn substitute(
        &mut self,
        called: &Macro,
        arguments: &[Vec<Token>],
        call: &Token,
        condition: bool,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let mut expanded = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::new();
        // Where the last operand starts in `output`. It may be empty.
        let mut operand = 0;
        for (index, token) in called.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let pastes_left = index > 0 && called.body[index - 1].is("##");
            let pastes =
                pastes_left || called.body.get(index + 1).is_some_and(|next| next.is("##"));
            let mut tokens = match called.parameters.as_ref().and_then(|all| all.get(&token.text)) {
                None => vec![Token { at: call.at.clone(), ..token.clone() }],
                Some(&position) if pastes => arguments[position].clone(),
                Some(&position) => match &mut expanded[position] {
                    Some(tokens) => Vec::clone(tokens),
                    empty => empty
                        .insert(self.expand(arguments[position].clone(), condition, depth + 1)?)
                        .clone(),
                },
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
        Ok(output)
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
