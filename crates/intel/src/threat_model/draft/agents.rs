//! Describes each agent: what it reads, remembers and may do unasked.

use abatis_core::Place;

use super::builder::{self, Builder};
use super::cues::Cue;
use super::plans::{self, MCP_CLIENT, Plan};
use super::tools::Added;
use crate::threat_model::scalars::Id;
use crate::threat_model::system::{Agent, Approval, Autonomy, Memory};

const SOURCES: [(Cue, builder::Source); 3] = [
    (Cue::Inbox, builder::MAIL),
    (Cue::Upload, builder::UPLOADS),
    (Cue::Retrieval, builder::RETRIEVED),
];

impl Builder<'_> {
    pub fn add_agents(&mut self) {
        let facts = self.facts;
        let found = &facts.inventory.tools;
        let added: Vec<Added> = found.iter().map(|tool| self.add_found(tool)).collect();
        let matters = |at: usize| {
            found[at].consequential || !found[at].legs.is_empty() || !added[at].inputs.is_empty()
        };
        let plans = plans::find(facts, matters);
        if plans.is_empty() {
            return self.add_coding_agent();
        }
        let shared = self.add_shared_tools(&plans);
        let entry = self.add_entry();
        let ids: Vec<Id> = plans.iter().map(|plan| self.id(&plan.name, "agent")).collect();
        for (plan, id) in plans.iter().zip(&ids) {
            let sign = |cue| {
                facts.cues.for_agent(cue, &plan.place.file, plans.iter().map(|p| &*p.place.file))
            };
            let mut inputs = vec![entry.clone()];
            inputs.extend(
                SOURCES
                    .into_iter()
                    .filter_map(|(cue, source)| Some(self.channel(source, sign(cue)?))),
            );
            if plan.name == MCP_CLIENT {
                inputs.push(self.channel(builder::WEB, "assumed: what else the client reads"));
            }
            let memory = match [Cue::LongMemory, Cue::History].map(sign) {
                [Some(_), _] => Memory::Persistent,
                [None, Some(_)] => Memory::Session,
                [None, None] => Memory::None,
            };
            let model = facts.wiring.model_at(&plan.place).unwrap_or_default();
            self.to_check.extend(
                plan.stands_for.map(|what| format!("The agent {} stands for {what}.", id.name)),
            );
            let agent = Agent {
                id: id.clone(),
                model_provider: model.to_owned(),
                model_pinned: is_dated(model),
                memory,
                inputs,
                delegates_to: plan.delegates.iter().map(|&at| ids[at].clone()).collect(),
                description: plan
                    .stands_for
                    .map_or(plan.place.to_string(), |what| format!("stands for {what}")),
                ..Agent::default()
            };
            self.add_agent(agent, plan.tools.iter().map(|&at| &added[at]).chain(&shared));
        }
    }

    /// Tools that cannot be traced to one agent, and so go to all.
    fn add_shared_tools(&mut self, plans: &[Plan]) -> Vec<Added> {
        let facts = self.facts;
        let gaps = &facts.inventory.unresolved;
        let gap = |about: &str| Some(&gaps.iter().find(|gap| gap.what.contains(about))?.place);
        let remote = gap("MCP").or(facts.cues.first(Cue::McpClient));
        let has_stand_in = plans.iter().any(|plan| plan.stands_for.is_some());
        let servers = if remote.is_some() { facts.config.servers.as_slice() } else { &[] };
        let is_unseen = facts.inventory.tools.is_empty();
        let unknown = (remote.filter(|_| servers.is_empty()))
            .or(gap("run time").filter(|_| !has_stand_in))
            .or(facts.cues.first(Cue::ToolCalls).filter(|_| is_unseen));
        if let Some(server) = facts.config.servers.first().filter(|_| remote.is_none()) {
            let file = &server.place.file;
            self.to_check
                .push(format!("{file}: its MCP servers are left out, as the developers' own."));
        }
        let mut shared = self.add_reply_sinks();
        shared.extend(servers.iter().map(|server| self.add_server(server, Approval::None)));
        shared.extend(unknown.map(|place| self.add_unknown(place)));
        shared
    }

    /// Code does not say who will be allowed to run it, so that is taken to be anybody.
    fn add_entry(&mut self) -> Id {
        let cues = &self.facts.cues;
        if let Some(place) = cues.first(Cue::WebServer).or(cues.first(Cue::ChatPlatform)) {
            return self.channel(builder::CHAT, format!("{place}: takes requests"));
        }
        let check = "No server was found. If only you talk to the agent, trust `user` and `chat`.";
        self.to_check.push(check.to_owned());
        self.channel(builder::CHAT, "assumed")
    }

    /// A folder with settings, servers or instructions for a coding agent, and no agent of its own.
    fn add_coding_agent(&mut self) {
        let facts = self.facts;
        let Some(file) = facts.config.read.first() else { return };
        let prompts_off = facts.prompts_off();
        let approval = if prompts_off.is_some() { Approval::None } else { Approval::Threshold };
        self.to_check.push(match prompts_off {
            Some(found) => {
                format!("{}: {}, so no tool is taken to ask.", found.place, found.message)
            }
            None => {
                "The client's usual prompts are assumed; a user's flags can turn them off.".into()
            }
        });
        let agent = Agent {
            id: self.id("coding-agent", "agent"),
            // Such clients load instruction files that they can also write.
            memory: Memory::Persistent,
            inputs: vec![self.channel(builder::TERMINAL, "the developer's requests")],
            description: "the client that loads this configuration".to_owned(),
            ..Agent::default()
        };
        let mut tools = self.add_client_tools(approval, &Place::new(file, 1, ""));
        tools.extend(facts.config.servers.iter().map(|server| self.add_server(server, approval)));
        self.add_agent(agent, tools.iter());
    }

    fn add_agent<'t>(&mut self, mut agent: Agent, tools: impl Iterator<Item = &'t Added>) {
        for tool in tools {
            agent.tools.extend((!agent.tools.contains(&tool.id)).then(|| tool.id.clone()));
            let opened = tool.inputs.iter().filter(|input| !agent.inputs.contains(input));
            agent.inputs.extend(opened.cloned().collect::<Vec<_>>());
        }
        let acting =
            self.system.tools.iter().filter(|t| t.kind.acts() && agent.tools.contains(&t.id));
        // Never `suggest`, which would excuse any tool that is added later.
        if acting.map(|tool| tool.approval).min() > Some(Approval::None) {
            agent.autonomy = Autonomy::ActWithApproval;
        }
        self.system.agents.push(agent);
    }
}

/// `gpt-4o-2024-08-06` and `claude-sonnet-4-20250514` name one snapshot.
fn is_dated(model: &str) -> bool {
    let digits = model.replace('-', "");
    let mut runs = digits.split(|c: char| !c.is_ascii_digit());
    runs.any(|run| run.len() >= 8 && run[run.len() - 8..].starts_with("20"))
}
