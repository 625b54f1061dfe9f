#version 100
// One quad a shape. Lengths arrive in points and leave in pixels.
attribute vec2 corner;
attribute vec4 place;    // centre, then the cosine and sine of the angle
attribute vec3 form;     // half width, half height, radius
attribute float width;
attribute vec4 fill_in;
attribute vec4 line_in;
attribute vec4 marks;    // the pattern, and 1 if dashed
uniform vec2 screen;
uniform float scale;
uniform vec2 shift;
varying highp vec2 local;
varying highp vec3 size;
varying lowp vec4 fill;
varying lowp vec4 line;
varying highp vec4 style;

void main() {
    size = form * scale;
    local = corner * (size.xy + size.z + 0.5);
    vec2 turned = vec2(place.z * local.x - place.w * local.y, place.w * local.x + place.z * local.y);
    gl_Position = vec4((((place.xy + shift) * scale + turned) / screen - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    fill = fill_in / 255.0;
    line = line_in / 255.0;
    style = vec4(width * scale, marks.xy, scale);
}
