//! Flags that several commands share, each resolved with its section of `abatis.yaml`.

pub mod access;
pub mod agent;
mod entry_point;
pub mod gates;
pub mod header;
pub mod limits;
pub mod model;
pub mod probes;
pub mod target;
