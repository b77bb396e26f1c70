//! The functions of the C and C++ libraries of which more is known than their attributes say.

use irlens_ir::{FunctionType, Module, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LibraryFunction {
    /// From each pointer on, it accesses at most as many bytes as its third argument says.
    Counted,
    /// It accesses no byte before its pointers.
    Forward,
    OperatorNew,
}

/// A type as C has it.
#[derive(Clone, Copy)]
enum CType {
    Pointer,
    Int,
    Size,
}

impl LibraryFunction {
    /// None unless the name and the prototype are the library's, on a target that has the library.
    pub(super) fn recognise(module: &Module, name: &str, ty: &FunctionType) -> Option<LibraryFunction> {
        use CType::*;
        use LibraryFunction::*;
        let (function, result, parameters): (_, _, &[_]) = match name {
            "memcmp" | "bcmp" => (Counted, Int, &[Pointer, Pointer, Size]),
            "memchr" => (Counted, Pointer, &[Pointer, Int, Size]),
            "strncpy" => (Counted, Pointer, &[Pointer, Pointer, Size]),
            "strcpy" | "strcat" => (Forward, Pointer, &[Pointer, Pointer]),
            "strncat" => (Forward, Pointer, &[Pointer, Pointer, Size]),
            _ => {
                let is_new = matches!(name.get(..5)?, "_Znwj" | "_Znwm" | "_Znaj" | "_Znam");
                match name.get(5..).filter(|_| is_new)? {
                    "" => (OperatorNew, Pointer, &[Size]),
                    "RKSt9nothrow_t" => (OperatorNew, Pointer, &[Size, Pointer]),
                    "St11align_val_t" => (OperatorNew, Pointer, &[Size, Size]),
                    "St11align_val_tRKSt9nothrow_t" => (OperatorNew, Pointer, &[Size, Size, Pointer]),
                    _ => return None,
                }
            }
        };
        let fits = |expected: &CType, actual: &Type| match expected {
            Pointer => actual.is_pointer(),
            Int => matches!(actual, Type::Int(16 | 32)),
            Size => *actual == Type::Int(module.index_bits(0)),
        };
        let has_prototype = !ty.variadic
            && fits(&result, &ty.result)
            && parameters.len() == ty.parameters.len()
            && parameters.iter().zip(&ty.parameters).all(|(expected, actual)| fits(expected, actual));
        let is_gpu = |triple: &str| {
            ["amdgcn", "r600", "nvptx", "spirv", "dxil"].iter().any(|it| triple.starts_with(it))
        };
        (has_prototype && !module.triple().is_some_and(is_gpu)).then_some(function)
    }
}

/// Whole families of the C and C++ libraries start so.
const KNOWN_PREFIXES: &str =
    "__ _Zn _Zd _ZSt9terminate ?? _Exit _IO_ str mem wcs stp vec_ exec ato fmax fmin";
/// Each also with the suffixes for other types, sizes and locking.
const KNOWN_STEMS: &str = "abort abs access acos acosh aligned_alloc asin asinh atan atan2 atanh atexit bcmp bcopy bzero cabs calloc \
    cbrt ceil chmod chown clearerr closedir copysign cos cosh ctermid erf exit exp exp10 exp2 expm1 fabs fclose fdim fdopen feof ferror \
    fflush ffs fgetc fgetpos fgets fileno fiprintf flockfile floor fls fmod fopen fork fprintf fputc fputs fread free frexp fscanf fseek \
    fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc getchar getenv getitimer getlogin_r getpwnam gets \
    gettimeofday htonl htons hypot ilogb iprintf isascii isdigit labs lchown ldexp llabs log log10 log1p log2 logb lstat malloc mkdir \
    mktime modf nan nearbyint nextafter nexttoward ntohl ntohs open opendir pclose perror popen posix_memalign pow pread printf putc \
    putchar puts pvalloc pwrite qsort read readlink realloc reallocarray realpath remainder remove remquo rename rewind rint rmdir round \
    roundeven scalbln scalbn scanf setbuf setitimer setvbuf sin sincos sinh siprintf snprintf sprintf sqrt sscanf stat statvfs system tan \
    tanh tgamma times tmpfile toascii trunc uname ungetc unlink unsetenv utime utimes valloc vfprintf vfscanf vprintf vscanf vsnprintf \
    vsprintf vsscanf write";

/// Whether LLVM may know what a function does by its name alone. It errs towards yes.
pub(crate) fn may_be_known_to_llvm(name: &str) -> bool {
    let has_stem = |stem: &str| {
        name.strip_prefix(stem).is_some_and(|rest| ["", "f", "l", "ll", "64", "_unlocked"].contains(&rest))
    };
    name.starts_with("llvm.")
        || KNOWN_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || KNOWN_STEMS.split(' ').any(has_stem)
}
