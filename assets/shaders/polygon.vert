#version 100
// One upright quad a polygon. Lengths arrive in points and leave in pixels.
attribute vec2 corner;
attribute vec4 place;    // the quad's centre and half size
attribute vec4 ab_in;    // eight vertices, from the centre
attribute vec4 cd_in;
attribute vec4 ef_in;
attribute vec4 gh_in;
attribute float radius_in;
attribute float width;
attribute vec4 fill_in;
attribute vec4 line_in;
attribute vec4 marks;
uniform vec2 screen;
uniform float scale;
uniform vec2 shift;
varying highp vec2 local;
varying highp float radius;
varying highp vec4 ab, cd, ef, gh;
varying lowp vec4 fill;
varying lowp vec4 line;
varying highp vec4 style;

void main() {
    local = corner * (place.zw * scale + 0.5);
    gl_Position = vec4((((place.xy + shift) * scale + local) / screen - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    ab = ab_in * scale;
    cd = cd_in * scale;
    ef = ef_in * scale;
    gh = gh_in * scale;
    radius = radius_in * scale;
    fill = fill_in / 255.0;
    line = line_in / 255.0;
    style = vec4(width * scale, marks.xy, scale);
}
