// A convex polygon with a radius. One with fewer than eight vertices repeats its last.
varying highp float radius;
varying highp vec4 ab, cd, ef, gh;

// Of the nearest edge so far: the squared distance, the share of the way along it, and its length squared.
vec3 nearest = vec3(1e30, 0.0, 0.0);
// The least and the most that the pixel lies to the left of an edge.
vec2 sides = vec2(0.0);

void edge(vec2 from, vec2 to) {
    vec2 along = to - from, offset = local - from;
    float span = dot(along, along);
    float share = clamp(dot(offset, along) / max(span, 1e-12), 0.0, 1.0);
    vec2 away = offset - along * share;
    float left = along.x * offset.y - along.y * offset.x;
    sides = vec2(min(sides.x, left), max(sides.y, left));
    nearest = dot(away, away) < nearest.x ? vec3(dot(away, away), share, span) : nearest;
}

void main() {
    edge(ab.xy, ab.zw);
    edge(ab.zw, cd.xy);
    edge(cd.xy, cd.zw);
    edge(cd.zw, ef.xy);
    edge(ef.xy, ef.zw);
    edge(ef.zw, gh.xy);
    edge(gh.xy, gh.zw);
    edge(gh.zw, ab.xy);
    // A point inside is on the same side of every edge.
    float inward = sides.x == 0.0 || sides.y == 0.0 ? 1.0 : -1.0;
    gl_FragColor = look(radius + inward * sqrt(nearest.x), nearest.y * dashes(sqrt(nearest.z)));
}
