// Asks which macros a driver has: for each, one of the UNIFORMS is read by one of the TERMS only if it is defined.
UNIFORMS
out float total;

void main() {
    total = 0.0;
TERMS
}
