define i32 @f(i32 %x, i8 %y, <2 x i16> %v) {
entry:
  %wide = zext nneg i8 %y to i32
  %sum = add nuw nsw i32 %x, %wide
  %same = add i32 %wide, %x
  %shifted = shl i32 %sum, 3
  %third = udiv exact i32 %shifted, 3
  %rest = srem i32 %same, -8
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %third, i32 %rest)
  %over = extractvalue { i32, i1 } %pair, 1
  %turned = call i32 @llvm.fshl.i32(i32 %x, i32 %sum, i32 7)
  %zeros = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %turned, i1 false)
  %lanes = and <2 x i16> %v, <i16 15, i16 poison>
  %mixed = shufflevector <2 x i16> %lanes, <2 x i16> splat (i16 1), <2 x i32> <i32 3, i32 0>
  %lane = extractelement <2 x i16> %mixed, i32 1
  %whole = bitcast <2 x i16> %mixed to i32
  %small = icmp samesign ult i32 %zeros, 16
  %both = select i1 %small, i1 %over, i1 false
  call void @llvm.assume(i1 %small)
  br i1 %both, label %then, label %other
then:
  %frozen = freeze i32 %whole
  %0 = ashr i32 %frozen, 31
  br label %join
other:
  switch i16 %lane, label %join [ i16 0, label %then
                                  i16 1, label %join ]
join:
  %r = phi i32 [ %0, %then ], [ %zeros, %other ], [ %zeros, %other ]
  %1 = ashr i32 %whole, 31
  %2 = or disjoint i32 %r, %1
  ret i32 %2
}
