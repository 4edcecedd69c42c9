#!/usr/bin/env bash
# Installs what is missing, builds Release into build/, and runs every test. Arguments go to ctest.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$checkout/tools/packages.sh"

install_packages "${BUILD_PACKAGES[@]}" python3
build_release "$checkout" all
exec ctest --test-dir "$checkout/build" --parallel "$(core_count)" --output-on-failure \
    --no-tests=error "$@"
