// Filtering, and keeping results without allocating.
#include "query/search.h"

#include "base/args.h"
#include "query/shortlist.h"

#include <string.h>

static const sw_query_filter default_filter = {.struct_size = sizeof default_filter,
                                               .mask = SW_ALL_LAYERS};

void sw_query_filter_init(sw_query_filter *filter, size_t size)
{
    swi_init_struct(filter, size, &default_filter, sizeof default_filter);
}

sw_result swi_search_start(const sw_world *world, const sw_query_filter *filter, swi_test_fn *test,
                           swi_search *out)
{
    *out = (swi_search){world, default_filter, .test = test};
    if (!filter) {
        return SW_OK;
    }
    SWI_TRY(
        swi_read_struct("the filter", filter, &out->filter, SWI_QUERY_FILTER_V1, sizeof *filter));
    SWI_TRY(swi_check_flags("the filter's flags", out->filter.flags,
                            SW_QUERY_TRIGGERS | SW_QUERY_PER_BODY | SW_QUERY_DEPTH));
    return swi_check_span("the filter's ignore list", out->filter.ignore, sizeof(sw_body_id));
}

bool swi_search_ignores(const swi_search *search, uint32_t body)
{
    for (uint32_t i = 0; i < search->filter.ignore.count; i++) {
        sw_body_id id;
        memcpy(&id, sw_span_at(search->filter.ignore, i), sizeof id);
        if (swi_handle_index(id.bits) == body && swi_body_index(search->world, id) == body) {
            return true;
        }
    }
    return false;
}

bool swi_search_part(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    *hit = (sw_hit){0};
    if (!swi_search_admits(search, part) || !search->test(search, part, hit) ||
        hit->distance > search->reach) {
        return false;
    }
    swi_hit_identify(search->world, part, hit);
    return true;
}

// The order of results. It is total, so no result depends on the order of a walk.
static bool hit_precedes(const sw_hit *a, const sw_hit *b)
{
    if (a->distance != b->distance) {
        return a->distance < b->distance;
    }
    if (a->shape.bits != b->shape.bits) {
        return SW_PORTABLE(a->shape) < SW_PORTABLE(b->shape);
    }
    if (a->cell.row != b->cell.row) {
        return a->cell.row < b->cell.row;
    }
    if (a->cell.column != b->cell.column) {
        return a->cell.column < b->cell.column;
    }
    if (!swg_equal(a->normal, b->normal)) {
        return a->normal.x != b->normal.x ? a->normal.x < b->normal.x : a->normal.y < b->normal.y;
    }
    return a->point.x != b->point.x ? a->point.x < b->point.x : a->point.y < b->point.y;
}

void swi_keep_first(sw_hit *kept, const sw_hit *hit)
{
    if (!kept->flags || hit_precedes(hit, kept)) {
        *kept = *hit;
    }
}

bool swi_keep_nearest(void *context, const swi_found *found)
{
    swi_search *search = context;
    sw_hit hit;
    if (swi_search_part(search, found, &hit)) {
        swi_keep_first(search->nearest, &hit);
        search->reach = hit.distance;
    }
    return true;
}

void swi_search_box(const swi_search *search, sw_aabb box, swi_found_fn *visit, void *context)
{
    if (swg_is_zero(search->direction)) {
        swi_visit_box(search->world, box, visit, context);
    } else if (search->reach > 0) {
        swi_visit_along(search->world, box, search->direction, &search->reach, visit, context);
    }
}

// ---- Lists ----
//
// Each result is the first hit of a "group" of parts: a shape or a cell, or with SW_QUERY_PER_BODY
// a body. The walk brings the pieces of a group in any order, so a group stays open until it ends.

enum {
    OPEN_GROUPS = 32 ///< Past this many groups of several pieces, a list takes a slower way.
};

typedef struct hit_list {
    const swi_search *search;
    sw_aabb box;
    bool per_body;
    swi_shortlist hits;
    sw_hit tiles; ///< The best so far of the cell or map being visited.
    uint32_t open_count;
    sw_hit open[OPEN_GROUPS]; ///< The same for groups that have several pieces.
} hit_list;

// The caller's sw_hit may be that of the first release, which has all that the order needs.
static bool stored_hit_precedes(const void *a, const void *b)
{
    sw_hit first, second;
    memcpy(&first, a, SWI_HIT_V1);
    memcpy(&second, b, SWI_HIT_V1);
    return hit_precedes(&first, &second);
}

static bool is_same_group(const hit_list *list, const sw_hit *a, const sw_hit *b)
{
    return list->per_body ? a->body.bits == b->body.bits
                          : a->shape.bits == b->shape.bits && a->cell.row == b->cell.row &&
                                a->cell.column == b->cell.column;
}

// The first piece of `shape` or of a later shape of its body, or SWI_NONE. A tile kind's pieces are
// not queried.
static uint32_t first_piece_from(const sw_world *world, uint32_t shape)
{
    for (; shape != SWI_NONE; shape = swi_shape_at(world, shape)->link.next) {
        if (!swi_is_tile_kind(world, shape) &&
            swi_shape_at(world, shape)->first_piece != SWI_NONE) {
            return swi_shape_at(world, shape)->first_piece;
        }
    }
    return SWI_NONE;
}

// These two step through a group's pieces, and give SWI_NONE at its ends.
static uint32_t piece_after(const hit_list *list, uint32_t id)
{
    const sw_world *world = list->search->world;
    const swi_piece *piece = swi_piece_at(world, id);
    return piece->link.next != SWI_NONE || !list->per_body
               ? piece->link.next
               : first_piece_from(world, swi_shape_at(world, piece->shape)->link.next);
}

static uint32_t piece_before(const hit_list *list, uint32_t id)
{
    const sw_world *world = list->search->world;
    const swi_piece *piece = swi_piece_at(world, id);
    uint32_t shape = piece->shape;
    if (id != swi_shape_at(world, shape)->first_piece) {
        return piece->link.previous;
    }
    while (list->per_body && shape != swi_body_at(world, piece->body)->first_shape) {
        shape = swi_shape_at(world, shape)->link.previous;
        uint32_t first = swi_shape_at(world, shape)->first_piece;
        if (first != SWI_NONE && !swi_is_tile_kind(world, shape)) {
            return swi_piece_at(world, first)->link.previous;
        }
    }
    return SWI_NONE;
}

static bool search_piece(const swi_search *search, uint32_t piece, sw_hit *hit)
{
    if (!(swi_piece_at(search->world, piece)->flags & SWI_PIECE_QUERIED)) {
        return false;
    }
    sw_primitive primitive;
    swi_found part = swi_found_piece(search->world, piece, &primitive);
    return swi_search_part(search, &part, hit);
}

// Offers the first of `best` and the hits on the group's pieces from `piece` on.
static void offer_with_pieces(hit_list *list, sw_hit best, uint32_t piece)
{
    for (sw_hit hit; piece != SWI_NONE; piece = piece_after(list, piece)) {
        if (search_piece(list->search, piece, &hit)) {
            swi_keep_first(&best, &hit);
        }
    }
    swi_shortlist_offer(&list->hits, &best);
}

// A map's body may have plain shapes too, which add_if_first_piece() leaves to this.
static void offer_map(hit_list *list)
{
    const sw_world *world = list->search->world;
    const swi_body *map = swi_body_at(world, swi_handle_index(list->tiles.body.bits));
    offer_with_pieces(list, list->tiles, first_piece_from(world, map->first_shape));
}

static inline void close_tiles(hit_list *list)
{
    if (list->tiles.flags && list->per_body) {
        offer_map(list);
    } else if (list->tiles.flags) {
        swi_shortlist_offer(&list->hits, &list->tiles);
    }
    list->tiles.flags = 0;
}

// The parts of a cell, and the cells of a map, come one after another, so only one group of tiles
// is open at a time.
static void add_to_tiles(hit_list *list, const sw_hit *hit)
{
    if (list->tiles.flags && !is_same_group(list, &list->tiles, hit)) {
        close_tiles(list);
    }
    swi_keep_first(&list->tiles, hit);
}

typedef struct cell_search {
    const swi_search *search;
    uint32_t body;
    bool found;
} cell_search;

static bool stop_at_cell(void *context, const swi_found *part)
{
    cell_search *cells = context;
    sw_hit hit;
    cells->found |= part->piece == SWI_NONE && part->body == cells->body &&
                    swi_search_part(cells->search, part, &hit);
    return !cells->found;
}

static bool is_map_group(const hit_list *list, uint32_t body)
{
    return list->per_body && swi_is_tilemap(list->search->world, body);
}

// For a group that `open` does not remember. Of its pieces that the query finds, the first reports
// the best hit of them all, and the others report nothing. Each looks back only as far as the
// previous piece found, so all of them together make two passes over the group.
static void add_if_first_piece(hit_list *list, const swi_found *part, const sw_hit *hit)
{
    sw_hit earlier;
    for (uint32_t at = part->piece; (at = piece_before(list, at)) != SWI_NONE;) {
        if (search_piece(list->search, at, &earlier)) {
            return;
        }
    }
    cell_search cells = {list->search, part->body, false};
    if (is_map_group(list, part->body)) {
        swi_search_box(list->search, list->box, stop_at_cell, &cells);
    }
    if (!cells.found) {
        offer_with_pieces(list, *hit, piece_after(list, part->piece));
    }
}

static void add_to_group(hit_list *list, const swi_found *part, const sw_hit *hit)
{
    for (uint32_t i = list->open_count; i-- > 0;) {
        if (is_same_group(list, &list->open[i], hit)) {
            swi_keep_first(&list->open[i], hit);
            return;
        }
    }
    if (list->open_count < OPEN_GROUPS && !is_map_group(list, part->body)) {
        list->open[list->open_count++] = *hit;
    } else {
        add_if_first_piece(list, part, hit);
    }
}

static bool keep_all(void *context, const swi_found *found)
{
    hit_list *list = context;
    const sw_world *world = list->search->world;
    sw_hit hit;
    if (!swi_search_part(list->search, found, &hit)) {
        return true;
    }
    if (found->piece == SWI_NONE) {
        add_to_tiles(list, &hit);
    } else if (swi_has_siblings(world, found) ||
               (list->per_body &&
                swi_shape_at(world, found->shape)->link.previous != found->shape)) {
        add_to_group(list, found, &hit);
    } else {
        swi_shortlist_offer(&list->hits, &hit);
    }
    return true;
}

sw_result swi_search_all(const swi_search *search, sw_aabb box, sw_buffer out, uint32_t *count)
{
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    hit_list list;
    list.search = search;
    list.box = box;
    list.per_body = search->filter.flags & SW_QUERY_PER_BODY;
    size_t size = out.stride < sizeof(sw_hit) ? out.stride : sizeof(sw_hit);
    list.hits = (swi_shortlist){out, size, stored_hit_precedes, 0, 0};
    list.open_count = list.tiles.flags = 0;
    swi_search_box(search, box, keep_all, &list);
    close_tiles(&list);
    for (uint32_t i = 0; i < list.open_count; i++) {
        swi_shortlist_offer(&list.hits, &list.open[i]);
    }
    for (sw_hit hit; swi_shortlist_take(&list.hits, &hit);) {
        swi_buffer_write(out, list.hits.kept, &hit, sizeof hit);
    }
    *count = list.hits.offered;
    return SW_OK;
}
