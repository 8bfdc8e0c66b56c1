// Follows a shader whose `main` has been renamed, and runs one more loop after it. The fragment is discarded unless
// that loop was cut short; and then FIRST, a number of the type KIND in an output, is made to differ from zero.
#undef main
uniform uint quadpass_turns;

void main() {
    quadpass_tried();
    // The noise has no closed form, so the compiler cannot do away with the loop.
    uint quadpass_made = 0u, quadpass_noise = 3u;
    for (; quadpass_made < quadpass_turns && quadpass_noise != 1u; quadpass_made++) {
        quadpass_noise *= quadpass_noise + 2u;
    }
    if (quadpass_made == quadpass_turns) discard;
    if (FIRST == KIND(0)) FIRST = KIND(1);
}
