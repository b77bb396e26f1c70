define i8 @f(i8 %4294967290) {
 %c = icmp eq i8 %4294967290, 1
 br i1 %c, label %a, label %a
a:
 %4294967295 = add i8 %4294967290, 1
 %b = add i8 %4294967290, 1
 ret i8 %b
}
