#!/usr/bin/env bash
# Puts each fuzz target into $OUT, with its seeds and options. Run it from the repository's root.
set -euo pipefail

seeds="$(mktemp -d)"
# The image sets flags for instrumented code, with which xtask itself cannot be linked.
env -u RUSTFLAGS -u CARGO_BUILD_TARGET cargo xtask fuzz --export-seeds "$seeds"
cargo fuzz build --release --debug-assertions --sanitizer "${FUZZ_SANITIZER:-address}"

built="target/$(rustc --print host-tuple)/release"
for folder in "$seeds"/*; do
    target="$(basename "$folder")"
    cp "$built/$target" "$OUT/"
    python3 -m zipfile --create "$OUT/${target}_seed_corpus.zip" "$folder"
    printf '[libfuzzer]\nmax_len = 65536\ntimeout = 25\n' >"$OUT/$target.options"
done
