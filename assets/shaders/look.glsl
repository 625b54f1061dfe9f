#version 100
// How a shape looks, whatever its outline. The other fragment shaders follow this text.
precision highp float;
varying highp vec2 local;
varying lowp vec4 fill;
varying lowp vec4 line;
varying highp vec4 style;    // line width, pattern, 1 if dashed, pixels in a point

// `depth` is how far inside the outline the pixel is, and `dash` counts dashes along the outline.
vec4 look(float depth, float dash) {
    float width = style.x, pattern = style.y, point = style.w;
    float ink = clamp(width - depth + 0.5, 0.0, 1.0);
    float halo = clamp(depth / max(width, 0.001), 0.0, 1.0);

    // Pattern 1 is a diagonal hatch, 2 a second outline inside the first, and 3 a halo.
    if (pattern > 2.5) {
        return line * halo * halo * ink;
    } else if (pattern > 1.5) {
        ink = max(ink, 0.8 * clamp(1.0 - abs(depth - width - 2.5 * point), 0.0, 1.0));
    }
    ink *= 1.0 - style.z * clamp((abs(fract(dash + 0.5) - 0.5) - 0.31) * 12.0 * point + 0.5, 0.0, 1.0);
    if (abs(pattern - 1.0) < 0.5) {
        float stripe = abs(fract((local.x + local.y) / (10.0 * point)) - 0.5) * 7.0 * point;
        ink = max(ink, 0.45 * clamp(1.0 - stripe, 0.0, 1.0));
    }
    return mix(fill, line, ink) * clamp(depth + 0.5, 0.0, 1.0);
}

// The number of dashes in a length, which is whole so that they meet at the corners.
float dashes(float span) {
    return max(floor(span / (12.0 * style.w) + 0.5), 1.0);
}
