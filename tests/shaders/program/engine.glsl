layout(std140) uniform Engine { float time; };
