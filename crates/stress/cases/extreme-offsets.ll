
define void @f(i32 %x, ptr %p) {
 %a = getelementptr inbounds i8, ptr %p, i64 9223372036854775807
 %b = getelementptr inbounds i8, ptr %p, i64 -9223372036854775808
 store i64 0, ptr %a
 %l = load i8, ptr %b
 store i64 0, ptr %p
 %m = load i64, ptr %b
 %z = sext i32 %x to i64
 %y = mul i64 %z, -9223372036854775808
 %c = getelementptr inbounds nuw i8, ptr %b, i64 %y
 %n = load i8, ptr %c
 %d = getelementptr [0 x i8], ptr %p, i32 %x
 %o = load {}, ptr %d
  ret void
}
