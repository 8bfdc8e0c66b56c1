//! Pictures of fields and images. A state on the GPU is laid out for drawing by one pass, and stays there.

use super::field::{Field, tabulate};
use crate::error::Result;
use crate::render::picture::{self, Palette, Picture, Values};
use crate::stream::{Array, Shape, Source, Texel};

/// Where a state is, and in which layout.
pub(super) enum State<'a> {
    Host(&'a [Field]),
    Nodes(&'a Array<f32>),
    Pixels(&'a Array<[f32; 4]>),
    Packed { colours: [&'a Array<[f32; 4]>; 3], nodes: Shape, shift: usize },
}

/// A state whose values stand for `origin` + `unit` times themselves.
pub(super) struct View<'a> {
    pub(super) state: State<'a>,
    pub(super) origin: f64,
    pub(super) unit: f64,
}

impl<'a> View<'a> {
    pub(super) fn of(field: &'a Field) -> Self {
        Self { state: State::Host(std::slice::from_ref(field)), origin: 0.0, unit: 1.0 }
    }

    /// A colour map of one field, whose values lie about `low` to `high`. With `about_zero`, two colours
    /// tell the signs apart.
    pub(super) fn field(self, (low, high): (f64, f64), about_zero: bool) -> Result<Picture<'static>> {
        let largest = high.max(-low);
        let fits_f32 = largest == 0.0 || (1e-30..1e30).contains(&largest);
        let (name, one) = if fits_f32 { ("u", 1.0) } else { ("u / max |u|", largest) };
        let values = self.rescaled(0.0, one).values("float", |[value, ..]| value)?;
        let mut field = picture::Heatmap::new(name, values, Palette::Heat);
        if about_zero {
            let reach = (largest / one) as f32;
            (field.palette, field.range) = (Palette::Temperature, Some([-reach, reach]));
        }
        Ok(field.into())
    }

    /// An image, black at 0 and white at 1; or at `low` and `high` if those show it to be in other units.
    pub(super) fn photo(self, (low, high): (f64, f64)) -> Result<Picture<'static>> {
        let in_other_units = (low < -0.5 || high > 1.5) && high > low;
        let view = if in_other_units { self.rescaled(low, high - low) } else { self };
        Ok(Picture::Photo(view.values("vec4", |[red, green, blue]| [red, green, blue, 1.0])?))
    }

    fn rescaled(self, zero: f64, one: f64) -> Self {
        Self { origin: (self.origin - zero) / one, unit: self.unit / one, ..self }
    }

    fn values<T: Texel + Default + Send>(
        &self,
        glsl: &str,
        texel: fn([f32; 3]) -> T,
    ) -> Result<Values<'static, T>> {
        let (origin, unit) = (self.origin, self.unit);
        let (gpu, shape) = match self.state {
            State::Nodes(array) => (array.gpu(), array.shape()),
            State::Pixels(array) => (array.gpu(), array.shape()),
            State::Packed { colours, nodes, .. } => (colours[0].gpu(), nodes),
            State::Host(fields) => {
                let (columns, rows) = (fields[0].columns, fields[0].rows);
                let value = |n: usize, x, y| (origin + unit * fields[n % fields.len()].at(x, y)) as f32;
                let texels = tabulate(columns, rows, |x, y| texel([0, 1, 2].map(|n| value(n, x, y))));
                return Ok(Values::Host(Shape::plane(columns, rows), texels));
            }
        };
        let packed = u8::from(matches!(self.state, State::Packed { .. }));
        let kernel =
            gpu.kernel(Source::library("grid/show.frag").define("VALUE", glsl).define("PACKED", packed))?;
        let mut pass = kernel.pass();
        match self.state {
            State::Nodes(array) => pass.read("state", array),
            State::Pixels(array) => pass.read("state", array),
            State::Packed { colours: [red, green, blue], shift, .. } => {
                pass.read("red", red).read("green", green).read("blue", blue).set("shift", shift as i32)
            }
            State::Host(_) => &mut pass,
        };
        let mut shown = gpu.zeros("shown", shape)?;
        pass.set("origin", origin as f32).set("unit", unit as f32).write(&mut shown)?;
        Ok(Values::Made(shown))
    }
}
