# shellcheck shell=bash
# What every script begins with: strict mode, the top of the checkout, and its tools on PATH.
set -euo pipefail

# Help is the comment at the top of the running script.
if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  sed -n '2,/^# shellcheck/{/^# shellcheck/d;s/^# \?//p}' "$0"
  exit
fi

cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH:$PWD/.tools/bin"

say() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 1
}

have() { command -v "$1" > /dev/null; }

# configure PRESET [-DNAME=VALUE...]: sets $build to the preset's folder, or to $BERTH_BUILD_DIR.
configure() {
  local preset=$1
  shift
  build=build-$preset
  [[ $preset != release ]] || build=build
  build=${BERTH_BUILD_DIR:-$build}
  cmake --preset "$preset" -B "$build" --log-level=WARNING "$@" > /dev/null
}

# build_targets TARGET...: one compiler a core, since each takes up to 1 GiB.
build_targets() {
  say "Building in $build"
  ninja -C "$build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}
