// Solves a motor joint. Its three rows are two on the velocity of B's origin, along the world's
// axes, and one on the spin.
//
// The origin may lie far from either centre of mass. Solved one by one, the rows would then undo
// each other's work, so they are solved together wherever their limits allow that.
#include "joint.h"

// An inverse effective mass for a push in the plane: K = m·I + u·uᵀ + w·wᵀ. Here m is the sum of
// the inverse masses, and u and w are what turning adds.
typedef struct mobility {
    cpFloat m;
    cpVect u, w;
} mobility;

// The push that changes the velocity by `change`: adj(K)·change / det(K). In this form nothing
// cancels, however long the levers are.
static cpVect push_for(mobility k, cpVect change)
{
    cpFloat cross = cpvcross(k.u, k.w);
    cpFloat determinant = k.m * (k.m + cpvlengthsq(k.u) + cpvlengthsq(k.w)) + cross * cross;
    cpVect turning = cpvadd(cpvmult(cpvperp(k.u), cpvcross(k.u, change)),
                            cpvmult(cpvperp(k.w), cpvcross(k.w, change)));
    return cpvmult(cpvadd(cpvmult(change, k.m), turning), 1 / determinant);
}

// How far a row's speed is from the one that it asks for.
static cpFloat shortfall(const joint *record, int index)
{
    return -(row_speed(record, &record->rows[index]) + record->rows[index].bias);
}

static cpVect linear_shortfall(const joint *record)
{
    return cpv(shortfall(record, ROW_ALONG), shortfall(record, ROW_ACROSS));
}

static cpVect linear_impulse(const joint *record)
{
    return cpv(record->rows[ROW_ALONG].impulse, record->rows[ROW_ACROSS].impulse);
}

static void set_linear_impulse(joint *record, cpVect impulse)
{
    set_row_impulse(record, &record->rows[ROW_ALONG], impulse.x);
    set_row_impulse(record, &record->rows[ROW_ACROSS], impulse.y);
}

// A push of P turns a body by lever·P.
typedef struct levers {
    cpVect a, b;
} levers;

// Gives the push and the torque that meet all three rows, and returns true, unless either would
// pass its limit. The torque is eliminated first, which leaves the bodies only their common turn.
static bool solve_together(joint *record, levers lever, cpFloat max_impulse)
{
    const cpBody *a = record->native.a;
    const cpBody *b = record->native.b;
    row *spin = &record->rows[ROW_MOTOR];
    cpVect coupling =
        cpvmult(cpvadd(cpvmult(lever.a, a->i_inv), cpvmult(lever.b, b->i_inv)), spin->mass);
    mobility k = {a->m_inv + b->m_inv,
                  cpvmult(cpvsub(lever.a, lever.b), cpfsqrt(a->i_inv * b->i_inv * spin->mass)),
                  cpvzero};
    cpFloat turn = shortfall(record, ROW_MOTOR);
    cpVect push = push_for(k, cpvsub(linear_shortfall(record), cpvmult(coupling, turn)));
    cpVect linear = cpvadd(linear_impulse(record), push);
    cpFloat angular = spin->impulse + spin->mass * turn - cpvdot(coupling, push);
    if (cpvlengthsq(linear) > max_impulse * max_impulse || cpfabs(angular) > spin->max_impulse) {
        return false;
    }
    set_linear_impulse(record, linear);
    set_row_impulse(record, spin, angular);
    return true;
}

// At its limit, the force must point along the shortfall, as friction opposes a slip. Clamping K's
// own answer would bend it, so then every direction gets one mass, which is at most the least.
static void solve_push(joint *record, levers lever, cpFloat max_impulse)
{
    const cpBody *a = record->native.a;
    const cpBody *b = record->native.b;
    mobility k = {a->m_inv + b->m_inv, cpvmult(lever.a, cpfsqrt(a->i_inv)),
                  cpvmult(lever.b, cpfsqrt(b->i_inv))};
    cpVect change = linear_shortfall(record);
    cpVect linear = cpvadd(linear_impulse(record), push_for(k, change));
    if (cpvlengthsq(linear) > max_impulse * max_impulse) {
        cpFloat mass = 1 / (k.m + cpvlengthsq(k.u) + cpvlengthsq(k.w));
        linear = cpvclamp(cpvadd(linear_impulse(record), cpvmult(change, mass)), max_impulse);
    }
    set_linear_impulse(record, linear);
}

void chipmunk_solve_drive(joint *record)
{
    const row *x = &record->rows[ROW_ALONG];
    const row *y = &record->rows[ROW_ACROSS];
    levers lever = {cpv(x->angular_a, y->angular_a), cpv(x->angular_b, y->angular_b)};
    assert(x->mass > 0 && x->max_impulse == y->max_impulse);
    if (!solve_together(record, lever, x->max_impulse)) {
        solve_row(record, &record->rows[ROW_MOTOR]);
        solve_push(record, lever, x->max_impulse);
    }
}
