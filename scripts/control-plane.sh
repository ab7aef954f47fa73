#!/bin/sh
# Installs etcd and Kubernetes from conda-forge in build/control-plane, for tests and benchmarks.
set -eu

prefix="$(cd "$(dirname "$0")/.." && pwd)/build/control-plane"
[ ! -x "$prefix/bin/kube-scheduler" ] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "Install micromamba first: the tests of placement need it to fetch kube-scheduler." >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
  etcd kubernetes-server=1.34.3 kubernetes-client=1.34.3
