// The whole world API. The ECS, the assets library and the provider interface have their own
// headers.
#ifndef SWIVEL_H
#define SWIVEL_H

#include <swivel/body.h>
#include <swivel/character.h>
#include <swivel/debug.h>
#include <swivel/detail.h>
#include <swivel/event.h>
#include <swivel/force.h>
#include <swivel/joint.h>
#include <swivel/layers.h>
#include <swivel/plugins.h>
#include <swivel/query.h>
#include <swivel/shape.h>
#include <swivel/state.h>
#include <swivel/tilemap.h>
#include <swivel/vector.h>
#include <swivel/world.h>

#endif
