#include "world/edit.h"

sw_result swi_reserve_bodies(sw_world *world, size_t count)
{
    swi_tables *tables = &world->tables;
    if (count <= tables->body_room) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), tables->bodies, count));
    uint32_t room = tables->bodies.capacity;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), tables->motions, room));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->awake, room));
    SWI_TRY(swi_dirty_reserve(world, SWI_BODIES_TO_SEND, room));
    SWI_TRY(swi_dirty_reserve(world, SWI_BODIES_TO_INDEX, room));
    SWI_TRY(world->owner.tables_grew(world));
    tables->body_room = room;
    return SW_OK;
}

sw_result swi_reserve_shapes(sw_world *world, size_t count)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->tables.shapes, count));
    return swi_dirty_reserve(world, SWI_SHAPES_FOR_TRIGGERS, world->tables.shapes.capacity);
}

sw_result swi_reserve_pieces(sw_world *world, size_t count)
{
    swi_tables *tables = &world->tables;
    if (count <= tables->piece_room) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), tables->pieces, count));
    uint32_t room = tables->pieces.capacity;
    SWI_TRY(swi_dirty_reserve(world, SWI_PIECES_TO_SEND, room));
    SWI_TRY(swi_dirty_reserve(world, SWI_PIECES_TO_INDEX, room));
    SWI_TRY(world->owner.tables_grew(world));
    tables->piece_room = room;
    return SW_OK;
}

sw_result swi_reserve_tables(sw_world *world, uint32_t bodies, uint32_t shapes, uint32_t joints)
{
    SWI_TRY(swi_reserve_bodies(world, bodies));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->tables.traits, swi_body_capacity(world)));
    SWI_TRY(swi_reserve_shapes(world, shapes));
    SWI_TRY(swi_reserve_pieces(world, shapes));
    return swi_reserve_joints(world, joints);
}
