# shellcheck shell=bash
set -eu
PATH=$KUBEARGS_FOLDER:$PATH

fail() {
  echo "$*" >&2
  cat all >&2
  exit 1
}

status() {
  local expected=$1 actual=0
  shift
  "$@" >out 2>err || actual=$?
  cat out err >all
  [[ $actual =~ ^($expected)$ ]] || fail "exit status $actual from: $*"
}

has() { grep -qiE -e "$1" "${2:-all}" || fail "${2:-the output} lacks: $1"; }

lacks() { ! grep -qiE -e "$1" "${2:-all}" || fail "${2:-the output} has: $1"; }

report() {
  python3 -c 'import json, sys; r = json.load(open("out")); sys.exit(not eval(sys.argv[1]))' "$1" || fail "not true: $1"
}
