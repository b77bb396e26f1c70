; A branch teaches something about what
; it tests. Click a use of %x to see
; every fact that holds there.
define i32 @digit(i32 %x, i32 %base) {
entry:
  %small = icmp ult i32 %x, 16
  %fits = icmp ult i32 %x, %base
  %both = and i1 %small, %fits
  br i1 %both, label %valid, label %invalid

valid:
  %decimal = icmp ult i32 %x, 10
  br i1 %decimal, label %number, label %letter

number:
  %figure = add i32 %x, 48
  ret i32 %figure

letter:
  %character = add i32 %x, 87
  ret i32 %character

invalid:
  ret i32 -1
}
