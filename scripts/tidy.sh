#!/bin/sh
# clang-tidy on all code, with any arguments passed on. It also shows that clang compiles everything.
# Version 22 is the first that passes over system headers, which makes it three times as fast.
set -eu

nice python3 scripts/tidy_database.py
nice run-clang-tidy-22 -quiet -p build/tidy -j "$(nproc)" "$@" "^$PWD/(bench|examples|python|src|tests)/.*\.cpp$" \
  >build/clang-tidy.log 2>&1 || {
  grep -v -e 'warnings\? generated' -e '^\[' -e '^$' build/clang-tidy.log
  exit 1
}
echo "clang-tidy: no warnings"
