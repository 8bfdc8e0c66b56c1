// A rectangle texture is an ordinary one that is addressed in texels. KIND is nothing, `i` or `u`.

// Once divided, a whole number may round down into the texel before. So the host has the coordinate moved to the
// centre of its texel, by a negative nudge, unless that would spoil a filter.
KINDvec4 quadpass_texture2DRect(KINDsampler2D quadpass_s, vec2 quadpass_p) {
    if (quadpass_nudge < 0.0) quadpass_p = floor(quadpass_p) + 0.5;
    return texture(quadpass_s, quadpass_p / vec2(textureSize(quadpass_s, 0)) + max(quadpass_nudge, 0.0));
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
