// Follows a shader of Shadertoy's.
void main() {
    quadpass_gl_FragColor = vec4(0.0);
    mainImage(quadpass_gl_FragColor, gl_FragCoord.xy);
}
