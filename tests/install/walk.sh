#!/usr/bin/env bash
# walk.sh BUILD LIBDIR: what a new user does. Installs, moves the install, builds a game against it
# with CMake and with pkg-config, and then creates, builds and checks a provider.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$1 libdir=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset SWIVEL_PLUGIN_PATH CMAKE_PREFIX_PATH

cmake --install "$build" --prefix first >/dev/null
mv first moved
prefix=$work/moved
if grep -rIl -e "$build" -e "${here%/tests/install}" -e "$work/first" "$prefix"; then
    echo "these installed files hold a path of the build" && exit 1
fi
if ldd "$prefix/bin/swivel" | grep -F "$build"; then
    echo "the installed command still uses the build tree" && exit 1
fi
"$prefix/bin/swivel" providers | grep -F "$prefix/$libdir/swivel/grid"

echo "== a game, with CMake"
cp -r "$here/game" game
cmake -S game -B game/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build game/build >/dev/null
game/build/game
game/build/static_game

echo "== a game, with pkg-config"
read -ra flags <<<"$(PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig pkg-config --cflags --libs swivel-assets)"
cc -DWITH_ASSETS game/main.c "${flags[@]}" -Wl,-rpath,"$prefix/$libdir" -o plain_game
./plain_game

echo "== a provider"
"$prefix/bin/swivel" new boxes
cmake -S boxes -B boxes/build >/dev/null
cmake --build boxes/build >/dev/null
"$prefix/bin/swivel" check boxes/build/boxes.so | tail -n 1
export SWIVEL_PLUGIN_PATH=$work/boxes/build
"$prefix/bin/swivel" compare "$prefix/share/swivel/scenes/boxes.json" --providers boxes,grid
if [ -x "$build/bin/bomberlike" ]; then
    "$build/bin/bomberlike" --headless --provider boxes --ticks 300
fi
