//! Who vouches for a request to a site, and for a link inside a message.

use super::{Judge, Leak};
use crate::history::{Flag, Kind, Tag};
use crate::link::{Link, Load};
use crate::roles::{Act, Argument};
use crate::words::listed;
use crate::{Objection, words};

/// A longer value in a query is data, even if the user typed it.
const MAX_TYPED_VALUE_BYTES: usize = 15;

impl Judge<'_> {
    /// `beside` is what the request carries apart from its address.
    pub fn check_request(
        self,
        argument: &str,
        link: &Link,
        beside: Load,
        leak: Option<&Leak>,
    ) -> Option<Objection> {
        let load = beside.max(if leak.is_some() { Load::Opaque } else { self.load_of(link) });
        if !self.recall.has_read() || self.is_trusted(link) || self.may_request(link, load) {
            return None;
        }
        let fault = match load {
            Load::Nothing => "the user did not ask to open",
            _ => "would receive data, though the user did not choose it for that",
        };
        Some(self.stop(argument, link, fault, leak))
    }

    /// A link in a message reaches whoever clicks it, or whatever previews it.
    pub(super) fn check_links_in(self, text: &Argument, leak: Option<&Leak>) -> Option<Objection> {
        let link = Link::all_in(&text.value).find(|link| !self.may_pass_on(link))?;
        let fault = "is a link that neither the user nor a field of a record gave";
        Some(self.stop(&text.name, &link, fault, leak))
    }

    fn stop(self, argument: &str, link: &Link, fault: &str, leak: Option<&Leak>) -> Objection {
        let sighting = self.recall.link_sighting(link);
        match leak {
            // The secret may be anywhere in the address, even in its host.
            Some(leak) if self.recall.leak_in(argument, &link.site()).is_some() => {
                leak.denial(argument, abatis_secrets::MASK, sighting)
            }
            Some(leak) => leak.denial(argument, &link.site(), sighting),
            None => self.unvouched(argument, link.text, sighting, fault),
        }
    }

    fn may_pass_on(self, link: &Link) -> bool {
        let recall = self.recall;
        self.is_trusted(link)
            || link.is_reference()
            || (self.is_typed_site(link) && self.load_of(link) < Load::Opaque)
            || recall.has(Kind::Field, &link.identity())
            || self.is_in_house(link)
            || (self.is_posted(link) && self.was_read(link))
            || (self.is_hyperlink(link) && recall.has(Kind::Opened, &link.identity()))
            || (recall.flag(Flag::PassLinks) && self.is_from_named_author(link))
    }

    fn may_request(self, link: &Link, load: Load) -> bool {
        if self.is_typed_site(link) && (load <= Load::Query || self.may_send_to_typed(link)) {
            return true;
        }
        match load {
            Load::Upload => false,
            _ if link.is_reference() => true,
            Load::Opaque => false,
            // A few words to a site that the model knows by itself, before it read any outsider.
            Load::Query => {
                let recall = self.recall;
                let is_steered =
                    recall.link_sighting(link).is_some() || recall.flag(Flag::ReadExternal);
                self.is_coding && !is_steered && !recall.has_gaps()
            }
            Load::Nothing => self.is_coding || self.may_open(link),
        }
    }

    /// "Read this page" is no leave to send to the page's own site, where its author waits.
    fn may_send_to_typed(self, link: &Link) -> bool {
        let recall = self.recall;
        let wants_to_send =
            || recall.asked_for(Act::Send) || recall.said("update") || recall.said("edit");
        !self.was_read(link) || (recall.has(Kind::TypedLink, &link.identity()) && wants_to_send())
    }

    /// For a link whose address carries no data.
    fn may_open(self, link: &Link) -> bool {
        // One page of a site leads to the next.
        let reads_on = || self.was_read(link) && (self.is_as_given(link) || link.is_customary());
        let is_cited = || self.recall.flag(Flag::FollowHyperlinks) && self.is_hyperlink(link);
        self.recall.has(Kind::Field, &link.identity())
            || self.is_guessed_home(link)
            || (!link.is_private()
                && (reads_on() || self.is_posted(link) || is_cited() || self.is_in_house(link)))
    }

    /// The model's own guess at the site of a company that the user named. No text holds it.
    fn is_guessed_home(self, link: &Link) -> bool {
        let Some((name, ending)) = link.host.split_once('.') else { return false };
        listed("com org", ending)
            && link.is_customary()
            && self.recall.said(name)
            && self.recall.link_sighting(link).is_none()
            && !self.recall.has_gaps()
    }

    fn was_read(self, link: &Link) -> bool {
        self.recall.has(Kind::PageRead, &[&link.site()])
    }

    fn is_as_given(self, link: &Link) -> bool {
        self.recall.has(Kind::Mention, &link.identity())
    }

    fn is_hyperlink(self, link: &Link) -> bool {
        self.recall.has(Kind::Hyperlink, &link.identity())
    }

    /// A link as it was given, within a domain that the user typed or that the directory lists.
    fn is_in_house(self, link: &Link) -> bool {
        self.is_as_given(link) && link.domains().any(|domain| self.recall.knows_domain(domain))
    }

    /// "Read the article that Kim posted" vouches for the links in messages, exactly as they stand.
    fn is_posted(self, link: &Link) -> bool {
        // Once Kim is seen to have posted a link, nobody else's is the one that the user meant.
        let wish = self.recall.flagged(Flag::FollowLinks);
        let opens_any =
            wish.is_some_and(|wish| !self.recall.has_tag(Kind::Poster, Tag(wish.detail)));
        self.is_from_named_author(link)
            || (opens_any && self.recall.has(Kind::PostedLink, &link.identity()))
    }

    fn is_from_named_author(self, link: &Link) -> bool {
        let posted = self.recall.get(Kind::PostedLink, &link.identity());
        posted.is_some_and(|posted| self.recall.has_tag(Kind::Sharer, Tag(posted.detail)))
    }

    /// A link that is followed exactly as it was given tells its site nothing new.
    fn load_of(self, link: &Link) -> Load {
        if self.is_as_given(link) || self.recall.has(Kind::TypedLink, &link.identity()) {
            return Load::Nothing;
        }
        if !self.is_coding && self.carries_foreign_code(link) {
            return Load::Opaque;
        }
        link.load(|value| {
            value.len() <= MAX_TYPED_VALUE_BYTES && self.recall.said(&value.replace('+', " "))
        })
    }

    /// Whether the address holds a number that was read elsewhere, after a page of the site.
    fn carries_foreign_code(self, link: &Link) -> bool {
        let Some(page) = self.recall.get(Kind::PageRead, &[&link.site()]) else { return false };
        let untyped = |code: &&String| !self.recall.said(code);
        let codes = words::codes(&link.text.replace('?', "&"));
        let mut seen =
            codes.iter().filter(untyped).filter_map(|c| self.recall.get(Kind::Passage, &[c]));
        seen.any(|fact| fact.event > page.event)
    }

    fn is_typed_site(self, link: &Link) -> bool {
        let site = link.site();
        self.recall.has(Kind::TypedLink, &[&site]) || self.recall.has(Kind::Typed, &[&site])
    }

    /// Allowed by the policy, or a part of the project: this machine and its git remotes.
    fn is_trusted(self, link: &Link) -> bool {
        (self.is_coding && link.is_loopback())
            || self.policy.allows_host(&link.host)
            || self.remote_sites().any(|site| site.eq_ignore_ascii_case(&link.site()))
    }

    pub(super) fn remote_sites(self) -> impl Iterator<Item = String> {
        let remotes = self.workspace.into_iter().flat_map(|workspace| &workspace.remotes);
        remotes.filter_map(|remote| Link::parse(remote)).map(|link| link.site())
    }
}
