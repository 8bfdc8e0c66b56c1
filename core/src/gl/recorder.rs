//! The call recorder: while it is on, GL calls are also written down, as a C program would spell them.

use super::object::{self, Object};

/// Makes a glow call on a [`Current`](super::context::Current) context, and records it if asked to.
/// A recorded call evaluates its arguments twice, so they must have no side effects.
macro_rules! call {
    ($gl:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        if let Some(calls) = $gl.context.recorded.borrow_mut().as_mut() {
            let arguments: &[String] =
                &[$($crate::gl::recorder::spell(stringify!($argument), &$argument)),*];
            calls.push($crate::gl::recorder::spell_call(stringify!($function), arguments));
        }
        glow::HasContext::$function(&$gl.context.functions, $($argument),*)
    }};
}
pub(super) use call;

/// glow's `uniform_4_f32_slice` is C's `glUniform4fv`.
pub(super) fn spell_call(function: &str, arguments: &[String]) -> String {
    let words = function.split('_').map(|word| match word {
        "2d" => "2D".to_owned(),
        "f32" => "f".to_owned(),
        "i32" => "i".to_owned(),
        "u32" => "ui".to_owned(),
        "slice" => "v".to_owned(),
        _ => word[..1].to_uppercase() + &word[1..],
    });
    let name = words.collect::<String>().replace("U8v", "");
    // These two take an enumerant as a signed integer.
    let mut arguments = arguments.to_vec();
    if let ("tex_image_2d" | "tex_parameter_i32", Some(third)) = (function, arguments.get_mut(2))
        && let Some(name) = third.parse().ok().and_then(enumerant)
    {
        *third = name;
    }
    format!("gl{name}({})", arguments.join(", "))
}

/// An argument written as a `glow::` constant keeps that name; any other shows its value.
pub(super) fn spell(source: &str, argument: &dyn Argument) -> String {
    let constant =
        source.strip_prefix("glow::").filter(|name| !name.contains(|c: char| c == ' ' || c.is_lowercase()));
    constant.map_or_else(|| argument.spell(), |name| format!("GL_{name}"))
}

/// Something that is passed to OpenGL.
pub(super) trait Argument {
    fn spell(&self) -> String;
}

/// Enumerants that reach a call through a variable. Indices and counts are all smaller than these.
fn enumerant(value: u32) -> Option<String> {
    let name = match value {
        glow::TEXTURE0..=glow::TEXTURE31 => return Some(format!("GL_TEXTURE{}", value - glow::TEXTURE0)),
        glow::COLOR_ATTACHMENT0..=glow::COLOR_ATTACHMENT7 => {
            return Some(format!("GL_COLOR_ATTACHMENT{}", value - glow::COLOR_ATTACHMENT0));
        }
        glow::RED => "RED",
        glow::RG => "RG",
        glow::RGBA => "RGBA",
        glow::RED_INTEGER => "RED_INTEGER",
        glow::RG_INTEGER => "RG_INTEGER",
        glow::RGBA_INTEGER => "RGBA_INTEGER",
        glow::FLOAT => "FLOAT",
        glow::INT => "INT",
        glow::UNSIGNED_INT => "UNSIGNED_INT",
        glow::UNSIGNED_BYTE => "UNSIGNED_BYTE",
        glow::FUNC_ADD => "FUNC_ADD",
        glow::MIN => "MIN",
        glow::MAX => "MAX",
        glow::R32F => "R32F",
        glow::RG32F => "RG32F",
        glow::RGBA32F => "RGBA32F",
        glow::R32I => "R32I",
        glow::RG32I => "RG32I",
        glow::RGBA32I => "RGBA32I",
        glow::R32UI => "R32UI",
        glow::RG32UI => "RG32UI",
        glow::RGBA32UI => "RGBA32UI",
        glow::NEAREST => "NEAREST",
        glow::LINEAR => "LINEAR",
        glow::CLAMP_TO_EDGE => "CLAMP_TO_EDGE",
        glow::REPEAT => "REPEAT",
        glow::MIRRORED_REPEAT => "MIRRORED_REPEAT",
        glow::TEXTURE_MIN_FILTER => "TEXTURE_MIN_FILTER",
        glow::TEXTURE_MAG_FILTER => "TEXTURE_MAG_FILTER",
        glow::TEXTURE_WRAP_S => "TEXTURE_WRAP_S",
        glow::TEXTURE_WRAP_T => "TEXTURE_WRAP_T",
        _ => return None,
    };
    Some(format!("GL_{name}"))
}

/// The list that `glDrawBuffers` takes: enumerants, where any other slice holds plain numbers.
pub(super) struct DrawBuffers<'a>(pub(super) &'a [u32]);

impl std::ops::Deref for DrawBuffers<'_> {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        self.0
    }
}

macro_rules! arguments {
    ($($kind:ty => |$value:ident| $spelling:expr,)*) => {$(
        impl Argument for $kind {
            fn spell(&self) -> String {
                let $value = self;
                $spelling
            }
        }
    )*};
}

arguments! {
    u32 => |value| enumerant(*value).unwrap_or_else(|| value.to_string()),
    i32 => |value| value.to_string(),
    bool => |value| if *value { "GL_TRUE" } else { "GL_FALSE" }.to_owned(),
    &[f32] => |values| format!("{values:?}"),
    &[i32] => |values| format!("{values:?}"),
    &[u32] => |values| format!("{values:?}"),
    &DrawBuffers<'_> => |list| {
        let names = list.0.iter().map(|&buffer| enumerant(buffer).unwrap_or_else(|| "GL_NONE".to_owned()));
        format!("[{}]", names.collect::<Vec<_>>().join(", "))
    },
    &[u8] => |bytes| format!("<{} bytes>", bytes.len()),
    Option<object::Texture> => |object| object.map_or(0, Object::number).to_string(),
    Option<object::Framebuffer> => |object| object.map_or(0, Object::number).to_string(),
    Option<object::Buffer> => |object| object.map_or(0, Object::number).to_string(),
    Option<object::Program> => |object| object.map_or(0, Object::number).to_string(),
    object::Program => |object| object.number().to_string(),
    object::Shader => |object| object.number().to_string(),
    &str => |text| format!("<{} lines>", text.lines().count()),
    glow::PixelUnpackData<'_> => |pixels| match pixels {
        glow::PixelUnpackData::BufferOffset(offset) => offset.to_string(),
        glow::PixelUnpackData::Slice(None) => "NULL".to_owned(),
        glow::PixelUnpackData::Slice(_) => "<host memory>".to_owned(),
    },
    glow::PixelPackData<'_> => |pixels| match pixels {
        glow::PixelPackData::BufferOffset(offset) => offset.to_string(),
        glow::PixelPackData::Slice(_) => "<host memory>".to_owned(),
    },
}

#[cfg(not(target_family = "wasm"))]
arguments! {
    Option<&glow::NativeUniformLocation> => |location| location.map_or(-1, |at| i64::from(at.0)).to_string(),
}

#[cfg(target_family = "wasm")]
arguments! {
    Option<&web_sys::WebGlUniformLocation> => |_location| "<location>".to_owned(),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_spelt_as_in_c() {
        let arguments = [spell("glow::TEXTURE_2D", &glow::TEXTURE_2D), spell("unit", &(glow::TEXTURE0 + 2))];
        assert_eq!(spell_call("tex_sub_image_2d", &arguments), "glTexSubImage2D(GL_TEXTURE_2D, GL_TEXTURE2)");
        assert_eq!(spell_call("uniform_4_u32_slice", &[]), "glUniform4uiv()");
        assert_eq!(spell_call("buffer_sub_data_u8_slice", &[]), "glBufferSubData()");
    }
}
