#include "joint.h"

// A joint's geometry at the start of a step.
typedef struct frame {
    const cpBody *a, *b;
    cpVect arm_a, arm_b; ///< From each centre of mass to its anchor.
    cpVect gap;          ///< From A's anchor to B's.
    cpFloat angle;
    cpFloat dt;
    cpFloat rate; ///< Turns an error into the speed that corrects it.
} frame;

// A direction in which the joint is measured, and how far along it the joint is.
typedef struct measure {
    row line;
    cpFloat value;
} measure;

static frame frame_of(const joint *record, cpFloat dt)
{
    const sw_provider_joint *def = &record->def;
    frame now = {.a = record->native.a, .b = record->native.b, .dt = dt};
    sw_vec2 anchor_a = def->type == SW_JOINT_TARGET ? def->target : def->anchor_a;
    now.arm_a = cpTransformVect(now.a->transform, cpvsub(to_cp(anchor_a), now.a->cog));
    now.arm_b = cpTransformVect(now.b->transform, cpvsub(to_cp(def->anchor_b), now.b->cog));
    now.gap = cpvsub(cpvadd(now.b->p, now.arm_b), cpvadd(now.a->p, now.arm_a));
    now.angle = remainder(now.b->a - now.a->a - def->reference_angle, 2 * CP_PI);
    now.rate = bias_coef(record->native.errorBias, dt) / dt;
    return now;
}

static measure on_angle(const frame *now)
{
    return (measure){{.arm_a = 1, .arm_b = 1, .twist = 1}, now->angle};
}

// An axis that is fixed in A turns with it, so A's arm reaches to B's anchor.
static measure along(const frame *now, cpVect axis)
{
    row line = {.axis = axis,
                .arm_a = cpvcross(cpvadd(now->arm_a, now->gap), axis),
                .arm_b = cpvcross(now->arm_b, axis)};
    return (measure){line, cpvdot(now->gap, axis)};
}

static cpFloat ease_of(const frame *now, const row *line)
{
    return (now->a->m_inv + now->b->m_inv) * cpvlengthsq(line->axis) +
           now->a->i_inv * line->arm_a * line->arm_a + now->b->i_inv * line->arm_b * line->arm_b;
}

static row rigid_row(const frame *now, measure at)
{
    at.line.bias = now->rate * at.value;
    at.line.least = -INFINITY;
    at.line.most = INFINITY;
    return at.line;
}

// With room left, it only keeps the joint from using up more than that in this step.
static row limit_row(const frame *now, measure at, cpFloat limit, bool is_lower)
{
    cpFloat error = at.value - limit;
    bool has_room = is_lower ? error > 0 : error < 0;
    at.line.bias = has_room ? error / now->dt : now->rate * error;
    at.line.least = is_lower ? 0 : -INFINITY;
    at.line.most = is_lower ? INFINITY : 0;
    return at.line;
}

static row motor_row(const frame *now, measure at, const sw_provider_joint *def)
{
    at.line.bias = -def->motor_speed;
    at.line.most = def->max_force * now->dt;
    at.line.least = -at.line.most;
    return at.line;
}

static row spring_row(const frame *now, measure at, const sw_provider_joint *def, cpFloat ease)
{
    swp_spring spring = swp_implicit_spring(def, (float)now->dt, (float)now->dt);
    cpFloat resistance = spring.damping + now->dt * spring.stiffness;
    if (!(resistance > 1e-30)) {
        return (row){0};
    }
    at.line.bias = at.value * spring.stiffness / resistance;
    at.line.softness = ease / (now->dt * resistance);
    at.line.least = -INFINITY;
    at.line.most = INFINITY;
    return at.line;
}

static void add_drives(row *rows, const frame *now, const sw_provider_joint *def, measure travel,
                       measure driven)
{
    if (def->flags & SW_JOINT_LIMIT) {
        rows[ROW_LOWER] = limit_row(now, travel, def->lower, true);
        rows[ROW_UPPER] = limit_row(now, travel, def->upper, false);
    }
    if ((def->flags & SW_JOINT_MOTOR) && def->type != SW_JOINT_DISTANCE) {
        rows[ROW_MOTOR] = motor_row(now, driven, def);
    }
    if (def->flags & SW_JOINT_SPRING) {
        travel.value -= def->type == SW_JOINT_DISTANCE ? def->length : 0;
        rows[ROW_SPRING] = spring_row(now, travel, def, ease_of(now, &travel.line));
    }
}

static cpVect direction_of(cpVect v)
{
    return cpvlengthsq(v) > 1e-18 ? cpvnormalize(v) : cpv(1, 0);
}

// Rows along and across the arm do not disturb each other.
static void add_target(row *rows, const frame *now, const sw_provider_joint *def)
{
    cpVect axis = direction_of(now->arm_b);
    measure both[] = {along(now, axis), along(now, cpvperp(axis))};
    for (int i = 0; i < 2; i++) {
        rows[ROW_ALONG + i] = spring_row(now, both[i], def, ease_of(now, &both[i].line));
    }
}

static void lay_out(row *rows, const frame *now, const sw_provider_joint *def)
{
    cpVect axis = cpTransformVect(now->a->transform, to_cp(def->axis));
    switch (def->type) {
    case SW_JOINT_DISTANCE:
        add_drives(rows, now, def, along(now, direction_of(now->gap)), on_angle(now));
        break;
    case SW_JOINT_REVOLUTE:
        add_drives(rows, now, def, on_angle(now), on_angle(now));
        break;
    case SW_JOINT_PRISMATIC:
        add_drives(rows, now, def, along(now, axis), along(now, axis));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
        rows[ROW_ANGLE] = rigid_row(now, on_angle(now));
        break;
    case SW_JOINT_WHEEL:
        add_drives(rows, now, def, along(now, axis), on_angle(now));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
        break;
    case SW_JOINT_WELD:
        axis = direction_of(cpvsub(now->b->p, now->a->p));
        rows[ROW_ALONG] = rigid_row(now, along(now, axis));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
        rows[ROW_ANGLE] = rigid_row(now, on_angle(now));
        break;
    default:
        add_target(rows, now, def);
        break;
    }
}

// Where the angle is held, each other row gives up its part along that one. They then never undo
// each other's work, however long the arms.
static void decouple(row *rows, const frame *now)
{
    cpFloat turn_ease = now->a->i_inv + now->b->i_inv;
    if (rows[ROW_ANGLE].most == 0 || turn_ease == 0) {
        return;
    }
    for (row *line = rows; line < rows + ROW_ANGLE; line++) {
        cpFloat shared = (now->a->i_inv * line->arm_a + now->b->i_inv * line->arm_b) / turn_ease;
        line->arm_a -= shared;
        line->arm_b -= shared;
        line->twist -= shared;
        line->bias -= shared * rows[ROW_ANGLE].bias;
    }
}

static void prepare(cpConstraint *native, cpFloat dt)
{
    joint *record = (joint *)native;
    frame now = frame_of(record, dt);
    row rows[ROW_COUNT] = {0};
    lay_out(rows, &now, &record->def);
    decouple(rows, &now);
    for (int i = 0; i < ROW_COUNT; i++) {
        cpFloat ease = ease_of(&now, &rows[i]);
        if (ease > 0) {
            rows[i].mass = 1 / (ease + rows[i].softness);
            rows[i].impulse = cpfclamp(record->rows[i].impulse, rows[i].least, rows[i].most);
        }
        record->rows[i] = rows[i];
    }
    record->dt = dt;
}

static void push(const joint *record, const row *line, cpFloat impulse)
{
    cpBody *a = record->native.a;
    cpBody *b = record->native.b;
    a->v = cpvsub(a->v, cpvmult(line->axis, impulse * a->m_inv));
    a->w -= impulse * line->arm_a * a->i_inv;
    b->v = cpvadd(b->v, cpvmult(line->axis, impulse * b->m_inv));
    b->w += impulse * line->arm_b * b->i_inv;
}

static void set_impulse(const joint *record, row *line, cpFloat impulse)
{
    push(record, line, impulse - line->impulse);
    line->impulse = impulse;
}

static void warm_start(cpConstraint *native, cpFloat scale)
{
    joint *record = (joint *)native;
    for (row *line = record->rows; line < record->rows + ROW_COUNT; line++) {
        line->impulse *= scale;
        push(record, line, line->impulse);
    }
}

static void limit_target_force(joint *record)
{
    row *first = &record->rows[ROW_ALONG];
    row *second = &record->rows[ROW_ACROSS];
    cpVect capped =
        cpvclamp(cpv(first->impulse, second->impulse), record->def.max_force * record->dt);
    set_impulse(record, first, capped.x);
    set_impulse(record, second, capped.y);
}

static void solve(cpConstraint *native, cpFloat dt)
{
    (void)dt;
    joint *record = (joint *)native;
    const cpBody *a = native->a;
    const cpBody *b = native->b;
    for (row *line = record->rows; line < record->rows + ROW_COUNT; line++) {
        if (line->mass == 0) {
            continue;
        }
        cpFloat speed =
            cpvdot(line->axis, cpvsub(b->v, a->v)) + line->arm_b * b->w - line->arm_a * a->w;
        cpFloat change = -line->mass * (speed + line->bias + line->softness * line->impulse);
        set_impulse(record, line, cpfclamp(line->impulse + change, line->least, line->most));
    }
    if (record->def.type == SW_JOINT_TARGET) {
        limit_target_force(record);
    }
}

void chipmunk_sum_rows(const joint *record, cpVect *linear, cpFloat *angular)
{
    *linear = cpvzero;
    *angular = 0;
    for (const row *line = record->rows; line < record->rows + ROW_COUNT; line++) {
        *linear = cpvadd(*linear, cpvmult(line->axis, line->impulse));
        *angular += line->twist * line->impulse;
    }
}

static cpFloat get_impulse(cpConstraint *native)
{
    cpVect linear;
    cpFloat angular;
    chipmunk_sum_rows((joint *)native, &linear, &angular);
    return cpvlength(linear);
}

const cpConstraintClass chipmunk_rows_class = {prepare, warm_start, solve, get_impulse};
