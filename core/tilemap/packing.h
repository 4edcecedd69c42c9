// Private to `core/tilemap`: cells as bytes.
#ifndef SWI_PACKING_H
#define SWI_PACKING_H

#include "tilemap/cells.h"

// ---- As in saves and recordings, and so in users' files ----

void swi_put_cell(swi_writer *writer, sw_cell cell);
sw_cell swi_get_cell(swi_reader *reader);

/// Two bytes each.
void swi_put_kinds(swi_writer *writer, const uint16_t *kinds, size_t count);
void swi_get_kinds(swi_reader *reader, uint16_t *kinds, size_t count);

// ---- Packed, as only snapshots hold them ----

void swi_pack_chunks(swi_writer *writer, const swi_chunk *chunks, uint32_t count);

/// Fails the reader if a chunk is empty, or lies where no cell can.
void swi_unpack_chunks(swi_reader *reader, swi_chunk *chunks, uint32_t count);

#endif
