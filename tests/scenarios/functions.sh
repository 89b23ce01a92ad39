# shellcheck shell=bash
set -eu

kubeargs() { "$KUBEARGS" "$@"; }

fail() {
  echo "$*" >&2
  cat output >&2
  exit 1
}

status() {
  local expected=$1 actual=0
  shift
  "$@" >output 2>&1 || actual=$?
  [[ $actual =~ ^($expected)$ ]] || fail "exit status $actual from: $*"
}

has() { grep -qiE -e "$1" output || fail "the output lacks: $1"; }

lacks() { ! grep -qiE -e "$1" output || fail "the output has: $1"; }
