#include "scene.h"

const topic veto_topic = {"vetoes", NULL, 0};
