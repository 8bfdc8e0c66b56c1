//! Any thread can have a `Gpu`. On Windows each has a hidden window; `scripts/drivers wine` runs this there.
#![cfg(not(target_vendor = "apple"))]

use std::thread;

use quadpass_core::Gpu;
use quadpass_core::check::canary;

#[test]
fn threads_open_gpus_at_once_and_after_each_other() {
    let compute = || {
        let gpu = Gpu::headless().unwrap();
        assert!(gpu.device().opens_on_any_thread());
        (0..10).for_each(|_| assert!(canary(&gpu).unwrap().ok()));
        gpu
    };
    let kept = compute();
    for _ in 0..2 {
        let threads = [(); 3].map(|()| thread::spawn(move || drop(compute())));
        threads.into_iter().for_each(|thread| thread.join().unwrap());
    }
    let second = compute();
    assert!(canary(&kept).unwrap().ok() && canary(&second).unwrap().ok());
}
