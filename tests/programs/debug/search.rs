#[unsafe(no_mangle)]
pub fn lower_bound(items: &[u32], key: u32) -> usize {
    let (mut lo, mut hi) = (0, items.len());
    while lo < hi {
        let mid = lo + (hi - lo) / 2;
        if items[mid] < key {
            lo = mid + 1;
        } else {
            hi = mid;
        }
    }
    lo
}
