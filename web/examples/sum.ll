; for (int i = 0; i < 100; i += 4)
;   total += a[i];
; From clang -O0: the counter lives in a
; stack slot, so there is no PHI.
define i32 @sum(ptr %a) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %for.cond

for.cond:
  %0 = load i32, ptr %i
  %cmp = icmp slt i32 %0, 100
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %1 = load i32, ptr %i
  %idxprom = sext i32 %1 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %2 = load i32, ptr %arrayidx
  %3 = load i32, ptr %total
  %add = add nsw i32 %3, %2
  store i32 %add, ptr %total
  %4 = load i32, ptr %i
  %add1 = add nsw i32 %4, 4
  store i32 %add1, ptr %i
  br label %for.cond

for.end:
  %5 = load i32, ptr %total
  ret i32 %5
}
