// What characters do in a step. To the provider a character is a kinematic body, which has no
// weight and cannot be pushed or carried. So the core adds those effects:
// - Before the step, it pushes what the character ran into and puts its weight on dynamic ground,
//   both as forces. It also moves the character to where its ground is expected to go, so the
//   provider moves the two together.
// - After the step, it corrects that ride by where the ground really went, and updates the
//   character's touches.
#include "character/character.h"
#include "character/idle.h"
#include "character/move.h"
#include "character/touches.h"
#include "world/ignores.h"
#include "world/push.h"
#include "world/settings.h"

// A ride that would leave the world's bounds is not taken.
static sw_result commit(swi_walker *walker, sw_world *world)
{
    float limit = SWI_BOUNDS * world->meter;
    if (!swg_is_within(walker->position, limit)) {
        walker->position = swi_body_pose(world, walker->character.body).position;
        swi_character_leave_ground(&walker->character);
    }
    return swi_walker_commit(walker, world);
}

// ---- Forces ----

// The mass that a force at `point` along `direction` meets. An impulse j changes that point's speed
// by j / m + j (r x direction)^2 / I, where r runs from the centre of mass; this is j over that. It
// is the effective mass of a contact constraint (Catto, "Iterative Dynamics with Temporal
// Coherence", 2005).
static float effective_mass(const sw_world *world, uint32_t body, sw_vec2 point, sw_vec2 direction)
{
    swi_mass mass = swi_body_mass(world, body);
    sw_vec2 center = swg_to_world(swi_body_pose(world, body), mass.center);
    float lever = swg_cross(swg_sub(point, center), direction);
    return 1 / (1 / mass.mass + (mass.inertia > 0 ? lever * lever / mass.inertia : 0));
}

// The acceleration that gravity gives the body.
static sw_vec2 gravity_on(const sw_world *world, uint32_t index)
{
    const swi_body_traits *traits = swi_traits_at(world, index);
    const swi_motion *motion = swi_motion_at(world, index);
    if (motion->flags & SW_BODY_OWN_GRAVITY) {
        return traits->gravity;
    }
    sw_vec2 sources = swi_pull_of_sources(world, motion->pose.position);
    return swg_scale(swg_add(world->settings.gravity, sources), traits->gravity_scale);
}

// The speed that a body with no joint loses to friction in a step, if it slides on the character's
// own ground: by Coulomb's law, the friction times gravity into the ground, times dt.
static float loss_to_friction(const sw_world *world, const swi_character *character,
                              const swi_move_hit *hit, uint32_t body)
{
    const swi_ground *ground = &character->ground;
    uint32_t piece = swi_shape_at(world, hit->other.index)->first_piece;
    bool rolls = piece != SWI_NONE && swi_piece_at(world, piece)->kind == SW_PRIMITIVE_CIRCLE &&
                 swi_body_mass(world, body).inertia > 0;
    if (rolls || swi_shape_ref_body(world, ground->other) == SWI_NONE) {
        return 0;
    }
    float friction = sqrtf(swi_shape_at(world, ground->other.index)->material.friction *
                           swi_shape_at(world, hit->other.index)->material.friction);
    return friction * swg_max(0, -swg_dot(gravity_on(world, body), ground->normal)) * world->dt;
}

// A body is pushed once, however many of its shapes were hit.
static bool is_first_hit_on_its_body(const sw_world *world, const swi_character *character,
                                     uint32_t index)
{
    uint32_t body = swi_shape_ref_body(world, character->hits[index].other);
    for (uint32_t i = 0; i < index; i++) {
        if (swi_shape_ref_body(world, character->hits[i].other) == body) {
            return false;
        }
    }
    return true;
}

// The force that brings the body up to the character's speed in one step is its effective mass
// times the speed that it lacks, over dt; `push_strength` caps it. A body with no joint is pushed
// through its centre, so a crate slides and does not tip. A jointed one, such as a door, is pushed
// at the hit.
static sw_result push(sw_world *world, const swi_character *character, const swi_move_hit *hit)
{
    uint32_t body = swi_shape_ref_body(world, hit->other);
    if (!swi_character_pushes(world, character, body)) {
        return SW_OK;
    }
    sw_vec2 point = hit->point;
    sw_vec2 direction = swg_neg(hit->normal);
    float wanted = swg_dot(hit->displacement, direction) / world->dt;
    if (swi_body_at(world, body)->first_joint == SWI_NONE) {
        point = swg_to_world(swi_body_pose(world, body), swi_body_mass(world, body).center);
        wanted += loss_to_friction(world, character, hit, body);
    }
    float lacking = wanted - swg_dot(swi_point_velocity(world, body, point), direction);
    float force = swg_min(character->def.push_strength,
                          effective_mass(world, body, point, direction) * lacking / world->dt);
    return force > 0 ? swi_body_add_force(world, body, swg_scale(direction, force), &point, 0)
                     : SW_OK;
}

static bool weighs_on(const sw_world *world, const swi_character *character, uint32_t ground)
{
    return character->def.mass > 0 && !swi_is_top_down(character) && ground != SWI_NONE &&
           swi_is_dynamic(world, ground) &&
           !swg_is_zero(swg_normalize(gravity_on(world, character->body)));
}

static sw_result apply_weight(sw_world *world, swi_character *character, uint32_t ground)
{
    sw_vec2 pull = gravity_on(world, character->body);
    sw_vec2 point = character->ground.point;
    character->sinking = swg_dot(swi_point_velocity(world, ground, point), swg_normalize(pull));
    // Ground that has come to rest under the weight may sleep on.
    if (swi_is_asleep(world, ground) && !(character->status & SWI_CHARACTER_WEIGHT_MOVED)) {
        return SW_OK;
    }
    sw_vec2 force = swg_scale(pull, character->def.mass * character->load);
    return swi_body_add_force(world, ground, force, &point, 0);
}

// Ground that gives way bears less than the whole weight. Without this, a heavy character would
// drive a light plank down many times faster than either could fall.
//
// On ground that accelerates down by a, a rider presses with the share 1 - a / g of its weight:
// `felt`. But a depends on the load too: raising the load by x lowers `felt` by x M / m, for a
// character of mass M and ground of effective mass m. The two agree when
//
//   x = (felt - load) m / (m + M).
static void adjust_load(const sw_world *world, swi_character *character, uint32_t ground)
{
    sw_vec2 pull = gravity_on(world, character->body);
    sw_vec2 down = swg_normalize(pull);
    sw_vec2 point = swg_to_world(swi_body_pose(world, ground), character->ground.anchor);
    float sinking = swg_dot(swi_point_velocity(world, ground, point), down);
    float felt = 1 - (sinking - character->sinking) / (world->dt * swg_length(pull));
    float mass = effective_mass(world, ground, point, down);
    float load = character->load + (felt - character->load) * mass / (mass + character->def.mass);
    character->load = swg_clamp(load, 0, SWI_MAX_LOAD);
}

// ---- Riding ----

// Where the ground point will be after the step. For dynamic ground that is a guess from its
// velocity, without the downward part: if the ground stopped short, the character would press it
// into whatever stopped it. Top-down, no way is down.
static sw_vec2 ground_destination(const swi_walker *walker, uint32_t ground)
{
    const sw_world *world = walker->mover.world;
    sw_vec2 anchor = walker->character.ground.anchor;
    if (!swi_is_dynamic(world, ground)) {
        return swg_to_world(swi_body_destination(world, ground), anchor);
    }
    sw_vec2 point = swg_to_world(swi_body_pose(world, ground), anchor);
    sw_vec2 velocity = swi_point_velocity(world, ground, point);
    float sinking = walker->top_down ? 0 : swg_min(0, swg_dot(velocity, walker->mover.up));
    return swg_add_scaled(point, swg_add_scaled(velocity, walker->mover.up, -sinking), world->dt);
}

static sw_result ride_ahead(sw_world *world, const swi_character *character)
{
    swi_walker walker;
    swi_walker_begin(&walker, world, character);
    const swi_ground *ground = &walker.character.ground;
    sw_vec2 belt = swi_belt_velocity(world, ground->other.index, ground->normal);
    if (!swg_is_zero(belt)) {
        swi_walker_convey(&walker, swg_scale(belt, world->dt));
    }
    uint32_t body = swi_shape_ref_body(world, ground->other);
    if (body != SWI_NONE && !swi_is_static(world, body)) {
        swi_walker_ride(&walker, ground_destination(&walker, body));
    }
    walker.character.status |= SWI_CHARACTER_MOVED;
    return commit(&walker, world);
}

static bool ground_moves(const sw_world *world, const swi_character *character, uint32_t ground)
{
    const swi_motion *motion = swi_motion_at(world, ground);
    if (swi_shape_at(world, character->ground.other.index)->material.surface_speed != 0) {
        return true;
    }
    return !swi_is_static(world, ground) &&
           (!swg_is_zero(motion->velocity) || motion->angular_velocity != 0 ||
            swi_body_at(world, ground)->push != SWI_NONE);
}

// A character that is placed on a platform, and never moved, must ride it from the first step.
static sw_result find_first_ground(sw_world *world, const swi_character *character)
{
    swi_walker walker;
    swi_walker_begin(&walker, world, character);
    swi_walker_settle(&walker, 0);
    walker.character.status |= SWI_CHARACTER_MOVED;
    return commit(&walker, world);
}

static sw_result before_step(sw_world *world, swi_character *character)
{
    if (character->status & SWI_CHARACTER_PLACED) {
        SWI_TRY(find_first_ground(world, character));
    }
    uint32_t ground = swi_ground_body(world, character);
    if (ground != SWI_NONE && swi_was_teleported(world, ground)) {
        // Ground that was teleported does not take the character with it.
        sw_pose pose = swi_body_pose(world, ground);
        character->ground.anchor = swg_to_local(pose, character->ground.point);
    }
    bool on_dynamic = ground != SWI_NONE && swi_is_dynamic(world, ground);
    swi_character_ignore_ground(world, character, on_dynamic ? ground : SWI_NONE);
    for (uint32_t i = 0; i < character->hit_count; i++) {
        if (is_first_hit_on_its_body(world, character, i)) {
            SWI_TRY(push(world, character, &character->hits[i]));
        }
    }
    if (weighs_on(world, character, ground)) {
        SWI_TRY(apply_weight(world, character, ground));
    }
    character->status &= ~(uint32_t)SWI_CHARACTER_WEIGHT_MOVED;
    if (ground != SWI_NONE && ground_moves(world, character, ground)) {
        return ride_ahead(world, character);
    }
    return SW_OK;
}

sw_result swi_characters_before_step(sw_world *world)
{
    swi_characters_mark_edits(world);
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        swi_character *character = &world->characters->all.items[i];
        if (swi_is_enabled(world, character->body)) {
            SWI_TRY(before_step(world, character));
            swi_character_note_velocities(world, character);
        }
    }
    return SW_OK;
}

// ---- After the step ----

// Brings a character up to date with what the step moved.
static sw_result catch_up(sw_world *world, swi_character *character)
{
    uint32_t ground = swi_ground_body(world, character);
    if (weighs_on(world, character, ground) && swi_has_moved(world, ground)) {
        adjust_load(world, character, ground);
    }
    character->sinking = 0;
    swi_walker walker;
    swi_walker_begin(&walker, world, character);
    walker.mover.after_step = true;
    float drop = 0;
    if (ground != SWI_NONE && !swi_is_static(world, ground)) {
        sw_pose pose = swi_body_pose(world, ground);
        sw_vec2 point = swg_to_world(pose, character->ground.anchor);
        if (!swg_equal(point, character->ground.point) && swi_has_moved(world, ground)) {
            swi_walker_ride(&walker, point);
        }
        // The character stays upright while its ground turns, which can open a gap under its foot.
        sw_rot turn = swg_rot_between(swi_previous_pose(world, ground).rotation, pose.rotation);
        drop = fabsf(turn.s) * swg_length(swg_sub(walker.position, point));
    }
    swi_walker_settle(&walker, drop);
    return commit(&walker, world);
}

// Characters may touch each other, so all get their positions before any updates its touches.
sw_result swi_characters_after_step(sw_world *world)
{
    swi_characters_mark_motion(world);
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        swi_character *character = &world->characters->all.items[i];
        if (swi_is_enabled(world, character->body) && !swi_character_is_idle(world, character)) {
            sw_vec2 from = swi_body_pose(world, character->body).position;
            character->status |= SWI_CHARACTER_MOVED;
            SWI_TRY(catch_up(world, character));
            swi_character_mark_passed(world, character, from);
        }
    }
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        swi_character *character = &world->characters->all.items[i];
        if (swi_is_enabled(world, character->body) && (character->status & SWI_CHARACTER_MOVED)) {
            SWI_TRY(swi_character_update_touches(world, character));
            swi_character_note_work(world, character);
        }
    }
    return SW_OK;
}
