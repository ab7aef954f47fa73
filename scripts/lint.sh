#!/bin/sh
# Every warning is an error. clang-tidy also shows that clang compiles everything.
set -eu

scripts/format.sh --check
build/venv/bin/ruff check --quiet
build/venv/bin/mypy
run-clang-tidy-19 -quiet -p build -j "$(nproc)" "^$PWD/(bench|examples|src|tests)/.*\.cpp$" \
  >build/clang-tidy.log 2>&1 || {
  grep -v -e 'warnings\? generated' -e '^\[' -e '^$' build/clang-tidy.log
  exit 1
}
echo "clang-tidy: no warnings"
