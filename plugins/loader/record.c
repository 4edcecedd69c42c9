// Checks the tables that a plugin offers, and makes the loader's own copy of them.
#include "base/args.h"
#include "loader/registry.h"

#include <stdatomic.h>
#include <string.h>

#define SLOT(type, name)            \
    {                               \
#name, offsetof(type, name) \
    }

enum {
    NAME_MAX_LENGTH = 63
};

#define JOINT_CAPABILITIES                                                                         \
    (SW_CAP_DISTANCE_JOINT | SW_CAP_REVOLUTE_JOINT | SW_CAP_PRISMATIC_JOINT | SW_CAP_WHEEL_JOINT | \
     SW_CAP_WELD_JOINT | SW_CAP_TARGET_JOINT | SW_CAP_MOTOR_JOINT | SW_CAP_WINCH |                 \
     SW_CAP_SPRING_TARGET | SW_CAP_WORLD_JOINT)

typedef void slot_fn(void);

// The lists hold the first release's required slots, in order. A slot added later stays out of
// them, so a shorter table still loads, and has NULL there.
typedef struct slot {
    const char *name;
    size_t offset;
} slot;

static const slot provider_slots[] = {
    SLOT(IPhysicsProvider, create_world),
    SLOT(IPhysicsProvider, destroy_world),
    SLOT(IPhysicsProvider, configure),
    SLOT(IPhysicsProvider, create_body),
    SLOT(IPhysicsProvider, update_body),
    SLOT(IPhysicsProvider, destroy_body),
    SLOT(IPhysicsProvider, create_shape),
    SLOT(IPhysicsProvider, set_material),
    SLOT(IPhysicsProvider, refilter),
    SLOT(IPhysicsProvider, destroy_shape),
    SLOT(IPhysicsProvider, step),
    SLOT(IPhysicsProvider, read_contacts),
    {NULL, 0},
};

typedef struct extension {
    const char *id;
    uint64_t needed_by;
    size_t offset, size; // Of its copy in an swi_plugin.
    slot slots[6];
} extension;

#define COPY(member) offsetof(swi_plugin, member), sizeof(sw_##member##_extension)

static const extension extensions[] = {
    {SW_JOINTS_ID,
     JOINT_CAPABILITIES,
     COPY(joints),
     {SLOT(sw_joints_extension, create_joint), SLOT(sw_joints_extension, update_joint),
      SLOT(sw_joints_extension, destroy_joint), SLOT(sw_joints_extension, read_reaction)}},
    {SW_SNAPSHOT_ID,
     SW_CAP_SNAPSHOT,
     COPY(snapshot),
     {SLOT(sw_snapshot_extension, save), SLOT(sw_snapshot_extension, restore)}},
    {SW_SLEEP_ID, SW_CAP_SLEEP_CONTROL, COPY(sleep), {SLOT(sw_sleep_extension, put_to_sleep)}},
    {SW_DETAIL_ID, SW_CAP_DETAIL, COPY(detail), {SLOT(sw_detail_extension, set_detail)}},
    {SW_MID_STEP_ID,
     SW_CAP_MID_STEP,
     COPY(mid_step),
     {SLOT(sw_mid_step_extension, set_hook), SLOT(sw_mid_step_extension, contact_count),
      SLOT(sw_mid_step_extension, get_contact), SLOT(sw_mid_step_extension, get_velocity),
      SLOT(sw_mid_step_extension, set_velocity)}},
    {SW_PROFILE_ID, 0, COPY(profile), {SLOT(sw_profile_extension, read_profile)}},
    {SW_NATIVE_ID, SW_CAP_NATIVE, COPY(native), {SLOT(sw_native_extension, get_native)}},
};

// Copies as much of a plugin's table as both sides know, and checks that it has each of `slots`.
// `copy` must be all zero, and `given` starts with its struct_size.
static sw_result copy_table(const char *title, const void *given, const slot *slots, void *copy,
                            size_t size)
{
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    memcpy(copy, given, given_size < size ? given_size : size);
    for (const slot *each = slots; each->name; each++) {
        assert(each->offset + sizeof(slot_fn *) <= size);
        if (given_size < each->offset + sizeof(slot_fn *)) {
            return sw_fail(SW_ERR_VERSION,
                           "its %s table is too short: struct_size is %u, which ends before the "
                           "slot \"%s\"; set it to the struct's sizeof",
                           title, given_size, each->name);
        }
        slot_fn *function;
        memcpy((void *)&function, (const char *)copy + each->offset, sizeof function);
        if (!function) {
            return sw_fail(SW_ERR_PROVIDER, "the slot \"%s\" of its %s table is NULL; fill it in",
                           each->name, title);
        }
    }
    return SW_OK;
}

static sw_result copy_extensions(swi_plugin *plugin)
{
    const IPhysicsProvider *table = &plugin->table;
    for (const extension *each = extensions; each < extensions + SWI_LENGTH(extensions); each++) {
        uint64_t claimed = table->capabilities & each->needed_by;
        if (each->needed_by && !claimed) {
            continue;
        }
        const void *given = table->get_extension ? table->get_extension(each->id) : NULL;
        if (given) {
            SWI_TRY(copy_table(each->id, given, each->slots, (char *)plugin + each->offset,
                               each->size));
        } else if (claimed) {
            char list[128];
            swi_capability_list(claimed, list, sizeof list);
            return sw_fail(SW_ERR_PROVIDER,
                           "it claims %s, but the slot \"get_extension\" gives no \"%s\"; add the "
                           "extension or drop the claim",
                           list, each->id);
        }
    }
    return SW_OK;
}

static bool is_name(const char *text)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    size_t length = text ? strspn(text, allowed) : 0;
    return length > 0 && length <= NAME_MAX_LENGTH && !text[length];
}

static sw_result check_name(const char *what, const char *text)
{
    if (is_name(text)) {
        return SW_OK;
    }
    return sw_fail(SW_ERR_PROVIDER, "%s is \"%.80s\"; use 1 to %d letters, digits, '-' and '_'",
                   what, text ? text : "", NAME_MAX_LENGTH);
}

static sw_result copy_options(sw_span given, sw_option *options)
{
    if (given.count > SWI_MAX_OPTIONS ||
        (given.count > 0 && (!given.items || given.stride < offsetof(sw_option, reserved)))) {
        return sw_fail(SW_ERR_PROVIDER,
                       "its \"options\" has count %u and stride %u; give at most %d sw_option",
                       given.count, given.stride, SWI_MAX_OPTIONS);
    }
    for (uint32_t i = 0; i < given.count; i++) {
        sw_option *option = &options[i];
        swi_span_read(given, i, option, sizeof *option);
        SWI_TRY(check_name("a name in its \"options\"", option->name));
        if (option->type > SW_OPTION_NUMBER || !swi_option_admits(option, option->fallback)) {
            return sw_fail(SW_ERR_PROVIDER,
                           "its option \"%s\" has an unknown type, or a default outside its range",
                           option->name);
        }
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(options[j].name, option->name) == 0) {
                return sw_fail(SW_ERR_PROVIDER, "it has two options named \"%s\"", option->name);
            }
        }
    }
    return SW_OK;
}

static sw_result copy_tables(const IPhysicsProvider *given, swi_record *draft)
{
    IPhysicsProvider *table = &draft->plugin.table;
    SWI_TRY(copy_table("IPhysicsProvider", given, provider_slots, table, sizeof *table));
    SWI_TRY(check_name("its \"name\"", table->name));
    table->struct_size = sizeof *table;
    table->capabilities &= swi_known_capabilities;
    SWI_TRY(copy_options(table->options, draft->options));
    return copy_extensions(&draft->plugin);
}

// With `out`, moves the record's strings there. Either way returns the room that they take.
static size_t pack_strings(swi_record *record, char *out)
{
    IPhysicsProvider *table = &record->plugin.table;
    const char **strings[5 + 2 * SWI_MAX_OPTIONS] = {&record->path, &table->engine, &table->notes};
    size_t count = 3;
    strings[count++] = record->refusal ? &record->refusal : &table->name;
    for (uint32_t i = 0; i < table->options.count; i++) {
        strings[count++] = &record->options[i].name;
        strings[count++] = &record->options[i].help;
    }
    assert(count <= SWI_LENGTH(strings));
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        const char *text = *strings[i] ? *strings[i] : "";
        size_t size = strlen(text) + 1;
        if (out) {
            *strings[i] = memcpy(out + used, text, size);
        }
        used += size;
    }
    return used;
}

// Copies a draft, and the strings that it points to, into one allocation. NULL if there is no
// memory.
static swi_record *allocate_record(swi_record *draft)
{
    sw_allocator heap = swi_default_allocator();
    swi_record *record = swi_allocate(&heap, sizeof *record + pack_strings(draft, NULL));
    if (record) {
        memcpy(record, draft, sizeof *record);
        pack_strings(record, record->text);
        sw_span *options = &record->plugin.table.options;
        *options = SW_SPAN(record->options, options->count);
    }
    return record;
}

sw_result swi_record_from_entry(sw_provider_entry_fn *entry, const char *path, swi_record **out)
{
    const IPhysicsProvider *given = entry(SW_PROVIDER_ABI_MAJOR);
    if (!given) {
        return sw_fail(SW_ERR_VERSION,
                       "it does not serve this Swivel's plugin ABI, version %u; rebuild it",
                       SW_PROVIDER_ABI_MAJOR);
    }
    if (given->abi_major != SW_PROVIDER_ABI_MAJOR) {
        return sw_fail(SW_ERR_VERSION,
                       "it was built for plugin ABI version %u, and this Swivel has version %u; "
                       "rebuild it",
                       given->abi_major, SW_PROVIDER_ABI_MAJOR);
    }
    swi_record draft = {.entry = entry, .path = path};
    sw_result result = copy_tables(given, &draft);
    if (result != SW_OK) {
        bool named = given->struct_size >= offsetof(IPhysicsProvider, engine) &&
                     is_name(draft.plugin.table.name);
        return sw_fail(result, "provider \"%s\": %s", named ? draft.plugin.table.name : "?",
                       sw_last_error());
    }
    *out = allocate_record(&draft);
    return *out ? SW_OK : SW_ERR_MEMORY;
}

swi_record *swi_record_from_refusal(const char *path, sw_result code, const char *message)
{
    swi_record draft = {.path = path, .refusal = message, .refusal_code = code};
    return allocate_record(&draft);
}

void swi_record_free(swi_record *record)
{
    assert(!record->next && atomic_load(&record->worlds) == 0);
    sw_allocator heap = swi_default_allocator();
    swi_release(&heap, record, sizeof *record + pack_strings(record, NULL));
}
