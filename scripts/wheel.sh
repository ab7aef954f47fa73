#!/bin/sh
# Leaves a wheel in the folder $1, with copies of the libraries that a bare machine lacks.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/tools"
export PATH="$work/tools/bin:$PATH"
pip install --quiet auditwheel patchelf
pip wheel --quiet --no-deps --wheel-dir "$work" --config-settings build-dir=build/wheel .
auditwheel repair --wheel-dir "$1" "$work"/*.whl
