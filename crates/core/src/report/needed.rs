//! Finds which of several changes an outcome really needs, by trying it without each.

/// Some of the changes that suffice together, and of which none can be spared; None if not even all suffice.
/// The earlier a change stands, the sooner it is let go.
pub(crate) fn needed<T>(mut changes: Vec<T>, mut suffice: impl FnMut(&[T]) -> bool) -> Option<Vec<T>> {
    if !suffice(&changes) {
        return None;
    }
    let mut kept = 0;
    while kept < changes.len() {
        let spared = changes.remove(kept);
        if !suffice(&changes) {
            changes.insert(kept, spared);
            kept += 1;
        }
    }
    Some(changes)
}
