; A binary search. Can %ok be false? Click it, or choose the finding.
declare void @panic() noreturn

define i64 @find(ptr %table, i64 noundef %len, i8 %key) {
entry:
  br label %loop

loop:
  %lo = phi i64 [ 0, %entry ], [ %new.lo, %probe ]
  %hi = phi i64 [ %len, %entry ], [ %new.hi, %probe ]
  %more = icmp ult i64 %lo, %hi
  br i1 %more, label %check, label %exit

check:
  %size = sub nuw i64 %hi, %lo
  %half = lshr i64 %size, 1
  %mid = add i64 %half, %lo
  %ok = icmp ult i64 %mid, %len
  br i1 %ok, label %probe, label %trap

probe:
  %slot = getelementptr inbounds i8, ptr %table, i64 %mid
  %byte = load i8, ptr %slot
  %after = icmp ult i8 %byte, %key
  %next = add nuw i64 %mid, 1
  %new.lo = select i1 %after, i64 %next, i64 %lo
  %new.hi = select i1 %after, i64 %hi, i64 %mid
  br label %loop

trap:
  call void @panic()
  unreachable

exit:
  ret i64 %lo
}
