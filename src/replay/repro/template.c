//
//     cc repro.c -lEGL -lGL -lm && ./a.out [INDEX OF AN EGL DEVICE]
//
// It makes one pass with no window, and compares the result with the expected one. It exits with 0 if they agree,
// 1 if they differ, and 2 if it could not make the pass. Floats may differ by each target's `bound`.

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    GLenum kind;
    const char *text;
} Shader;

typedef struct {
    const char *name; // in the shader
    int width, height, channels;
    GLenum internal_format, format, type, filter, wrap;
    const uint32_t *texels;
} Texture;

typedef struct {
    Texture before;
    GLenum attachment;
    const uint32_t *expected;
    int texels_compared, channels_compared;
    double bound;
} Target;

typedef struct {
    const char *name;
    const uint32_t *words;
    size_t bytes;
} Block;

static float from_bits(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// The pass goes here.

static void give_up(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    exit(2);
}

static int make_current(EGLDisplay display) {
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION, COMPUTE ? 4 : 3, EGL_CONTEXT_MINOR_VERSION, 3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, ES ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                             EGL_NONE};
    EGLConfig config = EGL_NO_CONFIG_KHR;
    EGLint found = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) return 0;
    eglChooseConfig(display, wanted, &config, 1, &found);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, ES ? embedded : desktop);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) && glGetString(GL_RENDERER);
}

// The device of this `index`. With none, the one on which the fault was seen, or else the first that works.
static void open_device(const char *index) {
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[32];
    EGLint count = 0;
    if (list) list(32, devices, &count);
    for (int any_will_do = 0; any_will_do < 2; any_will_do++) {
        for (int i = 0; i < count; i++) {
            if (index && i != atoi(index)) continue;
            if (!make_current(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) continue;
            if (any_will_do || !strcmp((const char *)glGetString(GL_RENDERER), RENDERER)) return;
            eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
    }
    if (index || !make_current(eglGetDisplay(EGL_DEFAULT_DISPLAY))) give_up("EGL gives no context");
}

static GLuint link_program(void) {
    char log[4096] = "";
    GLint ok = 0;
    GLuint program = glCreateProgram();
    for (const Shader *each = SHADERS; each->text; each++) {
        GLuint shader = glCreateShader(each->kind);
        glShaderSource(shader, 1, &each->text, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!ok) give_up(log);
        glAttachShader(program, shader);
    }
#if !ES && !COMPUTE
    for (const Target *target = TARGETS; target->attachment && target->attachment != GL_DEPTH_ATTACHMENT; target++) {
        // An array of outputs is placed by its bare name.
        const char *name = target->before.name, *index = strchr(name, '[');
        snprintf(log, sizeof log, "%.*s", (int)strcspn(name, "["), name);
        if (!index || !strcmp(index, "[0]")) glBindFragDataLocation(program, target->attachment - GL_COLOR_ATTACHMENT0, log);
    }
#endif
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!ok) give_up(log);
    return program;
}

// Leaves it bound to the active unit.
static GLuint upload(const Texture *it) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, it->filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, it->filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, it->wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, it->wrap);
    glTexImage2D(GL_TEXTURE_2D, 0, it->internal_format, it->width, it->height, 0, it->format, it->type, it->texels);
    return texture;
}

// Attaches them to the framebuffer, through which they are read back too.
static void bind_targets(void) {
    GLuint framebuffer;
    GLenum buffers[8] = {GL_NONE};
    GLsizei count = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const Target *target = TARGETS; target->attachment; target++) {
        GLuint texture = upload(&target->before);
        glBindTexture(GL_TEXTURE_2D, 0);
        glFramebufferTexture2D(GL_FRAMEBUFFER, target->attachment, GL_TEXTURE_2D, texture, 0);
        if (target->attachment == GL_DEPTH_ATTACHMENT) {
            glEnable(GL_DEPTH_TEST);
        } else {
            count = target->attachment - GL_COLOR_ATTACHMENT0 + 1;
            buffers[count - 1] = target->attachment;
        }
#if COMPUTE
        glBindImageTexture(target - TARGETS, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, target->before.internal_format);
#endif
    }
    glDrawBuffers(count, buffers);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) give_up("the framebuffer is incomplete");
}

static void bind_inputs(GLuint program) {
    for (int unit = 0; INPUTS[unit].name; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        upload(&INPUTS[unit]);
        glUniform1i(glGetUniformLocation(program, INPUTS[unit].name), unit);
    }
    for (int point = 0; BLOCKS[point].name; point++) {
        GLuint buffer, index = glGetUniformBlockIndex(program, BLOCKS[point].name);
        glGenBuffers(1, &buffer);
        glBindBufferBase(GL_UNIFORM_BUFFER, point, buffer);
        glBufferData(GL_UNIFORM_BUFFER, BLOCKS[point].bytes, BLOCKS[point].words, GL_STATIC_DRAW);
        if (index != GL_INVALID_INDEX) glUniformBlockBinding(program, index, point);
    }
}

#if COMPUTE
static void compute(GLuint program, const GLint area[4]) {
    GLint group[3];
    glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, group);
    glUniform4iv(glGetUniformLocation(program, "quadpass_area"), 1, area);
    glDispatchCompute((area[2] + group[0] - 1) / group[0], (area[3] + group[1] - 1) / group[1], 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}
#else
// The vertex shader makes each vertex from its number, so there is no vertex buffer.
static void compute(GLuint program, const GLint area[4]) {
    GLuint vertex_array;
    (void)program;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glViewport(0, 0, TARGETS[0].before.width, TARGETS[0].before.height);
    glDisable(GL_DITHER);
    glEnable(GL_SCISSOR_TEST);
    glScissor(area[0], area[1], area[2], area[3]);
    if (BLEND_EQUATION) {
        glEnable(GL_BLEND);
        glBlendEquation(BLEND_EQUATION);
        glBlendFunc(GL_ONE, GL_ONE);
    }
    glDrawArrays(PRIMITIVE, 0, VERTICES);
}
#endif

static double number_at(const uint32_t *words, size_t index, GLenum type) {
    switch (type) {
    case GL_FLOAT: return from_bits(words[index]);
    case GL_INT: return (int32_t)words[index];
    case GL_UNSIGNED_INT: return words[index];
    default: return ((const uint8_t *)words)[index];
    }
}

// Reads a target back, prints its first wrong numbers, and returns how many are wrong.
static long count_wrong(const Target *target) {
    const Texture *it = &target->before;
    const int is_depth = target->attachment == GL_DEPTH_ATTACHMENT, stride = is_depth ? 1 : 4;
    const GLenum four_channels = it->type == GL_INT || it->type == GL_UNSIGNED_INT ? GL_RGBA_INTEGER : GL_RGBA;
    uint32_t *result = calloc((size_t)it->width * it->height, 16);
    long wrong = 0;
    if (!result) give_up("out of memory");
    if (!is_depth) glReadBuffer(target->attachment);
    glReadPixels(0, 0, it->width, it->height, is_depth ? it->format : four_channels, it->type, result);
    if (glGetError() != GL_NO_ERROR) give_up("an OpenGL call failed; with Mesa, MESA_DEBUG=1 says which");
    for (int texel = 0; texel < target->texels_compared; texel++) {
        for (int channel = 0; channel < target->channels_compared; channel++) {
            double actual = number_at(result, (size_t)texel * stride + channel, it->type);
            double expected = number_at(target->expected, (size_t)texel * it->channels + channel, it->type);
            if (actual == expected || (isnan(actual) && isnan(expected))) continue;
            if (fabs(actual - expected) <= target->bound || ++wrong > 10) continue;
            printf("%s at (%d, %d), channel %d, is %.10g, expected %.10g\n", it->name, texel % it->width,
                   texel / it->width, channel, actual, expected);
        }
    }
    free(result);
    return wrong;
}

int main(int argc, char **argv) {
    open_device(argc > 1 ? argv[1] : NULL);
    printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    GLuint program = link_program();
    glUseProgram(program);
    bind_targets();
    bind_inputs(program);
    set_uniforms(program);
    for (int i = 0; AREAS[i][2]; i++) compute(program, AREAS[i]);
    long wrong = 0;
    for (const Target *target = TARGETS; target->attachment; target++) {
        if (target->texels_compared) wrong += count_wrong(target);
    }
    printf(wrong ? "FAIL: %ld numbers are wrong\n" : "PASS\n", wrong);
    return wrong != 0;
}
