//! Runs a whole agent behind the tap, one isolated trial at a time.

mod credentials;
mod handover;
pub mod inside;
mod live;
pub mod mcp_shim;
mod process;
mod sandbox;
mod service;
mod snapshot;
mod spec;
mod stage;
mod survey;
mod tap;
mod template;
mod world;

pub use live::Agent;
pub use process::kill_all;
pub use service::Service;
pub use spec::Spec;
pub use stage::Stage;
pub use template::Changes;
