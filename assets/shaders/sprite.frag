// A box with a radius. That is also a circle, a capsule or a segment, so one distance serves all.
varying highp vec3 size;    // half width, half height, radius

void main() {
    vec2 beyond = abs(local) - size.xy;
    vec2 outside = max(beyond, 0.0);
    float depth = size.z - length(outside) - min(max(beyond.x, beyond.y), 0.0);

    // Round a corner, the angle is from a cheap stand-in for atan.
    float slope = (outside.y - outside.x) / max(outside.x + outside.y, 0.001);
    float arc = 0.5 + slope * (0.674 - 0.174 * abs(slope));
    vec2 side = beyond.x > beyond.y ? vec2(local.y, size.y) : vec2(local.x, size.x);
    float straight = (side.x / max(side.y, 0.001) + 1.0) * 0.5 * dashes(2.0 * side.y);
    gl_FragColor = look(depth, min(beyond.x, beyond.y) >= 0.0 ? arc * dashes(1.571 * size.z) : straight);
}
