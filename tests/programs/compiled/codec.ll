; ModuleID = 'codec.c'
source_filename = "codec.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64"

@main.plain = internal global [1024 x i8] zeroinitializer, align 1
@main.packed = internal unnamed_addr global [2048 x i8] zeroinitializer, align 1
@.str = private unnamed_addr constant [7 x i8] c"%u %u\0A\00", align 1
@crc_table = internal unnamed_addr global [256 x i32] zeroinitializer, align 4
@.crctable = private unnamed_addr constant [256 x i32] [i32 0, i32 1996959894, i32 -301047508, i32 -1727442502, i32 124634137, i32 1886057615, i32 -379345611, i32 -1637575261, i32 249268274, i32 2044508324, i32 -522852066, i32 -1747789432, i32 162941995, i32 2125561021, i32 -407360249, i32 -1866523247, i32 498536548, i32 1789927666, i32 -205950648, i32 -2067906082, i32 450548861, i32 1843258603, i32 -187386543, i32 -2083289657, i32 325883990, i32 1684777152, i32 -43845254, i32 -1973040660, i32 335633487, i32 1661365465, i32 -99664541, i32 -1928851979, i32 997073096, i32 1281953886, i32 -715111964, i32 -1570279054, i32 1006888145, i32 1258607687, i32 -770865667, i32 -1526024853, i32 901097722, i32 1119000684, i32 -608450090, i32 -1396901568, i32 853044451, i32 1172266101, i32 -589951537, i32 -1412350631, i32 651767980, i32 1373503546, i32 -925412992, i32 -1076862698, i32 565507253, i32 1454621731, i32 -809855591, i32 -1195530993, i32 671266974, i32 1594198024, i32 -972236366, i32 -1324619484, i32 795835527, i32 1483230225, i32 -1050600021, i32 -1234817731, i32 1994146192, i32 31158534, i32 -1731059524, i32 -271249366, i32 1907459465, i32 112637215, i32 -1614814043, i32 -390540237, i32 2013776290, i32 251722036, i32 -1777751922, i32 -519137256, i32 2137656763, i32 141376813, i32 -1855689577, i32 -429695999, i32 1802195444, i32 476864866, i32 -2056965928, i32 -228458418, i32 1812370925, i32 453092731, i32 -2113342271, i32 -183516073, i32 1706088902, i32 314042704, i32 -1950435094, i32 -54949764, i32 1658658271, i32 366619977, i32 -1932296973, i32 -69972891, i32 1303535960, i32 984961486, i32 -1547960204, i32 -725929758, i32 1256170817, i32 1037604311, i32 -1529756563, i32 -740887301, i32 1131014506, i32 879679996, i32 -1385723834, i32 -631195440, i32 1141124467, i32 855842277, i32 -1442165665, i32 -586318647, i32 1342533948, i32 654459306, i32 -1106571248, i32 -921952122, i32 1466479909, i32 544179635, i32 -1184443383, i32 -832445281, i32 1591671054, i32 702138776, i32 -1328506846, i32 -942167884, i32 1504918807, i32 783551873, i32 -1212326853, i32 -1061524307, i32 -306674912, i32 -1698712650, i32 62317068, i32 1957810842, i32 -355121351, i32 -1647151185, i32 81470997, i32 1943803523, i32 -480048366, i32 -1805370492, i32 225274430, i32 2053790376, i32 -468791541, i32 -1828061283, i32 167816743, i32 2097651377, i32 -267414716, i32 -2029476910, i32 503444072, i32 1762050814, i32 -144550051, i32 -2140837941, i32 426522225, i32 1852507879, i32 -19653770, i32 -1982649376, i32 282753626, i32 1742555852, i32 -105259153, i32 -1900089351, i32 397917763, i32 1622183637, i32 -690576408, i32 -1580100738, i32 953729732, i32 1340076626, i32 -776247311, i32 -1497606297, i32 1068828381, i32 1219638859, i32 -670225446, i32 -1358292148, i32 906185462, i32 1090812512, i32 -547295293, i32 -1469587627, i32 829329135, i32 1181335161, i32 -882789492, i32 -1134132454, i32 628085408, i32 1382605366, i32 -871598187, i32 -1156888829, i32 570562233, i32 1426400815, i32 -977650754, i32 -1296233688, i32 733239954, i32 1555261956, i32 -1026031705, i32 -1244606671, i32 752459403, i32 1541320221, i32 -1687895376, i32 -328994266, i32 1969922972, i32 40735498, i32 -1677130071, i32 -351390145, i32 1913087877, i32 83908371, i32 -1782625662, i32 -491226604, i32 2075208622, i32 213261112, i32 -1831694693, i32 -438977011, i32 2094854071, i32 198958881, i32 -2032938284, i32 -237706686, i32 1759359992, i32 534414190, i32 -2118248755, i32 -155638181, i32 1873836001, i32 414664567, i32 -2012718362, i32 -15766928, i32 1711684554, i32 285281116, i32 -1889165569, i32 -127750551, i32 1634467795, i32 376229701, i32 -1609899400, i32 -686959890, i32 1308918612, i32 956543938, i32 -1486412191, i32 -799009033, i32 1231636301, i32 1047427035, i32 -1362007478, i32 -640263460, i32 1088359270, i32 936918000, i32 -1447252397, i32 -558129467, i32 1202900863, i32 817233897, i32 -1111625188, i32 -893730166, i32 1404277552, i32 615818150, i32 -1160759803, i32 -841546093, i32 1423857449, i32 601450431, i32 -1285129682, i32 -1000256840, i32 1567103746, i32 711928724, i32 -1274298825, i32 -1022587231, i32 1510334235, i32 755167117]

; Function Attrs: nofree nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
entry:
  %cursor = alloca ptr, align 8
  tail call fastcc void @make_crc_table()
  %call = tail call fastcc i32 @put_varint(ptr noundef nonnull @main.plain, i32 noundef 1)
  %idx.ext.1 = sext i32 %call to i64
  %add.ptr.1 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.1
  %call.1 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.1, i32 noundef 3)
  %add.1 = add nsw i32 %call.1, %call
  %idx.ext.2 = sext i32 %add.1 to i64
  %add.ptr.2 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.2
  %call.2 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.2, i32 noundef 9)
  %add.2 = add nsw i32 %call.2, %add.1
  %idx.ext.3 = sext i32 %add.2 to i64
  %add.ptr.3 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.3
  %call.3 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.3, i32 noundef 27)
  %add.3 = add nsw i32 %call.3, %add.2
  %idx.ext.4 = sext i32 %add.3 to i64
  %add.ptr.4 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.4
  %call.4 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.4, i32 noundef 81)
  %add.4 = add nsw i32 %call.4, %add.3
  %idx.ext.5 = sext i32 %add.4 to i64
  %add.ptr.5 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.5
  %call.5 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.5, i32 noundef 243)
  %add.5 = add nsw i32 %call.5, %add.4
  %idx.ext.6 = sext i32 %add.5 to i64
  %add.ptr.6 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.6
  %call.6 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.6, i32 noundef 729)
  %add.6 = add nsw i32 %call.6, %add.5
  %idx.ext.7 = sext i32 %add.6 to i64
  %add.ptr.7 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.7
  %call.7 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.7, i32 noundef 2187)
  %add.7 = add nsw i32 %call.7, %add.6
  %idx.ext.8 = sext i32 %add.7 to i64
  %add.ptr.8 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.8
  %call.8 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.8, i32 noundef 6561)
  %add.8 = add nsw i32 %call.8, %add.7
  %idx.ext.9 = sext i32 %add.8 to i64
  %add.ptr.9 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.9
  %call.9 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.9, i32 noundef 19683)
  %add.9 = add nsw i32 %call.9, %add.8
  %idx.ext.10 = sext i32 %add.9 to i64
  %add.ptr.10 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.10
  %call.10 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.10, i32 noundef 59049)
  %add.10 = add nsw i32 %call.10, %add.9
  %idx.ext.11 = sext i32 %add.10 to i64
  %add.ptr.11 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.11
  %call.11 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.11, i32 noundef 177147)
  %add.11 = add nsw i32 %call.11, %add.10
  %idx.ext.12 = sext i32 %add.11 to i64
  %add.ptr.12 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.12
  %call.12 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.12, i32 noundef 531441)
  %add.12 = add nsw i32 %call.12, %add.11
  %idx.ext.13 = sext i32 %add.12 to i64
  %add.ptr.13 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.13
  %call.13 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.13, i32 noundef 1594323)
  %add.13 = add nsw i32 %call.13, %add.12
  %idx.ext.14 = sext i32 %add.13 to i64
  %add.ptr.14 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.14
  %call.14 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.14, i32 noundef 4782969)
  %add.14 = add nsw i32 %call.14, %add.13
  %idx.ext.15 = sext i32 %add.14 to i64
  %add.ptr.15 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.15
  %call.15 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.15, i32 noundef 14348907)
  %add.15 = add nsw i32 %call.15, %add.14
  %idx.ext.16 = sext i32 %add.15 to i64
  %add.ptr.16 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.16
  %call.16 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.16, i32 noundef 43046721)
  %add.16 = add nsw i32 %call.16, %add.15
  %idx.ext.17 = sext i32 %add.16 to i64
  %add.ptr.17 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.17
  %call.17 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.17, i32 noundef 129140163)
  %add.17 = add nsw i32 %call.17, %add.16
  %idx.ext.18 = sext i32 %add.17 to i64
  %add.ptr.18 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext.18
  %call.18 = tail call fastcc i32 @put_varint(ptr noundef nonnull %add.ptr.18, i32 noundef 387420489)
  %add.18 = add nsw i32 %call.18, %add.17
  call void @llvm.lifetime.start.p0(ptr nonnull %cursor) #9
  store ptr @main.plain, ptr %cursor, align 8, !tbaa !7
  %idx.ext2 = sext i32 %add.18 to i64
  %add.ptr3 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext2
  %cmp436 = icmp sgt i32 %add.18, 0
  br i1 %cmp436, label %for.body6, label %for.cond.cleanup5

for.cond.cleanup5:                                ; preds = %for.body6, %entry
  %sum.0.lcssa = phi i32 [ 0, %entry ], [ %add8, %for.body6 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %cursor) #9
  br label %for.body13

for.body6:                                        ; preds = %entry, %for.body6
  %sum.037 = phi i32 [ %add8, %for.body6 ], [ 0, %entry ]
  %call7 = call fastcc i32 @get_varint(ptr noundef %cursor)
  %add8 = add i32 %call7, %sum.037
  %0 = load ptr, ptr %cursor, align 8, !tbaa !7
  %cmp4 = icmp ult ptr %0, %add.ptr3
  br i1 %cmp4, label %for.body6, label %for.cond.cleanup5, !llvm.loop !10

for.cond.cleanup12:                               ; preds = %for.body13
  %call21 = tail call fastcc i32 @run_lengths(i32 noundef %add17)
  %call22 = tail call fastcc i32 @crc32(i32 noundef %call21)
  %call23 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str, i32 noundef %sum.0.lcssa, i32 noundef %call22)
  ret i32 0

for.body13:                                       ; preds = %for.cond.cleanup5, %for.body13
  %point.039 = phi i32 [ 5, %for.cond.cleanup5 ], [ %add19, %for.body13 ]
  %length.138 = phi i32 [ %add.18, %for.cond.cleanup5 ], [ %add17, %for.body13 ]
  %idx.ext14 = sext i32 %length.138 to i64
  %add.ptr15 = getelementptr inbounds i8, ptr @main.plain, i64 %idx.ext14
  %call16 = tail call fastcc i32 @put_utf8(ptr noundef nonnull %add.ptr15, i32 noundef %point.039)
  %add17 = add nsw i32 %call16, %length.138
  %add19 = add nuw nsw i32 %point.039, 997
  %cmp11 = icmp samesign ult i32 %point.039, 59003
  br i1 %cmp11, label %for.body13, label %for.cond.cleanup12, !llvm.loop !12
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @make_crc_table() unnamed_addr #2 {
entry:
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %entry
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector.body ]
  %vec.ind = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %vec.ind.next, %vector.body ]
  %step.add = add <4 x i32> %vec.ind, splat (i32 4)
  %0 = lshr <4 x i32> %vec.ind, splat (i32 8)
  %1 = lshr <4 x i32> %step.add, splat (i32 8)
  %2 = and i64 %index, 248
  %3 = getelementptr inbounds nuw i32, ptr @.crctable, i64 %2
  %4 = getelementptr inbounds nuw i8, ptr %3, i64 16
  %wide.load = load <4 x i32>, ptr %3, align 16
  %wide.load20 = load <4 x i32>, ptr %4, align 16
  %5 = xor <4 x i32> %0, %wide.load
  %6 = xor <4 x i32> %1, %wide.load20
  %7 = getelementptr inbounds nuw i32, ptr @crc_table, i64 %index
  %8 = getelementptr inbounds nuw i8, ptr %7, i64 16
  store <4 x i32> %5, ptr %7, align 4, !tbaa !3
  store <4 x i32> %6, ptr %8, align 4, !tbaa !3
  %index.next = add nuw i64 %index, 8
  %vec.ind.next = add <4 x i32> %vec.ind, splat (i32 8)
  %9 = icmp eq i64 %index.next, 256
  br i1 %9, label %for.cond.cleanup, label %vector.body, !llvm.loop !13

for.cond.cleanup:                                 ; preds = %vector.body
  ret void
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: write) uwtable
define internal fastcc range(i32 -2147483647, -2147483648) i32 @put_varint(ptr noundef writeonly captures(none) %out, i32 noundef range(i32 0, 1073741824) %value) unnamed_addr #3 {
entry:
  %cmp11 = icmp samesign ugt i32 %value, 127
  br i1 %cmp11, label %for.body, label %for.end

for.body:                                         ; preds = %entry, %for.body
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.body ], [ 0, %entry ]
  %value.addr.012 = phi i32 [ %shr, %for.body ], [ %value, %entry ]
  %0 = trunc i32 %value.addr.012 to i8
  %conv = or i8 %0, -128
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %arrayidx = getelementptr inbounds nuw i8, ptr %out, i64 %indvars.iv
  store i8 %conv, ptr %arrayidx, align 1, !tbaa !16
  %shr = lshr i32 %value.addr.012, 7
  %cmp = icmp samesign ugt i32 %value.addr.012, 16383
  br i1 %cmp, label %for.body, label %for.end.loopexit, !llvm.loop !17

for.end.loopexit:                                 ; preds = %for.body
  %1 = trunc nuw nsw i64 %indvars.iv.next to i32
  br label %for.end

for.end:                                          ; preds = %for.end.loopexit, %entry
  %value.addr.0.lcssa = phi i32 [ %value, %entry ], [ %shr, %for.end.loopexit ]
  %length.0.lcssa = phi i32 [ 0, %entry ], [ %1, %for.end.loopexit ]
  %conv1 = trunc nuw nsw i32 %value.addr.0.lcssa to i8
  %inc2 = add nuw nsw i32 %length.0.lcssa, 1
  %idxprom3 = zext nneg i32 %length.0.lcssa to i64
  %arrayidx4 = getelementptr inbounds nuw i8, ptr %out, i64 %idxprom3
  store i8 %conv1, ptr %arrayidx4, align 1, !tbaa !16
  ret i32 %inc2
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc i32 @get_varint(ptr noundef nonnull captures(none) %cursor) unnamed_addr #4 {
entry:
  %cursor.promoted = load ptr, ptr %cursor, align 8, !tbaa !7
  %0 = load i8, ptr %cursor.promoted, align 1, !tbaa !16
  %1 = and i8 %0, 127
  %and = zext nneg i8 %1 to i32
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %cursor.promoted, i64 1
  store ptr %incdec.ptr, ptr %cursor, align 8, !tbaa !7
  %2 = load i8, ptr %cursor.promoted, align 1, !tbaa !16
  %cmp2 = icmp sgt i8 %2, -1
  br i1 %cmp2, label %cleanup, label %for.cond

for.cond:                                         ; preds = %entry
  %3 = load i8, ptr %incdec.ptr, align 1, !tbaa !16
  %4 = and i8 %3, 127
  %and.1 = zext nneg i8 %4 to i32
  %shl.1 = shl nuw nsw i32 %and.1, 7
  %or.1 = or disjoint i32 %shl.1, %and
  %incdec.ptr.1 = getelementptr inbounds nuw i8, ptr %cursor.promoted, i64 2
  store ptr %incdec.ptr.1, ptr %cursor, align 8, !tbaa !7
  %5 = load i8, ptr %incdec.ptr, align 1, !tbaa !16
  %cmp2.1 = icmp sgt i8 %5, -1
  br i1 %cmp2.1, label %cleanup, label %for.cond.1

for.cond.1:                                       ; preds = %for.cond
  %6 = load i8, ptr %incdec.ptr.1, align 1, !tbaa !16
  %7 = and i8 %6, 127
  %and.2 = zext nneg i8 %7 to i32
  %shl.2 = shl nuw nsw i32 %and.2, 14
  %or.2 = or disjoint i32 %shl.2, %or.1
  %incdec.ptr.2 = getelementptr inbounds nuw i8, ptr %cursor.promoted, i64 3
  store ptr %incdec.ptr.2, ptr %cursor, align 8, !tbaa !7
  %8 = load i8, ptr %incdec.ptr.1, align 1, !tbaa !16
  %cmp2.2 = icmp sgt i8 %8, -1
  br i1 %cmp2.2, label %cleanup, label %for.cond.2

for.cond.2:                                       ; preds = %for.cond.1
  %9 = load i8, ptr %incdec.ptr.2, align 1, !tbaa !16
  %10 = and i8 %9, 127
  %and.3 = zext nneg i8 %10 to i32
  %shl.3 = shl nuw nsw i32 %and.3, 21
  %or.3 = or disjoint i32 %shl.3, %or.2
  %incdec.ptr.3 = getelementptr inbounds nuw i8, ptr %cursor.promoted, i64 4
  store ptr %incdec.ptr.3, ptr %cursor, align 8, !tbaa !7
  %11 = load i8, ptr %incdec.ptr.2, align 1, !tbaa !16
  %cmp2.3 = icmp sgt i8 %11, -1
  br i1 %cmp2.3, label %cleanup, label %for.cond.3

for.cond.3:                                       ; preds = %for.cond.2
  %12 = load i8, ptr %incdec.ptr.3, align 1, !tbaa !16
  %and.4 = zext i8 %12 to i32
  %shl.4 = shl i32 %and.4, 28
  %or.4 = or disjoint i32 %shl.4, %or.3
  %incdec.ptr.4 = getelementptr inbounds nuw i8, ptr %cursor.promoted, i64 5
  store ptr %incdec.ptr.4, ptr %cursor, align 8, !tbaa !7
  br label %cleanup

cleanup:                                          ; preds = %for.cond.3, %for.cond.2, %for.cond.1, %for.cond, %entry
  %or.lcssa = phi i32 [ %and, %entry ], [ %or.3, %for.cond.2 ], [ %or.1, %for.cond ], [ %or.4, %for.cond.3 ], [ %or.2, %for.cond.1 ]
  ret i32 %or.lcssa
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) uwtable
define internal fastcc range(i32 1, 4) i32 @put_utf8(ptr noundef writeonly captures(none) initializes((0, 1)) %out, i32 noundef range(i32 0, 60000) %point) unnamed_addr #5 {
entry:
  %cmp = icmp samesign ult i32 %point, 128
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  %conv = trunc nuw nsw i32 %point to i8
  store i8 %conv, ptr %out, align 1, !tbaa !16
  br label %return

if.end:                                           ; preds = %entry
  %cmp1 = icmp samesign ult i32 %point, 2048
  br i1 %cmp1, label %if.then3, label %if.end9

if.then3:                                         ; preds = %if.end
  %shr = lshr i32 %point, 6
  %0 = trunc nuw nsw i32 %shr to i8
  %conv4 = or disjoint i8 %0, -64
  store i8 %conv4, ptr %out, align 1, !tbaa !16
  %1 = trunc i32 %point to i8
  %2 = and i8 %1, 63
  %conv7 = or disjoint i8 %2, -128
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %out, i64 1
  store i8 %conv7, ptr %arrayidx8, align 1, !tbaa !16
  br label %return

if.end9:                                          ; preds = %if.end
  %shr10 = lshr i32 %point, 12
  %3 = trunc nuw nsw i32 %shr10 to i8
  %conv13 = or disjoint i8 %3, -32
  store i8 %conv13, ptr %out, align 1, !tbaa !16
  %shr15 = lshr i32 %point, 6
  %4 = trunc i32 %shr15 to i8
  %5 = and i8 %4, 63
  %conv18 = or disjoint i8 %5, -128
  %arrayidx19 = getelementptr inbounds nuw i8, ptr %out, i64 1
  store i8 %conv18, ptr %arrayidx19, align 1, !tbaa !16
  %6 = trunc i32 %point to i8
  %7 = and i8 %6, 63
  %conv22 = or disjoint i8 %7, -128
  %arrayidx23 = getelementptr inbounds nuw i8, ptr %out, i64 2
  store i8 %conv22, ptr %arrayidx23, align 1, !tbaa !16
  br label %return

return:                                           ; preds = %if.end9, %if.then3, %if.then
  %retval.0 = phi i32 [ 1, %if.then ], [ 2, %if.then3 ], [ 3, %if.end9 ]
  ret i32 %retval.0
}

; Function Attrs: nofree nounwind
declare dso_local noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #6

; Function Attrs: nofree noinline norecurse nosync nounwind memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc i32 @crc32(i32 noundef %length) unnamed_addr #7 {
entry:
  %cmp8 = icmp sgt i32 %length, 0
  br i1 %cmp8, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %length to i64
  br label %for.body

for.cond.cleanup.loopexit:                        ; preds = %for.body
  %0 = xor i32 %xor3, -1
  br label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond.cleanup.loopexit, %entry
  %crc.0.lcssa = phi i32 [ 0, %entry ], [ %0, %for.cond.cleanup.loopexit ]
  ret i32 %crc.0.lcssa

for.body:                                         ; preds = %for.body.preheader, %for.body
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %crc.09 = phi i32 [ -1, %for.body.preheader ], [ %xor3, %for.body ]
  %arrayidx = getelementptr inbounds nuw i8, ptr @main.packed, i64 %indvars.iv
  %1 = load i8, ptr %arrayidx, align 1, !tbaa !16
  %crc.0.tr = trunc i32 %crc.09 to i8
  %xor.narrow = xor i8 %1, %crc.0.tr
  %idxprom1 = zext i8 %xor.narrow to i64
  %arrayidx2 = getelementptr inbounds nuw i32, ptr @crc_table, i64 %idxprom1
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !3
  %shr = lshr i32 %crc.09, 8
  %xor3 = xor i32 %2, %shr
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup.loopexit, label %for.body, !llvm.loop !18
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc range(i32 2, 1) i32 @run_lengths(i32 noundef %length) unnamed_addr #8 {
entry:
  %cmp42 = icmp sgt i32 %length, 0
  br i1 %cmp42, label %while.cond.preheader, label %for.cond.cleanup

while.cond.preheader:                             ; preds = %entry, %while.end
  %indvars.iv48 = phi i64 [ %indvars.iv.next49, %while.end ], [ 0, %entry ]
  %at.044 = phi i32 [ %add.lcssa, %while.end ], [ 0, %entry ]
  %add35 = add nuw nsw i32 %at.044, 1
  %cmp136 = icmp slt i32 %add35, %length
  %idxprom4 = zext i32 %at.044 to i64
  %arrayidx5 = getelementptr inbounds nuw i8, ptr @main.plain, i64 %idxprom4
  %0 = load i8, ptr %arrayidx5, align 1, !tbaa !16
  br i1 %cmp136, label %land.rhs, label %while.end

for.cond.cleanup.loopexit:                        ; preds = %while.end
  %1 = trunc nuw i64 %indvars.iv.next49 to i32
  br label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond.cleanup.loopexit, %entry
  %written.0.lcssa = phi i32 [ 0, %entry ], [ %1, %for.cond.cleanup.loopexit ]
  ret i32 %written.0.lcssa

land.rhs:                                         ; preds = %while.cond.preheader, %while.body
  %indvars.iv = phi i64 [ %indvars.iv.next, %while.body ], [ 1, %while.cond.preheader ]
  %add38 = phi i32 [ %4, %while.body ], [ %add35, %while.cond.preheader ]
  %idxprom = zext nneg i32 %add38 to i64
  %arrayidx = getelementptr inbounds nuw i8, ptr @main.plain, i64 %idxprom
  %2 = load i8, ptr %arrayidx, align 1, !tbaa !16
  %cmp7 = icmp eq i8 %2, %0
  br i1 %cmp7, label %while.body, label %while.end.loopexit

while.body:                                       ; preds = %land.rhs
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %3 = trunc i64 %indvars.iv.next to i32
  %4 = add i32 %at.044, %3
  %cmp1 = icmp slt i32 %4, %length
  %cmp2 = icmp samesign ult i64 %indvars.iv, 254
  %or.cond = select i1 %cmp1, i1 %cmp2, i1 false
  br i1 %or.cond, label %land.rhs, label %while.end.loopexit, !llvm.loop !19

while.end.loopexit:                               ; preds = %while.body, %land.rhs
  %run.0.lcssa.ph.in = phi i64 [ %indvars.iv, %land.rhs ], [ %indvars.iv.next, %while.body ]
  %add.lcssa.ph = phi i32 [ %add38, %land.rhs ], [ %4, %while.body ]
  %5 = trunc i64 %run.0.lcssa.ph.in to i8
  br label %while.end

while.end:                                        ; preds = %while.cond.preheader, %while.end.loopexit
  %run.0.lcssa = phi i8 [ %5, %while.end.loopexit ], [ 1, %while.cond.preheader ]
  %add.lcssa = phi i32 [ %add.lcssa.ph, %while.end.loopexit ], [ %add35, %while.cond.preheader ]
  %arrayidx12 = getelementptr inbounds nuw i8, ptr @main.packed, i64 %indvars.iv48
  store i8 %run.0.lcssa, ptr %arrayidx12, align 1, !tbaa !16
  %indvars.iv.next49 = add nuw nsw i64 %indvars.iv48, 2
  %arrayidx17 = getelementptr inbounds nuw i8, ptr %arrayidx12, i64 1
  store i8 %0, ptr %arrayidx17, align 1, !tbaa !16
  %cmp = icmp slt i32 %add.lcssa, %length
  br i1 %cmp, label %while.cond.preheader, label %for.cond.cleanup.loopexit, !llvm.loop !20
}

attributes #0 = { nofree nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree noinline norecurse nosync nounwind memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(argmem: write) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #5 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #6 = { nofree nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #7 = { nofree noinline norecurse nosync nounwind memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #8 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #9 = { nounwind }

!llvm.module.flags = !{!0, !1, !2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"uwtable", i32 2}
!2 = !{i32 7, !"frame-pointer", i32 4}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{!8, !8, i64 0}
!8 = !{!"p1 omnipotent char", !9, i64 0}
!9 = !{!"any pointer", !5, i64 0}
!10 = distinct !{!10, !11}
!11 = !{!"llvm.loop.mustprogress"}
!12 = distinct !{!12, !11}
!13 = distinct !{!13, !11, !14, !15}
!14 = !{!"llvm.loop.isvectorized", i32 1}
!15 = !{!"llvm.loop.unroll.runtime.disable"}
!16 = !{!5, !5, i64 0}
!17 = distinct !{!17, !11}
!18 = distinct !{!18, !11}
!19 = distinct !{!19, !11}
!20 = distinct !{!20, !11}
