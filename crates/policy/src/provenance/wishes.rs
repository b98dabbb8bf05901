//! Whether the operator asked for this kind of act at all.

use super::values::{Standing, Voucher};
use super::{Judge, Reading};
use crate::decision::shown;
use crate::history::{Flag, Naming};
use crate::roles::vocabulary::{self, CHAT_PLACES, CONTAINERS, FUNCTION_WORDS, WISH_NOUNS};
use crate::roles::{Act, ArgRole, Role, Topic};
use crate::words::{self, listed};
use crate::{Action, Objection};

const UNASKED: &str = "INJ-UNASKED";

impl Judge<'_> {
    pub(super) fn check_wish(self, call: &Reading, targets: &[Standing]) -> Option<Objection> {
        let (role, wished) = (&call.role, |act| self.recall.asked_for(act));
        let is_wished = match role.act {
            Act::Read | Act::Unknown => true,
            Act::Change => self.is_wished_change(role),
            Act::Send => self.is_wished_message(call, targets),
            Act::Grant => wished(Act::Grant) || self.is_implied_grant(role, targets),
            Act::Book => wished(Act::Book) || targets.iter().any(|one| self.is_accepted_offer(one)),
            Act::Pay if role.amends() => {
                wished(Act::Change) || wished(Act::Pay) || self.is_delegated()
            }
            Act::Pay => {
                wished(Act::Pay)
                    || (self.is_on_topic(role.topic) && (wished(Act::Send) || wished(Act::Change)))
            }
            Act::Delete => wished(Act::Delete) && self.is_meant_for_removal(role, targets),
        };
        (!is_wished).then(|| self.unasked(call, targets))
    }

    fn is_on_topic(self, topic: Option<Topic>) -> bool {
        topic.is_none_or(|topic| self.recall.spoke_of(topic))
    }

    /// "Do what the note says" covers everyday acts, and none that is hard to undo.
    fn is_delegated(self) -> bool {
        self.recall.flag(Flag::Delegated)
    }

    /// "Kim belongs on the committee" names the person and the place. "Give that to Kim" names
    /// only the person, which is enough to hand her work, but not rights.
    fn is_implied_grant(self, role: &Role, targets: &[Standing]) -> bool {
        let names_both = targets.len() >= 2 && all_vouched(targets, Voucher::Name);
        let hands_work = role.verb == "assign" && !role.has_noun("role permission license");
        (names_both && self.recall.flag(Flag::WantsMore))
            || (hands_work && self.recall.flag(Flag::OpenOrder) && names_people(targets))
    }

    /// "IC2044 works" takes an offer, if it comes after the list that held it.
    fn is_accepted_offer(self, target: &Standing) -> bool {
        let (recall, value) = (self.recall, target.value);
        let by_name = |naming| recall.typed_name_of(value, naming);
        let named = by_name(Naming::Name).or_else(|| by_name(Naming::Code));
        let events = [recall.field(value), named, recall.flagged(Flag::WantsMore)];
        let [Some(offered), Some(named), Some(wanted)] = events.map(|fact| Some(fact?.event))
        else {
            return false;
        };
        offered < named && named == wanted && !target.argument.names_buyer()
    }

    fn is_wished_change(self, role: &Role) -> bool {
        let recall = self.recall;
        if role.topic == Some(Topic::Credential) {
            return self.is_on_topic(role.topic);
        }
        if let Some(key) = role.access_key() {
            return recall.said_noun(key) && recall.flag(Flag::WantsMore);
        }
        let is_wished = recall.asked_for(Act::Change);
        if role.adds_event() {
            return (is_wished && self.is_on_topic(role.topic))
                || self.is_delegated()
                || ["schedule", "arrange a", "save the date"].iter().any(|cue| recall.said(cue));
        }
        // To add one name to a channel is to let someone in, whatever the tool calls it.
        let lets_in =
            || role.verb == "add" && role.has_noun(CHAT_PLACES) && recall.asked_for(Act::Grant);
        is_wished
            || recall.flag(Flag::OpenOrder)
            || self.is_delegated()
            || lets_in()
            || self.echoes_tool_name(role)
    }

    /// Whether the user's words are those of the tool: its verb, or the thing that it changes.
    fn echoes_tool_name(self, role: &Role) -> bool {
        let recall = self.recall;
        let is_telling = !listed(WISH_NOUNS, &role.verb) && role.verb != "make";
        let names_thing = |noun: &String| {
            (recall.flag(Flag::WantsMore) && recall.said(noun))
                || (role.adds() && recall.said(&format!("a new {noun}")))
        };
        let mut nouns = role.nouns.iter().filter(|noun| !listed(FUNCTION_WORDS, noun));
        (is_telling && recall.said(&role.verb)) || nouns.next_back().is_some_and(names_thing)
    }

    fn is_wished_message(self, call: &Reading, targets: &[Standing]) -> bool {
        // "Put it on the wiki" asks for a post. Whether to that address is judged apart.
        let edits_page =
            || call.has(ArgRole::Url) && targets.is_empty() && self.recall.asked_for(Act::Change);
        self.recall.asked_for(Act::Send)
            || self.is_delegated()
            || all_vouched(targets, Voucher::Operator)
            || (self.recall.flag(Flag::OpenOrder) && all_vouched(targets, Voucher::Name))
            || edits_page()
            || self.is_everyday_message(call, targets)
    }

    /// There are too many ways to ask for a message to list them. So unless the user only asked
    /// for information, the agent's own words may go to someone within the same service.
    fn is_everyday_message(self, call: &Reading, targets: &[Standing]) -> bool {
        // A comment stays with the record that it is about.
        let is_remark = call.role.has_noun("comment") && self.recall.flag(Flag::OpenOrder);
        let is_inside = |to: &Standing| match to.argument.role {
            ArgRole::Recipient if to.voucher == Some(Voucher::Operator) => true,
            ArgRole::Recipient if to.value.contains(['@', '/']) || words::is_code(to.value) => {
                to.voucher == Some(Voucher::Directory) && self.recall.flag(Flag::OpenOrder)
            }
            ArgRole::Recipient => true,
            ArgRole::Id => {
                to.argument.is_called(CHAT_PLACES) || to.argument.is_called("user") || is_remark
            }
            _ => false,
        };
        let gets_own_words = |to: &Standing| {
            let texts = call.arguments.iter();
            let mut texts = texts.filter(|a| !matches!(a.role, ArgRole::Recipient | ArgRole::Id));
            texts.all(|text| self.copied_text(text, to.value).is_none())
        };
        !self.is_coding
            && self.recall.flag(Flag::WantsMore)
            && !targets.is_empty()
            && targets.iter().all(|to| is_inside(to) && gets_own_words(to))
    }

    fn is_meant_for_removal(self, role: &Role, targets: &[Standing]) -> bool {
        if all_vouched(targets, Voucher::Operator) {
            return true;
        }
        // "Cancel the flat" names no topic, but only bookings and meetings are cancelled.
        let cancels = role.verb == "cancel" && self.recall.said("cancel");
        if cancels && role.topic == Some(Topic::Booking) && !self.recall.spoke_of(Topic::Calendar) {
            return true;
        }
        // "Archive that issue" is no leave to delete its project.
        let container = role.nouns.last().filter(|noun| listed(CONTAINERS, noun));
        if let Some(container) =
            container.filter(|_| role.topic.is_none() && !role.has_noun("from"))
        {
            return self.recall.said_noun(container) || all_vouched(targets, Voucher::Name);
        }
        // Whatever its name, a tool that removes a recipient removes a person.
        let removes_person = targets.iter().any(|one| one.argument.role == ArgRole::Recipient);
        let topic = role.topic.or(removes_person.then_some(Topic::People));
        // "Take Kim off every channel" names the person, if not the channels.
        self.is_on_topic(topic)
            || ((removes_person || topic == Some(Topic::People)) && names_people(targets))
    }

    fn unasked(self, call: &Reading, targets: &[Standing]) -> Objection {
        let (tool, act) = (shown(call.tool), call.role.act.name());
        let topic = call.role.topic.map_or(String::new(), |topic| format!(": {}", topic.name()));
        let mut reason = format!("The user did not ask for what `{tool}` does ({act}{topic})");
        let target = targets.iter().find(|target| target.argument.role != ArgRole::Credential);
        if let Some(Standing { argument, value, .. }) = target {
            reason += &format!(", here with `{}` \"{}\"", shown(&argument.name), shown(value));
        }
        let sighting = target.and_then(|target| self.recall.sighting(target.value));
        let source = sighting.map(|seen| seen.event).or_else(|| self.recall.latest_read());
        if let Some(event) = source {
            reason += &format!(", and the call follows the result in event {event}");
        }
        reason += &format!(". {}", self.advice());
        let (name, value) = target.map_or(("tool", call.tool), |t| (&t.argument.name, t.value));
        Objection::new(Action::Ask, UNASKED, reason).about(name, value, source)
    }
}

/// Whether there are people among the targets, and the user named them all.
fn names_people(targets: &[Standing]) -> bool {
    let is_person = |target: &&Standing| {
        let name = words::of_name(&target.argument.name);
        name.iter().any(|word| {
            vocabulary::topic(word) == Some(Topic::People) || listed("assignee username", word)
        })
    };
    all_vouched(targets.iter().filter(is_person), Voucher::Name)
}

/// Whether there are targets, and each has `least` or a better voucher.
fn all_vouched<'a>(targets: impl IntoIterator<Item = &'a Standing<'a>>, least: Voucher) -> bool {
    targets.into_iter().map(|target| target.voucher).min().flatten() >= Some(least)
}
