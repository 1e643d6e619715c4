FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/opproof
WORKDIR $SRC/opproof
COPY ci/clusterfuzzlite/build.sh $SRC/
