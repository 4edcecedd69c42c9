// Chipmunk2D 7, natively: 10 iterations.
#define _POSIX_C_SOURCE 200809L
#include "driver.h"

#include "conformance/mute.h"

#include <chipmunk/chipmunk.h>
#include <stdio.h>

#define SLOP 0.005 // The default, 0.1, is meant for pixels.

static const bench_scene *scene;
static cpSpace *space;
static cpBody **bodies;
static const sw_vec2 *wanted;
static bool steers_in_step;

static cpVect to_engine(sw_vec2 v)
{
    return cpv(v.x, v.y);
}

static sw_vec2 from_engine(cpVect v)
{
    return sw_v2((float)v.x, (float)v.y);
}

// Chipmunk multiplies the two shapes' coefficients.
static void add_shape(cpShape *shape)
{
    cpShapeSetFriction(shape, sqrt((double)scene->friction));
    cpShapeSetElasticity(shape, sqrt((double)scene->restitution));
    cpSpaceAddShape(space, shape);
}

// A build with assertions prints a banner, which must stay off the line of results.
static cpSpace *new_space(void)
{
    int output = mute_output();
    cpSpace *made = cpSpaceNew();
    unmute_output(output);
    return made;
}

static const char *open_world(const bench_run *run)
{
    scene = run->scene;
    bodies = (cpBody **)run->handles;
    steers_in_step = scene->goals && !bench_has_option(run, "direct-velocity");
    space = new_space();
    cpSpaceSetIterations(space, 10);
    cpSpaceSetGravity(space, cpv(0, scene->gravity));
    cpSpaceSetCollisionSlop(space, SLOP);
    if (scene->sleep) {
        cpSpaceSetSleepTimeThreshold(space, 0.5);
    }
    bool hashed = bench_has_option(run, "hash");
    if (hashed) {
        cpSpaceUseSpatialHash(space, 4 * scene->bodies[0].half, 10 * (int)scene->body_count);
    }
    for (const bench_wall *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        cpBB box = cpBBNewForExtents(to_engine(wall->center), wall->half.x, wall->half.y);
        add_shape(cpBoxShapeNew2(cpSpaceGetStaticBody(space), box, 0));
    }
    return hashed ? "chipmunk-hash" : "chipmunk-tree";
}

// Removing bodies one by one is quadratic, so they go with the process.
static void close_world(void)
{
}

// Chipmunk moves bodies first and solves afterwards, so a velocity set between steps is never
// checked against contacts. Set here, it is.
static void steer(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt)
{
    (void)gravity, (void)damping, (void)dt;
    cpBodySetVelocity(body, to_engine(wanted[(cpBody **)cpBodyGetUserData(body) - bodies]));
}

static void create_bodies(void)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body *def = &scene->bodies[i];
        cpFloat side = 2 * def->half;
        cpFloat mass = side * side * (def->is_square ? 1 : BENCH_PI / 4);
        cpFloat moment = def->is_square ? cpMomentForBox(mass, side, side)
                                        : cpMomentForCircle(mass, 0, def->half, cpvzero);
        cpBody *body = bodies[i] = cpBodyNew(mass, scene->fixed_rotation ? INFINITY : moment);
        cpBodySetPosition(body, to_engine(def->position));
        cpBodySetVelocity(body, to_engine(def->velocity.linear));
        cpBodySetAngularVelocity(body, def->velocity.angular);
        cpBodySetUserData(body, (void *)&bodies[i]);
        if (steers_in_step) {
            cpBodySetVelocityUpdateFunc(body, steer);
        }
        cpSpaceAddBody(space, body);
        add_shape(def->is_square ? cpBoxShapeNew(body, side, side, 0)
                                 : cpCircleShapeNew(body, def->half, cpvzero));
    }
}

static void destroy_shape(cpBody *body, cpShape *shape, void *context)
{
    (void)body, (void)context;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

static void destroy_bodies(void)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        cpBodyEachShape(bodies[i], destroy_shape, NULL);
        cpSpaceRemoveBody(space, bodies[i]);
        cpBodyFree(bodies[i]);
    }
}

static void step(void)
{
    cpSpaceStep(space, BENCH_DT);
}

static void set_velocities(const sw_vec2 *velocities)
{
    wanted = velocities;
    for (uint32_t i = 0; !steers_in_step && i < scene->body_count; i++) {
        cpBodySetVelocity(bodies[i], to_engine(velocities[i]));
    }
}

static void get_velocities(bench_velocity *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        velocities[i] = (bench_velocity){from_engine(cpBodyGetVelocity(bodies[i])),
                                         (float)cpBodyGetAngularVelocity(bodies[i])};
    }
}

static void get_poses(sw_pose *poses)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        sw_vec2 rotation = from_engine(cpBodyGetRotation(bodies[i]));
        poses[i] = (sw_pose){from_engine(cpBodyGetPosition(bodies[i])), {rotation.x, rotation.y}};
    }
}

static float cast_ray(bench_ray ray)
{
    cpSegmentQueryInfo hit;
    cpVect from = to_engine(ray.origin);
    cpVect to = cpvadd(from, to_engine(ray.translation));
    return cpSpaceSegmentQueryFirst(space, from, to, 0, CP_SHAPE_FILTER_ALL, &hit)
               ? (float)hit.alpha
               : -1;
}

// A pair of bodies is met twice, a body and a wall once.
static void count_end(cpBody *body, cpArbiter *arbiter, void *ends)
{
    cpBody *other;
    cpArbiterGetBodies(arbiter, &body, &other);
    *(uint32_t *)ends += cpBodyGetType(other) == CP_BODY_TYPE_STATIC ? 2 : 1;
}

static uint32_t count_contacts(void)
{
    uint32_t ends = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        cpBodyEachArbiter(bodies[i], count_end, &ends);
    }
    return ends / 2;
}

static uint32_t count_awake(void)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        count += !cpBodyIsSleeping(bodies[i]);
    }
    return count;
}

static const bench_driver *choose(const bench_run *run)
{
    static const bench_driver driver = {
        .open = open_world,
        .close = close_world,
        .create_bodies = create_bodies,
        .destroy_bodies = destroy_bodies,
        .step = step,
        .set_velocities = set_velocities,
        .get_velocities = get_velocities,
        .get_poses = get_poses,
        .cast_ray = cast_ray,
        .count_contacts = count_contacts,
        .count_awake = count_awake,
    };
    (void)run;
    return &driver;
}

int main(int argc, char **argv)
{
    static const char *const options[] = {"hash", "direct-velocity", NULL};
    static const bench_program program = {false, options, choose, NULL};
    return bench_main(argc, argv, &program);
}
