//! Holds the crate to its order of layers.

use opproof_testing::layers;

#[test]
fn each_module_imports_only_from_earlier_layers() {
    let mut order = layers::GAME.to_vec();
    // The install reads scripts, so their language comes just before it.
    let install = order.iter().position(|layer| layer.contains(&"install")).unwrap();
    order.insert(install, &["python"]);
    layers::check(env!("CARGO_MANIFEST_DIR"), &order);
}
