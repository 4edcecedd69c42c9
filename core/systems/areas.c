// Trigger areas and their activators. Only pairs of which one side changed are tested again.
#include "systems/physics.h"

#include "base/sort.h"

#include <string.h>

#define AREA_COLOR 0xB8E986

enum {
    MIN_AREA_POINTS = 3
};

static sw_result check_one_area(const sw_trigger_area *area)
{
    SWI_TRY(swi_check_reserved("sw_trigger_area", area->reserved));
    if (area->point_count < MIN_AREA_POINTS || area->point_count > SWG_MAX_POLYGON_POINTS ||
        !area->points) {
        return sw_fail(SW_ERR_INVALID, "it has %u points; a polygon takes from %d to %d",
                       area->points ? area->point_count : 0, MIN_AREA_POINTS,
                       SWG_MAX_POLYGON_POINTS);
    }
    for (uint32_t i = 0; i < area->point_count; i++) {
        SWI_TRY(swi_check_vec2("a point", area->points[i], SWG_ENDLESS));
    }
    return SW_OK;
}

sw_result swi_check_area(swi_physics *physics, uint32_t slot)
{
    sw_span areas = swi_list_span(physics->ecs, slot, SW_TRIGGER_AREA);
    for (uint32_t i = 0; i < areas.count; i++) {
        sw_result result = check_one_area(SW_AT(sw_trigger_area, areas, i));
        SWI_TRY(swi_fail_for_entity(physics->ecs, slot, "trigger area", result));
    }
    const sw_activator *activator = swi_ecs_value(physics->ecs, slot, SW_ACTIVATOR);
    if (activator && (swi_check_reserved("sw_activator", activator->reserved) != SW_OK ||
                      swi_check_range("its radius", activator->radius, 0, SWG_ENDLESS) != SW_OK)) {
        return swi_fail_for_entity(physics->ecs, slot, "activator", SW_ERR_INVALID);
    }
    return SW_OK;
}

// ---- Geometry ----

typedef struct frame {
    sw_pose pose;
    sw_vec2 scale;
} frame;

static sw_transform transform_of(const sw_ecs *ecs, uint32_t slot)
{
    const sw_transform *transform = swi_ecs_value(ecs, slot, SW_TRANSFORM);
    return transform ? *transform : sw_transform_at(0, 0);
}

static frame frame_of(const sw_ecs *ecs, uint32_t slot)
{
    sw_transform transform = transform_of(ecs, slot);
    return (frame){{transform.position, swg_rot(transform.angle)}, transform.scale};
}

static sw_vec2 corner(const frame *frame, const sw_trigger_area *area, uint32_t index)
{
    sw_vec2 point = area->points[index];
    return swg_to_world(frame->pose, sw_v2(point.x * frame->scale.x, point.y * frame->scale.y));
}

static bool is_polygon(const sw_trigger_area *area)
{
    return area->points && area->point_count >= MIN_AREA_POINTS;
}

static float distance_squared(sw_vec2 point, sw_vec2 a, sw_vec2 b)
{
    sw_vec2 edge = swg_sub(b, a);
    float length_squared = swg_dot(edge, edge);
    float along = length_squared > 0 ? swg_dot(swg_sub(point, a), edge) / length_squared : 0;
    sw_vec2 gap = swg_sub(point, swg_add_scaled(a, edge, swg_clamp(along, 0, 1)));
    return swg_dot(gap, gap);
}

// Whether a disc overlaps the polygon: it is near an edge, or a ray from its centre crosses an odd
// number of edges (the even-odd rule). Each edge is taken from its lower end, so that a point on an
// edge which two polygons share is in exactly one of them.
static bool overlaps(const frame *frame, const sw_trigger_area *area, sw_vec2 point, float radius)
{
    bool inside = false;
    sw_vec2 last = corner(frame, area, area->point_count - 1);
    for (uint32_t i = 0; i < area->point_count; i++) {
        sw_vec2 next = corner(frame, area, i);
        sw_vec2 low = last.y < next.y ? last : next;
        sw_vec2 high = last.y < next.y ? next : last;
        if (radius > 0 && distance_squared(point, low, high) < radius * radius) {
            return true;
        }
        if (low.y <= point.y && point.y < high.y) {
            inside ^= swg_cross(swg_sub(high, low), swg_sub(point, low)) > 0;
        }
        last = next;
    }
    return inside;
}

static bool holds(const sw_ecs *ecs, uint32_t area_slot, const sw_activator *activator,
                  sw_vec2 point)
{
    frame frame = frame_of(ecs, area_slot);
    sw_span areas = swi_list_span(ecs, area_slot, SW_TRIGGER_AREA);
    for (uint32_t i = 0; i < areas.count; i++) {
        const sw_trigger_area *area = SW_AT(sw_trigger_area, areas, i);
        if ((area->mask & activator->layers) && is_polygon(area) &&
            overlaps(&frame, area, point, activator->radius)) {
            return true;
        }
    }
    return false;
}

static sw_aabb bounds_of(const sw_ecs *ecs, uint32_t slot)
{
    sw_aabb box = {{SWG_ENDLESS, SWG_ENDLESS}, {-SWG_ENDLESS, -SWG_ENDLESS}};
    frame frame = frame_of(ecs, slot);
    sw_span areas = swi_list_span(ecs, slot, SW_TRIGGER_AREA);
    for (uint32_t i = 0; i < areas.count; i++) {
        const sw_trigger_area *area = SW_AT(sw_trigger_area, areas, i);
        for (uint32_t k = 0; is_polygon(area) && k < area->point_count; k++) {
            sw_vec2 point = corner(&frame, area, k);
            box = swg_aabb_union(box, (sw_aabb){point, point});
        }
    }
    return box;
}

// ---- The index of areas ----

static bool takes_part(const sw_ecs *ecs, uint32_t slot, sw_component component)
{
    return swi_ecs_has(ecs, slot, component) && swi_bits_has(&ecs->store.enabled, slot);
}

// The forest needs finite boxes. One with NaN in it, or with no points, goes where nothing is.
static sw_aabb indexed_bounds(const sw_ecs *ecs, uint32_t slot)
{
    const sw_vec2 far = {SWG_ENDLESS, SWG_ENDLESS};
    sw_aabb box = bounds_of(ecs, slot);
    if (!(box.min.x <= box.max.x && box.min.y <= box.max.y)) {
        return (sw_aabb){far, far};
    }
    return (sw_aabb){{swg_clamp(box.min.x, -far.x, far.x), swg_clamp(box.min.y, -far.y, far.y)},
                     {swg_clamp(box.max.x, -far.x, far.x), swg_clamp(box.max.y, -far.y, far.y)}};
}

// The last area takes its place.
static void unindex_area(swi_physics *physics, uint32_t slot)
{
    swi_area_index *index = &physics->areas;
    uint32_t place = swi_map_get(&index->places, slot);
    if (place == SWI_NONE) {
        return;
    }
    uint32_t last = index->slots.items[--index->slots.count];
    swi_forest_remove(&index->forest, index->slots.count);
    swi_map_remove(&index->places, slot);
    if (last != slot) {
        index->slots.items[place] = last;
        swi_map_put(&index->places, last, place);
        swi_forest_put(&index->forest, 0, place, indexed_bounds(physics->ecs, last));
    }
}

static sw_result index_area(swi_physics *physics, uint32_t slot)
{
    const sw_allocator *heap = &physics->ecs->heap;
    swi_area_index *index = &physics->areas;
    if (!takes_part(physics->ecs, slot, SW_TRIGGER_AREA)) {
        unindex_area(physics, slot);
        return SW_OK;
    }
    uint32_t place = swi_map_get(&index->places, slot);
    if (place == SWI_NONE) {
        place = index->slots.count;
        SWI_TRY(SWI_APPEND(heap, index->slots, slot));
        SWI_TRY(swi_map_reserve(heap, &index->places, index->slots.count));
        SWI_TRY(swi_forest_reserve(heap, &index->forest, index->slots.capacity));
        swi_map_put(&index->places, slot, place);
    }
    swi_forest_put(&index->forest, 0, place, indexed_bounds(physics->ecs, slot));
    return SW_OK;
}

// Gives whether any area is among those that changed.
static sw_result update_index(swi_physics *physics, const swi_bits *changed, bool *has_changed_area)
{
    swi_area_index *index = &physics->areas;
    const swi_bits *slots = changed;
    if (!index->is_current) {
        swi_forest_clear(&index->forest);
        swi_map_clear(&index->places);
        index->slots.count = 0;
        slots = &swi_column_of(physics->ecs, SW_TRIGGER_AREA)->present;
    }
    // A failure leaves it to be built again.
    index->is_current = false;
    SWI_EACH_BIT (slots, slot) {
        SWI_TRY(index_area(physics, slot));
        *has_changed_area |= takes_part(physics->ecs, slot, SW_TRIGGER_AREA);
    }
    swi_forest_commit(&index->forest);
    index->is_current = true;
    return SW_OK;
}

// ---- Who is inside what ----

static bool list_near_area(void *context, uint32_t place)
{
    swi_physics *physics = context;
    SWI_PUSH(physics->near_areas, physics->areas.slots.items[place]);
    return true;
}

static sw_result test_activator(swi_physics *physics, uint32_t slot, const swi_bits *changed)
{
    const sw_ecs *ecs = physics->ecs;
    const sw_activator *activator = swi_ecs_value(ecs, slot, SW_ACTIVATOR);
    sw_vec2 point = transform_of(ecs, slot).position;
    physics->near_areas.count = 0;
    swi_forest_in_box(&physics->areas.forest, 0,
                      swg_aabb_grow((sw_aabb){point, point}, activator->radius), list_near_area,
                      physics);
    uint64_t *areas = physics->near_areas.items;
    uint32_t count = physics->near_areas.count;
    if (count > 1) {
        swi_sort_keys(areas, areas + count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t area = (uint32_t)areas[i];
        if (area != slot && (swi_bits_has(changed, slot) || swi_bits_has(changed, area)) &&
            holds(ecs, area, activator, point)) {
            SWI_TRY(SWI_APPEND(&ecs->heap, physics->inside,
                               (swi_visit){swi_store_entity(&ecs->store, slot),
                                           swi_store_entity(&ecs->store, area)}));
        }
    }
    return SW_OK;
}

static bool has_both_sides(const sw_ecs *ecs)
{
    return swi_column_of(ecs, SW_TRIGGER_AREA)->present.count &&
           swi_column_of(ecs, SW_ACTIVATOR)->present.count;
}

// Fills `inside`, in order, with the visits of which one side changed.
static sw_result find_visits(swi_physics *physics, const swi_bits *changed)
{
    const sw_ecs *ecs = physics->ecs;
    physics->inside.count = 0;
    if (!has_both_sides(ecs)) {
        return SW_OK;
    }
    bool has_changed_area = false;
    SWI_TRY(update_index(physics, changed, &has_changed_area));
    // The second half is for sorting.
    SWI_TRY(SWI_RESERVE(&ecs->heap, physics->near_areas, 2 * (size_t)physics->areas.slots.count));
    const swi_bits *candidates =
        has_changed_area ? &swi_column_of(ecs, SW_ACTIVATOR)->present : changed;
    SWI_EACH_BIT (candidates, slot) {
        if (takes_part(ecs, slot, SW_ACTIVATOR)) {
            SWI_TRY(test_activator(physics, slot, changed));
        }
    }
    return SW_OK;
}

static uint64_t order_of(const swi_visit *visit)
{
    return visit->activator.bits << 32 | (uint32_t)visit->area.bits;
}

static void report(swi_list *events, uint32_t kind, const swi_visit *visit)
{
    ((sw_entity_event *)events->values.items)[events->values.count++] =
        (sw_entity_event){.kind = kind, .a = visit->area, .b = visit->activator};
}

// Merges the old visits with those just found, into `visits`. All the room is reserved.
static void merge(swi_physics *physics, const swi_bits *changed, sw_span old, swi_list *events)
{
    const swi_visit *found = physics->inside.items;
    uint32_t found_count = physics->inside.count;
    physics->visits.count = 0;
    for (uint32_t i = 0, k = 0; i < old.count || k < found_count;) {
        const swi_visit *was = i < old.count ? SW_AT(swi_visit, old, i) : NULL;
        if (!was || (k < found_count && order_of(&found[k]) < order_of(was))) {
            report(events, SW_EVENT_AREA_ENTER, &found[k]);
            SWI_PUSH(physics->visits, found[k++]);
            continue;
        }
        bool retested = swi_bits_has(changed, (uint32_t)was->activator.bits) ||
                        swi_bits_has(changed, (uint32_t)was->area.bits);
        bool again = k < found_count && found[k].activator.bits == was->activator.bits &&
                     found[k].area.bits == was->area.bits;
        if (again || !retested) {
            SWI_PUSH(physics->visits, *was);
        } else {
            report(events, SW_EVENT_AREA_EXIT, was);
        }
        k += again;
        i++;
    }
}

static sw_result update(swi_physics *physics, const swi_bits *changed)
{
    sw_ecs *ecs = physics->ecs;
    SWI_TRY(find_visits(physics, changed));
    size_t most = (size_t)swi_list_span(ecs, 0, SWI_VISITS).count + physics->inside.count;
    if (most == 0) {
        return SW_OK;
    }
    swi_list *visits, *events;
    SWI_TRY(SWI_RESERVE(&ecs->heap, physics->visits, most));
    SWI_TRY(swi_reserve_list(ecs, 0, SWI_VISITS, most, &visits));
    SWI_TRY(swi_reserve_list(ecs, 0, SWI_EVENTS, swi_list_span(ecs, 0, SWI_EVENTS).count + most,
                             &events));
    merge(physics, changed, swi_list_span(ecs, 0, SWI_VISITS), events);
    memcpy(visits->values.items, physics->visits.items, physics->visits.count * sizeof(swi_visit));
    visits->values.count = physics->visits.count;
    return SW_OK;
}

sw_result swi_update_areas(swi_physics *physics)
{
    swi_bits *changed = swi_marks_of(physics, SWI_WATCH_AREAS);
    bool in_use = swi_column_of(physics->ecs, SW_TRIGGER_AREA)->present.count ||
                  swi_list_span(physics->ecs, 0, SWI_VISITS).count;
    // Until there are both, the bodies that move do not mark the watch.
    physics->areas.is_current &= has_both_sides(physics->ecs);
    if (changed->count && in_use) {
        swi_float_mode mode = swi_float_mode_enter();
        sw_result result = update(physics, changed);
        swi_float_mode_leave(mode);
        SWI_TRY(result);
    }
    swi_bits_clear(changed);
    return SW_OK;
}

// ---- Debug drawing ----

static void draw_figure(const sw_debug_draw *draw, uint32_t kind, sw_vec2 a, sw_vec2 b,
                        float radius)
{
    bool shows_all = swg_is_zero(draw->view.min) && swg_is_zero(draw->view.max);
    if (shows_all || swg_aabb_overlap(swg_aabb_grow(swg_aabb_between(a, b), radius), draw->view)) {
        draw->draw(draw->context, &(sw_figure){.pose = swg_pose_at(sw_v2(0, 0)),
                                               .points = (const sw_vec2[]){a, b},
                                               .point_count = kind == SW_FIGURE_LINE ? 2 : 1,
                                               .radius = radius,
                                               .kind = kind,
                                               .part = SW_DRAW_AREAS,
                                               .look = SW_LOOK_AREA,
                                               .color = AREA_COLOR});
    }
}

// Side by side, since an area may be concave and have thousands of them.
static void draw_area(const sw_ecs *ecs, const sw_debug_draw *draw, uint32_t slot)
{
    frame frame = frame_of(ecs, slot);
    sw_span areas = swi_list_span(ecs, slot, SW_TRIGGER_AREA);
    for (uint32_t i = 0; i < areas.count; i++) {
        const sw_trigger_area *area = SW_AT(sw_trigger_area, areas, i);
        for (uint32_t k = 0; is_polygon(area) && k < area->point_count; k++) {
            draw_figure(draw, SW_FIGURE_LINE, corner(&frame, area, k),
                        corner(&frame, area, (k + 1) % area->point_count), 0);
        }
    }
}

void swi_draw_areas(const sw_ecs *ecs, const sw_debug_draw *draw)
{
    SWI_EACH_BIT (&swi_column_of(ecs, SW_TRIGGER_AREA)->present, slot) {
        if (takes_part(ecs, slot, SW_TRIGGER_AREA)) {
            draw_area(ecs, draw, slot);
        }
    }
    SWI_EACH_BIT (&swi_column_of(ecs, SW_ACTIVATOR)->present, slot) {
        if (takes_part(ecs, slot, SW_ACTIVATOR)) {
            const sw_activator *activator = swi_ecs_value(ecs, slot, SW_ACTIVATOR);
            sw_vec2 point = transform_of(ecs, slot).position;
            draw_figure(draw, activator->radius > 0 ? SW_FIGURE_CIRCLE : SW_FIGURE_POINT, point,
                        point, activator->radius);
        }
    }
}
