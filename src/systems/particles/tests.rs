use std::cell::RefCell;
use std::rc::Rc;

use super::{SceneFile, Simulation};
use crate::error::Result;
use crate::stream::{AnyArray, Backend, Variant};
use crate::testing::gpu;
use crate::trace::{Observer, PassRecord};

#[derive(Default)]
struct Readbacks(usize);

impl Observer for Readbacks {
    fn drawn(&mut self, _: PassRecord<'_, '_>) -> Result<()> {
        Ok(())
    }

    fn read_back(&mut self, _: &AnyArray, _: Vec<String>) {
        self.0 += 1;
    }
}

#[test]
fn steps_read_nothing_back_and_allocate_nothing() {
    for (name, variant) in SceneFile::built_in_names().flat_map(|name| Variant::BOTH.map(|v| (name, v))) {
        let (gpu, readbacks) = (gpu(), Rc::new(RefCell::new(Readbacks::default())));
        let scene = SceneFile::built_in(name).unwrap().with_count(64).unwrap().scene().unwrap();
        let mut simulation = Simulation::new(&Backend::Gl(gpu.clone(), variant), scene).unwrap();
        let memory = gpu.memory();
        gpu.observe(Some(readbacks.clone()));
        simulation.advance(3).unwrap();
        assert_eq!((readbacks.borrow().0, gpu.memory()), (0, memory), "{name}, {variant}");
        simulation.state().unwrap();
        assert!(readbacks.borrow().0 > 0);
        gpu.observe(None);
    }
}
