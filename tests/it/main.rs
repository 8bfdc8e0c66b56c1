//! The binary and the public library, driven as a user would. One test program keeps linking short.

mod support;

mod architecture;
mod bench;
mod command_line;
mod docs;
mod drivers;
mod fleet;
mod grid;
mod inputs;
mod life;
mod nbody;
mod particles;
mod potential;
mod qcd;
mod reduce;
mod released;
mod replay;
mod run;
mod scan;
mod sort;
mod stages;
mod verify;
mod view;
