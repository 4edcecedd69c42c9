#include "shapes.h"

uint32_t count_at(const sw_world *world, sw_vec2 point)
{
    sw_query_filter filter = WITH(sw_query_filter_default(), .flags = SW_QUERY_TRIGGERS);
    sw_hit hit;
    uint32_t count;
    must(sw_query_point(world, point, &filter, SW_BUFFER(&hit, 1), &count));
    return count;
}

static void count_figure(void *count, const sw_figure *figure)
{
    (void)figure;
    ++*(int *)count;
}

int count_figures(const sw_world *world)
{
    int count = 0;
    sw_debug_draw draw = sw_debug_draw_default(count_figure, &count);
    must(sw_world_draw(world, &draw));
    return count;
}

void splice(outline *line, uint32_t first, uint32_t removed, const sw_vec2 *points, uint32_t added)
{
    memmove(line->points + first + added, line->points + first + removed,
            (line->count - first - removed) * sizeof(sw_vec2));
    memcpy(line->points + first, points, added * sizeof(sw_vec2));
    line->count += added - removed;
}

void make_ground(outline *line, uint32_t type, uint32_t count, float hills)
{
    for (line->count = 0; line->count < count; line->count++) {
        float x = 50 - 100 * (float)line->count / (float)(count - 1);
        line->points[line->count] = sw_v2(x, hills * (sinf(0.7f * x) + 0.1f * sinf(3 * x)));
    }
    if (type != SW_GEOMETRY_CHAIN) {
        splice(line, count, 0, (sw_vec2[]){{-50, -30}, {50, -30}}, 2);
    }
}

void dig_crater(outline *line, float x, float radius)
{
    enum {
        RIM = 9
    };
    uint32_t first = 0, end = 0;
    for (; line->points[end].x >= x - radius; end++) {
        first += line->points[end].x > x + radius;
    }
    float top = fminf(line->points[first - 1].y, line->points[end].y);
    sw_vec2 bowl[RIM];
    for (int i = 0; i < RIM; i++) {
        float angle = PI * ((float)i + 0.5f) / RIM;
        bowl[i] = sw_v2(x + radius * cosf(angle), top - radius * sinf(angle));
    }
    splice(line, first, end - first, bowl, RIM);
}

sw_geometry geometry_of(const outline *line, uint32_t type)
{
    float radius = type == SW_GEOMETRY_ROUNDED_POLYGON ? 0.05f : 0;
    return sw_geometry_make(type, radius, sw_v2(0, 0), sw_v2(0, 0), line->points, line->count);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("shapes");
    add_rounded_tests(suite);
    add_rule_tests(suite);
    add_edit_tests(suite);
    add_terrain_tests(suite);
    return suite;
}
