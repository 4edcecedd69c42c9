#include "common/base.h"

#include <string.h>

void swp_base_free(swp_base *base)
{
    swp_array_free(&base->moved);
    swp_array_free(&base->began);
    swp_array_free(&base->ended);
}

sw_result swp_no_memory(const sw_host *host)
{
    return host->fail(host->context, SW_ERR_MEMORY, "the C library's heap is exhausted");
}

sw_result swp_report_open(swp_base *base, uint32_t bodies)
{
    if (!swp_array_reserve(&base->moved, bodies, sizeof(sw_provider_motion))) {
        return swp_no_memory(base->host);
    }
    base->moved.count = base->began.count = base->ended.count = 0;
    return SW_OK;
}

// When a body turns non-finite the core disables it, and the step must still succeed.
static sw_provider_contact made_finite(sw_provider_contact contact)
{
    if (isfinite(1e4f * (contact.point.x + contact.point.y + contact.impulse) + contact.normal.x +
                 contact.normal.y + contact.separation)) {
        return contact;
    }
    return (sw_provider_contact){contact.shape_a, contact.shape_b, .normal = {0, 1}};
}

void swp_give_contact(sw_buffer out, uint32_t index, const sw_provider_contact *contact)
{
    *(sw_provider_contact *)((char *)out.items + (size_t)index * out.stride) =
        made_finite(*contact);
}

void swp_report_began(swp_base *base, const sw_provider_contact *contact)
{
    sw_provider_contact *slot = SWP_PUSH(sw_provider_contact, base->began);
    if (!slot) {
        base->incomplete = true;
        return;
    }
    *slot = made_finite(*contact);
}

void swp_report_ended(swp_base *base, uint32_t shape_a, uint32_t shape_b)
{
    sw_provider_pair *slot = SWP_PUSH(sw_provider_pair, base->ended);
    if (!slot) {
        base->incomplete = true;
        return;
    }
    *slot = (sw_provider_pair){shape_a, shape_b};
}

sw_result swp_report_close(swp_base *base, sw_provider_report *report)
{
    if (base->incomplete) {
        return swp_no_memory(base->host);
    }
    report->moved = sw_span_make(base->moved.items, base->moved.count, sizeof(sw_provider_motion));
    report->began = sw_span_make(base->began.items, base->began.count, sizeof(sw_provider_contact));
    report->ended = sw_span_make(base->ended.items, base->ended.count, sizeof(sw_provider_pair));
    return SW_OK;
}

int swp_iterations(const swp_base *base, double at_four_substeps)
{
    return (int)ceil(at_four_substeps * base->settings.substeps / 4);
}

const void *swp_find_extension(const swp_extensions *extensions, const char *id)
{
    if (strcmp(id, SW_JOINTS_ID) == 0) {
        return extensions->joints;
    }
    if (strcmp(id, SW_PROFILE_ID) == 0) {
        return extensions->profile;
    }
    return strcmp(id, SW_NATIVE_ID) == 0 ? extensions->native : NULL;
}

size_t swp_give_handle(const void *handle, size_t handle_size, void *out, size_t size)
{
    if (size == handle_size) {
        memcpy(out, handle, size);
    }
    return handle_size;
}
