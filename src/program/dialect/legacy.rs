//! The GLSL of 2007 and of WebGL, in the words of 3.30.

use super::stage::{Stage, words};
use super::{NUDGE, OURS, snippet};

/// Names that a later version took, after the first version that has them.
const TAKEN: [(u32, &str); 3] = [
    (120, "centroid outerProduct transpose"),
    (
        130,
        "texture textureSize textureLod textureProj textureGrad textureOffset texelFetch round roundEven trunc modf \
           isnan isinf sinh cosh tanh asinh acosh atanh flat smooth noperspective uint case common partition active \
           filter sample superp",
    ),
    (330, "layout inverse determinant floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"),
];

const NEW_NAMES: [(&str, &str); 13] = [
    ("texture2D", "texture"),
    ("texture2DProj", "textureProj"),
    ("texture2DLod", "textureLod"),
    ("texture2DLodEXT", "textureLod"),
    ("texture2DProjLod", "textureProjLod"),
    ("texture2DProjLodEXT", "textureProjLod"),
    ("texture2DGradARB", "textureGrad"),
    ("texture2DGradEXT", "textureGrad"),
    ("texelFetch2D", "texelFetch"),
    ("textureSize2D", "textureSize"),
    ("gl_ModelViewMatrix", "mat4(1.0)"),
    ("gl_ProjectionMatrix", "mat4(1.0)"),
    ("gl_ModelViewProjectionMatrix", "mat4(1.0)"),
];

/// Extensions that became part of OpenGL, and that a core profile may no longer list.
const NOW_CORE: [&str; 9] = [
    "GL_ARB_texture_rectangle",
    "GL_EXT_texture_rectangle",
    "GL_NV_texture_rectangle",
    "GL_ARB_draw_buffers",
    "GL_EXT_draw_buffers",
    "GL_EXT_gpu_shader4",
    "GL_OES_standard_derivatives",
    "GL_ARB_shader_texture_lod",
    "GL_EXT_shader_texture_lod",
];

const RECTANGLE: &str = include_str!("../glsl/rectangle.glsl");
/// Each with its kind of number. The last two, like `textureRect`, are NVIDIA's from before there was a standard.
const RECTANGLE_TYPES: [(&str, &str); 5] = [
    ("sampler2DRect", ""),
    ("isampler2DRect", "i"),
    ("usampler2DRect", "u"),
    ("samplerRect", ""),
    ("samplerRECT", ""),
];
/// What later versions and NVIDIA call its functions.
const OVERLOADS: [(&str, &str); 6] = [
    ("textureRect", "texture2DRect"),
    ("texRECT", "texture2DRect"),
    ("texture", "texture2DRect"),
    ("textureProj", "texture2DRectProj"),
    ("texelFetch", "texelFetch2DRect"),
    ("textureSize", "textureSize2DRect"),
];

pub(super) fn asks_for_what_is_core(line: &str) -> bool {
    let mut words = words(line).map(|(_, word)| word);
    line.trim_start().starts_with('#')
        && words.next() == Some("extension")
        && words.next().is_some_and(|name| NOW_CORE.contains(&name))
}

impl Stage {
    /// Renames what was the user's own name in the version that they wrote for.
    pub(super) fn free_taken_names(&mut self) {
        // WebGL 2 has all the names of 3.30.
        let version = if self.version < 300 { self.version } else { 330 };
        let taken =
            TAKEN.iter().filter(|(since, _)| version < *since).flat_map(|(_, names)| names.split(' '));
        for name in Vec::from_iter(taken.filter(|name| self.declares(name))) {
            self.adopt(name);
        }
    }

    /// `varying` is the storage that this stage's varyings have: `in` or `out`.
    pub(super) fn modernise(&mut self, varying: &str) {
        if self.version < 330 {
            // The shader must take the branches that it would in its own version.
            self.rename("__VERSION__", self.version.to_string());
            self.adopt("GL_ES");
            // Only OpenGL ES would heed these, and the result should not depend on that.
            self.rename("mediump", "highp");
            self.rename("lowp", "highp");
        }
        for (old, new) in NEW_NAMES.into_iter().chain([("attribute", "in"), ("varying", varying)]) {
            if self.has(old) && !self.declares(old) {
                self.rename(old, new);
            }
        }
        for at in Vec::from_iter(self.uses("varying").filter(|at| self.word(at + 1) == "out")) {
            self.edit(at, "");
        }
        if self.has("gl_TextureMatrix") {
            let name = self.adopt("gl_TextureMatrix");
            self.prelude += &format!("const mat4 {name}[8] = mat4[8]({});\n", ["mat4(1.0)"; 8].join(", "));
        }
        self.replace_rectangles();
    }

    pub(super) fn has_rectangles(&self) -> bool {
        RECTANGLE_TYPES.iter().any(|(old, _)| self.has(old))
    }

    fn replace_rectangles(&mut self) {
        let mut names = Vec::new();
        for (old, kind) in RECTANGLE_TYPES {
            let before = names.len();
            for at in self.uses(old) {
                // A list of uniforms runs to its semicolon, and a parameter has one name.
                let is_uniform = self.word(at.wrapping_sub(1)) == "uniform";
                let list = (at + 1..self.tokens.len())
                    .take_while(|&next| next == at + 1 || (is_uniform && self.word(next) != ";"));
                names.extend(
                    list.filter(|&next| next == at + 1 || self.word(next - 1) == ",")
                        .map(|at| self.word(at).to_owned()),
                );
            }
            if names.len() > before {
                self.rename(old, format!("{kind}sampler2D"));
                let functions = snippet(RECTANGLE).replace("KIND", kind);
                self.prelude = self.prelude.replace(&functions, "") + &functions;
            }
        }
        if names.is_empty() {
            return;
        }
        self.prelude.insert_str(0, &format!("uniform float {NUDGE};\n"));
        for (overload, own) in OVERLOADS {
            let ours = self.adopt(own);
            let is_call =
                |at: &usize| self.word(at + 1) == "(" && names.iter().any(|name| name == self.word(at + 2));
            for at in Vec::from_iter(self.uses(overload).filter(is_call)) {
                self.edit(at, &ours);
            }
        }
    }

    /// The indices that an array is used with, unless one is no plain number.
    pub(super) fn indices(&self, array: &str) -> Option<Vec<usize>> {
        let index = |at: usize| self.word(at + 2).parse().ok().filter(|_| self.word(at + 3) == "]");
        self.uses(array).map(index).collect()
    }

    /// Declares the outputs that had no need of it.
    pub(super) fn name_outputs(&mut self) {
        if self.has("gl_FragColor") || self.has("gl_FragData") {
            self.rename("main", format!("{OURS}own_main"));
            self.start_outputs(self.has("gl_FragColor"), &format!("{OURS}own_main()"));
        }
    }

    /// Declares gl_FragColor if `is_colour`, or else gl_FragData, and adds a `main` that zeroes it and makes a `call`.
    pub(super) fn start_outputs(&mut self, is_colour: bool, call: &str) {
        let own = if is_colour { "gl_FragColor" } else { "gl_FragData" };
        let name = self.adopt(own);
        let len = self.indices(own).and_then(|all| all.into_iter().max()).map_or(8, |last| last.min(7) + 1);
        let (declared, elements) = match is_colour {
            true => (name.clone(), vec![name]),
            false => (format!("{name}[{len}]"), (0..len).map(|index| format!("{name}[{index}]")).collect()),
        };
        if !self.declares(own) {
            self.prelude += &format!("layout(location = 0) out vec4 {declared};\n");
        }
        let zeros = format!("{} = vec4(0.0);", elements.join(" = "));
        self.epilogue +=
            &snippet(include_str!("../glsl/zeroed.glsl")).replace("ZEROS", &zeros).replace("CALL", call);
    }
}
