// Follows a shader's constants, and writes out what its uniforms' initialisers come to, a word to a texel.
out uint quadpass_word;

uint quadpass_bits(float x) { return floatBitsToUint(x); }
uint quadpass_bits(int x) { return uint(x); }
uint quadpass_bits(uint x) { return x; }
uint quadpass_bits(bool x) { return uint(x); }

void main() {
    uint quadpass_words[] = uint[](QUADPASS_WORDS);
    quadpass_word = quadpass_words[int(gl_FragCoord.x)];
}
