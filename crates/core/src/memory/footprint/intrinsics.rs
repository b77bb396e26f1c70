//! What intrinsics do to memory. LLVM knows that by their names, whatever their declarations say.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::memory) enum Intrinsic {
    Pure,
    /// It gives its first argument back.
    SameAddress,
    /// The same, but it counts as a write of hidden memory.
    Launder,
    /// It gives a pointer into its first argument's object.
    SameObject,
    /// It tells the optimiser something.
    Hint,
    /// It reads and writes hidden memory only.
    Hidden,
    /// It may leave the function, but changes nothing if it returns.
    Guard,
    Invariant,
    Lifetime,
    Fill,
    Move,
    /// A load of some lanes through its first argument.
    LoadLanes,
    /// A store of some lanes of its first argument through its second.
    StoreLanes,
    Gather,
    Scatter,
    RestoreStack,
}

impl Intrinsic {
    pub fn named(callee: &str) -> Option<Intrinsic> {
        let mut words = callee.strip_prefix("llvm.")?.split('.');
        let (first, second) = (words.next()?, words.next().unwrap_or_default());
        Some(match (first, second) {
            ("memset", _) => Intrinsic::Fill,
            ("memcpy" | "memmove", _) => Intrinsic::Move,
            ("lifetime", _) => Intrinsic::Lifetime,
            ("invariant", "start" | "end") => Intrinsic::Invariant,
            ("launder", _) => Intrinsic::Launder,
            ("strip" | "threadlocal", _) => Intrinsic::SameAddress,
            ("ptrmask", _) => Intrinsic::SameObject,
            ("assume" | "allow" | "pseudoprobe", _) | ("experimental", "noalias") => Intrinsic::Hint,
            ("sideeffect" | "trap" | "ubsantrap", _) | ("experimental", "constrained" | "widenable") => {
                Intrinsic::Hidden
            }
            ("experimental", "guard" | "deoptimize") => Intrinsic::Guard,
            ("masked", "load" | "expandload") | ("vp", "load") => Intrinsic::LoadLanes,
            ("masked", "store" | "compressstore") | ("vp", "store") => Intrinsic::StoreLanes,
            ("masked" | "vp", "gather") => Intrinsic::Gather,
            ("masked" | "vp", "scatter") => Intrinsic::Scatter,
            ("stackrestore", _) => Intrinsic::RestoreStack,
            ("experimental", "gc") if matches!(words.next(), Some("relocate" | "result")) => Intrinsic::Pure,
            ("experimental", "convergence") | ("eh", "typeid") => Intrinsic::Pure,
            _ if is_computation(first) => Intrinsic::Pure,
            _ => return None,
        })
    }

    /// Whether its result is its first argument, or near it.
    pub fn passes_pointer_on(self) -> bool {
        matches!(self, Intrinsic::SameAddress | Intrinsic::Launder | Intrinsic::SameObject)
    }
}

#[rustfmt::skip]
fn is_computation(family: &str) -> bool {
    matches!(family,
        "acos" | "asin" | "atan" | "atan2" | "canonicalize" | "ceil" | "copysign" | "cos" | "cosh" | "exp"
        | "exp10" | "exp2" | "fabs" | "floor" | "fma" | "fmuladd" | "fptosi" | "fptoui" | "frexp" | "is"
        | "ldexp" | "llrint" | "llround" | "log" | "log10" | "log2" | "lrint" | "lround" | "maximum"
        | "maximumnum" | "maxnum" | "minimum" | "minimumnum" | "minnum" | "modf" | "nearbyint"
        | "objectsize" | "pow" | "powi" | "rint" | "round" | "roundeven" | "sdiv" | "sin" | "sincos"
        | "sinh" | "smul" | "sqrt" | "sshl" | "stepvector" | "tan" | "tanh" | "trunc" | "udiv" | "umul"
        | "ushl" | "vector" | "vp" | "vscale"
    )
}
