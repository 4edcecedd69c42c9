// Joints. Each of Swivel's is one of Box2D's, except a motor joint. Some are adjusted before each
// step.
#include "backend.h"

// Box2D's linear slop, in metres, which is its least length for a distance joint.
#define MIN_LENGTH 0.005f

// In metres. A slider whose error is larger has been pulled apart, and is closed more slowly.
#define SLIDER_ERROR_LIMIT 0.05f
// In metres a step. A limit that moves further has jumped, and its slider too is closed slowly.
#define MAX_NARROWING 0.5f
// Keeps that slider's damping ratio finite, whatever its error.
#define MAX_DAMPING_FACTOR 1e6f

// Box2D's default frequency and damping ratio for the soft constraint that holds a joint together.
#define JOINT_HERTZ 60.0f
#define JOINT_DAMPING 2.0f

// Box2D's widest limit for a revolute joint, in radians.
#define MAX_LIMIT_ANGLE (0.99f * B2_PI)

// In radians: how far ahead of a hinge its spring's target may be. The rest of half a turn is room
// for the hinge to be pushed back within a step.
#define MAX_LEAD (0.9f * B2_PI)

// With this many new joints, it is quicker to put every body to sleep first; see islands.c.
#define MANY_JOINTS 512

// Box2D's joint definitions share these fields, but no type. Joined bodies always may collide as
// far as Box2D knows, since the core's filter decides that.
#define JOIN(native, a, b, def)                         \
    do {                                                \
        (native).bodyIdA = (a);                         \
        (native).bodyIdB = (b);                         \
        (native).localAnchorA = to_b2((def)->anchor_a); \
        (native).localAnchorB = to_b2((def)->anchor_b); \
        (native).collideConnected = true;               \
    } while (0)

static b2JointId create_target(const sw_backend *backend, b2BodyId b, const sw_provider_joint *def)
{
    b2MouseJointDef native = b2DefaultMouseJointDef();
    native.bodyIdA = backend->ground.handle;
    native.bodyIdB = b;
    b2JointId handle = b2CreateMouseJoint(backend->world, &native);
    b2Joint_SetLocalAnchorB(handle, to_b2(def->anchor_b));
    return handle;
}

// Sets only what never changes; tune() sets the rest.
static b2JointId create_in_engine(const sw_backend *backend, const sw_provider_joint *def)
{
    b2BodyId a = body_a_of(backend, def)->handle;
    b2BodyId b = body_at(backend, def->body_b)->handle;
    switch (def->type) {
    case SW_JOINT_TARGET:
        return create_target(backend, b, def);
    case SW_JOINT_DISTANCE: {
        b2DistanceJointDef native = b2DefaultDistanceJointDef();
        JOIN(native, a, b, def);
        return b2CreateDistanceJoint(backend->world, &native);
    }
    case SW_JOINT_REVOLUTE: {
        b2RevoluteJointDef native = b2DefaultRevoluteJointDef();
        JOIN(native, a, b, def);
        native.referenceAngle = def->reference_angle;
        return b2CreateRevoluteJoint(backend->world, &native);
    }
    case SW_JOINT_PRISMATIC: {
        b2PrismaticJointDef native = b2DefaultPrismaticJointDef();
        JOIN(native, a, b, def);
        native.localAxisA = to_b2(def->axis);
        native.referenceAngle = def->reference_angle;
        return b2CreatePrismaticJoint(backend->world, &native);
    }
    case SW_JOINT_WHEEL: {
        b2WheelJointDef native = b2DefaultWheelJointDef();
        JOIN(native, a, b, def);
        native.localAxisA = to_b2(def->axis);
        return b2CreateWheelJoint(backend->world, &native);
    }
    default: {
        b2WeldJointDef native = b2DefaultWeldJointDef();
        JOIN(native, a, b, def);
        native.referenceAngle = def->reference_angle;
        return b2CreateWeldJoint(backend->world, &native);
    }
    }
}

// Box2D's distance joint ignores its limits and its motor unless its spring is on, so a joint with
// either and no spring gets a spring of 0 Hz. Lengths are set only if they change, since setting
// one clears the impulses that the next step warm starts from.
static void tune_distance(b2JointId handle, const sw_provider_joint *def, float hertz)
{
    bool limited = def->flags & SW_JOINT_LIMIT;
    bool has_spring = def->flags & SW_JOINT_SPRING;
    float lower = swg_max(def->lower, MIN_LENGTH);
    float upper = swg_max(def->upper, MIN_LENGTH);
    float length = limited && lower == upper ? lower : swg_max(def->length, MIN_LENGTH);
    if (length != b2DistanceJoint_GetLength(handle)) {
        b2DistanceJoint_SetLength(handle, length);
    }
    if (limited && (lower != b2DistanceJoint_GetMinLength(handle) ||
                    upper != b2DistanceJoint_GetMaxLength(handle))) {
        b2DistanceJoint_SetLengthRange(handle, lower, upper);
    }
    b2DistanceJoint_EnableLimit(handle, limited);
    b2DistanceJoint_EnableMotor(handle, swp_is_winch(def));
    b2DistanceJoint_SetMaxMotorForce(handle, def->max_force);
    b2DistanceJoint_EnableSpring(handle, limited || has_spring || swp_is_winch(def));
    b2DistanceJoint_SetSpringHertz(handle, has_spring ? hertz : 0);
    b2DistanceJoint_SetSpringDampingRatio(handle, def->damping_ratio);
}

// When a distance joint's limit or spring is switched off, Box2D goes on warm starting with its
// last impulse for ever. Setting the length clears every impulse.
static void clear_impulses(const joint *record)
{
    b2DistanceJoint_SetLength(record->handle, b2DistanceJoint_GetLength(record->handle));
}

// Revolute, prismatic and wheel joints have setters of the same names. `effort` is Force or Torque.
#define TUNE(kind, effort, handle, def, hertz, lower, upper)        \
    do {                                                            \
        kind##_EnableLimit(handle, (def)->flags &SW_JOINT_LIMIT);   \
        if ((def)->flags & SW_JOINT_LIMIT) {                        \
            kind##_SetLimits(handle, lower, upper);                 \
        }                                                           \
        kind##_EnableMotor(handle, (def)->flags &SW_JOINT_MOTOR);   \
        kind##_SetMotorSpeed(handle, (def)->motor_speed);           \
        kind##_SetMaxMotor##effort(handle, (def)->max_force);       \
        kind##_EnableSpring(handle, (def)->flags &SW_JOINT_SPRING); \
        kind##_SetSpringHertz(handle, hertz);                       \
        kind##_SetSpringDampingRatio(handle, (def)->damping_ratio); \
    } while (0)

// Box2D measures a hinge's limits from its reference angle, but not its spring's target.
static void set_hinge_target(const joint *record, float angle)
{
    b2RevoluteJoint_SetTargetAngle(record->handle, record->def.reference_angle + angle);
}

// The spring of Box2D's wheel joint rests at a travel of 0, so A's anchor is moved to the target.
static void tune_wheel(b2JointId handle, const sw_provider_joint *def, float hertz)
{
    float origin = def->flags & SW_JOINT_SPRING ? def->spring_target : 0;
    b2Joint_SetLocalAnchorA(handle, to_b2(swg_add_scaled(def->anchor_a, def->axis, origin)));
    TUNE(b2WheelJoint, Torque, handle, def, hertz, def->lower - origin, def->upper - origin);
}

static void tune(const sw_backend *backend, const joint *record)
{
    const sw_provider_joint *def = &record->def;
    b2JointId handle = record->handle;
    float hertz = swp_spring_hertz(def, backend->dt);
    switch (def->type) {
    case SW_JOINT_DISTANCE:
        tune_distance(handle, def, hertz);
        break;
    case SW_JOINT_REVOLUTE:
        TUNE(b2RevoluteJoint, Torque, handle, def, hertz,
             swg_clamp(def->lower, -MAX_LIMIT_ANGLE, MAX_LIMIT_ANGLE),
             swg_clamp(def->upper, -MAX_LIMIT_ANGLE, MAX_LIMIT_ANGLE));
        set_hinge_target(record, def->spring_target);
        break;
    case SW_JOINT_PRISMATIC:
        TUNE(b2PrismaticJoint, Force, handle, def, hertz, def->lower, def->upper);
        b2PrismaticJoint_SetTargetTranslation(handle, def->spring_target);
        break;
    case SW_JOINT_WHEEL:
        tune_wheel(handle, def, hertz);
        break;
    case SW_JOINT_MOTOR_JOINT:
        box2d3_tune_drive(record);
        break;
    case SW_JOINT_TARGET:
        b2MouseJoint_SetTarget(handle, to_b2(def->target));
        b2MouseJoint_SetMaxForce(handle, def->max_force);
        b2MouseJoint_SetSpringHertz(handle, hertz);
        b2MouseJoint_SetSpringDampingRatio(handle, def->damping_ratio);
        break;
    default:
        break;
    }
}

void box2d3_tune_springs(sw_backend *backend)
{
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        const joint *record = joint_at(backend, id);
        if (B2_IS_NON_NULL(record->handle) && swp_has_spring(&record->def)) {
            tune(backend, record);
        }
    }
}

static bool is_rope(const sw_provider_joint *def)
{
    return def->type == SW_JOINT_DISTANCE && (def->flags & SW_JOINT_LIMIT) && def->lower == 0;
}

static b2Vec2 anchor_velocity(const sw_backend *backend, uint32_t id, sw_vec2 anchor)
{
    return b2Body_GetLocalPointVelocity(body_at(backend, id)->handle, to_b2(anchor));
}

// Box2D's lower limit is never below 5 mm, so a rope's two ends would collide instead of passing
// each other. The limits are switched off for any step in which the ends might meet: when they are
// within twice this step's travel, and the rope is under half its length, so far from taut.
static void let_rope_ends_pass(const sw_backend *backend, const joint *record)
{
    const sw_provider_joint *def = &record->def;
    float speed = b2Distance(anchor_velocity(backend, def->body_a, def->anchor_a),
                             anchor_velocity(backend, def->body_b, def->anchor_b));
    float length = b2DistanceJoint_GetCurrentLength(record->handle);
    bool passing = length < swg_min(2 * (speed * backend->dt + MIN_LENGTH), 0.5f * def->upper);
    if (passing == b2DistanceJoint_IsLimitEnabled(record->handle)) {
        clear_impulses(record);
        b2DistanceJoint_EnableLimit(record->handle, !passing);
    }
}

// Box2D closes a joint at a speed in proportion to its error. After a teleport, that spins a
// slider's first body so fast that the solver diverges. The speed is about error·ω/(2ζ) for damping
// ratio ζ, so raising ζ in proportion to the error caps it. A slider whose limit is being moved
// lags by up to twice that move, and must not be slowed for it.
static void damp_slider(joint *record)
{
    float allowed = SLIDER_ERROR_LIMIT + 2 * swg_min(record->narrowed_by, MAX_NARROWING);
    float excess = b2Joint_GetLinearSeparation(record->handle) / allowed;
    record->narrowed_by = 0;
    b2Joint_SetConstraintTuning(record->handle, JOINT_HERTZ,
                                JOINT_DAMPING *
                                    (excess > 1 ? swg_min(excess, MAX_DAMPING_FACTOR) : 1));
}

// Whether the hinge's target can be more than half a turn away, with a limit on the shorter way.
static bool has_far_target(const sw_provider_joint *def)
{
    return def->type == SW_JOINT_REVOLUTE && (def->flags & SW_JOINT_SPRING) &&
           (def->flags & SW_JOINT_LIMIT) && def->spring_target != 0;
}

// Box2D's spring always takes the shorter way round, so it is led by a target that is near enough.
static void lead_hinge(const joint *record)
{
    float angle = b2RevoluteJoint_GetAngle(record->handle);
    set_hinge_target(record,
                     swg_clamp(record->def.spring_target, angle - MAX_LEAD, angle + MAX_LEAD));
}

static bool slides(const sw_provider_joint *def)
{
    return def->type == SW_JOINT_PRISMATIC || def->type == SW_JOINT_WHEEL;
}

static bool needs_adjusting(const sw_provider_joint *def)
{
    return slides(def) || is_rope(def) || swp_is_winch(def) || has_far_target(def) ||
           def->type == SW_JOINT_MOTOR_JOINT;
}

static void adjust(const sw_backend *backend, joint *record)
{
    const sw_provider_joint *def = &record->def;
    if (slides(def)) {
        damp_slider(record);
    } else if (def->type == SW_JOINT_MOTOR_JOINT) {
        box2d3_steer_drive(backend, record);
    } else if (def->type == SW_JOINT_REVOLUTE) {
        lead_hinge(record);
    }
    if (is_rope(def)) {
        let_rope_ends_pass(backend, record);
    }
    if (swp_is_winch(def)) {
        box2d3_steer_winch(backend, record);
    }
}

void box2d3_adjust_joints(const sw_backend *backend)
{
    for (uint32_t id = 0; backend->adjusted_joints > 0 && id < backend->joints.count; id++) {
        joint *record = joint_at(backend, id);
        if (B2_IS_NON_NULL(record->handle) && needs_adjusting(&record->def) &&
            (b2Body_IsAwake(body_a_of(backend, &record->def)->handle) ||
             b2Body_IsAwake(body_at(backend, record->def.body_b)->handle))) {
            adjust(backend, record);
        }
    }
}

static void note_change(sw_backend *backend, uint32_t id)
{
    joint *record = joint_at(backend, id);
    if (!record->changed) {
        record->changed = true;
        SWI_PUSH(backend->changed_joints, id);
    }
}

static void count_moving_joint(sw_backend *backend, const sw_provider_joint *def, bool added)
{
    if (def->body_a == SW_NO_ID || body_at(backend, def->body_a)->type == SW_BODY_STATIC ||
        body_at(backend, def->body_b)->type == SW_BODY_STATIC) {
        return;
    }
    for (int side = 0; side < 2; side++) {
        body *record = body_at(backend, side == 0 ? def->body_a : def->body_b);
        record->moving_joints += added ? 1 : (uint32_t)-1;
        record->start = b2Body_GetPosition(record->handle);
        track_start(backend, record);
    }
}

static sw_result create_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    SWP_ASSERT_JOINT(def);
    const sw_allocator *heap = &backend->base.heap;
    if (!SWP_EXTEND(heap, backend->joints, id) ||
        SWI_RESERVE(heap, backend->changed_joints, backend->joints.capacity) != SW_OK) {
        return swp_no_memory(backend->base.host);
    }
    joint *record = joint_at(backend, id);
    assert(B2_IS_NULL(record->handle) && !record->is_due);
    *record = (joint){.def = swp_whole_joint(def), .is_due = true, .changed = record->changed};
    backend->due_joints++;
    backend->adjusted_joints += needs_adjusting(&record->def);
    count_moving_joint(backend, def, true);
    note_change(backend, id);
    return SW_OK;
}

// A Debug build of Box2D crashes if making a joint wakes one of its bodies.
static void wake_bodies(const sw_backend *backend, const sw_provider_joint *def)
{
    if (def->body_a != SW_NO_ID) {
        b2Body_SetAwake(body_at(backend, def->body_a)->handle, true);
    }
    b2Body_SetAwake(body_at(backend, def->body_b)->handle, true);
}

static void make_joint(sw_backend *backend, joint *record)
{
    if (record->def.body_a == SW_NO_ID && B2_IS_NULL(backend->ground.handle)) {
        b2BodyDef ground = b2DefaultBodyDef();
        backend->ground.handle = b2CreateBody(backend->world, &ground);
    }
    if (record->def.type == SW_JOINT_MOTOR_JOINT) {
        box2d3_create_drive(backend, record);
    } else {
        record->handle = create_in_engine(backend, &record->def);
    }
    record->is_due = false;
    backend->due_joints--;
    tune(backend, record);
}

void box2d3_make_due_joints(sw_backend *backend)
{
    bool suspended = backend->due_joints >= MANY_JOINTS && box2d3_suspend_bodies(backend);
    for (uint32_t i = 0; backend->due_joints > 0; i++) {
        assert(i < backend->changed_joints.count);
        joint *record = joint_at(backend, backend->changed_joints.items[i]);
        if (record->is_due) {
            if (!suspended) {
                wake_bodies(backend, &record->def);
            }
            make_joint(backend, record);
        }
    }
    if (suspended) {
        box2d3_resume_bodies(backend);
    }
}

static void destroy_joint(sw_backend *backend, uint32_t id)
{
    joint *record = joint_at(backend, id);
    count_moving_joint(backend, &record->def, false);
    assert(record->is_due == B2_IS_NULL(record->handle));
    assert(backend->adjusted_joints >= needs_adjusting(&record->def));
    backend->adjusted_joints -= needs_adjusting(&record->def);
    if (record->is_due) {
        backend->due_joints--;
    } else {
        b2DestroyJoint(record->handle);
    }
    if (B2_IS_NON_NULL(record->turner)) {
        b2DestroyJoint(record->turner);
    }
    // The flag stays, so that a new joint with this id is not listed a second time.
    *record = (joint){.changed = record->changed};
}

static sw_result update_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    joint *record = joint_at(backend, id);
    SWP_ASSERT_SAME_JOINT(def, record->def);
    bool parts_differ = def->flags != record->def.flags;
    record->narrowed_by =
        swg_max(swg_max(def->lower - record->def.lower, record->def.upper - def->upper), 0);
    backend->adjusted_joints -= needs_adjusting(&record->def);
    record->def = swp_whole_joint(def);
    backend->adjusted_joints += needs_adjusting(&record->def);
    note_change(backend, id);
    if (!record->is_due) {
        if (def->type == SW_JOINT_DISTANCE && parts_differ) {
            clear_impulses(record);
        }
        tune(backend, record);
    }
    return SW_OK;
}

static void help_motor(const sw_backend *backend, const joint *record)
{
    const sw_provider_joint *def = &record->def;
    const body *bodies[] = {body_at(backend, def->body_a), body_at(backend, def->body_b)};
    swp_joined_body ends[] = {box2d3_joined_body(bodies[0]), box2d3_joined_body(bodies[1])};
    float force = def->type == SW_JOINT_REVOLUTE ? b2RevoluteJoint_GetMotorTorque(record->handle)
                                                 : b2PrismaticJoint_GetMotorForce(record->handle);
    swp_impulse help =
        swp_help_motor(def, record->last_motor_speed, force, backend->dt, &ends[0], &ends[1]);
    for (int i = 0; i < 2 && !swp_impulse_is_zero(help); i++) {
        b2Body_SetLinearVelocity(bodies[i]->handle, to_b2(ends[i].velocity));
        b2Body_SetAngularVelocity(bodies[i]->handle, ends[i].spin);
    }
}

void box2d3_help_motors(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->changed_joints.count; i++) {
        joint *record = joint_at(backend, backend->changed_joints.items[i]);
        if (swp_motor_may_need_help(&record->def, record->last_motor_speed)) {
            help_motor(backend, record);
        }
        record->last_motor_speed = record->def.flags & SW_JOINT_MOTOR ? record->def.motor_speed : 0;
        record->changed = false;
    }
    backend->changed_joints.count = 0;
}

const sw_joints_extension box2d3_joints = {
    .struct_size = sizeof(sw_joints_extension),
    .create_joint = create_joint,
    .update_joint = update_joint,
    .destroy_joint = destroy_joint,
    .read_reaction = box2d3_read_reaction,
};
