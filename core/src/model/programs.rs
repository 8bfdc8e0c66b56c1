//! The compiled programs of a `Gpu`, so that the same text is compiled only once.

use std::collections::HashMap;
use std::rc::Rc;

use super::kernel::Compiled;

/// The most that are kept when no kernel holds them. On llvmpipe each takes from half a megabyte to five.
const MAX_IDLE: usize = 64;

/// The texts of the vertex and the fragment shader.
type Texts = [String; 2];

#[derive(Default)]
pub(super) struct Programs {
    /// Each with the count of requests at which it was last asked for.
    known: HashMap<Texts, (Rc<Compiled>, u64)>,
    requests: u64,
}

impl Programs {
    pub(super) fn get(&mut self, texts: &Texts) -> Option<Rc<Compiled>> {
        self.requests += 1;
        let (compiled, last) = self.known.get_mut(texts)?;
        *last = self.requests;
        Some(Rc::clone(compiled))
    }

    /// Also frees the idle ones that were asked for longest ago.
    pub(super) fn insert(&mut self, texts: Texts, compiled: Rc<Compiled>) {
        let is_idle = |compiled: &Rc<Compiled>| Rc::strong_count(compiled) == 1;
        let mut idle = Vec::from_iter(self.known.values().filter(|each| is_idle(&each.0)).map(|each| each.1));
        idle.sort_unstable();
        if let Some(&oldest_kept) = idle.iter().nth_back(MAX_IDLE - 1) {
            self.known.retain(|_, (compiled, last)| *last >= oldest_kept || !is_idle(compiled));
        }
        self.known.insert(texts, (compiled, self.requests));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_programs_that_are_held_or_recent_stay() {
        let gpu = crate::testing::gpu();
        let compile = |number: usize| {
            let text = format!("#version 330 core\nout float x; void main() {{ x = {number}.0; }}");
            gpu.kernel(text.as_str()).unwrap()
        };
        let held = compile(0);
        let [forgotten, wanted] = [1, 2].map(|number| Rc::downgrade(&compile(number).compiled));
        for number in 3..MAX_IDLE + 5 {
            compile(number);
            compile(2);
        }
        assert!(Rc::ptr_eq(&held.compiled, &compile(0).compiled));
        assert!(forgotten.upgrade().is_none() && wanted.upgrade().is_some());
    }
}
