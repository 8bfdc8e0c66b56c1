uniform sampler2D a;

void mainImage(out vec4 colour, vec2 place) {
    colour = texture(a, place / iResolution.xy);
}
