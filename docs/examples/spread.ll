define i32 @add_to_both(ptr %total, ptr %count, ptr %step) {
  %first = load i32, ptr %step
  store i32 %first, ptr %total
  store i8 1, ptr %count
  %again = load i32, ptr %step
  ret i32 %again
}
