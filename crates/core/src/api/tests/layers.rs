//! Imports point one way.

use std::fs;
use std::path::Path;

/// A module may import only those before it. docs/architecture.md draws the same order.
const LAYERS: &str = "view source operation solver domain target flow meaning context rewrite report analysis interpreter \
                      rename predicates promote groundwork induction known_bits memory branches gvn check findings diff verify api";

fn check_imports(path: &Path, allowed: &[&str]) -> usize {
    let name = path.file_stem().unwrap().to_str().unwrap();
    if name.starts_with("test") {
        return 0;
    }
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| check_imports(&entry.unwrap().path(), allowed)).sum();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut count = 0;
    for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
        let rest = rest.strip_prefix('{').map_or(rest, |group| group.split('}').next().unwrap());
        let items = rest.split(if rest.contains([';', '(', ':']) { '\n' } else { ',' });
        for item in items.map(|item| {
            item.trim().split(|sign: char| sign != '_' && !sign.is_alphanumeric()).next().unwrap()
        }) {
            // What the crate's root offers is the API's.
            let is_api = allowed.last() == Some(&"api");
            assert!(
                is_api || item == "rich" || allowed.contains(&item),
                "{} imports `{item}`",
                path.display()
            );
            count += 1;
        }
    }
    count
}

#[test]
fn a_module_imports_only_those_before_it() {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    let mut imports = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "testing"].contains(&name) {
            let place = layers
                .iter()
                .position(|layer| *layer == name)
                .unwrap_or_else(|| panic!("`{name}` has no layer"));
            imports += check_imports(&path, &layers[..=place]);
        }
    }
    assert!(imports > 500, "{imports}");
}
