# shellcheck shell=bash
set -eu
PATH=$KUBEARGS_FOLDER:$PATH
# shellcheck source=repository.sh
. "$(dirname "${BASH_SOURCE[0]}")/repository.sh"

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

# Prints the text of the link in `out`, and writes all that it holds to `link.json`.
unlink_text() {
  python3 -c 'import base64, json, sys, zlib
packed = open("out").read().strip().split("#v1.")[1]
link = json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "==")))
json.dump(link, open("link.json", "w"))
sys.stdout.write(link["text"])'
}

verdict() {
  kubeargs render "$@" --format json | python3 -c 'import json, sys
r = json.load(sys.stdin)
print([(d["code"], d["line"]) for d in r["diagnostics"] if d["severity"] == "error"], [c["args"] for c in r["commands"]])'
}

hides() {
  local secret=$1 format
  shift
  status 0 kubeargs link "$@" --base-url x
  lacks "$secret" err
  unlink_text >shared
  lacks "$secret" link.json
  for format in text json sarif github; do
    status '0|1' kubeargs check "$@" --format $format
    lacks "$secret"
  done
}

same_for_recipient() {
  status 0 kubeargs link "$1" --base-url x
  unlink_text >shared
  [ "$(verdict "$1")" = "$(verdict shared)" ] || fail "the recipient sees other errors or flags"
}
