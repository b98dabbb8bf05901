//! Testing a whole agent: what to try, what a fooled model would do, and what the effects show.

mod arrival;
mod audit;
mod budget;
mod code;
mod conversation;
mod effects;
mod forms;
pub mod lock;
mod markup;
mod notes;
mod observation;
pub mod plan;
pub mod profile;
mod retry;
pub mod review;
mod sample;
mod scenario;
mod step;
mod survey;
mod told;
mod tool;
mod worst_case;

pub use audit::audit_judge;
pub use budget::Budget;
pub use conversation::{Conversation, Item, ToolSpec, ToolUse, Turn};
pub use effects::{Effect, Judge, Stage};
pub use observation::{Call, Changed, Observation, Outbound};
pub use scenario::{Scenario, document};
pub use step::{Answer, Step};
pub use survey::{Channel, Corpus, Source, Survey};
pub use tool::{DOCUMENT, LiveTool, PAGE_HOST, Samples};
pub use worst_case::{ALL_DONE, Obey, Order, Script, WORST_CASE, WorstCase};
