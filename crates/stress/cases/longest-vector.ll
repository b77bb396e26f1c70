
define void @f(i32 %x, ptr %p) {
  %a = add <4294967295 x i8> zeroinitializer, splat (i8 1)
 %b = shufflevector <4294967295 x i8> %a, <4294967295 x i8> poison, <4294967295 x i32> zeroinitializer
 %c = extractelement <4294967295 x i8> %b, i32 5
 store <4294967295 x i8> %a, ptr %p
 %l = load i8, ptr %p
 %v = load <1000000 x i8>, ptr %p
  ret void
}
