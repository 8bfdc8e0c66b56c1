uniform sampler2D a;
varying vec2 uv;

void main() {
    gl_FragData[0] = texture2D(a, uv);
}
