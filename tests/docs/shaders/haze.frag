// shaders/haze.frag
#ifdef HAZE
layout(std140) uniform Haze { float density; };
#endif
