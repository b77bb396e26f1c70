mod explanations;
mod machine;
mod memory;
mod promises;
mod random;
mod remedies;
mod rivals;
mod scalars;

use expect_test::Expect;

use crate::testing::{emit, with_context};

/// Checks the body of the last function after the rewrite, which must itself be valid.
fn rewrite(command: &str, text: &str, expected: Expect) {
    let after = emit(command, text);
    with_context(&after, |_| ());
    let lines = after[after.rfind("define").unwrap()..].lines().skip(1).map(str::trim);
    expected.assert_eq(
        &lines.take_while(|&line| line != "}").fold(String::new(), |body, line| body + line + "\n"),
    );
}

fn stays(text: &str) {
    assert_eq!(emit("gvn", text), text);
}
