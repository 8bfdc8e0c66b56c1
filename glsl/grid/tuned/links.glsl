// A matrix as a network: each pair of neighbours is joined by a link, and
//
//     (A u)[i] = mass[i] * u[i] + sum over neighbours j of link[i][j] * (u[i] - u[j]).
//
// Taking the differences first keeps f32 accurate for a smooth u, where a sum of nine products cancels.
// STENCIL is 5 or 9.

// Windows of the four links that a node owns. Its other four belong to its neighbours.
struct Links {
    mat4 east;     // (x, y) to (x + 1, y)
    mat4 north;    // (x, y) to (x, y + 1)
    mat4 rising;   // (x, y) to (x + 1, y + 1)
    mat4 falling;  // (x, y + 1) to (x + 1, y)
};

// A window moved by one node. The column or row that comes in from outside is not to be used.
mat4 east_of(mat4 window) { return mat4(window[1], window[2], window[3], window[3]); }
mat4 west_of(mat4 window) { return mat4(window[0], window[0], window[1], window[2]); }
mat4 north_of(mat4 window) { return transpose(east_of(transpose(window))); }
mat4 south_of(mat4 window) { return transpose(west_of(transpose(window))); }

#ifdef HARMONIC
// 2ab / (a + b), in an order that neither underflows nor divides by zero.
vec4 face(vec4 a, vec4 b) { return 2.0 * min(a, b) * (max(a, b) / max(a + b, 1e-37)); }
#else
vec4 face(vec4 a, vec4 b) { return 0.5 * (a + b); }
#endif

mat4 faces(mat4 a, mat4 b) { return mat4(face(a[0], b[0]), face(a[1], b[1]), face(a[2], b[2]), face(a[3], b[3])); }

// Assembles the links on the fly from the conductivity on the nodes. The square to the north-east of node
// [x][y] conducts if columns[x] and rows[y] are 1, and not if either is 0.
Links assemble(mat4 k, vec4 columns, vec4 rows) {
#if STENCIL == 5
    // A link is half in each of the squares beside it.
    return Links(matrixCompMult(faces(k, east_of(k)), outerProduct(0.5 * (rows + rows.xxyz), columns)),
                 matrixCompMult(faces(k, north_of(k)), outerProduct(rows, 0.5 * (columns + columns.xxyz))),
                 mat4(0.0), mat4(0.0));
#else
    // An element links the ends of each side by a sixth of its mean k, and of each diagonal by a third.
    mat4 pairs = k + east_of(k);
    mat4 sixth = matrixCompMult(pairs + north_of(pairs), outerProduct(rows, (1.0 / 24.0) * columns));
    return Links(sixth + south_of(sixth), sixth + west_of(sixth), 2.0 * sixth, 2.0 * sixth);
#endif
}

Links assemble(mat4 k) { return assemble(k, vec4(1.0), vec4(1.0)); }

// All eight links of each of the four middle nodes.
struct Star {
    vec4 e, w, n, s, ne, sw, nw, se;
};

Star star_of(Links links) {
    return Star(at(links.east, 0, 0), at(links.east, -1, 0),
                at(links.north, 0, 0), at(links.north, 0, -1),
                at(links.rising, 0, 0), at(links.rising, -1, -1),
                at(links.falling, -1, 0), at(links.falling, 0, -1));
}

vec4 outflow(Star link, mat4 u) {
    vec4 own = at(u, 0, 0);
    vec4 flow = link.e * (own - at(u, 1, 0)) + link.w * (own - at(u, -1, 0))
              + link.n * (own - at(u, 0, 1)) + link.s * (own - at(u, 0, -1));
#if STENCIL == 9
    flow += link.ne * (own - at(u, 1, 1)) + link.sw * (own - at(u, -1, -1))
          + link.nw * (own - at(u, -1, 1)) + link.se * (own - at(u, 1, -1));
#endif
    return flow;
}
