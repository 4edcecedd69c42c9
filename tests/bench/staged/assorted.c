// Further mixes of chains, polygons and capsules, which guard against tuning to the heavy scenes.
#include "sets.h"

#include <math.h>

enum {
    STEPS = 360
};

// ---- Chains ----

// A straight line of hinged capsules, each `along` long. Returns the first.
static part add_chain(sw_vec2 from, sw_vec2 along, int links)
{
    part first = 0;
    for (int i = 0; i < links; i++) {
        sw_vec2 to = {from.x + along.x, from.y + along.y};
        part link = add_link(from, to, 0.08f, WOOD);
        if (i == 0) {
            first = link;
        } else {
            add_joint(link - 1, link, from, FREE_HINGE);
        }
        from = to;
    }
    return first;
}

// From 4 to 12, with neighbours unlike.
static int links_of(int chain)
{
    return 4 + chain * 5 % 9;
}

// Chains of unequal lengths swing from rows of pegs, and now and then strike their neighbours.
static void hung_chains(void)
{
    open_world(GRAVITY, true);
    part level = add_level();
    for (int i = 0; i < scaled(800); i++) {
        int row = i / 40;
        sw_vec2 peg = {2.5f * (float)(i % 40), 7 * (float)row};
        part top = add_chain(peg, polar(0.5f, -30 - 10 * (float)(row % 4)), links_of(i));
        add_joint(level, top, peg, FREE_HINGE);
    }
    run_jointed_steps(STEPS, NULL);
}

// The same chains fall into a heap.
static void heaped_chains(void)
{
    open_world(GRAVITY, true);
    add_bin(40, 50);
    for (int i = 0; i < scaled(600); i++) {
        int row = i / 11;
        sw_vec2 from = {-38 + 6.8f * (float)(i % 11) + 0.5f * (float)(row % 4),
                        1.5f + 0.6f * (float)row};
        add_chain(from, polar(0.5f, 10), links_of(i));
    }
    run_jointed_steps(STEPS, NULL);
    report_escaped(is_in_bin);
}

// ---- Polygons and capsules ----

static void add_regular_polygon(sw_vec2 position, float radius, uint32_t sides)
{
    sw_vec2 corners[8];
    for (uint32_t i = 0; i < sides; i++) {
        corners[i] = polar(radius, 360 * (float)i / (float)sides);
    }
    add_dynamic(position, sw_polygon(corners, sides), WOOD);
}

static void add_pill(sw_vec2 position, float degrees)
{
    add_dynamic(position, sw_capsule(polar(-0.25f, degrees), polar(0.25f, degrees), 0.2f), WOOD);
}

// Hexagons and capsules fall into a heap, which is kept awake.
static void rubble(void)
{
    open_world(GRAVITY, false);
    add_bin(52, 50);
    for (int i = 0; i < scaled(4000); i++) {
        int row = i / 100;
        sw_vec2 at = {(float)(i % 100 - 50) + 0.3f * (float)(row % 3), 1.2f + (float)row};
        if ((i + row) % 2 == 0) {
            add_regular_polygon(at, 0.4f, 6);
        } else {
            add_pill(at, 37 * (float)(i % 10));
        }
    }
    run_steps(STEPS, NULL, NULL);
    report_escaped(is_in_bin);
}

enum {
    HILLS_WIDTH = 400,
    HILL_POINTS = 2 * HILLS_WIDTH + 1,
    SKY = 100
};

static float hill_height(float x)
{
    return 3 * sinf(0.15f * x) + 0.5f * sinf(0.9f * x);
}

static bool is_above_hills(sw_vec2 point)
{
    return point.x > 0 && point.x < HILLS_WIDTH && point.y > hill_height(point.x);
}

// Capsules and polygons of 3 to 8 sides tumble down the hills of one long chain.
static void hills(void)
{
    open_world(GRAVITY, true);
    // Clockwise, so that it faces in: over the sky, then back along the ground.
    sw_vec2 outline[2 + HILL_POINTS] = {{0, SKY}, {HILLS_WIDTH, SKY}};
    for (int i = 0; i < HILL_POINTS; i++) {
        float x = HILLS_WIDTH - 0.5f * (float)i;
        outline[2 + i] = sw_v2(x, hill_height(x));
    }
    add_shape(add_level(), sw_loop(outline, 2 + HILL_POINTS), WOOD);
    for (int i = 0; i < scaled(4000); i++) {
        int row = i / 320;
        sw_vec2 at = {8 + 1.2f * (float)(i % 320) + 0.4f * (float)(row % 2), 5 + 1.2f * (float)row};
        if (i % 7 == 0) {
            add_pill(at, 37 * (float)(i % 10));
        } else {
            add_regular_polygon(at, 0.3f + 0.05f * (float)(i % 5), 2 + (uint32_t)i % 7);
        }
    }
    run_steps(STEPS, NULL, NULL);
    report_escaped(is_above_hills);
}

const staged_scene assorted_scenes[] = {
    {"hung_chains", hung_chains},
    {"heaped_chains", heaped_chains},
    {"rubble", rubble},
    {"hills", hills},
    {NULL, NULL},
};
