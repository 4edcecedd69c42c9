#include "common/base.h"

#include "schema/limits.h"

#include <string.h>

swp_base swp_base_make(const sw_host *host)
{
    return (swp_base){.host = host, .heap = swi_default_allocator()};
}

void swp_base_free(swp_base *base)
{
    SWI_FREE(&base->heap, base->moved);
    SWI_FREE(&base->heap, base->began);
    SWI_FREE(&base->heap, base->began_velocities);
    SWI_FREE(&base->heap, base->ended);
}

sw_result swp_no_memory(const sw_host *host)
{
    return host->fail(host->context, SW_ERR_MEMORY, "the C library's heap is exhausted");
}

sw_provider_joint swp_whole_joint(const sw_provider_joint *given)
{
    sw_provider_joint whole = {0};
    memcpy(&whole, given, given->struct_size < sizeof whole ? given->struct_size : sizeof whole);
    return whole;
}

sw_provider_shape swp_whole_shape(const sw_provider_shape *given)
{
    sw_provider_shape whole = {0};
    memcpy(&whole, given, given->struct_size < sizeof whole ? given->struct_size : sizeof whole);
    return whole;
}

sw_result swp_report_open(swp_base *base, uint32_t bodies)
{
    assert(base->settings.substeps > 0); // configure() comes before the first step.
    if (SWI_RESERVE(&base->heap, base->moved, bodies) != SW_OK) {
        return swp_no_memory(base->host);
    }
    base->moved.count = base->began.count = base->began_velocities.count = base->ended.count = 0;
    return SW_OK;
}

// One test covers every field, since a sum is not finite if any term is not.
sw_provider_contact swp_made_finite(sw_provider_contact contact)
{
    // A length must stay finite when the core scales it.
    if (isfinite(SWI_MAX_UNITS_PER_METER * (contact.point.x + contact.point.y + contact.impulse) +
                 contact.normal.x + contact.normal.y + contact.separation)) {
        return contact;
    }
    return (sw_provider_contact){contact.shape_a, contact.shape_b, .normal = {0, 1}};
}

void swp_give_contact(sw_buffer out, uint32_t index, const sw_provider_contact *contact)
{
    assert(index < out.capacity && out.stride >= sizeof *contact);
    *(sw_provider_contact *)((char *)out.items + (size_t)index * out.stride) =
        swp_made_finite(*contact);
}

void swp_report_began(swp_base *base, const sw_provider_contact *contact)
{
    assert(contact->shape_a != contact->shape_b);
    if (SWI_APPEND(&base->heap, base->began, swp_made_finite(*contact)) != SW_OK) {
        base->out_of_memory = true;
    }
}

void swp_report_velocity(swp_base *base, sw_vec2 velocity)
{
    if (!base->real_substeps) {
        return;
    }
    bool is_finite = isfinite(SWI_MAX_UNITS_PER_METER * (fabsf(velocity.x) + fabsf(velocity.y)));
    if (SWI_APPEND(&base->heap, base->began_velocities, is_finite ? velocity : sw_v2(0, 0)) !=
        SW_OK) {
        base->out_of_memory = true;
    }
}

void swp_report_ended(swp_base *base, uint32_t shape_a, uint32_t shape_b)
{
    assert(shape_a != shape_b);
    if (SWI_APPEND(&base->heap, base->ended, (sw_provider_pair){shape_a, shape_b}) != SW_OK) {
        base->out_of_memory = true;
    }
}

sw_result swp_report_close(swp_base *base, sw_provider_report *report)
{
    if (base->out_of_memory) {
        return swp_no_memory(base->host);
    }
    report->moved = SW_SPAN(base->moved.items, base->moved.count);
    report->began = SW_SPAN(base->began.items, base->began.count);
    report->ended = SW_SPAN(base->ended.items, base->ended.count);
    if (report->struct_size > offsetof(sw_provider_report, began_velocities)) {
        report->began_velocities =
            SW_SPAN(base->began_velocities.items, base->began_velocities.count);
    }
    return SW_OK;
}

int swp_iterations(const swp_base *base, double at_four_substeps)
{
    return (int)(base->real_substeps ? at_four_substeps
                                     : ceil(at_four_substeps * base->settings.substeps / 4));
}

const void *swp_find_extension(const char *id, const sw_joints_extension *joints,
                               const sw_sleep_extension *sleep, const sw_profile_extension *profile,
                               const sw_native_extension *native)
{
    if (strcmp(id, SW_JOINTS_ID) == 0) {
        return joints;
    }
    if (strcmp(id, SW_SLEEP_ID) == 0) {
        return sleep;
    }
    if (strcmp(id, SW_PROFILE_ID) == 0) {
        return profile;
    }
    return strcmp(id, SW_NATIVE_ID) == 0 ? native : NULL;
}

size_t swp_give_handle(const void *handle, size_t handle_size, void *out, size_t size)
{
    if (size == handle_size) {
        memcpy(out, handle, size);
    }
    return handle_size;
}
