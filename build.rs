//! Sets `cfg(for_tests)` in the build that `cargo test` makes. It has Nim, `src/fuzzing.rs` and some checks.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rustc-cfg=for_tests");
    }
}
