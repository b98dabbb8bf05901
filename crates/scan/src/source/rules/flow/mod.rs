//! Follows values from sources to sinks by reading a file in the order that it would run.

mod calls;
mod control;
mod functions;
mod guards;
mod library;
mod state;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{HashMap, HashSet};

pub use self::library::promises_check;
use self::state::{Facts, State, Trace, Value};
pub use self::state::{Form, Route};
pub use self::values::unpacks_tool_call;
use super::RuleSet;
use super::file::{Mark, Marks};
use super::format::Shape;
use super::tools::Tools;
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Module};

/// The work allowed for one file and the helpers that it calls.
const MAX_STEPS: usize = 10_000_000;

pub struct Context<'a> {
    pub rules: &'a RuleSet,
    pub project: &'a Project<'a>,
    pub tools: &'a Tools<'a>,
    /// By the file's name.
    pub marks: &'a HashMap<&'a str, &'a Marks>,
}

/// A source's value at a sink.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hit<'a> {
    pub source: usize,
    pub from: Item<'a>,
    pub sink: usize,
    pub at: Item<'a>,
    pub trace: Trace<'a>,
    /// The tool whose code was running.
    pub tool: Option<usize>,
    /// How many calls lie between that code and the sink.
    pub depth: usize,
}

pub struct Outcome<'a> {
    pub hits: HashSet<Hit<'a>>,
    pub gave_up: bool,
}

pub fn follow<'a>(context: &'a Context<'a>, module: &'a Module) -> Outcome<'a> {
    let mut flow = Flow {
        context,
        state: State::default(),
        frame: Frame {
            marks: context.marks.get(module.file.as_str()).copied(),
            ..Frame::default()
        },
        origins: Vec::new(),
        origin_numbers: HashMap::new(),
        producers: HashSet::new(),
        followed: HashMap::new(),
        hits: HashSet::new(),
        steps: 0,
    };
    let sources = module.root().all().filter(|item| flow.sources_at(*item).next().is_some());
    flow.producers =
        sources.filter_map(|item| item.inside(Kind::Function)).map(Item::function_name).collect();
    flow.eval(module.root());
    Outcome { gave_up: flow.steps > MAX_STEPS, hits: flow.hits }
}

/// One way in which a helper has been called.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Visit<'a> {
    function: Item<'a>,
    /// What each of its parameters was given.
    values: Vec<Value<'a>>,
    facts: Facts<'a>,
    tool: Option<usize>,
}

struct Flow<'a> {
    context: &'a Context<'a>,
    state: State<'a>,
    frame: Frame<'a>,
    /// Each source met so far, and where.
    origins: Vec<(usize, Item<'a>)>,
    origin_numbers: HashMap<(usize, Item<'a>), usize>,
    /// The names of this file's functions that hold a source, and so may return its value.
    producers: HashSet<&'a str>,
    followed: HashMap<Visit<'a>, (Value<'a>, Facts<'a>)>,
    hits: HashSet<Hit<'a>>,
    steps: usize,
}

/// The function being read.
#[derive(Default)]
struct Frame<'a> {
    /// How many calls were followed to reach it.
    depth: usize,
    tool: Option<usize>,
    /// What it returns goes to the model.
    answers_model: bool,
    marks: Option<&'a Marks>,
    returned: Value<'a>,
    /// What is known on every way out so far.
    exit: Option<State<'a>>,
    /// The paths that `break` or `continue` took out of the loop or `switch` being read.
    jumped: Option<State<'a>>,
}

impl<'a> Flow<'a> {
    /// Reads `item` for its effects on the state, and gives its value.
    fn eval(&mut self, item: Item<'a>) -> Value<'a> {
        if !self.spend(1) {
            return Value::new();
        }
        let outer_tool = self.frame.tool;
        if item.is(Kind::Block) {
            self.frame.tool = self.context.tools.run_by(item).or(outer_tool);
        }
        let mut value = self.eval_kind(item);
        self.frame.tool = outer_tool;
        let sources: Vec<_> = self.sources_at(item).collect();
        if !sources.is_empty() && !item.is(Kind::Function) {
            value = sources.into_iter().map(|source| self.trace(source, item)).collect();
        }
        for mark in self.marks_at(item) {
            if let Mark::Sink(sink) = mark {
                self.reach(*sink, item, &value);
            }
        }
        self.spend(value.len());
        value
    }

    fn eval_kind(&mut self, item: Item<'a>) -> Value<'a> {
        match item.kind() {
            Kind::Text | Kind::Constant | Kind::Type | Kind::Import | Kind::Param | Kind::Aside => {
                Value::new()
            }
            Kind::Name | Kind::Member | Kind::Index => self.variable(item),
            Kind::Template => self.concatenation(item),
            Kind::List => self.list(item),
            Kind::Binary => self.binary(item),
            Kind::Field => self.field(item),
            Kind::Assign => self.assignment(item),
            Kind::Call => self.call(item),
            Kind::Function => self.definition(item, Value::new()),
            Kind::If => self.branches(item),
            Kind::Object | Kind::Spread | Kind::Hole => self.union(item.children()),
            Kind::Other => self.other(item),
            _ => {
                self.statement(item);
                Value::new()
            }
        }
    }

    fn union(&mut self, items: impl Iterator<Item = Item<'a>>) -> Value<'a> {
        items.flat_map(|item| self.eval(item)).collect()
    }

    /// Whether there is work left to spend.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.steps <= MAX_STEPS
    }

    /// A copy of the state, for another path.
    fn fork(&mut self) -> State<'a> {
        if self.spend(self.state.cost()) { self.state.clone() } else { State::default() }
    }

    fn marks_at(&self, item: Item) -> &'a [Mark] {
        self.frame.marks.and_then(|marks| marks.get(&item.span())).map_or(&[], Vec::as_slice)
    }

    fn sources_at(&self, item: Item<'a>) -> impl Iterator<Item = usize> + use<'a> {
        let Context { rules, project, .. } = self.context;
        let marks = self.marks_at(item);
        let has_name = matches!(item.kind(), Kind::Call | Kind::Member | Kind::Function);
        let candidates = if has_name || !marks.is_empty() { rules.sources.len() } else { 0 };
        (0..candidates).filter(move |&index| {
            marks.contains(&Mark::Source(index))
                || rules.sources[index].find.iter().any(|shape| shape.fits(project, item))
        })
    }

    fn trace(&mut self, source: usize, at: Item<'a>) -> Trace<'a> {
        let origin = *self.origin_numbers.entry((source, at)).or_insert(self.origins.len());
        if origin == self.origins.len() {
            self.origins.push((source, at));
        }
        Trace {
            origin,
            field: None,
            held: None,
            form: Form::Whole,
            route: Route::Plain,
            has_affix: false,
            safe: 0,
            check: None,
        }
    }

    /// `value`, with whatever a tool's argument gave to it blurred. A reply is taken apart and
    /// tidied as a matter of course; an argument mostly to make it safe.
    fn blur_arguments(&self, value: Value<'a>, if_so: impl Fn(&Trace) -> bool) -> Value<'a> {
        let is_argument =
            |t: &Trace| self.origins[t.origin].0 == self.context.rules.tool_argument();
        let blur =
            |t| if is_argument(&t) && if_so(&t) { Trace { route: Route::Blurred, ..t } } else { t };
        value.into_iter().map(blur).collect()
    }

    /// Records that `value` arrives at a sink.
    fn reach(&mut self, sink: usize, at: Item<'a>, value: &Value<'a>) {
        let only_start_matters = self.context.rules.sinks[sink].leading;
        for trace in self.state.settled(value) {
            let is_out_of_reach = trace.form == Form::Embedded || trace.held.is_some();
            if trace.safe & 1 << sink == 0 && !(only_start_matters && is_out_of_reach) {
                let (source, from) = self.origins[trace.origin];
                let Frame { tool, depth, .. } = self.frame;
                self.hits.insert(Hit { source, from, sink, at, trace, tool, depth });
            }
        }
    }

    /// Records `value` at each sink that has a shape for which `fits` holds.
    fn reach_where(&mut self, at: Item<'a>, value: &Value<'a>, fits: impl Fn(&Shape) -> bool) {
        for (index, sink) in self.context.rules.sinks.iter().enumerate() {
            if !value.is_empty() && sink.find.iter().any(&fits) {
                self.reach(index, at, value);
            }
        }
    }
}
