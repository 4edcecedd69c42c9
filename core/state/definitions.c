// Bodies and shapes in a save.
#include "state/contents.h"

#include "world/body.h"
#include "world/shape.h"
#include "world/tape.h"

enum {
    SLOT_FREE = 0,
    SLOT_AWAKE = 1,
    SLOT_ASLEEP = 2
};

static void write_body(const sw_world *world, swi_writer *writer, uint32_t body)
{
    sw_body_def def = swi_body_def(world, body);
    swi_put_body_def(writer, &def);
    swi_put_words(writer, &world->motions.items[body].pose.rotation, sizeof(sw_rot));
    // A one-way shape needs it, to judge a landing that is under way.
    sw_pose previous = swi_previous_pose(world, body);
    swi_put_words(writer, &previous, sizeof previous);
    SWI_EACH_SHAPE (world, body, shape) {
        sw_shape_def shape_def = swi_shape_def(world, shape);
        swi_put_u32(writer, shape);
        swi_put_shape_def(writer, &shape_def);
    }
    swi_put_u32(writer, SWI_NONE);
}

void swi_definitions_write(const sw_world *world, swi_writer *writer)
{
    swi_put_u32(writer, world->shapes.count);
    for (uint32_t shape = 0; shape < world->shapes.count; shape++) {
        swi_put_u32(writer, world->shapes.items[shape].generation);
    }
    swi_put_u32(writer, world->motions.count);
    for (uint32_t body = 0; body < world->motions.count; body++) {
        const swi_motion *motion = &world->motions.items[body];
        uint32_t state = motion->flags & SWI_BODY_TOLD_ASLEEP ? SLOT_ASLEEP : SLOT_AWAKE;
        swi_put_u32(writer, motion->generation);
        swi_put_u32(writer, motion->flags & SWI_ALIVE ? state : SLOT_FREE);
        if (motion->flags & SWI_ALIVE) {
            write_body(world, writer, body);
        }
    }
    swi_pool_write(writer, &world->body_pool, swi_body_slots(world));
    swi_pool_write(writer, &world->shape_pool, swi_shape_slots(world));
}

static sw_result read_shapes(sw_world *world, swi_reader *reader, uint32_t body, swi_points *points)
{
    for (uint32_t shape; (shape = swi_get_u32(reader)) != SWI_NONE;) {
        sw_shape_def def;
        points->count = 0;
        swi_expect(reader,
                   shape < world->shapes.count && !(world->shapes.items[shape].flags & SWI_ALIVE));
        SWI_TRY(swi_get_shape_def(reader, SWI_HEAP(world), points, &def));
        SWI_TRY(swi_check_shape_def(world, &def));
        SWI_TRY(swi_shape_fill(world, shape, body, &def));
    }
    return SW_OK;
}

static sw_result read_body(sw_world *world, swi_reader *reader, uint32_t body, swi_points *points)
{
    swi_motion *motion = &world->motions.items[body];
    *motion = (swi_motion){.generation = swi_get_u32(reader)};
    world->bodies.items[body] = (swi_body){.first_pair = SWI_NONE};
    world->motions.count = world->bodies.count = body + 1;
    uint32_t state = swi_get_u32(reader);
    if (!swi_expect(reader, state <= SLOT_ASLEEP) || state == SLOT_FREE) {
        return swi_reader_result(reader, "bodies");
    }
    sw_body_def def = swi_get_body_def(reader);
    sw_rot rotation;
    swi_get_words(reader, &rotation, sizeof rotation);
    sw_pose previous;
    swi_get_words(reader, &previous, sizeof previous);
    swi_expect(reader, swi_is_rotation(rotation) && swi_is_pose(world, previous));
    SWI_TRY(swi_reader_result(reader, "bodies"));
    SWI_TRY(swi_check_body_def(world, &def));
    swi_body_fill(world, body, &def);
    swi_body_set_pose(world, body, (sw_pose){def.position, rotation}, def.angle);
    motion->previous = previous;
    motion->moved_step = (uint32_t)world->step;
    // A provider starts it awake, and the next step says so.
    motion->flags |= state == SLOT_ASLEEP ? SWI_BODY_TOLD_ASLEEP : 0;
    return read_shapes(world, reader, body, points);
}

static sw_result read_bodies(sw_world *world, swi_reader *reader, swi_points *points)
{
    uint32_t count = swi_get_id_count(reader, 2 * sizeof(uint32_t));
    SWI_TRY(swi_reserve_bodies(world, count));
    for (uint32_t body = 0; body < count; body++) {
        SWI_TRY(read_body(world, reader, body, points));
    }
    return SW_OK;
}

sw_result swi_definitions_read(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_id_count(reader, sizeof(uint32_t));
    SWI_TRY(swi_reserve_shapes(world, count));
    while (world->shapes.count < count) {
        world->shapes.items[world->shapes.count++] = (swi_shape){.generation = swi_get_u32(reader)};
    }
    swi_points points = {0};
    sw_result result = read_bodies(world, reader, &points);
    SWI_FREE(SWI_HEAP(world), points);
    SWI_TRY(result);
    swi_pool_read(reader, &world->body_pool, swi_body_slots(world));
    swi_pool_read(reader, &world->shape_pool, swi_shape_slots(world));
    return swi_reader_result(reader, "free slots");
}
