// A plugin whose start-up changes the floating-point mode, as one built with -ffast-math does. It
// takes its name from the variable NOISY_NAME.
#include <swivel/provider.h>

#include <fenv.h>
#include <stdlib.h>

const IPhysicsProvider *template_entry(uint32_t host_abi_major);

__attribute__((constructor)) static void change_the_mode(void)
{
    fesetround(FE_UPWARD);
#ifdef __SSE__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major)
{
    static IPhysicsProvider table;
    const char *name = getenv("NOISY_NAME");
    table = *template_entry(host_abi_major);
    table.name = name ? name : "noisy";
    return &table;
}
