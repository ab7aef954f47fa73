#!/bin/sh
# Formats all code. With --check, it only says what it would change.
set -eu

find bench examples include python src tests -name '*.[ch]pp' -o -name '*.cuh' |
  xargs clang-format-19 $([ "${1-}" = --check ] && echo --dry-run --Werror || echo -i)
build/venv/bin/ruff format --quiet "$@"
