// What the fuzz targets share. Each is a libFuzzer entry point; replay.c runs one without
// libFuzzer.
#ifndef FUZZ_H
#define FUZZ_H

#include <swivel/swivel.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// Aborts, with the last error, unless it holds.
#define REQUIRE(holds) ((holds) ? (void)0 : fuzz_fail(#holds, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *text, const char *file, int line);

/// It refuses any one block over 64 MB, so that an input that asks for much gets an error.
extern const sw_allocator fuzz_heap;

/// In metres, with Y up. `choice` picks among the providers that were found; 0 is grid.
sw_world *fuzz_world(uint32_t choice);
const char *fuzz_provider(uint32_t choice);

/// Reads, draws and queries everything, and requires finite answers.
void fuzz_inspect(const sw_world *world);

/// Steps a world that came from an input, inspects it, and takes it apart.
void fuzz_exercise(sw_world *world);

/// A copy, to be freed, with the size and checksum of a sound envelope, so that a mutation reaches
/// the readers behind them.
uint8_t *fuzz_sealed_copy(const uint8_t *data, size_t size);

#endif
