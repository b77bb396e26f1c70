; Clears 8 rows of n cells each. The inner
; count depends on an argument.
define void @clear(ptr %grid, i32 %n) {
entry:
  br label %rows

rows:
  %row = phi i32 [ 0, %entry ], [ %below, %next ]
  %start = mul i32 %row, %n
  br label %cells

cells:
  %column = phi i32 [ 0, %rows ], [ %right, %cells ]
  %index = add i32 %start, %column
  %cell = getelementptr i16, ptr %grid, i32 %index
  store i16 0, ptr %cell
  %right = add nuw i32 %column, 1
  %more = icmp ult i32 %right, %n
  br i1 %more, label %cells, label %next

next:
  %below = add i32 %row, 1
  %done = icmp eq i32 %below, 8
  br i1 %done, label %exit, label %rows

exit:
  ret void
}
