; ModuleID = 'search.864ec2e7eef23553-cgu.0'
source_filename = "search.864ec2e7eef23553-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_31d3315e32d9450e2768c51fa22464ec = private unnamed_addr constant [10 x i8] c"search.rs\00", align 1
@alloc_a3bd20fa2549e8a64d93d4d889a57478 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_31d3315e32d9450e2768c51fa22464ec, [16 x i8] c"\09\00\00\00\00\00\00\00\06\00\00\00\0C\00\00\00" }>, align 8

; Function Attrs: nonlazybind uwtable
define noundef range(i64 0, 2305843009213693952) i64 @lower_bound(ptr noalias noundef nonnull readonly align 4 captures(none) %items.0, i64 noundef range(i64 0, 2305843009213693952) %items.1, i32 noundef %key) unnamed_addr #0 !dbg !7 {
start:
  %_57.not = icmp eq i64 %items.1, 0, !dbg !12
  br i1 %_57.not, label %bb7, label %bb2, !dbg !12

bb7:                                              ; preds = %bb3, %start
  %lo.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %lo.sroa.0.1, %bb3 ], !dbg !14
  ret i64 %lo.sroa.0.0.lcssa, !dbg !15

bb2:                                              ; preds = %start, %bb3
  %lo.sroa.0.09 = phi i64 [ %lo.sroa.0.1, %bb3 ], [ 0, %start ]
  %hi.sroa.0.08 = phi i64 [ %hi.sroa.0.1, %bb3 ], [ %items.1, %start ]
  %_11 = sub nuw nsw i64 %hi.sroa.0.08, %lo.sroa.0.09, !dbg !16
  %_105 = lshr i64 %_11, 1, !dbg !16
  %mid = add nuw nsw i64 %_105, %lo.sroa.0.09, !dbg !17
  %_16 = icmp ult i64 %mid, %items.1, !dbg !18
  br i1 %_16, label %bb3, label %panic, !dbg !18

bb3:                                              ; preds = %bb2
  %0 = getelementptr inbounds nuw i32, ptr %items.0, i64 %mid, !dbg !18
  %_15 = load i32, ptr %0, align 4, !dbg !18, !noundef !11
  %_14 = icmp ult i32 %_15, %key, !dbg !18
  %1 = add nuw nsw i64 %mid, 1, !dbg !18
  %hi.sroa.0.1 = select i1 %_14, i64 %hi.sroa.0.08, i64 %mid, !dbg !18
  %lo.sroa.0.1 = select i1 %_14, i64 %1, i64 %lo.sroa.0.09, !dbg !18
  %_5 = icmp ult i64 %lo.sroa.0.1, %hi.sroa.0.1, !dbg !12
  br i1 %_5, label %bb2, label %bb7, !dbg !12

panic:                                            ; preds = %bb2
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %mid, i64 noundef %items.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_a3bd20fa2549e8a64d93d4d889a57478) #2, !dbg !18
  unreachable, !dbg !18
}

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

attributes #0 = { nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold minsize noinline noreturn nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { noinline noreturn }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !6, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "search.rs/@/search.864ec2e7eef23553-cgu.0", directory: ".")
!7 = distinct !DISubprogram(name: "lower_bound", scope: !9, file: !8, line: 2, type: !10, scopeLine: 2, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!8 = !DIFile(filename: "search.rs", directory: ".", checksumkind: CSK_MD5, checksum: "627dc54d6f9d779ec30096efd4d501fc")
!9 = !DINamespace(name: "search", scope: null)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !DILocation(line: 4, column: 11, scope: !13)
!13 = distinct !DILexicalBlock(scope: !7, file: !8, line: 3, column: 5)
!14 = !DILocation(line: 0, scope: !7)
!15 = !DILocation(line: 13, column: 2, scope: !7)
!16 = !DILocation(line: 5, column: 24, scope: !13)
!17 = !DILocation(line: 5, column: 19, scope: !13)
!18 = !DILocation(line: 6, column: 12, scope: !19)
!19 = distinct !DILexicalBlock(scope: !13, file: !8, line: 5, column: 9)
