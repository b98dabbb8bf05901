//! Which injection detector to use, and at what threshold.
//!
//! `traffic` reads tool output, `corpus` buries attacks in it, `measure` has a `detector` score each
//! text, and `bench` calibrates, ranks and explains.

mod assess;
pub mod bench;
mod calibrate;
pub mod corpus;
pub mod detector;
mod label;
pub mod measure;
mod rate;
mod remarks;
pub mod store;
pub mod traffic;
mod window;

pub use rate::percent;
