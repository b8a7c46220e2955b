//! A shape in GLSL, with code that reads every scalar of the instance `b`.

use crate::shape::{Basic, Member, Shape, length};

fn declare(members: &[Member]) -> String {
    let each = members.iter().map(|member| {
        let mut qualifiers: Vec<String> =
            member.offset.iter().map(|offset| format!("offset = {offset}")).collect();
        qualifiers.extend(member.align.map(|align| format!("align = {align}")));
        qualifiers.extend(member.row_major.then(|| "row_major".into()));
        let layout = if qualifiers.is_empty() {
            String::new()
        } else {
            format!("layout({}) ", qualifiers.join(", "))
        };
        let dims: String =
            member.dims.iter().map(|len| format!("[{len}]").replace("[0]", "[]")).collect();
        format!("    {layout}{} {}{dims};\n", member.ty, member.name)
    });
    each.collect()
}

/// The structs and the block, under std140 or std430.
pub fn declarations(shape: &Shape) -> String {
    let structs = shape
        .structs
        .iter()
        .filter(|(name, _)| shape.has(|member| member.ty == *name))
        .map(|(name, members)| format!("struct {name} {{\n{}}};\n", declare(members)));
    let kind = if shape.storage { "(std430, binding = 1) buffer" } else { "(std140) uniform" };
    format!(
        "{}layout{kind} Block {{\n{}}} b;\n",
        structs.collect::<String>(),
        declare(&shape.members)
    )
}

/// Word `half` of the scalar `value`.
fn bits(basic: &Basic, value: &str, half: &str) -> String {
    match basic.scalar {
        'f' => format!("floatBitsToUint({value})"),
        'd' => format!("unpackDouble2x32({value})[{half}]"),
        _ => format!("uint({value})"),
    }
}

/// The indices of scalar number `index`.
fn scalar_indices(basic: &Basic, index: &str) -> String {
    match (basic.columns, basic.rows) {
        (1, 1) => String::new(),
        (1, _) => format!("[{index}]"),
        (_, rows) => format!("[{index} / {rows}][{index} % {rows}]"),
    }
}

/// `uint probe(int k)`, which gives word `k` of the block.
pub fn probe(shape: &Shape) -> String {
    format!(
        "uint probe(int k) {{ uint w = 0u;\n{}\nreturn w; }}",
        select_member(shape, &shape.members, "b")
    )
}

/// No `else`: softpipe goes wrong when branches nest more than 32 deep.
fn select_member(shape: &Shape, members: &[Member], path: &str) -> String {
    let (mut end, word) = (0, format!("k{}", path.len()));
    let branches = members.iter().map(|member| {
        let start = end;
        end += shape.words(&member.ty, &member.dims);
        let inner = select(shape, &member.ty, &member.dims, &format!("{path}.{}", member.name));
        format!("if ({word} >= {start} && {word} < {end}) {{ k = {word} - {start}; {inner} }}\n")
    });
    format!("int {word} = k;\n{}", branches.collect::<String>())
}

fn select(shape: &Shape, ty: &str, dims: &[usize], path: &str) -> String {
    match (dims, Basic::parse(ty)) {
        ([_, inner @ ..], _) => {
            let (index, words) = (format!("i{}", path.len()), shape.words(ty, inner));
            format!(
                "int {index} = k / {words}; k %= {words}; {}",
                select(shape, ty, inner, &format!("{path}[{index}]"))
            )
        }
        (_, None) => select_member(shape, shape.members_of(ty), path),
        (_, Some(basic)) => {
            let indices = scalar_indices(&basic, &format!("(k / {})", basic.scalar_words()));
            format!("w = {};", bits(&basic, &format!("{path}{indices}"), "k % 2"))
        }
    }
}

/// A compute shader's `main`, which copies every word to `seen` and then inverts its scalar.
pub fn copy_and_invert(shape: &Shape) -> String {
    format!("void main() {{ int n = 0;\n{}}}", visit_members(shape, &shape.members, "b"))
}

fn visit_members(shape: &Shape, members: &[Member], path: &str) -> String {
    members
        .iter()
        .map(|member| visit(shape, &member.ty, &member.dims, &format!("{path}.{}", member.name)))
        .collect()
}

fn visit(shape: &Shape, ty: &str, dims: &[usize], path: &str) -> String {
    let index = format!("i{}", path.len());
    let repeat = |count: String, body: String| {
        format!("for (int {index} = 0; {index} < {count}; {index}++) {{ {body} }}\n")
    };
    match (dims, Basic::parse(ty)) {
        ([len, inner @ ..], _) => {
            let count =
                if *len == 0 { format!("{path}.length()") } else { length(*len).to_string() };
            repeat(count, visit(shape, ty, inner, &format!("{path}[{index}]")))
        }
        (_, None) => visit_members(shape, shape.members_of(ty), path),
        (_, Some(basic)) => {
            let value = format!("{path}{}", scalar_indices(&basic, &index));
            let copy = (0..basic.scalar_words())
                .map(|half| format!("seen[n++] = {};", bits(&basic, &value, &half.to_string())));
            let invert = match basic.scalar {
                'b' => format!("{path} = {}({path});", if basic.rows == 1 { "!" } else { "not" }),
                'i' | 'u' => format!("{path} = ~{path};"),
                _ => format!("{path} = -{path};"),
            };
            repeat((basic.columns * basic.rows).to_string(), copy.collect()) + &invert
        }
    }
}
