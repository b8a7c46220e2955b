#version 300 es
uniform Loose {
    highp float x;
    highp float y;
};
