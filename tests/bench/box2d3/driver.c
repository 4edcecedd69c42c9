// Box2D 3, natively.
#include "native.h"

#define MAX_CONTACTS 32

_Static_assert(sizeof(b2BodyId) <= 8, "a handle has 8 bytes");

static const bench_scene *scene;
static b2WorldId world;
static b2BodyId *bodies;

static b2ShapeDef shape_def(void)
{
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = 1;
    def.material.friction = scene->friction;
    def.material.restitution = scene->restitution;
    return def;
}

static const char *open_world(const bench_run *run)
{
    scene = run->scene;
    bodies = run->handles;
    b2WorldDef def = world_def(run);
    def.restitutionThreshold = 0;
    world = b2CreateWorld(&def);
    b2ShapeDef shape = shape_def();
    for (const bench_wall *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        b2BodyDef body = b2DefaultBodyDef();
        body.position = to_engine(wall->center);
        b2Polygon box = b2MakeBox(wall->half.x, wall->half.y);
        b2CreatePolygonShape(b2CreateBody(world, &body), &shape, &box);
    }
    return ENGINE_NAME;
}

static void close_world(void)
{
    b2DestroyWorld(world);
}

static void create_bodies(void)
{
    b2ShapeDef shape = shape_def();
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody;
#ifdef BOX2D_DEV
    def.motionLocks.angularZ = scene->fixed_rotation;
#else
    def.fixedRotation = scene->fixed_rotation;
#endif
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        def.position = to_engine(body->position);
        def.linearVelocity = to_engine(body->velocity.linear);
        def.angularVelocity = body->velocity.angular;
        def.userData = &bodies[i];
        bodies[i] = b2CreateBody(world, &def);
        if (body->is_square) {
            b2Polygon square = b2MakeSquare(body->half);
            b2CreatePolygonShape(bodies[i], &shape, &square);
        } else {
            b2CreateCircleShape(bodies[i], &shape, &(b2Circle){{0, 0}, body->half});
        }
    }
}

static void destroy_bodies(void)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        b2DestroyBody(bodies[i]);
    }
}

static void step(void)
{
    b2World_Step(world, BENCH_DT, SUBSTEPS);
}

static void set_velocities(const sw_vec2 *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        b2Body_SetLinearVelocity(bodies[i], to_engine(velocities[i]));
    }
}

static void get_velocities(bench_velocity *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        velocities[i] = velocity_of(bodies[i]);
    }
}

static void get_poses(sw_pose *poses)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        poses[i] = pose_of(b2Body_GetTransform(bodies[i]));
    }
}

static void get_moved_poses(sw_pose *poses)
{
    b2BodyEvents events = b2World_GetBodyEvents(world);
    for (int i = 0; i < events.moveCount; i++) {
        const b2BodyMoveEvent *move = &events.moveEvents[i];
        poses[(b2BodyId *)move->userData - bodies] = pose_of(move->transform);
    }
}

static float cast_ray(bench_ray ray)
{
    b2RayResult result = b2World_CastRayClosest(world, to_engine(ray.origin),
                                                to_engine(ray.translation), b2DefaultQueryFilter());
    return result.hit ? result.fraction : -1;
}

static bool is_wall(b2ShapeId shape)
{
    return b2Body_GetType(b2Shape_GetBody(shape)) == b2_staticBody;
}

// A pair of bodies is met twice, a body and a wall once.
static uint32_t count_contacts(void)
{
    uint32_t ends = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        b2ContactData contacts[MAX_CONTACTS];
        int count = b2Body_GetContactData(bodies[i], contacts, MAX_CONTACTS);
        for (int k = 0; k < count; k++) {
            ends += is_wall(contacts[k].shapeIdA) || is_wall(contacts[k].shapeIdB) ? 2 : 1;
        }
    }
    return ends / 2;
}

static uint32_t count_awake(void)
{
    return (uint32_t)b2World_GetAwakeBodyCount(world);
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
        .get_moved_poses = get_moved_poses,
        .cast_ray = cast_ray,
        .count_contacts = count_contacts,
        .count_awake = count_awake,
    };
    (void)run;
    return &driver;
}

int main(int argc, char **argv)
{
#ifdef BOX2D_DEV
    static const char *const options[] = {"no-ccd", "threads=", NULL};
#else
    static const char *const options[] = {"no-ccd", NULL};
#endif
    static const bench_program program = {false, options, choose, &bench_box2d_rig};
    return bench_main(argc, argv, &program);
}
