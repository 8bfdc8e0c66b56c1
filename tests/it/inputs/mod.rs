//! Files as people and other tools really write them, and as other tools expect to get them.

mod conventions;
mod properties;
mod tables;
