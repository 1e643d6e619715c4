name: Rust
description: Installs the one toolchain that every job uses, and restores the built dependencies.

runs:
  using: composite
  steps:
    # Clippy's warnings fail the checks, and a new release of it brings new ones.
    - shell: bash
      env:
        TOOLCHAIN: 1.95.0
      run: |
        rustup toolchain install "$TOOLCHAIN" --profile minimal --component clippy,rustfmt
        echo "RUSTUP_TOOLCHAIN=$TOOLCHAIN" >>"$GITHUB_ENV"
    - uses: Swatinem/rust-cache@v2
