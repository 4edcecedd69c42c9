#!/usr/bin/env bash
# Installs what is missing, builds Release into build/, and runs `swivel ARGS`: by default
# `swivel compare`. Only the command's results reach standard output.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$checkout/tools/packages.sh"

install_packages "${BUILD_PACKAGES[@]}"
build_release "$checkout" swivel_command
exec "$checkout/build/bin/swivel" "${@:-compare}"
