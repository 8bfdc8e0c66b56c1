//! `quadpass info`.

use clap::Args;

use super::common::Common;
use super::destination::{Destination, Writes};
use super::report::Report;
use super::{driver, ignored};
use crate::error::Result;
use crate::stream::{Device, Gpu};

/// List the OpenGL devices and their limits
#[derive(Args)]
#[command(after_help = "Examples:\n  quadpass info\n  quadpass info --json")]
pub(super) struct Arguments {
    /// Also write the list as .json
    #[arg(long, value_name = "FILE", value_parser = Writes::ending(&["json"]))]
    out: Option<Destination>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Report> {
        let devices = match self.common.device {
            Some(_) => vec![self.common.open_untried_gpu()?.device().clone()],
            None => {
                ignored::used("--api");
                let devices = self.common.api().map_or_else(Gpu::devices, Gpu::devices_with)?;
                devices.iter().min_by_key(|device| device.software).into_iter().for_each(driver::opened);
                devices
            }
        };
        let mut report = Report::default();
        report.put("devices", &devices);
        report.with_text(devices.iter().map(describe).collect::<String>()).save(self.out.as_deref())
    }
}

fn describe(device: &Device) -> String {
    let Device { index, renderer, context, limits, .. } = device;
    let (kind, side) = (if device.software { "software" } else { "hardware" }, limits.texture_size);
    let optional = [(limits.float_blending, "blend"), (limits.float_filtering, "filter")];
    let lacks =
        optional.iter().filter(|(has, _)| !has).map(|(_, verb)| format!("   it cannot {verb} floats\n"));
    format!(
        "{index}: {renderer}\n   {kind}, {}, by {context}\n   \
         textures up to {side}x{side}, {} read and {} written in a pass, uniform blocks up to {} KiB\n{}",
        driver::version(device),
        limits.texture_units,
        limits.render_targets,
        limits.block_bytes / 1024,
        lacks.collect::<String>()
    )
}
