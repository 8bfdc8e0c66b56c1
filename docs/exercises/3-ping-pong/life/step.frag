#version 330 core
// One generation of Life. A cell is a texel: 1 if it is alive, 0 if it is dead.
//
// There is no loop over the grid. The host draws one quad as large as the grid, and this program
// runs once for each cell under it. It reads the old generation from one texture and writes the
// new one to another, so all cells change at once. Then the two textures swap roles.

uniform sampler2D cells;
uniform int birth;     // Bit n is set if a dead cell with n live neighbours is born. Conway: 3.
uniform int survival;  // Bit n is set if a live cell with n live neighbours lives on. Conway: 2, 3.

out float next;

// The cell that lies dx columns and dy rows from this one.
#ifdef RING
// The texture has a ring of dead texels that the quad leaves out, so there is no edge to look for.
float at(int dx, int dy) { return texelFetch(cells, ivec2(gl_FragCoord.xy) + ivec2(dx, dy), 0).r; }
#else
uniform bool torus;  // Do opposite edges meet? If not, all beyond them is dead.

float at(int dx, int dy) {
    ivec2 size = textureSize(cells, 0);
    ivec2 cell = ivec2(gl_FragCoord.xy) + ivec2(dx, dy);
    ivec2 wrapped = (cell + size) % size;
    return (torus || wrapped == cell) ? texelFetch(cells, wrapped, 0).r : 0.0;
}
#endif

void main() {
    bool alive = at(0, 0) == 1.0;
    // TODO: count the live cells around this one.
    float neighbours = 0.0;

    int rule = alive ? survival : birth;
    next = float((rule >> int(neighbours)) & 1);
}
