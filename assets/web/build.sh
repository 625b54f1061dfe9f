#!/bin/sh
# Builds the browser's version into target/site, or into the folder that is named.
# It needs Rust's WebAssembly target: rustup target add wasm32-unknown-unknown
set -eu
here=$(cd "$(dirname "$0")" && pwd)
manifest=$here/../../Cargo.toml
target=wasm32-unknown-unknown

cargo build --manifest-path "$manifest" --config "$here/config.toml" --locked --profile web \
    --target $target --bin tangency

metadata=$(cargo metadata --manifest-path "$manifest" --locked --format-version 1 --filter-platform $target)

# The path in the metadata whose key and end match. On Windows its backslashes are doubled.
path_of() {
    printf %s "$metadata" | grep -o "\"$1\":\"[^\"]*$2\"" | cut -d '"' -f 4 | sed 's|\\\\|/|g'
}
built=$(path_of target_directory '')
miniquad=$(dirname "$(path_of manifest_path 'miniquad-[0-9][^"]*')")

site=${1:-$built/site}
mkdir -p "$site"
cp "$here"/*.js "$here/page.css" "$here/../icon.png" "$miniquad/js/gl.js" "$site"
cp "$built/$target/web/tangency.wasm" "$site"
cat "$here/../../LICENSE" "$here/../fonts/LICENSES.txt" "$miniquad/LICENSE-MIT" >"$site/LICENSES.txt"
cksum <"$site/tangency.wasm" | {
    read -r checksum size
    sed "s/@CHECKSUM@/$checksum/; s/@SIZE@/$size/" "$here/index.html" >"$site/index.html"
}
echo "The site is in $site. Any web host can serve that folder as it is."
