define i64 @f(ptr %begin, ptr %end, i32 %n) mustprogress {
entry:
  %total = alloca i64, align 8
  store i64 0, ptr %total
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %outer, label %done
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %power = phi i8 [ 1, %entry ], [ %doubled, %latch ]
  %index = sext i32 %i to i64
  br label %inner
inner:
  %p = phi ptr [ %begin, %outer ], [ %p.next, %inner ]
  %k = phi i64 [ %index, %outer ], [ %k.next, %inner ]
  %at = getelementptr inbounds [4 x i32], ptr %p, i64 0, i64 %index
  store i32 %i, ptr %at
  %old = load i64, ptr %total
  %new = add i64 %old, %k
  store i64 %new, ptr %total
  %k.next = sub nsw i64 %k, 3
  %p.next = getelementptr inbounds nuw i8, ptr %p, i64 16
  %more = icmp ne ptr %p.next, %end
  br i1 %more, label %inner, label %latch
latch:
  %doubled = mul i8 %power, 2
  %i.next = add nsw i32 %i, 1
  %below = icmp slt i32 %i.next, %n
  %alive = icmp ule i8 %doubled, 100
  %again = and i1 %below, %alive
  br i1 %again, label %outer, label %done
dead:
  %self = add i32 %self, 1
  br label %done
done:
  %r = load i64, ptr %total
  ret i64 %r
}
