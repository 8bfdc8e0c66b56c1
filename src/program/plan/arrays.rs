//! The arrays of a program: their shapes, their first values, and how they are sampled.

use toml::Spanned;

use super::{ArrayPlan, Plan};
use crate::error::{Error, Result, refuse};
use crate::formats::npy::describe_shape;
use crate::program::definition::Program;
use crate::program::document::{ArrayTable, Document, ExpectTable, shown};
use crate::program::expect::{Expectation, Tolerance};
use crate::program::files::{Files, Input};
use crate::program::layout::Layout;
use crate::stream::{Filter, Scalar, Shape, Wrap};

const SCALARS: [(&str, Scalar); 3] = [("f32", Scalar::Float), ("i32", Scalar::Int), ("u32", Scalar::Uint)];
const FILTERS: [(&str, Filter); 2] = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];
const WRAPS: [(&str, Wrap); 3] = [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];

/// What a program's shaders say about its arrays.
pub(super) struct Hints<'a> {
    pub(super) is_shadertoy: bool,
    pub(super) folds: bool,
    /// The channels of the first output that writes an array.
    pub(super) channels: &'a dyn Fn(&str) -> Option<usize>,
}

impl ArrayPlan {
    pub(in crate::program) fn zeros(name: &str, layout: Layout) -> Self {
        Self {
            name: name.to_owned(),
            layout,
            is_written: false,
            sampling: Default::default(),
            first: None,
            fed_by: None,
        }
    }

    pub(in crate::program) fn sample(&mut self, filter: Filter, wrap: Wrap) -> Result<()> {
        let name = shown(&self.name);
        if filter == Filter::Linear && self.layout.scalar != Scalar::Float {
            refuse!("'{name}' holds integers, which OpenGL does not interpolate; keep the nearest filter");
        }
        self.sampling = (filter, wrap);
        if self.sampling != Default::default() && self.layout.shape.rank() != 2 {
            refuse!(
                "'{name}' is folded, so a filter or a wrap would join the wrong elements; make it a plane"
            );
        }
        Ok(())
    }
}

impl Program {
    /// Each array that is given a filter or a wrap, with the setting that names it.
    pub(super) fn sampled_names(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let filtered = self.filters.0.iter().map(|each| (each.0.as_str(), "`Program::filter`"));
        filtered.chain(self.wraps.0.iter().map(|each| (each.0.as_str(), "`Program::wrap`")))
    }
}

impl Plan {
    /// An array that starts as `input`. An image is turned over if `y_is_up`.
    pub(super) fn read_array(
        &mut self,
        name: &str,
        input: &Input,
        scalar: Scalar,
        y_is_up: bool,
        lay_out: &dyn Fn(&[usize]) -> Result<Layout>,
    ) -> Result<ArrayPlan> {
        // An image's header gives no channels, so only a shape that cannot fit at all is refused by it.
        let judge = |axes: &[usize]| match lay_out(axes) {
            Err(_) if axes.len() == 2 => Layout::of(axes, None, scalar)?.require_fit(&self.gpu),
            layout => layout?.require_fit(&self.gpu),
        };
        let mut parsed = input.read(name, scalar == Scalar::Float, &judge)?;
        let blame = |error| input.blame(name, error);
        if parsed.is_image && scalar != Scalar::Float {
            let cause = format!(
                "a PNG reads as numbers from 0 to 1, so declare its {}sampler2D as a sampler2D",
                scalar.prefix()
            );
            return Err(blame(Error::Input(cause)));
        }
        let layout = lay_out(parsed.data.shape()).map_err(blame)?;
        if parsed.is_image && y_is_up {
            parsed.data.flip();
        }
        let (words, rounded) = parsed.data.into_words(scalar).map_err(blame)?;
        if rounded || (parsed.rounded && scalar == Scalar::Float) {
            self.notes.push(format!("{}: rounding to f32 changed some values", input.label(name)));
        }
        Ok(ArrayPlan { first: Some(words), ..ArrayPlan::zeros(name, layout) })
    }

    pub(super) fn add_arrays(
        &mut self,
        program: &Program,
        document: &Document,
        files: &Files,
        hints: &Hints<'_>,
    ) -> Result<()> {
        let given = |name: &str| program.inputs.0.iter().position(|each| each.0 == name);
        let mut tables = Vec::from_iter(&document.tables.arrays);
        let mut named = program
            .inputs
            .0
            .iter()
            .map(|each| (each.0.as_str(), "`Program::input`"))
            .chain(program.sampled_names());
        if let Some((name, setting)) = named.find(|(name, _)| !document.tables.arrays.contains_key(*name)) {
            let known = crate::program::shader::it_has(tables.iter().map(|(name, _)| name.get_ref()));
            refuse!("{setting}: {} has no array '{}'; {known}", self.name, shown(name));
        }
        // The first that is given may settle the size of those after it.
        tables.sort_by_key(|(name, table)| {
            let order = given(name.get_ref());
            (
                order.is_none() && table.file.is_none(),
                table.size.is_some(),
                order.unwrap_or(usize::MAX),
                name.span().start,
            )
        });
        let stated = match program.size {
            Some([width, height]) => Some(Shape::plane(width, height)),
            None => document.tables.size.as_ref().map(|size| shape(document, size)).transpose()?,
        };
        for (key, table) in tables {
            let name = key.get_ref();
            let shape = table.size.as_ref().map(|size| shape(document, size)).transpose()?.or(stated);
            let (scalar, channels) = (document.choice(&table.scalar, &SCALARS)?, channels(document, table)?);
            let own = table.file.as_ref().map(|file| Input::file(files, document.beside(file.get_ref())));
            let blame = document.blame(table.file.as_ref().map_or(key.span(), Spanned::span));
            let mut array = match program.inputs.get(name).or(own.as_ref()) {
                Some(input) => {
                    let lay_out = |axes: &[usize]| match shape {
                        Some(shape) => fit(
                            name,
                            axes,
                            Layout { shape, channels: channels.unwrap_or(1), scalar, is_row: false },
                            channels,
                        ),
                        None => Layout::of(axes, channels, scalar)
                            .map(|own| if hints.folds { own.folded() } else { own }),
                    };
                    self.read_array(name, input, scalar, hints.is_shadertoy, &lay_out).map_err(&blame)?
                }
                None => {
                    let first =
                        self.arrays.first().filter(|first| first.first.is_some()).map(|first| first.layout);
                    let Some((shape, is_row)) =
                        shape.map(|shape| (shape, false)).or(first.map(|first| (first.shape, first.is_row)))
                    else {
                        let cause = "has no size, and no array is given to take one from; add `size = [64, 64]` at the top";
                        return Err(document.fault(key.span(), format!("'{}' {cause}", shown(name))));
                    };
                    let layout = Layout {
                        shape,
                        channels: channels.or((hints.channels)(name)).unwrap_or(1),
                        scalar,
                        is_row,
                    };
                    layout.require_fit(&self.gpu).map_err(&blame)?;
                    ArrayPlan::zeros(name, layout)
                }
            };
            let (filter, wrap) =
                (document.choice(&table.filter, &FILTERS)?, document.choice(&table.wrap, &WRAPS)?);
            let sampling =
                (*program.filters.get(name).unwrap_or(&filter), *program.wraps.get(name).unwrap_or(&wrap));
            array.sample(sampling.0, sampling.1).map_err(document.blame(key.span()))?;
            self.arrays.push(array);
        }
        self.arrays.sort_by_key(|array| {
            document.tables.arrays.get_key_value(array.name.as_str()).map(|(key, _)| key.span().start)
        });
        Ok(())
    }

    pub(super) fn add_expectations(
        &mut self,
        program: &Program,
        document: &Document,
        files: &Files,
    ) -> Result<()> {
        for (key, value) in
            document.tables.expect.iter().filter(|(key, _)| program.expected.get(key.get_ref()).is_none())
        {
            let (name, fault) = (key.get_ref(), |cause: &str| document.fault(key.span(), shown(cause)));
            let table = match value {
                toml::Value::String(file) => {
                    ExpectTable { file: file.clone(), rtol: None, atol: None, tolerance: None }
                }
                other => other.clone().try_into().map_err(|error: toml::de::Error| fault(error.message()))?,
            };
            let parts = [table.tolerance, table.rtol, table.atol];
            let tolerance = match parts {
                _ if parts.iter().flatten().any(|part| !(0.0..f64::INFINITY).contains(part)) => {
                    return Err(fault("a tolerance is a finite number, 0 or more"));
                }
                [tolerance, None, None] => tolerance.map(Tolerance::Scaled),
                [None, rtol, atol] => {
                    Some(Tolerance::Close { rtol: rtol.unwrap_or(0.0), atol: atol.unwrap_or(0.0) })
                }
                _ => return Err(fault("give `tolerance`, or `rtol` and `atol`, but not both")),
            };
            let input = Input::file(files, document.beside(&table.file));
            let read = |array: &ArrayPlan| {
                Expectation::read(name, array.layout, &input, program.tolerance.or(tolerance))
            };
            let expectation = self.array(name).and_then(read).map_err(document.blame(key.span()))?;
            self.expectations.push(expectation);
        }
        Ok(())
    }
}

fn shape(document: &Document, size: &Spanned<Vec<usize>>) -> Result<Shape> {
    match size.get_ref()[..] {
        [len @ 1..=usize::MAX] => Ok(Shape::line(len)),
        [width, height] if width.min(height) > 0 => Ok(Shape::plane(width, height)),
        [width, height, depth] if width.min(height).min(depth) > 0 => Ok(Shape::volume(width, height, depth)),
        _ => Err(document
            .fault(size.span(), "give [width, height], [length] or [width, height, depth], each at least 1")),
    }
}

fn channels(document: &Document, table: &ArrayTable) -> Result<Option<usize>> {
    match &table.channels {
        Some(channels) if !(1..=4).contains(channels.get_ref()) => {
            Err(document
                .fault(channels.span(), "an array has 1 to 4 channels; spread more over several arrays"))
        }
        channels => Ok(channels.as_ref().map(|channels| *channels.get_ref())),
    }
}

/// The `wanted` layout for a file of these `axes`, with as many channels as it has unless they are `stated`.
fn fit(name: &str, axes: &[usize], wanted: Layout, stated: Option<usize>) -> Result<Layout> {
    let is_row = axes.len() == 1 && wanted.shape.rank() == 2 && wanted.shape.extents()[1] == 1;
    let mut choices =
        stated.map_or(1..=4, |stated| stated..=stated).map(|channels| Layout { channels, ..wanted });
    match choices.find(|layout| layout.matches(axes)) {
        Some(layout) => Ok(Layout { is_row: is_row && layout.channels == 1, ..layout }),
        None => refuse!(
            "its shape is {}, but '{}' is {wanted}, which is the shape {}; give the array its own `size` and `channels`",
            describe_shape(axes),
            shown(name),
            describe_shape(&wanted.axes())
        ),
    }
}
