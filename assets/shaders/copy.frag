#version 100
uniform sampler2D image;
varying highp vec2 uv;

void main() {
    gl_FragColor = texture2D(image, uv);
}
