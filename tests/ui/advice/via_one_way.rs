use ubo_core::UniformBlock;

#[derive(Clone)]
struct Id;

impl From<Id> for u32 {
    fn from(_: Id) -> u32 {
        0
    }
}

#[derive(UniformBlock)]
struct Block {
    #[ubo(via = u32)]
    id: Id,
}

fn main() {}
