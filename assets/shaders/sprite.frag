#version 100
// A circle is a rectangle of no size with a radius, so one distance field serves both.
precision highp float;
varying highp vec2 local;
varying highp vec4 size;
varying lowp vec4 fill;
varying lowp vec4 line;
varying mediump vec2 pattern;

void main() {
    vec2 beyond = abs(local) - size.xy;
    float depth = size.z - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
    float ink = clamp(size.w - depth + 0.5, 0.0, 1.0);

    // Pattern 1 is a diagonal hatch, and pattern 2 a second outline inside the first.
    if (pattern.x > 1.5) {
        ink = max(ink, 0.8 * clamp(1.0 - abs(depth - size.w - 2.5 / pattern.y), 0.0, 1.0));
    } else if (pattern.x > 0.5) {
        float stripe = abs(fract((local.x + local.y) * pattern.y / 10.0) - 0.5) * 7.0 / pattern.y;
        ink = max(ink, 0.45 * clamp(1.0 - stripe, 0.0, 1.0));
    }

    gl_FragColor = mix(fill, line, ink) * clamp(depth + 0.5, 0.0, 1.0);
}
