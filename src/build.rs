//! Links the binary for a quick start on Linux, where hooks start it on every commit and tool call.
//!
//! A position-independent executable has its tables patched by the loader at each start, which for this one costs
//! about as much as the rest of a hook. The price is that the executable's own address is not randomised; the stack,
//! the heap and the libraries still are.

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, there is one library fewer to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state");
    }
}
