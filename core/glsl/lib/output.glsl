// The size in texels of the texture being written. Every pass sets it.
uniform ivec2 output_size;
