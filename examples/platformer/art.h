// How the game looks. Everything is drawn from shapes, so it needs no images.
#ifndef PLATFORMER_ART_H
#define PLATFORMER_ART_H

#include "game.h"
#include "window.h"

/// Sets the camera, and draws the sky, the map and the props.
void art_draw(window *win, const game *play, const window_camera *camera);

#endif
