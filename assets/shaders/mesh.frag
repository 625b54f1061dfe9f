#version 100
uniform sampler2D image;
varying highp vec2 uv;
varying lowp vec4 colour;

void main() {
    gl_FragColor = colour * texture2D(image, uv);
}
