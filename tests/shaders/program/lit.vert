#version 430
#import "engine.glsl"
struct Light { vec3 position; float radius; };
layout(std140) uniform Camera { mat4 view; vec3 eye; } camera;
layout(std140) uniform Skin { mat4x3 bones[64]; dmat2 wide; bvec2 mirrored; Light glow; };
