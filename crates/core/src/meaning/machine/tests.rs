use super::Target;

#[test]
fn every_row_is_well_formed() {
    for target in Target::FAMILIES.into_iter().chain([Target::Unknown]) {
        let broken: Vec<_> =
            target.table().rows().filter(|(_, row)| row.is_none()).map(|(name, _)| name).collect();
        assert!(broken.is_empty(), "{target:?}: {broken:?}");
    }
}
