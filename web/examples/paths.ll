; The last load has a value on each path,
; so a PHI can take its place.
define i32 @cached(ptr %slot, i1 %stale, i32 %a, i32 %b) {
entry:
  br i1 %stale, label %refill, label %reuse

refill:
  %fresh = mul i32 %a, %b
  store i32 %fresh, ptr %slot
  br label %join

reuse:
  %kept = load i32, ptr %slot
  call void @log(i32 %kept)
  br label %join

join:
  %value = load i32, ptr %slot
  ret i32 %value
}

declare void @log(i32) memory(inaccessiblemem: readwrite)
