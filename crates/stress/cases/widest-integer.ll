
define void @f(i32 %x, ptr %p) {
  %a = zext i32 %x to i8388608
  %b = mul i8388608 %a, -1
  %c = udiv i8388608 -1, 3
 store i8388608 %c, ptr %p
 %l = load i8, ptr %p
 %m = load i8388608, ptr %p
 %e = icmp eq i8388608 %m, -7
 call void @llvm.assume(i1 %e)
  ret void
}
