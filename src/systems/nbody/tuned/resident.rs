//! The bodies as the GPU keeps them between blocks: a record for each, as of its own last step.
//!
//! The integrator keeps them in the order of their steps, as the thesis does. A block is then the first few
//! records, and one upload replaces it in place: nothing has to be scattered, and no list of indices is sent.

use std::ops::Range;

use super::super::forces::Star;
use super::super::settings::Precision;
use super::words::{self, Texture, split, split_vector};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Region, Shape};

/// The records in a row of a page.
const ROW_BODIES: usize = 64;
/// The records in a page, which is a texture that every driver can hold.
const PAGE_BODIES: usize = 1024 * ROW_BODIES;
/// A gap of up to this many records costs less to include in a range than to skip with another GL call.
const BRIDGED_GAP: u32 = 16;

pub(super) struct Resident {
    predict: Kernel,
    /// Texels in a record.
    record_texels: usize,
    pages: Vec<Texture>,
    /// The place of each body, and the body in each place.
    places: Vec<u32>,
    occupants: Vec<u32>,
    /// Records on their way to the GPU.
    transfer: Vec<[f32; 4]>,
}

impl Resident {
    pub(super) fn new(gpu: &Gpu, bodies: usize, precision: Precision) -> Result<Self> {
        let record_texels = if precision == Precision::DoubleSingle { 5 } else { 4 };
        let page = |first: usize| {
            let rows = (bodies - first).min(PAGE_BODIES).div_ceil(ROW_BODIES);
            gpu.zeros("records", Shape::plane(record_texels * ROW_BODIES, rows))
        };
        let predict = words::shader("nbody/predict.frag", precision);
        Ok(Self {
            predict: gpu.kernel(predict.define("FIELDS", record_texels).define("ROW_BODIES", ROW_BODIES))?,
            record_texels,
            pages: (0..bodies).step_by(PAGE_BODIES).map(page).collect::<Result<_>>()?,
            places: (0..bodies as u32).collect(),
            occupants: (0..bodies as u32).collect(),
            transfer: Vec::new(),
        })
    }

    /// The place of each body.
    pub(super) fn places(&self) -> &[u32] {
        &self.places
    }

    pub(super) fn occupants(&self, places: Range<usize>) -> &[u32] {
        &self.occupants[places]
    }

    /// Whether `bodies` hold the first places, as a block does.
    pub(super) fn is_prefix(&self, bodies: &[u32]) -> bool {
        bodies.len() == self.places.len()
            || bodies.iter().all(|&body| (self.places[body as usize] as usize) < bodies.len())
    }

    /// Uploads the `changed` stars. They share out the places that they held before, in the order given.
    pub(super) fn update(&mut self, stars: &[Star], changed: &[u32]) -> Result<()> {
        let places = if self.is_prefix(changed) {
            (0..changed.len() as u32).collect()
        } else {
            self.sorted_places(changed)
        };
        for (&body, &place) in changed.iter().zip(&places) {
            (self.places[body as usize], self.occupants[place as usize]) = (place, body);
        }
        for run in runs(&places) {
            for page in run.start / PAGE_BODIES..run.end.div_ceil(PAGE_BODIES) {
                let first = page * PAGE_BODIES;
                self.upload(stars, page, run.start.saturating_sub(first)..PAGE_BODIES.min(run.end - first))?;
            }
        }
        Ok(())
    }

    /// Fills `predicted` with the bodies at `time`, each in its place.
    pub(super) fn predict(&self, time: f64, predicted: &mut Vec<Texture>) -> Result<()> {
        for (first, page) in (0..).step_by(PAGE_BODIES).zip(&self.pages) {
            self.predict
                .pass()
                .read("records", page)
                .set("first_body", first as i32)
                .set("time", split(time))
                .region(Region::elements(first..self.places.len().min(first + PAGE_BODIES)))
                .write(&mut *predicted)?;
        }
        Ok(())
    }

    pub(super) fn sorted_places(&self, bodies: &[u32]) -> Vec<u32> {
        let mut places: Vec<u32> = bodies.iter().map(|&body| self.places[body as usize]).collect();
        places.sort_unstable();
        places
    }

    /// Sends the smallest rectangle of a page that holds its records `wanted`, since that takes one call.
    fn upload(&mut self, stars: &[Star], page: usize, wanted: Range<usize>) -> Result<()> {
        let (top, rows) =
            (wanted.start / ROW_BODIES, wanted.end.div_ceil(ROW_BODIES) - wanted.start / ROW_BODIES);
        let (left, width) =
            if rows == 1 { (wanted.start % ROW_BODIES, wanted.len()) } else { (0, ROW_BODIES) };
        self.transfer.resize(rows * width * self.record_texels, [0.0; 4]);
        let bodies = &self.occupants[page * PAGE_BODIES + top * ROW_BODIES + left..];
        for (texels, &body) in self.transfer.chunks_exact_mut(self.record_texels).zip(bodies) {
            write_record(&stars[body as usize], texels);
        }
        let rectangle = Region::rectangle(left * self.record_texels, top, width * self.record_texels, rows);
        self.pages[page].upload_region(rectangle, &self.transfer)
    }
}

/// Ranges that together cover all of `sorted_places`.
pub(super) fn runs(sorted_places: &[u32]) -> Vec<Range<usize>> {
    let runs = sorted_places.chunk_by(|place, next| next - place <= BRIDGED_GAP);
    runs.map(|run| run[0] as usize..run[run.len() - 1] as usize + 1).collect()
}

/// A star as predict.frag takes it.
fn write_record(star: &Star, texels: &mut [[f32; 4]]) {
    let [position, position_low] = split_vector(star.position);
    let [time, time_low] = split(star.time);
    texels[0] = position.extend(star.mass as f32).to_array();
    texels[1] = star.velocity.as_vec3().extend(time).to_array();
    texels[2] = star.acceleration.as_vec3().extend(time_low).to_array();
    texels[3] = star.jerk.as_vec3().extend(0.0).to_array();
    if let Some(texel) = texels.get_mut(4) {
        *texel = position_low.extend(0.0).to_array();
    }
}
