// The coordinates are whole numbers, on the very edges of their texels.
uniform sampler2DRect a;

void main() {
    gl_FragColor = texture2DRect(a, floor(gl_TexCoord[0].st));
}
