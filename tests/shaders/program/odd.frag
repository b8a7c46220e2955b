#version 450
uniform Plain { vec4 v[64]; };
buffer Items { float items[]; };
uniform Halves { float16_t x; };
