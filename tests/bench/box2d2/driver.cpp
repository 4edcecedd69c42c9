// Box2D 2.4, natively: 8 velocity and 3 position iterations.
#include "driver.h"

#include <box2d/box2d.h>

namespace
{

const bench_scene *scene;
b2World *world;
b2Body **bodies;

b2Vec2 to_engine(sw_vec2 v)
{
    return {v.x, v.y};
}

void attach(b2Body *body, const b2Shape &shape, float density)
{
    b2FixtureDef def;
    def.shape = &shape;
    def.density = density;
    def.friction = scene->friction;
    def.restitution = scene->restitution;
    def.restitutionThreshold = 0;
    body->CreateFixture(&def);
}

// Polygons wear a 1 cm skin here. The core is shrunk, so that the outer size and the mass are the
// scene's.
void attach_box(b2Body *body, sw_vec2 half)
{
    b2Vec2 core(half.x - b2_polygonRadius, half.y - b2_polygonRadius);
    b2PolygonShape box;
    box.SetAsBox(core.x, core.y);
    attach(body, box, half.x * half.y / (core.x * core.y));
}

const char *open_world(const bench_run *run)
{
    scene = run->scene;
    bodies = static_cast<b2Body **>(run->handles);
    world = new b2World(b2Vec2(0, scene->gravity));
    world->SetAllowSleeping(scene->sleep);
    world->SetContinuousPhysics(!bench_has_option(run, "no-ccd"));
    for (uint32_t i = 0; i < scene->wall_count; i++) {
        b2BodyDef def;
        def.position = to_engine(scene->walls[i].center);
        attach_box(world->CreateBody(&def), scene->walls[i].half);
    }
    return "box2d2";
}

void close_world()
{
    delete world;
}

void create_bodies()
{
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.fixedRotation = scene->fixed_rotation;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body &body = scene->bodies[i];
        def.position = to_engine(body.position);
        def.linearVelocity = to_engine(body.velocity.linear);
        def.angularVelocity = body.velocity.angular;
        bodies[i] = world->CreateBody(&def);
        if (body.is_square) {
            attach_box(bodies[i], {body.half, body.half});
        } else {
            b2CircleShape circle;
            circle.m_radius = body.half;
            attach(bodies[i], circle, 1);
        }
    }
}

void destroy_bodies()
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        world->DestroyBody(bodies[i]);
    }
}

void step()
{
    world->Step(BENCH_DT, 8, 3);
}

void set_velocities(const sw_vec2 *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        bodies[i]->SetLinearVelocity(to_engine(velocities[i]));
    }
}

void get_velocities(bench_velocity *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const b2Vec2 &linear = bodies[i]->GetLinearVelocity();
        velocities[i] = {{linear.x, linear.y}, bodies[i]->GetAngularVelocity()};
    }
}

void get_poses(sw_pose *poses)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const b2Transform &transform = bodies[i]->GetTransform();
        poses[i] = {{transform.p.x, transform.p.y}, {transform.q.c, transform.q.s}};
    }
}

struct closest_hit : b2RayCastCallback {
    float nearest = -1;

    float ReportFixture(b2Fixture *, const b2Vec2 &, const b2Vec2 &, float fraction) override
    {
        nearest = fraction;
        return fraction;
    }
};

float cast_ray(bench_ray ray)
{
    closest_hit hit;
    world->RayCast(&hit, to_engine(ray.origin), to_engine(ray.origin) + to_engine(ray.translation));
    return hit.nearest;
}

uint32_t count_contacts()
{
    uint32_t count = 0;
    for (const b2Contact *contact = world->GetContactList(); contact;
         contact = contact->GetNext()) {
        count += contact->IsTouching();
    }
    return count;
}

uint32_t count_awake()
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        count += bodies[i]->IsAwake();
    }
    return count;
}

const bench_driver *choose(const bench_run *)
{
    static bench_driver driver;
    driver.open = open_world;
    driver.close = close_world;
    driver.create_bodies = create_bodies;
    driver.destroy_bodies = destroy_bodies;
    driver.step = step;
    driver.set_velocities = set_velocities;
    driver.get_velocities = get_velocities;
    driver.get_poses = get_poses;
    driver.cast_ray = cast_ray;
    driver.count_contacts = count_contacts;
    driver.count_awake = count_awake;
    return &driver;
}

} // namespace

int main(int argc, char **argv)
{
    static const char *const options[] = {"no-ccd", nullptr};
    static const bench_program program = {false, options, choose, nullptr};
    return bench_main(argc, argv, &program);
}
