use crate::Function;
use crate::view::About;

pub(super) fn test(_: &Function, _: &About) -> Result<String, String> {
    Err("LLVM has no pass that prints this".into())
}
