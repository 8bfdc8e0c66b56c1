#version 330 core
// The bins as bars. Row 0 is the top of a picture.
uniform sampler2D bins;
uniform float tallest;
in vec2 place;
out vec3 chart;

void main() {
    bool in_bar = 1.0 - place.y < 0.95 * texture(bins, place).r / tallest;
    chart = in_bar ? vec3(1.0, 0.6, 0.1) : vec3(0.05, 0.2, 0.5);
}
