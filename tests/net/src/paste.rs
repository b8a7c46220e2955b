//! Follows the cure of an error word for word, as a user would who trusts it.

use crate::host::{Field, Intent, Struct, Type};
use crate::shader::Scalar;

/// Applies the first edit that `error` gives. `None` if there is none that can be followed.
pub fn follow(error: &str, rust: &mut Struct, is_tuple: bool) -> Option<()> {
    // Text and code take turns, and the cure starts after the first colon in the text.
    let mut pieces: Vec<&str> = error.split('`').collect();
    let start = (0..pieces.len()).step_by(2).find(|&at| pieces[at].contains(": "))?;
    pieces[start] = pieces[start].split_once(": ")?.1;
    let mut cure = &pieces[start..];
    // A slip is no reason to take an option, so this passes on to the edit.
    if let ["if the shader ignores those bytes, add ", _, _, _, ..] = cure {
        cure = &cure[4..];
    }
    let definitions: Vec<&str> =
        cure.iter().copied().filter(|it| it.starts_with("struct ")).collect();
    let parser = Parser { definitions: definitions.join(" "), old: rust.clone() };
    let mut holder = rust;
    if cure[0].ends_with("in ") {
        holder = holder.find(cure[1])?;
        cure = &cure[2..];
    } else if let ["add ", _, " at the end of ", name, ..] = cure {
        holder = holder.find(name)?;
    }
    let fields = &mut holder.fields;
    let names: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
    let index = |name: &str| match is_tuple {
        true => name.parse::<usize>().ok(),
        false => names.iter().position(|own| own == name),
    };
    let range = |cure: &[&str]| match cure {
        [first, " and " | " to ", last, ..] => Some(index(first)?..index(last)? + 1),
        _ => Some(index(cure[0])?..index(cure[0])? + 1),
    };
    match (cure[0].trim_end_matches("the fields from ").split(' ').nth_back(1)?, &cure[1..]) {
        ("declare", [name, " as ", ty, ..]) => {
            let field = &mut fields[index(name)?];
            let (ty, intent) = (parser.ty(ty)?, Intent::Pasted(field.name.clone()));
            if let Intent::Rows { .. } | Intent::Pasted(_) = field.intent {
                field.intent = intent;
            }
            field.ty = ty;
        }
        ("remove", removed) => drop(fields.drain(range(removed)?)),
        ("put", [new, _, removed @ ..]) => {
            drop(fields.splice(range(removed)?, parser.fields(new)?))
        }
        ("insert", [new, " before ", next, ..]) => {
            fields.splice(index(next)?..index(next)?, parser.fields(new)?);
        }
        ("add", [new, " at the end of ", ..]) => fields.extend(parser.fields(new)?),
        ("add", renames) => {
            for rename in renames.chunks(4).take_while(|it| it[0].starts_with("#[ubo(rename")) {
                fields[index(rename[2])?].rename = Some(rename[0].split('"').nth(1)?.into());
            }
        }
        ("swap", [first, " and ", second, ..]) => fields.swap(index(first)?, index(second)?),
        _ => return None,
    }
    if let Some([_, new, _]) = cure.windows(3).find(|it| it[0] == ", and add ") {
        fields.extend(parser.fields(new)?);
    }
    Some(())
}

struct Parser {
    /// The structs that the error defines.
    definitions: String,
    /// The struct before the edit, which has the others.
    old: Struct,
}

impl Parser {
    fn fields(&self, list: &str) -> Option<Vec<Field>> {
        let field = |text: &str| {
            let named =
                text.strip_prefix("#[ubo(rename = \"").and_then(|it| it.split_once("\")] "));
            let (name, ty) = named.or(text.split_once(": "))?;
            let (name, ty) = (name.to_string(), self.ty(ty)?);
            let intent = match name.starts_with("_pad") {
                true => Intent::Padding,
                false => Intent::Pasted(name.clone()),
            };
            let field = Field {
                name,
                rename: None,
                options: 0,
                ty,
                members: Vec::new(),
                array_levels: 0,
                intent,
            };
            // The fields of a struct that is kept still mean what they did.
            let element = field.ty.clone().inner_struct().map(|inner| inner.name.clone());
            Some(match element.and_then(|name| field_of_type(&self.old, &name)) {
                Some(old) => Field { name: field.name, ty: field.ty, ..old },
                None => field,
            })
        };
        list.split(", ").map(field).collect()
    }

    fn ty(&self, text: &str) -> Option<Type> {
        if let Some(array) = text.strip_prefix('[') {
            let (element, len) = array.strip_suffix(']')?.rsplit_once("; ")?;
            return Some(self.ty(element)?.array(len.parse().ok()?));
        }
        let scalars = [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::U8];
        if let Some(scalar) = scalars.into_iter().find(|scalar| scalar.name() == text) {
            return Some(Type::Scalar(scalar));
        }
        Some(Type::Struct(match self.definitions.split_once(&format!("struct {text} {{ ")) {
            Some((_, body)) => {
                Struct { name: text.into(), fields: self.fields(body.split_once(" }")?.0)? }
            }
            None => self.old.clone().find(text)?.clone(),
        }))
    }
}

/// The field at any depth of `holder` that is an array of the struct `name`, or is that struct.
fn field_of_type(holder: &Struct, name: &str) -> Option<Field> {
    holder.fields.iter().find_map(|field| match field.ty.clone().inner_struct()? {
        inner if inner.name == name => Some(field.clone()),
        inner => field_of_type(inner, name),
    })
}
