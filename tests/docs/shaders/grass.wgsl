// shaders/grass.wgsl
#import "types.wgsl"::Wind
@group(0) @binding(0) var<uniform> wind: Wind;
