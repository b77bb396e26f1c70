; May x + (0 - y) become x - y? Take nsw out of @tgt, and it may.
define i8 @src(i8 %x, i8 %y) {
  %minus = sub i8 0, %y
  %r = add nsw i8 %x, %minus
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = sub nsw i8 %x, %y
  ret i8 %r
}
