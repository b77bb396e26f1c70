target datalayout = "E-p:32:32-i64:64"
%Node = type { i8, [2 x i32], ptr }
@table = constant { i16, [3 x i8] } { i16 258, [3 x i8] c"ab\00" }, align 2
@count = global i32 0
declare i32 @peek(ptr captures(none)) #0
declare noalias ptr @calloc(i32, i32) allocsize(0, 1)

define i32 @f(ptr noalias %p, ptr dereferenceable(16) %q, i1 %c) {
entry:
  %slot = alloca %Node
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memset.p0.i32(ptr %slot, i8 1, i32 12, i1 false)
  %field = getelementptr inbounds %Node, ptr %slot, i32 0, i32 1, i32 1
  %filled = load i32, ptr %field, !range !4
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr @table, i32 4, i1 false)
  %copied = load i16, ptr %p
  %letter = load i8, ptr getelementptr (i8, ptr @table, i32 3)
  %heap = call ptr @calloc(i32 2, i32 8)
  store double 1.5, ptr %heap
  %half = load float, ptr %heap
  br i1 %c, label %left, label %join
left:
  store i32 %filled, ptr %q, align 4, !tbaa !2
  %seen = atomicrmw add ptr @count, i32 1 monotonic
  br label %join
join:
  %from = phi ptr [ %q, %left ], [ %field, %entry ]
  %again = load i32, ptr %from, !tbaa !2, !noalias !3
  %first = call i32 @peek(ptr %p)
  %second = call i32 @peek(ptr %p)
  %r = xor i32 %again, %second
  ret i32 %r
}

attributes #0 = { nounwind memory(argmem: read) }
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!5}
!4 = !{i32 0, i32 100}
!5 = distinct !{!5, !0}
