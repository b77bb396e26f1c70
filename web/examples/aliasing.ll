; Click %again to see why it stays.
; Then write `ptr noalias %total`.
define i32 @add(ptr %total, ptr %item) {
entry:
  %first = load i32, ptr %item
  %old = load i32, ptr %total
  %new = add i32 %old, %first
  store i32 %new, ptr %total
  %again = load i32, ptr %item
  %stored = load i32, ptr %total
  %same = add i32 %first, %old
  %twice = add i32 %stored, %again
  %result = xor i32 %twice, %same
  ret i32 %result
}
