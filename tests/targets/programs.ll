; Each function takes three words and returns one, and none has poison or undefined behaviour.

define i32 @arithmetic(i32 %a, i32 %b, i32 %c) nounwind {
  %scaled = shl i32 %b, 3
  %sum = add i32 %a, %scaled
  %product = mul i32 %sum, %c
  %less = sub i32 %product, 74565
  %odd = lshr i32 %b, 9
  %divisor = or i32 %odd, 1
  %least = call i32 @llvm.umin.i32(i32 %less, i32 %divisor)
  %greatest = call i32 @llvm.smax.i32(i32 %less, i32 %a)
  %result = sub i32 %greatest, %least
  ret i32 %result
}

define i32 @bits(i32 %a, i32 %b, i32 %c) nounwind {
  %down = lshr i32 %a, 5
  %field = and i32 %down, 2047
  %pattern = and i32 %b, -16711936
  %byte = trunc i32 %c to i8
  %signed = sext i8 %byte to i32
  %amount = and i32 %c, 31
  %shifted = ashr i32 %a, %amount
  %rotated = call i32 @llvm.fshl.i32(i32 %b, i32 %b, i32 7)
  %inverse = xor i32 %rotated, -1
  %cleared = and i32 %shifted, %inverse
  %first = or i32 %field, %pattern
  %second = xor i32 %first, %signed
  %result = add i32 %second, %cleared
  ret i32 %result
}

define i32 @conditions(i32 %a, i32 %b, i32 %c) nounwind {
  %below = icmp ult i32 %a, %b
  %above = icmp sgt i32 %c, -7
  %both = and i1 %below, %above
  %chosen = select i1 %both, i32 %a, i32 %c
  %checked = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %overflowed = extractvalue { i32, i1 } %checked, 1
  %mask = sext i1 %overflowed to i32
  %result = xor i32 %chosen, %mask
  ret i32 %result
}

define i32 @wide(i32 %a, i32 %b, i32 %c) nounwind {
  %x = zext i32 %a to i64
  %y = sext i32 %b to i64
  %z = zext i32 %c to i64
  %product = mul i64 %x, %z
  %sum = add i64 %product, %y
  %middle = lshr i64 %sum, 20
  %result = trunc i64 %middle to i32
  ret i32 %result
}

define i32 @counted(i32 %a, i32 %b, i32 %c) nounwind {
entry:
  %low = and i32 %c, 7
  %rounds = add i32 %low, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ %a, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %hash, 33
  %mixed = xor i32 %scaled, %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}

define i32 @memory(i32 %a, i32 %b, i32 %c) nounwind {
  %words = alloca [2 x i32]
  %second = getelementptr i32, ptr %words, i32 1
  store volatile i32 %a, ptr %words
  store volatile i32 %b, ptr %second
  %index = and i32 %c, 3
  %at.half = getelementptr i16, ptr %words, i32 %index
  %at.byte = getelementptr i8, ptr %words, i32 %index
  store volatile i8 -91, ptr %at.byte
  %half = load volatile i16, ptr %at.half
  %result = sext i16 %half to i32
  ret i32 %result
}
