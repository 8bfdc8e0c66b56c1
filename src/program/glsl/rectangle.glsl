// A rectangle texture is an ordinary one that is addressed in texels. KIND is nothing, `i` or `u`.

// The factor is 1 + 2^-21: it keeps a whole number from rounding down into the texel before.
KINDvec4 quadpass_texture2DRect(KINDsampler2D quadpass_s, vec2 quadpass_p) {
    return texture(quadpass_s, quadpass_p / vec2(textureSize(quadpass_s, 0)) * 1.0000005);
}
KINDvec4 quadpass_texture2DRectProj(KINDsampler2D quadpass_s, vec3 quadpass_p) {
    return quadpass_texture2DRect(quadpass_s, quadpass_p.xy / quadpass_p.z);
}
KINDvec4 quadpass_texture2DRectProj(KINDsampler2D quadpass_s, vec4 quadpass_p) {
    return quadpass_texture2DRectProj(quadpass_s, quadpass_p.xyw);
}
KINDvec4 quadpass_texelFetch2DRect(KINDsampler2D quadpass_s, ivec2 quadpass_p) {
    return texelFetch(quadpass_s, quadpass_p, 0);
}
ivec2 quadpass_textureSize2DRect(KINDsampler2D quadpass_s) {
    return textureSize(quadpass_s, 0);
}
