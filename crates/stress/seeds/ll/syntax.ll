target triple = "x86_64-unknown-linux-gnu"
%"odd name" = type <{ i8*, <4 x float> }>
@"a\22b" = private unnamed_addr addrspace(1) global [2 x half] [half 0xH3C00, half 0.0], section "s"
@other = alias i8, ptr @f
declare i32 @personality(...)

define internal fastcc i8 @f(%"odd name"* byval(%"odd name") %0, i8 signext %"x y") personality ptr @personality !dbg !0 {
  %2 = alloca i8, i32 2
    #dbg_declare(ptr %2, !1, !DIExpression(DW_OP_deref), !2)
  store i8 %"x y", i8* %2
  %3 = invoke i8 @f(ptr null, i8 1) [ "deopt"(i32 1) ] to label %4 unwind label %pad
4:
  %5 = load i8, i8* %2, !dbg !2
  call void @llvm.dbg.value(metadata i8 %5, metadata !1, metadata !DIExpression())
  %6 = cmpxchg weak volatile ptr %0, i8 %5, i8 %3 syncscope("s") acq_rel monotonic
  %7 = fcmp fast olt x86_fp80 0xK3FFF8000000000000000, undef
  %8 = va_arg ptr %0, i8
  callbr void asm sideeffect "jmp $0", "!i"() to label %9 [label %9]
9:
  indirectbr ptr blockaddress(@f, %end), [label %end]
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught
end:
  ret i8 ptrtoint (ptr @other to i8)
}

!0 = distinct !DISubprogram(name: "f", flags: DIFlagA | DIFlagB)
!1 = !DILocalVariable(name: "x", scope: !0)
!2 = !DILocation(line: 1, scope: !0)
