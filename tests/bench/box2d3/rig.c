// The staged scenes on native Box2D 3.
#include "native.h"

_Static_assert((int)SW_BODY_KINEMATIC == b2_kinematicBody && (int)SW_BODY_DYNAMIC == b2_dynamicBody,
               "body types are numbered alike");

#define GHOST_LAYER UINT64_C(2)

#ifdef BOX2D_DEV
#define SET_ANCHORS(def, a, b)                                                                 \
    ((def).base.bodyIdA = b2LoadBodyId((a).body), (def).base.bodyIdB = b2LoadBodyId((b).body), \
     (def).base.localFrameA.p = to_engine((a).point),                                          \
     (def).base.localFrameB.p = to_engine((b).point))
#else
#define SET_ANCHORS(def, a, b)                                                       \
    ((def).bodyIdA = b2LoadBodyId((a).body), (def).bodyIdB = b2LoadBodyId((b).body), \
     (def).localAnchorA = to_engine((a).point), (def).localAnchorB = to_engine((b).point))
#endif

static b2WorldId world;

static const char *open_world(const bench_run *run)
{
    b2WorldDef def = world_def(run);
    world = b2CreateWorld(&def);
    return ENGINE_NAME;
}

static void close_world(void)
{
    b2DestroyWorld(world);
}

static bench_handle add_body(bench_body_def from)
{
    b2BodyDef def = b2DefaultBodyDef();
    def.type = (b2BodyType)from.type;
    def.position = to_engine(from.position);
    def.linearVelocity = to_engine(from.velocity.linear);
    def.angularVelocity = from.velocity.angular;
    def.allowFastRotation = from.fast_spin;
    return b2StoreBodyId(b2CreateBody(world, &def));
}

static void remove_body(bench_handle body)
{
    b2DestroyBody(b2LoadBodyId(body));
}

static b2Polygon polygon_of(sw_geometry geometry)
{
    if (geometry.type == SW_GEOMETRY_BOX) {
        return b2MakeOffsetBox(geometry.a.x / 2, geometry.a.y / 2, to_engine(geometry.offset),
                               b2Rot_identity);
    }
    b2Hull hull = b2ComputeHull((const b2Vec2 *)geometry.points, (int)geometry.point_count);
    return b2MakePolygon(&hull, 0);
}

static void add_loop(b2BodyId body, sw_geometry geometry, b2SurfaceMaterial material)
{
    b2ChainDef def = b2DefaultChainDef();
    def.points = (const b2Vec2 *)geometry.points;
    def.count = (int)geometry.point_count;
    def.isLoop = true;
    def.materials = &material;
    def.materialCount = 1;
    b2CreateChain(body, &def);
}

static void add_shape(bench_handle handle, sw_geometry geometry, bench_material material)
{
    b2BodyId body = b2LoadBodyId(handle);
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = material.density;
    def.material.friction = material.friction;
    def.material.restitution = material.restitution;
    def.enableContactEvents = true;
    if (material.is_ghost) {
        def.filter = (b2Filter){GHOST_LAYER, ~GHOST_LAYER, 0};
    }
    if (geometry.type == SW_GEOMETRY_CIRCLE) {
        b2CreateCircleShape(body, &def, &(b2Circle){{0, 0}, geometry.radius});
    } else if (geometry.type == SW_GEOMETRY_CAPSULE) {
        b2Capsule capsule = {to_engine(geometry.a), to_engine(geometry.b), geometry.radius};
        b2CreateCapsuleShape(body, &def, &capsule);
    } else if (geometry.type == SW_GEOMETRY_LOOP) {
        add_loop(body, geometry, def.material);
    } else {
        b2Polygon polygon = polygon_of(geometry);
        b2CreatePolygonShape(body, &def, &polygon);
    }
}

static void add_joint(bench_anchor a, bench_anchor b, bench_joint joint)
{
    if (joint.is_weld) {
        b2WeldJointDef weld = b2DefaultWeldJointDef();
        SET_ANCHORS(weld, a, b);
        b2CreateWeldJoint(world, &weld);
        return;
    }
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    SET_ANCHORS(def, a, b);
    def.enableLimit = joint.lower < joint.upper;
    def.lowerAngle = joint.lower;
    def.upperAngle = joint.upper;
    def.enableMotor = joint.motor_torque > 0;
    def.motorSpeed = joint.motor_speed;
    def.maxMotorTorque = joint.motor_torque;
    def.enableSpring = joint.hertz > 0;
    def.hertz = joint.hertz;
    def.dampingRatio = joint.damping_ratio;
    b2CreateRevoluteJoint(world, &def);
}

static void set_velocity(bench_handle body, sw_vec2 velocity)
{
    b2Body_SetLinearVelocity(b2LoadBodyId(body), to_engine(velocity));
}

static bench_state get_state(bench_handle handle)
{
    b2BodyId body = b2LoadBodyId(handle);
    return (bench_state){pose_of(b2Body_GetTransform(body)), velocity_of(body)};
}

static double step(void)
{
    b2World_Step(world, BENCH_DT, SUBSTEPS);
    double sum = 0;
    b2BodyEvents moved = b2World_GetBodyEvents(world);
    for (int i = 0; i < moved.moveCount; i++) {
        sum += moved.moveEvents[i].transform.p.y;
    }
    b2ContactEvents events = b2World_GetContactEvents(world);
    for (int i = 0; i < events.beginCount; i++) {
        sum += events.beginEvents[i].shapeIdA.index1;
    }
    for (int i = 0; i < events.endCount; i++) {
        sum += events.endEvents[i].shapeIdA.index1;
    }
    return sum;
}

const bench_rig bench_box2d_rig = {
    .open = open_world,
    .close = close_world,
    .add_body = add_body,
    .remove_body = remove_body,
    .add_shape = add_shape,
    .add_joint = add_joint,
    .set_velocity = set_velocity,
    .get_state = get_state,
    .step = step,
};
