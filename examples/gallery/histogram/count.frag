#version 330 core
out float one;

void main() {
    one = 1.0;
}
