#!/bin/sh
# Installs whichever Debian or Ubuntu packages are missing for: build, llvm, python, lint or check.
set -eu

case "$1" in
  build) packages="g++ cmake ninja-build libcli11-dev libeigen3-dev libfmt-dev libgmock-dev
    libgtest-dev librandom123-dev libtbb-dev libtomlplusplus-dev libxbyak-dev libxxhash-dev
    libgmp-dev nlohmann-json3-dev robin-map-dev libopenmpi-dev openmpi-bin libsimdjson-dev
    libyaml-dev" ;;
  llvm) packages="clang-19 llvm-19-dev" ;;
  python) packages="python3 python3-dev python3-venv" ;;
  lint) packages="clang-19 clang-22 clang-format-19 clang-tidy-22 clang-tools-22" ;;
  check) packages="csmith libcsmith-dev lld-19 qemu-user libc6-dev-armhf-cross libc6-dev-arm64-cross
    libc6-dev-riscv64-cross libgcc-12-dev-armhf-cross libgcc-12-dev-arm64-cross
    libgcc-12-dev-riscv64-cross" ;;
  *) echo "usage: $0 build|llvm|python|lint|check" >&2; exit 2 ;;
esac

if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here, so see that you have the likes of:" $packages >&2
  exit 0
fi

missing=""
for package in $packages; do
  if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
    missing="$missing $package"
  fi
done
[ -n "$missing" ] || exit 0

echo "Installing$missing"
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
