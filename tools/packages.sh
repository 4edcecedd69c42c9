# shellcheck shell=bash
# What the scripts share: installing packages, and building. Source it; it writes to standard error.

readonly BUILD_PACKAGES=(build-essential cmake pkg-config check libbox2d-dev libchipmunk-dev
    libjansson-dev libexpat1-dev zlib1g-dev libzstd-dev libsdl2-dev)

# Installs those of the given Debian packages that are missing. Elsewhere it says what is needed.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Swivel needs these, by their" \
            "Debian names: $*" >&2
        return 0
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists at hand." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

core_count() {
    getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2
}

# build_release CHECKOUT TARGET: builds into CHECKOUT/build, with the compiler's chatter left out.
build_release() {
    cmake -S "$1" -B "$1/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_RULE_MESSAGES=OFF \
        --no-warn-unused-cli |
        { grep '^-- Swivel' || true; } >&2
    echo "Building into $1/build" >&2
    cmake --build "$1/build" --target "$2" --parallel "$(core_count)" >&2
}
