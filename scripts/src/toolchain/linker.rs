//! Holds what differs between the linkers of the systems. `host` is a name such as `aarch64-apple-darwin`.

/// Apple's linker allows no larger stack on Arm.
const LARGEST_APPLE_STACK: u64 = 512 << 20;

/// Returns rustc's flag for the size of the main thread's stack. Linux has none, because it sets the
/// size when a program starts.
pub fn stack_flag(host: &str, bytes: u64) -> Option<String> {
    let argument = if host.contains("windows-msvc") {
        format!("/STACK:{bytes}")
    } else if host.contains("windows") {
        format!("-Wl,--stack,{bytes}")
    } else if host.contains("apple") {
        format!("-Wl,-stack_size,{:#x}", bytes.min(LARGEST_APPLE_STACK))
    } else {
        return None;
    };
    Some(format!("-Clink-arg={argument}"))
}

pub fn how_to_install(host: &str) -> &'static str {
    if host.contains("windows-msvc") {
        "install Visual Studio's Build Tools with \"Desktop development with C++\""
    } else if host.contains("windows") {
        "run `rustup component add rust-mingw`, or put MinGW-w64's gcc on the PATH"
    } else if host.contains("apple") {
        "run `xcode-select --install`"
    } else {
        "install gcc, with `sudo apt install build-essential` or the like"
    }
}

pub fn reports_full_disk(message: &str) -> bool {
    // These are each system's own words, and then their numbers, which are the same in any language.
    let signs = ["No space left", "not enough space", "os error 28)", "os error 112)"];
    signs.iter().any(|sign| message.contains(sign))
}
