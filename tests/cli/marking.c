// The template under another name, which leaves a file behind as soon as it is loaded.
#include <swivel/provider.h>

#include <stdio.h>

const IPhysicsProvider *template_entry(uint32_t host_abi_major);

__attribute__((constructor)) static void leave_mark(void)
{
    FILE *mark = fopen("code-ran", "w");
    if (mark) {
        (void)fclose(mark);
    }
}

const IPhysicsProvider *sw_provider_entry(uint32_t host_abi_major)
{
    static IPhysicsProvider table;
    table = *template_entry(host_abi_major);
    table.name = "picasso";
    return &table;
}
