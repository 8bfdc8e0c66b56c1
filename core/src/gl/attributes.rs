//! What glutin is asked for, on every platform.

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version};

use super::{Api, Wanted};

/// Makes a context with `create`: one that reports a GPU reset, if the driver has such.
pub(super) fn create_context<C>(
    api: Api,
    wanted: Wanted,
    create: impl Fn(ContextAttributesBuilder) -> glutin::error::Result<C>,
) -> Result<C, String> {
    let robust_if_possible = |attributes: ContextAttributesBuilder| {
        create(attributes.clone().with_robustness(Robustness::RobustLoseContextOnReset))
            .or_else(|_| create(attributes))
    };
    let of = |api| ContextAttributesBuilder::new().with_context_api(api);
    let core = |major| of(ContextApi::OpenGl(Some(Version::new(major, 3)))).with_profile(GlProfile::Core);
    let context = match api {
        Api::Gl if wanted.compute_shaders => {
            robust_if_possible(core(4)).or_else(|_| robust_if_possible(core(3)))
        }
        Api::Gl => robust_if_possible(core(3)),
        Api::Gles => robust_if_possible(of(ContextApi::Gles(Some(Version::new(3, 0))))),
    };
    context.map_err(|error| format!("it has no context of {api} ({error})"))
}
