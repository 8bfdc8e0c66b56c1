# shellcheck shell=bash
# Installs Rust's standard library for other platforms. The other scripts source this file.

# install_rust_targets TARGET...: with rustup, or where that can fetch nothing, as a second toolchain from conda-forge,
# which then leads PATH.
install_rust_targets() {
    local version=1.94.0 prefix=${QUADPASS_TOOLS:-$PWD/target/tools}/rust target packages=()
    if [ ! -d "$prefix" ] && timeout 120 rustup target add "$@" 2>/dev/null; then return 0; fi
    if [ ! -d "$prefix" ]; then
        packages=("rust=$version" "rust-src=$version" "rust-std-x86_64-unknown-linux-gnu=$version")
        for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do packages+=("rust-std-$target=$version"); done
        micromamba create -y -q -p "$prefix" -c conda-forge --no-deps "${packages[@]}" \
            "rust-std-wasm32-unknown-unknown=$version=unix_0" >&2
    fi
    export PATH=$prefix/bin:$PATH
}
