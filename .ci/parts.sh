# shellcheck shell=bash
# The parts of .ci/run. Each builds under build-ci/, but for the README's own test command.

readonly WORK=$PWD/build-ci
JOBS=$(core_count)
readonly UNOPTIMIZED="-O0 -g -fdebug-prefix-map=$PWD=."
readonly CORE_ONLY=(-DSWIVEL_BUILD_TOOLS=OFF -DSWIVEL_BUILD_EXAMPLES=OFF -DSWIVEL_INSTALL=OFF)

sources() {
    git ls-files '*.c' '*.h' '*.cpp' ':!tests/compatibility/v1'
}

# configure NAME FLAGS [CMAKE_ARGUMENT...]
configure() {
    cmake -S . -B "$WORK/$1" -G Ninja --log-level=WARNING --no-warn-unused-cli -DCMAKE_BUILD_TYPE=None \
        -DSWIVEL_WERROR=ON -DCMAKE_C_FLAGS="$2" -DCMAKE_CXX_FLAGS="$2" "${@:3}" >/dev/null
}

# build NAME TARGET...
build() {
    ninja -C "$WORK/$1" -j "$JOBS" --quiet "${@:2}"
}

with_clang() {
    CC=clang CXX=clang++ "$@"
}

run_tests() {
    ctest --test-dir "$WORK/$1" --parallel "$JOBS" --output-on-failure --no-tests=error "${@:2}"
}

check_format() {
    sources | xargs clang-format --dry-run -Werror
    git ls-files '*.py' | xargs -r mypy --strict --cache-dir "$WORK/mypy"
}

# Also the type check with GCC; the sanitizers' build is the one with Clang.
check_tests() {
    cmake -S . -B build -G Ninja --log-level=WARNING -DSWIVEL_WERROR=ON \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null 2>&1 ||
        cmake -S . -B build -DSWIVEL_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
    tools/test.sh
}

check_packages() {
    cpack --config build/CPackConfig.cmake -B "$WORK/packages" >/dev/null
    dpkg-deb --contents "$WORK"/packages/swivel_*.deb | grep -F ./usr/lib/swivel/grid.so
    tar -tzf "$WORK"/packages/swivel-*.tar.gz | grep -E '/bin/swivel$'
}

check_layers() {
    .ci/layers.py
}

check_tidy() {
    .ci/tidy.py build "$JOBS"
}

check_sanitizers() {
    local flags="-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all"
    # Two checks need the C++ runtime, which a C program that loads box2d2 does not have.
    with_clang configure sanitizers "$flags" -DCMAKE_CXX_FLAGS="$flags -fno-sanitize=vptr,function"
    build sanitizers all
    run_tests sanitizers
}

check_threads() {
    local tests=(many_worlds query platform grid short_paths)
    with_clang configure threads "-O1 -gline-tables-only -fsanitize=thread" "${CORE_ONLY[@]}"
    build threads "${tests[@]/#/test_}" swivel_checksums
    export TSAN_OPTIONS=halt_on_error=1
    # ThreadSanitizer cannot start under the widest address randomisation of recent kernels.
    local fixed=(setarch -R)
    "${fixed[@]}" true 2>/dev/null || fixed=(env)
    "${fixed[@]}" "$WORK/threads/tests/bin/test_many_worlds"
    "${fixed[@]}" "$WORK/threads/tests/bin/test_platform"
    "${fixed[@]}" "$WORK/threads/tests/bin/test_short_paths"
    CK_RUN_CASE=threads "${fixed[@]}" "$WORK/threads/tests/bin/test_query"
    CK_RUN_CASE=threads "${fixed[@]}" "$WORK/threads/tests/bin/test_grid"
}

# Each build must give the checksums in tests/determinism.
check_determinism() {
    local compiler level name
    for compiler in gcc clang; do
        for level in "$UNOPTIMIZED" "-O3 -march=native"; do
            name=$compiler${level%% *}
            CC=$compiler configure "$name" "$level" "${CORE_ONLY[@]}"
            build "$name" swivel_checksums
            if objdump -d "$WORK/$name"/lib/{libswivel.so,swivel/grid.so} | grep -E 'vfn?m(add|sub)'; then
                echo "$name fused a multiply and an add, which the pinned games may not show"
                return 1
            fi
            # Unoptimised code is slow, so it takes one path; the other builds take all three.
            run_tests "$name" -R "^same_bits$([[ $name != *O0 ]] || echo _widest)"
        done
    done
    if [ "$(uname -m)" != x86_64 ]; then
        echo "skipped: the AArch64 cross build, which needs an x86-64 machine"
        return
    fi
    install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    configure aarch64 -O2 "${CORE_ONLY[@]}" --toolchain cmake/toolchains/aarch64.cmake
    build aarch64 swivel_checksums test_compatibility test_compatibility_of_programs
    run_tests aarch64 -R '^(same_bits|compatibility)'
}

check_windows() {
    install_packages gcc-mingw-w64-x86-64-win32 wine wine64
    configure windows -O1 -DSWIVEL_BUILD_EXAMPLES=OFF --toolchain cmake/toolchains/mingw.cmake
    build windows all
    cmake -S plugins/template -B "$WORK/windows-template" -G Ninja --log-level=WARNING \
        --toolchain "$PWD/cmake/toolchains/mingw.cmake" \
        -Dswivel_DIR="$WORK/windows/lib/cmake/swivel" >/dev/null
    build windows-template all

    export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml="
    if ! timeout 180 wine wineboot --init >/dev/null 2>&1; then
        echo "skipped: the Windows tests, since Wine does not run on this machine"
        return
    fi
    # A server that a test started would hold that test's output open.
    wineserver --wait
    wineserver --persistent=60 >/dev/null 2>&1
    wine cmd /c exit >/dev/null 2>&1
    run_tests windows --timeout 300
    wineserver --kill || true
}

check_embedding() {
    local how
    for how in "-DSWIVEL_SOURCE=$PWD" "-DSWIVEL_URL=file://$PWD"; do
        rm -rf "$WORK/parent"
        # With a C compiler alone: no pkg-config, and no engine.
        cmake -S tests/install/parent -B "$WORK/parent" -G Ninja --log-level=WARNING "$how" \
            --no-warn-unused-cli -DSWIVEL_TAG="$(git rev-parse HEAD)" -DCMAKE_CXX_COMPILER=NOTFOUND \
            -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_DISABLE_FIND_PACKAGE_Box2D3=ON \
            -DSWIVEL_CHIPMUNK_LIBRARY=OFF >/dev/null
        build parent game
        "$WORK/parent/game"
    done
}

check_abi() {
    if [ "$(uname -m)" != x86_64 ]; then
        echo "skipped: the ABI is recorded for x86-64"
        return
    fi
    local library
    CC=gcc configure gcc-O0 "$UNOPTIMIZED" "${CORE_ONLY[@]}"
    build gcc-O0 swivel_assets
    mkdir -p "$WORK/abi"
    for library in libswivel libswivel_assets; do
        abidw --headers-dir include/swivel --drop-private-types --drop-undefined-syms \
            --no-corpus-path --no-comp-dir-path --no-show-locs --no-parameter-names \
            --type-id-style hash --suppressions tests/compatibility/abi/opaque.suppressions \
            "$WORK/gcc-O0/lib/$library.so" >"$WORK/abi/$library.abi"
        abidiff --no-added-syms "tests/compatibility/abi/$library.abi" "$WORK/abi/$library.abi"
    done
}
