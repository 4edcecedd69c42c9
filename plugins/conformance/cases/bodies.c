#include "scene.h"

const topic body_topic = {"bodies", NULL, 0};
