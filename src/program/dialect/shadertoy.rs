//! Shadertoy's `mainImage`, and the uniforms that its site supplies.

use super::OURS;
use super::stage::Stage;

/// The type, the name and any size of each.
const UNIFORMS: [(&str, &str, &str); 15] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iGlobalTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("sampler2D", "iChannel0", ""),
    ("sampler2D", "iChannel1", ""),
    ("sampler2D", "iChannel2", ""),
    ("sampler2D", "iChannel3", ""),
];

impl Stage {
    pub(super) fn is_shadertoy(&self) -> bool {
        self.has("mainImage") && !self.declares("main")
    }

    pub(super) fn complete_shadertoy(&mut self) {
        let own = self.variables();
        for (kind, name, size) in
            UNIFORMS.iter().filter(|(_, name, _)| own.iter().all(|own| own.name != *name))
        {
            self.prelude += &format!("uniform {kind} {name}{size};\n");
        }
        // WebGL starts an `out` parameter at zero, and many of these shaders rely on that.
        for at in Vec::from_iter(self.uses("mainImage").filter(|at| self.word(at + 2) == "out")) {
            self.edit(at + 2, "inout");
        }
        self.start_outputs(true, &format!("mainImage({OURS}gl_FragColor, gl_FragCoord.xy)"));
    }
}

/// What the uniforms of a pass depend on. No clock is among it, so a run gives the same bits again.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::program) struct Frame {
    pub(in crate::program) number: u64,
    pub(in crate::program) duration: Option<f64>,
    pub(in crate::program) size: [usize; 2],
    pub(in crate::program) channel_sizes: [[usize; 2]; 4],
}

impl Frame {
    /// The usual value of the uniform `name`, if it is one of Shadertoy's.
    pub(in crate::program) fn value(&self, name: &str) -> Option<Vec<f64>> {
        let duration = self.duration.unwrap_or(1.0 / 60.0);
        let resolution = |[width, height]: [usize; 2]| [width as f64, height as f64, 1.0];
        Some(match name {
            "iResolution" => resolution(self.size).into(),
            "iTime" | "iGlobalTime" => vec![self.number as f64 * duration],
            "iTimeDelta" => vec![duration],
            "iFrameRate" => vec![duration.recip()],
            "iFrame" => vec![self.number as f64],
            "iMouse" | "iDate" | "iChannelTime" => vec![0.0; 4],
            "iSampleRate" => vec![44100.0],
            "iChannelResolution" => self.channel_sizes.map(resolution).concat(),
            _ => return None,
        })
    }

    pub(in crate::program) fn changes(name: &str) -> bool {
        matches!(name, "iTime" | "iGlobalTime" | "iFrame")
    }
}
