#!/bin/sh
# Every warning is an error.
set -eu

scripts/format.sh --check
build/venv/bin/ruff check --quiet
build/venv/bin/mypy
scripts/tidy.sh -checks='-clang-analyzer-*' # It would treble the time, so make check runs it.
