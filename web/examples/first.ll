; Paste your own LLVM IR or MIR over this.
; Click a value, or one bit, to ask why.
define i16 @sum(ptr %table, i1 %wide) {
entry:
  %step = select i1 %wide, i8 8, i8 4
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i16 [ 1, %entry ], [ %new, %loop ]
  %slot = getelementptr i8, ptr %table, i8 %i
  %byte = load i8, ptr %slot
  %low = and i8 %byte, 15
  %word = zext i8 %low to i16
  %even = shl i16 %word, 1
  %new = add i16 %sum, %even
  %next = add i8 %i, %step
  %more = icmp ult i8 %next, 64
  br i1 %more, label %loop, label %done

done:
  ret i16 %new
}
