// Rolling resistance, which Chipmunk lacks. It is a row on the relative spin of two bodies that
// touch, bounded by their normal impulse as friction is.
//
// All such rows belong to one constraint. That is in the space's list only during a substep, and in
// no body's list, so it neither joins islands nor shows to a game.
#include "backend.h"

// The torque that one unit of normal force allows.
static cpFloat lever_of(const sw_backend *backend, const shape *a, const shape *b)
{
    float resistance = swg_max(a->rolling_resistance, b->rolling_resistance);
    if (resistance == 0) {
        return 0;
    }
    return resistance * swg_max(primitive_of(backend, a)->radius, primitive_of(backend, b)->radius);
}

static cpFloat max_impulse_of(const rolling_row *row)
{
    return row->lever * normal_impulse(row->arbiter);
}

// Which of a pair's shapes is the arbiter's first may change, so the row goes by their ids.
static rolling_row make_row(const cpArbiter *arbiter, cpFloat lever)
{
    uint32_t id_a = shape_of(arbiter->a)->id;
    uint32_t id_b = shape_of(arbiter->b)->id;
    return (rolling_row){.arbiter = arbiter,
                         .a = id_a < id_b ? arbiter->body_a : arbiter->body_b,
                         .b = id_a < id_b ? arbiter->body_b : arbiter->body_a,
                         .key = swi_pair_key(id_a, id_b),
                         .lever = lever,
                         .mass = 1 / (arbiter->body_a->i_inv + arbiter->body_b->i_inv)};
}

// Replaces the rows of the last substep, and takes over their impulses. Without that warm start, a
// ball would creep down a slope that should hold it.
static sw_result find_rows(sw_backend *backend)
{
    const sw_allocator *heap = &backend->base.heap;
    const cpArray *arbiters = backend->space->arbiters;
    rolling *all = &backend->rolling;
    rolling_rows old = all->rows;
    all->rows = all->old_rows;
    all->old_rows = old;
    all->rows.count = 0;
    swi_map_clear(&all->old_indices);
    SWI_TRY(swi_map_reserve(heap, &all->old_indices, old.count));
    for (uint32_t i = 0; i < old.count; i++) {
        swi_map_put(&all->old_indices, old.items[i].key, i);
    }
    for (int i = 0; i < arbiters->num; i++) {
        const cpArbiter *arbiter = arbiters->arr[i];
        const shape *a = shape_of(arbiter->a);
        const shape *b = shape_of(arbiter->b);
        cpFloat lever = a && b ? lever_of(backend, a, b) : 0;
        if (lever > 0 && arbiter->body_a->i_inv + arbiter->body_b->i_inv > 0) {
            rolling_row row = make_row(arbiter, lever);
            uint32_t index = swi_map_get(&all->old_indices, row.key);
            row.impulse = index == SWI_NONE ? 0 : old.items[index].impulse;
            SWI_TRY(SWI_APPEND(heap, all->rows, row));
        }
    }
    return SW_OK;
}

static void prepare(cpConstraint *native, cpFloat dt)
{
    (void)dt;
    sw_backend *backend = native->userData;
    if (find_rows(backend) != SW_OK) {
        backend->base.out_of_memory = true;
    }
}

// Makes `impulse`, within the row's bounds, the total that it has applied.
static void set_impulse(rolling_row *row, cpFloat applied, cpFloat impulse)
{
    cpFloat most = max_impulse_of(row);
    row->impulse = cpfclamp(impulse, -most, most);
    row->a->w -= (row->impulse - applied) * row->a->i_inv;
    row->b->w += (row->impulse - applied) * row->b->i_inv;
}

static void warm_start(cpConstraint *native, cpFloat scale)
{
    const rolling_rows *rows = &((rolling *)native)->rows;
    for (uint32_t i = 0; i < rows->count; i++) {
        set_impulse(&rows->items[i], 0, rows->items[i].impulse * scale);
    }
}

static void solve(cpConstraint *native, cpFloat dt)
{
    (void)dt;
    const rolling_rows *rows = &((rolling *)native)->rows;
    for (uint32_t i = 0; i < rows->count; i++) {
        rolling_row *row = &rows->items[i];
        set_impulse(row, row->impulse, row->impulse - row->mass * (row->b->w - row->a->w));
    }
}

static cpFloat get_impulse(cpConstraint *native)
{
    (void)native;
    return 0;
}

void chipmunk_init_rolling(sw_backend *backend)
{
    static const cpConstraintClass rolling_class = {prepare, warm_start, solve, get_impulse};
    cpBody *ground = cpSpaceGetStaticBody(backend->space);
    cpConstraintInit(&backend->rolling.native, &rolling_class, ground, ground);
    backend->rolling.native.userData = backend;
}

void chipmunk_free_rolling(sw_backend *backend)
{
    SWI_FREE(&backend->base.heap, backend->rolling.rows);
    SWI_FREE(&backend->base.heap, backend->rolling.old_rows);
    swi_map_free(&backend->base.heap, &backend->rolling.old_indices);
}
