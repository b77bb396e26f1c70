@g = constant [4000000000 x i8] zeroinitializer
define void @f(i32 %x, ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 -1, i1 false)
 %a = load <100000000 x i64>, ptr %p
 %b = load [100000000 x i64], ptr %p
 %c = load i8000000, ptr %p
 call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @g, i64 9223372036854775807, i1 false)
 %d = load i64, ptr %p
 %e = load [4000000000 x i8], ptr @g
 %f = load <40000000 x i8>, ptr @g
  ret void
}
