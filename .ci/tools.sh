# shellcheck shell=bash
# What the scripts in this folder install. They are run from the top of the repository.

# Installs those of the named Debian packages that are missing.
need() {
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package in "$@"; do
        if command -v dpkg-query >/dev/null &&
            [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    if [ ${#missing[@]} -gt 0 ]; then
        [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
}

# Everything that is made for the other systems.
systems=$PWD/target/systems

# Switches to conda-forge's Rust, which has the other systems' standard libraries and its own source.
use_cross_toolchain() {
    local version=1.96.0
    local prefix=$systems/rust-$version
    if [ ! -x "$prefix/bin/cargo" ]; then
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
            {rust,rust-src,rust-std-wasm32-unknown-unknown,rust-std-aarch64-apple-darwin}="$version"
    fi
    export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$systems
}

# Puts a program that Debian lacks on the path.
from_conda_forge() {
    local prefix=$systems/$1-$2
    if [ ! -x "$prefix/bin/$1" ]; then
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$1=$2"
    fi
    export PATH=$PATH:$prefix/bin
}
