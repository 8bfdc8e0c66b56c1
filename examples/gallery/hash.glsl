uint scramble(uint bits) {
    bits = (bits + 1u) * 2654435761u;
    return bits ^ (bits >> 15);
}

// A number from 0 up to 1 that looks random, and is the same on every driver.
float random(int seed) {
    return float(scramble(scramble(scramble(uint(seed)))) >> 8) / 16777216.0;
}
