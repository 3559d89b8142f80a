#!/usr/bin/env bash
# Times one batch, and one pair of 25 words, through Rust and each binding: bindings.sh PREFIX BITEXT [MODEL]
# PREFIX is an install of this checkout, and BITEXT has lines of "source ||| target".
set -euo pipefail
prefix=$(realpath "${1:?usage: bindings.sh PREFIX BITEXT [MODEL]}") model=${3:-sentence-transformers/LaBSE}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
head -n 100 "$2" >"$work/batch"
awk -F ' [|][|][|] ' 'split($1, words, " ") == 25 { print; exit }' "$2" >"$work/pair"
cd "$(dirname "$0")/.."
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib

cmake -S bindings/cpp -B "$work/cpp" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Release >/dev/null
cmake --build "$work/cpp" --target align_batch >/dev/null
go build -C bindings/go -o "$work/go" ./examples/benchmark
mvn -q -f bindings/java -DskipTests -Dbli.prefix="$prefix" package
python3 -m venv "$work/python"
"$work/python/bin/pip" install -q .

through_rust() { cargo bench --quiet --bench align_batch -- "$@"; }
through_cpp() { "$work/cpp/align_batch" "$@"; }
through_java() { java -cp bindings/java/target/bli-*.jar bindings/java/bench/AlignBenchmark.java "$@"; }
through_go() { "$work/go" "$@"; }
through_python() { "$work/python/bin/python" benches/align_batch.py "$@"; }
for language in rust cpp java go python; do
  echo "$language: batch $("through_$language" "$model" "$work/batch" 7) ms, pair $("through_$language" "$model" "$work/pair" 101) ms"
done
