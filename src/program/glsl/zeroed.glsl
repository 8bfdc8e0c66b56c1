// Follows a shader whose outputs are unnamed. Such shaders often write one channel of four, and the rest would be
// whatever a register held; so ZEROS sets them all before the CALL of the shader's own function.
void main() {
    ZEROS
    CALL;
}
