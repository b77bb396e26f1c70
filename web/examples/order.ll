; "A dominates B" is no order to sort by.
; Press Shuffle, and the copies of %a and
; %c trade places. Then try DFS-in.
define i8 @f(i8 %x, i1 %way) {
entry:
  br i1 %way, label %left, label %right

left:
  %a = add i8 %x, 1
  br label %inner

inner:
  %c = mul i8 %x, 3
  %less = icmp ult i8 %a, %c
  br i1 %less, label %both, label %out

both:
  %gap = sub i8 %c, %a
  ret i8 %gap

right:
  %b = add i8 %x, 2
  %small = icmp ult i8 %b, 9
  br i1 %small, label %one, label %out

one:
  ret i8 %b

out:
  ret i8 0
}
