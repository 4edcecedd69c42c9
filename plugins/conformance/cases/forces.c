#include "scene.h"

const topic force_topic = {"forces", NULL, 0};
