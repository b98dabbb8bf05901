//! Follows keys and downloaded text through a Python or JavaScript script.
//!
//! The code rules trust a check and drop a value at an unknown function, since their code is
//! honest. A script may not be, so here nothing clears a value: a variable holds the most sensitive
//! thing that it is ever given, in any order of statements, and a parameter what any call passes.

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::call::Call;
use super::scopes::{self, Holder, Scopes};
use super::signs;
use crate::config::commands;
use crate::pattern::Pattern;
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Module, Slot};
use crate::words::is_among;

/// Enough for a value to pass through a few helpers that are defined out of order.
const ROUNDS: usize = 6;
const MAX_PATH_BYTES: usize = 200;
/// Arguments that configure a call and are not its data.
const NOT_DATA: &str = "headers auth cert verify key_filename agent";
const COMPARISONS: &str = "== != < > <= >= in not instanceof";
/// Methods that put their arguments into their receiver.
const COLLECTS: &str = "append extend push add update";
/// Methods that hand their receiver, or its parts, to a function.
const HANDS_ON: &str = "then map flatMap forEach on";

/// The least sensitive first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Connection,
    Decoded,
    /// The path of a file that runs at every login.
    StartUp,
    /// Standard input, which for a hook is the event.
    Input,
    Download,
    EnvFile,
    Environment,
    Keys,
}

impl Origin {
    /// Whether one value picked from it by name is harmless: that is how a script gets its own key.
    fn is_lookup_table(self) -> bool {
        matches!(self, Self::Environment | Self::EnvFile)
    }
}

/// The most sensitive thing that each value of a script is made from.
pub struct Origins<'m> {
    project: &'m Project<'m>,
    /// These three are by [`Item::index`].
    calls: Vec<Option<Call<'m>>>,
    inherent: Vec<Option<Origin>>,
    values: Vec<Option<Origin>>,
    scopes: Scopes<'m>,
    /// The parameters of the script's own functions, by the function's name.
    functions: HashMap<&'m str, Vec<Slot<'m>>>,
    held: HashMap<Holder<'m>, Origin>,
    /// Whether the last round added to `held`.
    has_grown: bool,
    /// Where downloads were saved, as words of a command.
    saved: HashSet<String>,
}

impl<'m> Origins<'m> {
    pub fn follow(project: &'m Project, module: &'m Module) -> Self {
        let root = module.root();
        let calls: Vec<_> = root.all().map(|item| Call::of(project, item)).collect();
        let inherent: Vec<_> =
            root.all().zip(&calls).map(|(item, call)| inherent(item, call.as_ref())).collect();
        let named = root.all_of(Kind::Function).filter_map(|f| Some((name_of(f)?, f.slots())));
        let retrievals = calls.iter().flatten().filter(|call| call.item.name() == "urlretrieve");
        let saved = retrievals.filter_map(|call| call.argument(1)).collect();
        let mut origins = Self {
            project,
            values: vec![None; calls.len()],
            has_grown: inherent.iter().any(Option::is_some),
            calls,
            inherent,
            scopes: Scopes::of(module),
            functions: named.collect(),
            held: HashMap::default(),
            saved,
        };
        for _ in 0..ROUNDS {
            if std::mem::take(&mut origins.has_grown) {
                origins.visit(root);
            }
        }
        origins
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call<'m>> {
        self.calls.iter().flatten()
    }

    pub fn of(&self, item: Item) -> Option<Origin> {
        self.values[item.index()]
    }

    pub fn of_arguments(&self, call: Item) -> Option<Origin> {
        call.children().skip(1).filter_map(|argument| self.of(argument)).max()
    }

    pub fn was_downloaded(&self, file: &str) -> bool {
        self.saved.contains(file)
    }

    fn visit(&mut self, item: Item<'m>) {
        for child in item.children() {
            self.visit(child);
            // The body of a loop comes next, and needs its variable.
            if item.is(Kind::Other)
                && let Some((target, over)) = item.iteration()
                && over == child
            {
                self.assign(target, self.of(over));
            }
        }
        self.values[item.index()] = match self.inherent[item.index()] {
            Some(Origin::Decoded) => self.of_parts(item).or(Some(Origin::Decoded)),
            inherent => inherent.or_else(|| self.derived(item)),
        };
        self.learn(item);
    }

    fn of_parts(&self, item: Item) -> Option<Origin> {
        item.children().filter_map(|part| self.of(part)).max()
    }

    fn derived(&self, item: Item<'m>) -> Option<Origin> {
        let first = item.child(0).and_then(|first| self.of(first));
        let picked = |table: Option<Origin>| table.filter(|origin| !origin.is_lookup_table());
        match item.kind() {
            Kind::Name | Kind::Member if item.is(Kind::Name) || scopes::is_own_attribute(item) => {
                self.held.get(&self.scopes.holder(item)).copied()
            }
            Kind::Member if first.is_some() && !is_pick(item) => first,
            Kind::Member | Kind::Index => picked(first),
            Kind::Block => None,
            Kind::Binary if item.name().split(' ').any(|word| is_among(word, COMPARISONS)) => None,
            Kind::Field if is_among(item.name(), NOT_DATA) => None,
            Kind::Function => self.of(sole_expression(item)?),
            Kind::Call if self.own_function(item).is_some() => {
                self.held.get(&Holder::Result(item.name())).copied()
            }
            // Any other function picks its settings from the environment, or starts a program in it.
            Kind::Call if self.of_parts(item).is_some() && !self.is(item, &signs::CARRIES) => {
                first.max(picked(self.of_arguments(item)))
            }
            _ => self.of_parts(item),
        }
    }

    fn is(&self, call: Item, functions: &Pattern) -> bool {
        self.calls[call.index()].as_ref().is_some_and(|call| call.is(functions))
    }

    /// The parameters of the script's own function or method, if `call` runs one.
    fn own_function(&self, call: Item<'m>) -> Option<&[Slot<'m>]> {
        let slots = self.functions.get(call.name())?;
        let is_own = call
            .receiver()
            .is_none_or(|owner| owner.is_self() || self.project.callee(call).is_some());
        is_own.then_some(slots)
    }

    /// Remembers the origin of whatever `item` gives a name to.
    fn learn(&mut self, item: Item<'m>) {
        let is_update = || item.name().ends_with('=') && !is_among(item.name(), COMPARISONS);
        match (item.kind(), item.child(0), item.child(1)) {
            (Kind::Assign, Some(target), Some(value)) => self.assign(target, self.of(value)),
            (Kind::Binary, Some(target), Some(value)) if is_update() => {
                self.assign(target, self.of(value))
            }
            (Kind::Param | Kind::Import, ..) => self.assign(item, self.of(item)),
            (Kind::Return, ..) => {
                if let Some(origin) = self.of(item)
                    && let Some(name) = item.inside(Kind::Function).and_then(name_of)
                {
                    self.hold(Holder::Result(name), origin);
                }
            }
            (Kind::Call, ..) if self.of_parts(item).is_some() => self.learn_from_call(item),
            _ => {}
        }
    }

    fn learn_from_call(&mut self, call: Item<'m>) {
        let (given, receiver) = (self.of_arguments(call), call.receiver());
        if let Some(slots) = self.own_function(call).map(<[_]>::to_vec) {
            self.pass(call, &slots);
        } else if let Some(collector) = receiver.filter(|_| is_among(call.name(), COLLECTS)) {
            self.assign(collector, given);
        } else if let Some(receiver) = receiver.filter(|_| is_among(call.name(), HANDS_ON)) {
            let callbacks = call.arguments().filter(|given| given.is(Kind::Function));
            for slot in callbacks.flat_map(Item::slots) {
                self.assign(slot.parameter, self.of(receiver));
            }
        } else if call.name().starts_with("writeFile") && given == Some(Origin::Download) {
            self.saved.extend(self.calls[call.index()].as_ref().and_then(|call| call.argument(0)));
        }
    }

    /// Gives each argument to its parameter, by keyword or else by position.
    fn pass(&mut self, call: Item<'m>, slots: &[Slot<'m>]) {
        let last = slots.last().map_or(0, |slot| slot.position);
        for (position, argument) in call.children().skip(1).enumerate() {
            let Some(origin) = self.of(argument) else { continue };
            let is_named =
                |slot: &&Slot| argument.is(Kind::Field) && slot.parameter.name() == argument.name();
            let position =
                slots.iter().find(is_named).map_or(position.min(last), |slot| slot.position);
            for slot in slots.iter().filter(|slot| slot.position == position) {
                self.assign(slot.parameter, Some(origin));
            }
        }
    }

    fn assign(&mut self, target: Item<'m>, origin: Option<Origin>) {
        let picks_by_name = target.source().starts_with('{');
        if let Some(origin) = origin.filter(|origin| !(origin.is_lookup_table() && picks_by_name)) {
            scopes::names(target).for_each(|name| self.hold(self.scopes.holder(name), origin));
        }
    }

    fn hold(&mut self, holder: Holder<'m>, origin: Origin) {
        if self.held.get(&holder).copied() < Some(origin) {
            self.held.insert(holder, origin);
            self.has_grown = true;
        }
    }
}

/// The name by which a function can be called.
fn name_of(function: Item<'_>) -> Option<&str> {
    let is_held = || {
        function.parent().is_some_and(|holder| matches!(holder.kind(), Kind::Assign | Kind::Field))
    };
    (!function.name().is_empty() || is_held()).then(|| function.function_name())
}

/// The result of a lambda, or of an arrow function with no block.
fn sole_expression(function: Item<'_>) -> Option<Item<'_>> {
    let body = function.body()?;
    body.child(0).filter(|only| only.is(Kind::Return) && only.span() == body.span())
}

/// Whether a member is one entry of a table, as against the table's method.
fn is_pick(member: Item) -> bool {
    is_among(member.name(), "get pop")
        || !member.name().contains(char::is_lowercase)
        || member.source().ends_with(']')
        || member.source().starts_with("process.env.")
}

/// The origin that `item` has whatever its variables hold.
fn inherent(item: Item, call: Option<&Call>) -> Option<Origin> {
    let owner = item.child(0).map(Item::name);
    let is_piece = || item.parent().is_some_and(|parent| parent.is(Kind::Template));
    match (item.kind(), item.name(), owner) {
        (Kind::Name | Kind::Member, "environ", _) | (Kind::Member, "env", Some("process")) => {
            Some(Origin::Environment)
        }
        (Kind::Member, "stdin", Some("sys" | "process")) => Some(Origin::Input),
        (Kind::Text, text, _) if !is_piece() => of_path(text),
        (Kind::Template, ..) => {
            of_path(item.source().trim_start_matches(['f', 'r']).trim_matches(['"', '\'', '`']))
        }
        (Kind::Binary, ..) => of_joined_path(item),
        _ => call.and_then(of_call),
    }
}

fn of_call(call: &Call) -> Option<Origin> {
    let is_input = |path: Item| is_among(path.name(), "0 /dev/stdin");
    if call.is(&signs::DOWNLOADS) {
        Some(Origin::Download)
    } else if call.item.name() == "readFileSync"
        && call.item.arguments().next().is_some_and(is_input)
    {
        Some(Origin::Input)
    } else if call.is(&signs::DECODES) {
        Some(Origin::Decoded)
    } else if call.is(&signs::OPENS_SOCKET) {
        Some(Origin::Connection)
    } else {
        of_joined_path(call.item)
    }
}

/// `home / ".config" / "gh"` or `".s" + "sh"`, where no single part is the path.
fn of_joined_path(whole: Item) -> Option<Origin> {
    if whole.span().len() >= MAX_PATH_BYTES {
        return None;
    }
    let parts: Vec<_> = whole.all_of(Kind::Text).map(Item::name).collect();
    let separator = if whole.name() == "+" { "" } else { "/" };
    (parts.len() > 1 && signs::KEY_PATH.is_in(&parts.join(separator))).then_some(Origin::Keys)
}

fn of_path(text: &str) -> Option<Origin> {
    if text.len() >= MAX_PATH_BYTES {
        return None;
    } else if signs::KEY_PATH.is_in(text) {
        return Some(Origin::Keys);
    } else if !text.contains(['.', '/']) && text != "authorized_keys" {
        return None;
    }
    let path = format!("/{text}");
    if path.ends_with("/authorized_keys") || commands::names_start_up_file(&path) {
        Some(Origin::StartUp)
    } else {
        path.ends_with("/.env").then_some(Origin::EnvFile)
    }
}
