#!/usr/bin/env bash
# Prints the figures of docs/quality.md, which describes the data folder: quality.sh DATA [PART]...
# The parts are the functions below whose names start with part_.
# BLI names the command. FLAGS are added to every call that opens a model, for example "--precision f32".
set -euo pipefail
data=${1:?usage: quality.sh DATA [PART]...}
shift
bli=${BLI:-$(dirname "$0")/../target/release/bli}
read -ra flags <<<"${FLAGS:-}"
work=$(mktemp -d)
# PIECES can name a work folder that outlasts the run.
kept=(--work-dir "${PIECES:-$work/pieces}")
trap 'rm -rf "$work"' EXIT

run() { "$bli" "$@" --quiet "${flags[@]}"; }
# Scores standard input: report LABEL KIND GOLD
report() { printf '%-44s %s\n' "$1" "$("$bli" eval "$2" "$3" -)"; }

part_align() {
  for method in context mlp argmax itermax; do
    for set in en-fr ro-en en-hi zh-en en-{hu,it,nl,ru}-dev; do
      run align "$data/align/$set/text.txt" --method $method | report "$method $set" align "$data/align/$set/gold.txt"
    done
  done
}

part_fast-align() {
  local news=$data/parallel/news.de-en gold=$data/align/de-en-bicici
  for side in de en; do
    gzip -dc "$news/$side.txt.gz" >"$work/news.$side"
    perl -CSD -lpe '$_ = join " ", lc =~ /\w+|[^\w\s]/g' "$work/news.$side" >"$work/tokens.$side"
  done
  paste "$work"/tokens.{de,en} | sed 's/\t/ ||| /' | cat "$gold/text.txt" - | run align - --method fast-align >"$work/links"
  head -n "$(wc -l <"$gold/gold.txt")" "$work/links" | report "fast-align de-en-bicici" align "$gold/gold.txt"
  run lexicon "$work"/news.{de,en} --aligner fast-align | report "fast-align lexicon news.de-en" lexicon "$news/test.tsv"
}

# A corpus's source and target file.
sides_of() { printf '%s\n' "$data/comparable/$1/${1%%-*}.txt" "$data/comparable/$1/$(cut -d- -f2 <<<"$1").txt"; }

# A third column of the gold groups near-duplicates: any pair of a group is right, and one is enough to find it.
mining_f1() {
  awk -F'\t' 'NR == FNR { group[$1, $2] = NF > 2 ? $3 : FNR; groups += !seen[group[$1, $2]]++; next }
    { kept++ } ($4, $5) in group { right++; found += !hit[group[$4, $5]]++ }
    END { p = right / (kept ? kept : 1); r = found / groups; printf "f1=%.1f\n", p ? 200 * p * r / (p + r) : 0 }' "$1" -
}

part_mine() {
  for corpus in de-en de-en-sparse de-en-untidy de-en-paraphrases dsb-de; do
    local gold=$data/comparable/$corpus/pairs.tsv sides
    mapfile -t sides < <(sides_of $corpus)
    printf '%-44s %s\n' "mine $corpus" "$(run mine "${sides[@]}" --line-numbers "${kept[@]}" | mining_f1 "$gold")"
    [ $corpus != de-en-paraphrases ] || continue
    for column in 1 2; do
      awk -v column=$column 'NR == FNR { true_pair[$column]; next } !(FNR in true_pair)' \
        "$gold" "${sides[column - 1]}" >"$work/unrelated.$column"
    done
    printf '%-44s pairs=%s\n' "mine $corpus without its translations" "$(run mine "$work"/unrelated.{1,2} "${kept[@]}" | wc -l)"
  done
}

# The share of the entries in each band of 0.2 that the gold lists: calibration GOLD LEXICON
calibration() {
  perl -CSD -F'\t' -lane 'if (@ARGV) { $source{$F[0]} = $gold{"@F"} = 1; next } next unless $source{lc $F[0]};
    $band = $F[2] < 1 ? int 5 * $F[2] : 4; $all[$band]++; $right[$band] += $gold{lc "@F[0, 1]"};
    END { print "bands=", join ",", map { $all[$_] ? sprintf "%.2f", $right[$_] / $all[$_] : "-" } 0 .. 4 }' "$1" "$2"
}

# Induces a lexicon and scores it on both test sets: induced LABEL GOLD_FOLDER ARGUMENT...
induced() {
  run induce "${@:3}" "${kept[@]}" -o "$work/lexicon"
  for words in test all-test; do
    echo "$(report "$1, $words" lexicon "$2/$words.tsv" <"$work/lexicon") $(calibration "$2/$words.tsv" "$work/lexicon")"
  done
}

part_lexicon() {
  local gold=$data/comparable/de-en
  for corpus in de-en de-en-sparse; do
    local sides=("$data/comparable/$corpus"/{de,en}.txt)
    induced "$corpus" "$gold" "${sides[@]}"
    induced "$corpus with seed.tsv" "$gold" "${sides[@]}" --seed-lexicon "$gold/seed.tsv"
    induced "$corpus, linked only" "$gold" "${sides[@]}" --min-count 1
  done
}

part_paper() {
  local gold=$data/comparable/de-en
  for corpus in de-en de-en-sparse; do
    local paper=("$data/comparable/$corpus"/{de,en}.txt --preset paper)
    induced "$corpus paper" "$gold" "${paper[@]}"
    for threshold in 1 1.06 1.15 1.2; do
      induced "$corpus paper over $threshold" "$gold" "${paper[@]}" --threshold $threshold --keep 1
    done
  done
}

part_captions() {
  local captions=$data/monolingual/captions
  induced captions "$captions" "$captions"/{de,en}.txt.gz
  induced "captions with seed.tsv" "$captions" "$captions"/{de,en}.txt.gz --seed-lexicon "$captions/seed.tsv"
  induced "news and captions" "$data/comparable/de-en" "$data/comparable/de-en/de.txt" "$captions/en.txt.gz"
}

# Eight bits make the translator twice as fast.
part_generate() {
  local gold=$data/comparable/de-en
  local sparse=("$data/comparable/de-en-sparse"/{de,en}.txt --source-lang de --target-lang en --precision int8)
  for method in generate both; do
    local translating=("${sparse[@]}" --method "$method" --translator google-t5/t5-small)
    induced "$method" "$gold" "${translating[@]}"
    induced "$method with seed.tsv" "$gold" "${translating[@]}" --seed-lexicon "$gold/seed.tsv"
  done
}

part_vectors() {
  local given=$data/vectors/es-en captions=$data/monolingual/captions
  for seed in "$given/seed.tsv" ""; do
    run vectors map "$given"/{es,en}.vec.gz "$work"/{es,en}.vec ${seed:+--seed-lexicon "$seed"}
    run vectors lexicon "$work"/{es,en}.vec | report "vectors map es-en${seed:+ with seed.tsv}" lexicon "$given/test.tsv"
  done
  for method in "map --random-seed "{0..7} joint "joint --joint-method sentid"; do
    run induce "$captions"/{de,en}.txt.gz --method $method | report "captions $method" lexicon "$captions/test.tsv"
  done
}

[ $# -gt 0 ] || set -- align fast-align mine lexicon paper captions generate vectors
for part; do "part_$part"; done
