#!/usr/bin/env bash
# Installs the binary of the release that the action is pinned to. Any other ref is built from source.
set -euo pipefail

folder=$RUNNER_TEMP/kubeargs
mkdir -p "$folder/bin"
echo "$folder/bin" >>"$GITHUB_PATH"

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac

if [[ -z $target || ! $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
  echo "There is no released binary for this ref and runner, so kubeargs is built with cargo."
  exec cargo install --locked --path "$GITHUB_ACTION_PATH/crates/cli" --root "$folder"
fi

cd "$folder"
archive=kubeargs-$REF-$target.tar.gz
for file in "$archive" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --remote-name \
    "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$file"
done
# macOS has only `shasum`.
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
grep -F " $archive" SHA256SUMS | "${sum[@]}" -c -
tar -xzf "$archive" -C bin
