#!/usr/bin/env bash
# The inputs come through the environment, so that no shell ever interprets them.
set -eo pipefail

paths=()
while IFS= read -r path; do
  [ -z "$path" ] || paths+=("$path")
done <<<"$INPUT_PATHS"
read -r -a options <<<"${INPUT_OPTIONS//$'\n'/ }"

exec kubeargs check --format github "${options[@]}" -- "${paths[@]:-.}"
