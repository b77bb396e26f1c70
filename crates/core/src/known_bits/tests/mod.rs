mod explanations;
mod obstacles;
mod passes;
mod precise;
mod soundness;
mod value_tracking;
mod witnesses;

use crate::testing;

/// `%name bits` for each of the values, a line each.
fn bits(command: &str, text: &str, names: &[&str]) -> String {
    let json = testing::json(command, text);
    let row = |name: &&str| {
        let value = json["values"].as_array().unwrap().iter().find(|value| value["name"] == *name).unwrap();
        format!("{name} {} {}\n", value["bits"].as_str().unwrap(), value["sign_bits"])
    };
    names.iter().map(row).collect()
}

/// A counter that steps by 4, and a sum that a branch outside the loop keeps small.
const LOOP: &str = "
define i8 @f(i8 %x) {
entry:
  %c = icmp ult i8 %x, 16
  br i1 %c, label %loop, label %out
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %mixed, %loop ]
  %twice = shl i8 %x, 1
  %mixed = xor i8 %sum, %twice
  %next = add i8 %i, 4
  %more = icmp ult i8 %next, 100
  br i1 %more, label %loop, label %out
out:
  %r = phi i8 [ 3, %entry ], [ %mixed, %loop ]
  ret i8 %r
}";
