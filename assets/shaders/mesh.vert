#version 100
attribute vec2 position;
attribute vec2 uv_in;
attribute vec4 colour_in;
uniform vec2 screen;
uniform float scale;
varying highp vec2 uv;
varying lowp vec4 colour;

void main() {
    gl_Position = vec4((position * scale / screen - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    uv = uv_in;
    colour = colour_in / 255.0;
}
