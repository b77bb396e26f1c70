@a = alias i8, ptr @b
@b = alias i8, ptr @a
@c = constant ptr @c

define void @f(i32 %x, ptr %p) {
 %l = load ptr, ptr @a
 %m = load ptr, ptr @c
 %n = load ptr, ptr %m
 call void @a()
 call void @f(i32 0, ptr null)
  ret void
}
