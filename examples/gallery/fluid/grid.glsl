// The unit square, with a node at the centre of each texel.
uniform ivec2 output_size;

vec2 spacing() { return 1.0 / vec2(output_size); }

// The place of the node that lies dx columns and dy rows from this one.
vec2 node(int dx, int dy) { return (gl_FragCoord.xy + vec2(dx, dy)) * spacing(); }
