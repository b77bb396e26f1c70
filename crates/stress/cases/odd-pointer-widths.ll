target datalayout = "p:1:8-p1:128:128-p2:4096:8:8:7"

define void @f(i32 %x, ptr %p) {
 %a = getelementptr i32, ptr %p, i32 %x
 store i8 0, ptr %a
 %b = getelementptr i8, ptr %p, i32 1
 %l = load i8, ptr %b
 %q = addrspacecast ptr %p to ptr addrspace(1)
 %r = getelementptr i64, ptr addrspace(1) %q, i128 -99999999999999999999999
 store i8 0, ptr addrspace(1) %r
 %s = addrspacecast ptr %p to ptr addrspace(2)
 %t = getelementptr i8, ptr addrspace(2) %s, i8 1
 %k = load i8, ptr addrspace(2) %t
  ret void
}
