#include "contact/verdicts.h"

static uint64_t key_of(const swi_verdict *verdict)
{
    return swi_pair_key(verdict->encounter.contact.shape_a, verdict->encounter.contact.shape_b);
}

static void append(swi_verdicts *table, swi_verdict verdict)
{
    uint32_t last = swi_map_get(&table->first, key_of(&verdict));
    if (last == SWI_NONE) {
        swi_map_put(&table->first, key_of(&verdict), table->all.count);
    } else {
        while (table->all.items[last].next != SWI_NONE) {
            last = table->all.items[last].next;
        }
        table->all.items[last].next = table->all.count;
    }
    verdict.next = SWI_NONE;
    SWI_PUSH(table->all, verdict);
}

sw_result swi_verdicts_add(const sw_allocator *heap, swi_verdicts *table, swi_verdict verdict)
{
    SWI_TRY(SWI_RESERVE_MORE(heap, table->all, 1));
    SWI_TRY(swi_map_reserve(heap, &table->first, (size_t)table->first.count + 1));
    append(table, verdict);
    return SW_OK;
}

swi_verdict *swi_verdicts_find(const swi_verdicts *table, uint32_t shape_a, uint32_t shape_b,
                               sw_cell cell)
{
    for (uint32_t i = swi_verdicts_first(table, shape_a, shape_b); i != SWI_NONE;
         i = table->all.items[i].next) {
        sw_cell own = table->all.items[i].encounter.cell;
        if (own.column == cell.column && own.row == cell.row) {
            return &table->all.items[i];
        }
    }
    return NULL;
}

void swi_verdicts_keep(swi_verdicts *table, uint32_t flag)
{
    uint32_t had = table->all.count;
    if (had == 0) {
        return;
    }
    swi_map_clear(&table->first);
    table->all.count = 0;
    for (uint32_t i = 0; i < had; i++) {
        if (table->all.items[i].flags & flag) {
            append(table, table->all.items[i]);
        }
    }
}

void swi_verdicts_free(const sw_allocator *heap, swi_verdicts *table)
{
    SWI_FREE(heap, table->all);
    swi_map_free(heap, &table->first);
}

bool swi_verdict_is_current(const sw_world *world, const swi_verdict *verdict)
{
    uint32_t a = verdict->encounter.contact.shape_a, b = verdict->encounter.contact.shape_b;
    return swi_is_live_shape(world, a) && swi_is_live_shape(world, b) &&
           swi_shape_at(world, a)->generation == verdict->generations[0] &&
           swi_shape_at(world, b)->generation == verdict->generations[1];
}

static bool is_veto(const sw_world *world, const swi_verdict *verdict)
{
    return verdict && (verdict->flags & SWI_VETOED) && swi_verdict_is_current(world, verdict);
}

bool swi_is_vetoed(const sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    const swi_verdicts *table = swi_verdicts_of(world);
    if (!table) {
        return false;
    }
    for (uint32_t i = swi_verdicts_first(table, shape_a, shape_b); i != SWI_NONE;
         i = table->all.items[i].next) {
        if (is_veto(world, &table->all.items[i])) {
            return true;
        }
    }
    return false;
}

bool swi_is_vetoed_at(const sw_world *world, uint32_t shape_a, uint32_t shape_b, sw_cell cell)
{
    const swi_verdicts *table = swi_verdicts_of(world);
    return table && is_veto(world, swi_verdicts_find(table, shape_a, shape_b, cell));
}
