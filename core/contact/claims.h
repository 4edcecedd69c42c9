// Contacts that the core finds itself, for characters. They share pairs with the provider's.
#ifndef SWI_CLAIMS_H
#define SWI_CLAIMS_H

#include "world/events.h"

/// Ends all that `body` has claimed. Claiming the same again in this step raises no events. Outside
/// a step, the exits come with the next.
void swi_claims_release(sw_world *world, uint32_t body);

/// Says that `body`, which has one of the two shapes, touches the other, until it releases. With
/// `brief` it touched in this step and has left: an enter and an exit, unless the pair holds.
sw_result swi_claim(sw_world *world, uint32_t body, const swi_contact *contact, bool brief);

#endif
