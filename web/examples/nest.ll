; Clears 8 rows of n cells each. The inner
; count depends on an argument.
define void @clear(ptr %grid, i64 %n) {
entry:
  br label %rows

rows:
  %row = phi i64 [ 0, %entry ], [ %below, %next ]
  %start = mul i64 %row, %n
  br label %cells

cells:
  %column = phi i64 [ 0, %rows ], [ %right, %cells ]
  %index = add i64 %start, %column
  %cell = getelementptr i8, ptr %grid, i64 %index
  store i8 0, ptr %cell
  %right = add nuw i64 %column, 1
  %more = icmp ult i64 %right, %n
  br i1 %more, label %cells, label %next

next:
  %below = add i64 %row, 1
  %done = icmp eq i64 %below, 8
  br i1 %done, label %exit, label %rows

exit:
  ret void
}
