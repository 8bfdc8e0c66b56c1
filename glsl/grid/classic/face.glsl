// k on the face between two nodes.
#ifdef HARMONIC
// 2ab / (a + b), in an order that neither underflows nor divides by zero.
float face(float a, float b) { return 2.0 * min(a, b) * (max(a, b) / max(a + b, 1e-37)); }
#else
float face(float a, float b) { return 0.5 * (a + b); }
#endif
