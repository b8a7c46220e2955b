use ubo_core::__private::{ConstantRules, Pass, Rules, Std140Rules};

// Its parts disagree, so a `column_major` member would overrun its slot.
struct Mixed;

impl ConstantRules for Mixed {
    const RULES: Rules = Rules::SCALAR;
    type ColumnMajor = Std140Rules;
}

struct Own<P>(P);

impl<P: Pass> Pass for Own<P> {
    const WRITES: bool = true;
    const READS: bool = true;
    const BY_TABLE: bool = false;
    const RULES: Rules = Rules::SCALAR;
    type Wide = P;
    type RowMajor = P;
    type ColumnMajor = P;
    type Std140 = P;
    type Std430 = P;
    type Scalar = P;
}

fn main() {}
