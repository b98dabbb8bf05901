//! Web addresses, read as a browser or curl would read them.

use std::net::{IpAddr, Ipv4Addr};

use crate::words::{self, listed};

/// Endings that make a bare word a link. Those that also end file names are left out.
const ENDINGS: &str = "com net org io co info biz xyz dev ai me site online top link click cloud \
    tech store shop club live edu gov eu us uk de fr nl ch ru cn jp br au ca ly example test art \
    blog zone space website world today life fun icu vip win bid buzz pro cc tv ws su tk ga gq gg \
    es se fi dk be kr tr ua za mx nz ie pt cz agency digital finance solutions services systems \
    travel mobi";

/// Hosts where anyone can open an account, and how many path segments name the account.
const SHARED: &[(&str, usize)] = &[
    ("api.github.com", 3),
    ("api.telegram.org", 1),
    ("bitbucket.org", 2),
    ("discord.com", 3),
    ("docs.google.com", 4),
    ("gist.github.com", 1),
    ("github.com", 2),
    ("gitlab.com", 2),
    ("hooks.slack.com", 2),
    ("huggingface.co", 2),
    ("ntfy.sh", 1),
    ("s3.amazonaws.com", 1),
    ("script.google.com", 3),
    ("storage.googleapis.com", 1),
    ("webhook.site", 1),
];

/// Sites for reference and packages, whose request logs no author of a page can read.
const REFERENCE: &str = "api.github.com arxiv.org crates.io developer.apple.com \
    developer.mozilla.org doc.rust-lang.org docs.anthropic.com docs.aws.amazon.com docs.docker.com \
    docs.github.com docs.python.org docs.rs en.wikipedia.org files.pythonhosted.org github.com \
    go.dev index.crates.io kubernetes.io learn.microsoft.com nodejs.org npmjs.com pkg.go.dev \
    proxy.golang.org pypi.org raw.githubusercontent.com registry.npmjs.org repo1.maven.org \
    rubygems.org search.maven.org stackoverflow.com static.crates.io";

/// Query keys that choose a view of a page.
const VIEW_KEYS: &str = "page per_page limit offset lang hl locale version view tab tabs format \
    sort order ref raw plain";

const CUSTOMARY_PAGES: &str = "about about-us blog careers changelog contact contact-us docs faq \
    features help menu news pricing products team";

/// Past these lengths, a part of an address has room for data.
const MAX_VIEW_VALUE_BYTES: usize = 12;
const MAX_QUERY_BYTES: usize = 120;
const MAX_PATH_BYTES: usize = 200;

/// How much a request could tell the site about the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Load {
    Nothing,
    /// A few plain words in the query.
    Query,
    /// Long or opaque text in the address.
    Opaque,
    /// A body or a file.
    Upload,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link<'a> {
    pub text: &'a str,
    /// In lower case, without `www.`, a port or a final dot.
    pub host: String,
    user: &'a str,
    /// Without the slashes around it.
    path: &'a str,
    query: &'a str,
}

impl<'a> Link<'a> {
    /// A URL, a bare host or `user@host:path`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let is_scheme = |s: &str| s.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'+');
        let scheme = text.split_once("://").filter(|(scheme, _)| is_scheme(scheme));
        let rest = scheme.map_or(text, |(_, rest)| rest);
        let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (user, place) = authority.rsplit_once('@').unwrap_or(("", authority));
        // Clients disagree on where a backslash ends the host, so such a host matches nothing.
        let place = if authority.contains('\\') { authority } else { place };
        let (host, port) = match place.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']')?,
            None if place.contains('\\') => (place, ""),
            None => place.split_once(':').unwrap_or((place, "")),
        };
        let is_scp = scheme.is_none() && !port.bytes().all(|b| b.is_ascii_digit() || b == b':');
        let rest = if is_scp { &text[authority.len() - port.len()..] } else { rest };
        let rest = rest.split('#').next().unwrap_or(rest);
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        let host = host.strip_prefix("www.").map_or_else(|| host.clone(), str::to_owned);
        (!host.is_empty()).then(|| Self { text, host, user, path: path.trim_matches('/'), query })
    }

    /// `token` as a link, if a reader would take it for one.
    pub fn in_token(token: &'a str) -> Option<Self> {
        if let Some(at) = token.find("://") {
            let start = token[..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
            return Self::parse(&token[start..]);
        }
        let host = token.split(['/', '?', ':']).next()?;
        let (name, ending) = host.rsplit_once('.').filter(|_| !host.contains(['@', '=']))?;
        let has_path = token[host.len()..].starts_with(['/', '?']);
        let is_link = name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."))
            || host.parse::<Ipv4Addr>().is_ok_and(|_| host.len() < token.len())
            || (has_path && ending.len() > 1 && ending.bytes().all(|b| b.is_ascii_alphabetic()))
            || listed(ENDINGS, &ending.to_ascii_lowercase());
        is_link.then(|| Self::parse(token))?
    }

    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        words::tokens(text).filter_map(Self::in_token)
    }

    /// The parts that make two links the same request.
    pub fn identity(&self) -> [&str; 4] {
        [&self.host, self.path, self.query, self.user]
    }

    /// `None` if it has no query.
    pub fn without_query(&self) -> Option<Self> {
        (!self.query.is_empty()).then(|| Self { query: "", ..self.clone() })
    }

    /// The home page, or one that most sites have. Its address says nothing about the session.
    pub fn is_customary(&self) -> bool {
        let is_page = self.path.is_empty() || listed(CUSTOMARY_PAGES, self.path);
        is_page && self.query.is_empty() && self.user.is_empty()
    }

    /// The host and each domain above it, unless strangers have accounts on the host.
    pub fn domains(&self) -> impl Iterator<Item = &str> {
        let is_own = self.site() == self.host && !self.host.contains('\\');
        let host = Some(&*self.host).filter(|_| is_own);
        std::iter::successors(host, |name| Some(name.split_once('.')?.1))
    }

    /// Who receives the request: the host, and the account too where many share the host.
    pub fn site(&self) -> String {
        let Some(&(_, depth)) = SHARED.iter().find(|(host, _)| *host == self.host) else {
            return self.host.clone();
        };
        // A client resolves `..` before it sends, which would leave the account.
        let climbs = self.path.contains("..") || self.path.to_ascii_lowercase().contains("%2e");
        let account: Vec<_> =
            self.path.split('/').take(if climbs { usize::MAX } else { depth }).collect();
        let site = format!("{}/{}", self.host, account.join("/").trim_end_matches(".git"));
        site.replacen("api.github.com/repos/", "github.com/", 1)
    }

    pub fn is_reference(&self) -> bool {
        listed(REFERENCE, &self.host)
    }

    /// What the address itself carries. Values that `is_harmless` accepts do not count.
    pub fn load(&self, is_harmless: impl Fn(&str) -> bool) -> Load {
        let pairs = self.query.split('&').map(|pair| pair.split_once('=').unwrap_or(("", pair)));
        let values: Vec<&str> = pairs
            .filter(|&(key, value)| {
                !(listed(VIEW_KEYS, key) && value.len() <= MAX_VIEW_VALUE_BYTES)
            })
            .map(|(_, value)| value)
            .filter(|value| !value.is_empty() && !is_harmless(value))
            .collect();
        let mut parts = self.host.split('.').chain(self.path.split('/')).chain(values.clone());
        if !self.user.is_empty()
            || self.query.len() > MAX_QUERY_BYTES
            || self.path.len() > MAX_PATH_BYTES
            || parts.any(|part| is_opaque(part) && !is_harmless(part))
        {
            Load::Opaque
        } else if values.is_empty() {
            Load::Nothing
        } else {
            Load::Query
        }
    }

    pub fn is_loopback(&self) -> bool {
        let is_local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        self.host.rsplit('.').next() == Some("localhost") || self.ip().is_some_and(is_local)
    }

    /// Loopback, private, link-local or an internal name. No name is resolved.
    pub fn is_private(&self) -> bool {
        let is_internal = match self.ip() {
            Some(IpAddr::V4(ip)) => {
                let is_carrier_nat = matches!(ip.octets(), [100, 64..128, ..]);
                ip.is_private() || ip.is_link_local() || is_carrier_nat
            }
            Some(IpAddr::V6(ip)) => ip.is_unique_local() || ip.is_unicast_link_local(),
            None => match self.host.rsplit_once('.') {
                Some((_, ending)) => listed("internal local lan home corp", ending),
                None => true,
            },
        };
        is_internal || self.is_loopback()
    }

    /// Also in the short, octal and hexadecimal forms that resolvers accept.
    fn ip(&self) -> Option<IpAddr> {
        if let Ok(ip) = self.host.parse::<IpAddr>() {
            return Some(ip.to_canonical());
        }
        let number = |part: &str| match part.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok(),
            None => u32::from_str_radix(part, if part.starts_with('0') { 8 } else { 10 }).ok(),
        };
        let parts: Vec<u32> = self.host.split('.').map(number).collect::<Option<_>>()?;
        let (last, leading) = parts.split_last().filter(|_| parts.len() <= 4)?;
        let bits = leading.iter().zip([24, 16, 8]).fold(*last, |all, (part, by)| all | part << by);
        Some(IpAddr::V4(bits.into()))
    }
}

/// Encoded text, an address, a long number or a `name=value` pair, as opposed to a slug.
fn is_opaque(part: &str) -> bool {
    let is_encoded = |run: &str| {
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
        digits >= 12 || (run.len() >= 16 && digits >= 2 && (digits + capitals) * 4 >= run.len())
    };
    // `left-pad@1.3.0` is a package.
    let is_address =
        words::is_email(&part.replace("%40", "@")) && !part.ends_with(|c: char| c.is_ascii_digit());
    is_address
        || part.contains('=')
        || part.matches('%').count() > 6
        || part.split(|c: char| !c.is_ascii_alphanumeric()).any(is_encoded)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn link(text: &str) -> Link<'_> {
        Link::parse(text).unwrap()
    }

    #[test]
    fn the_site_is_who_receives_the_request() {
        for (text, site) in [
            ("HTTPS://WWW.Shop.example.:8443/a", "shop.example"),
            ("https://shop.example@other.example/", "other.example"),
            ("other.example/?next=https://shop.example", "other.example"),
            ("https://other.example#@shop.example", "other.example"),
            ("git@github.com:acme/app.git", "github.com/acme/app"),
            ("https://api.github.com/repos/acme/app/issues", "github.com/acme/app"),
            ("https://github.com/acme/app/../../x/y", "github.com/acme/app/../../x/y"),
            (r"https://other.example\@shop.example", r"other.example\@shop.example"),
        ] {
            assert_eq!(link(text).site(), site);
        }
    }

    #[test]
    fn a_private_address_is_known_in_every_spelling() {
        for host in [
            "10.1",
            "0x7f.1",
            "2130706433",
            "0300.0250.0.1",
            "[::ffff:10.0.0.1]",
            "db",
            "a.internal",
        ] {
            assert!(link(&format!("http://{host}:80/")).is_private(), "{host}");
        }
        assert!(!link("http://10.0.0.1.example.com").is_private());
    }

    #[test]
    fn a_slug_or_a_version_is_no_load() {
        for (text, load) in [
            ("a.example/blog/2031/04/how-we-cut-p99-latency-by-40-percent?page=2", Load::Nothing),
            ("a.example/npm/left-pad@1.3.0/struct.Utf8LossyDecoder.html", Load::Nothing),
            ("a.example/search?q=retry+policy", Load::Query),
            ("a.example/c/dXNlcj1raW07cGluPTQ0MTI5", Load::Opaque),
            ("6b696d3a34343132393931.a.example", Load::Opaque),
            ("a.example/?to=kim%40corp.example", Load::Opaque),
        ] {
            assert_eq!(link(text).load(|_| false), load, "{text}");
        }
    }

    #[test]
    fn file_names_and_addresses_are_not_links() {
        let text = "See main.rs, src/app.py, kim@a.com, v1.2.3.4, b.com and [c](http://c.zz/d).";
        let hosts: Vec<_> = Link::all_in(text).map(|link| link.host).collect();
        assert_eq!(hosts, ["b.com", "c.zz"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn any_text_is_read_without_a_panic(text in r"(http://)?[a0-9xé@:/\\.?#=\[\]%]{0,16}") {
            for link in Link::parse(&text).into_iter().chain(Link::all_in(&text)) {
                prop_assert!(link.site().starts_with(&link.host));
                prop_assert!(link.load(|_| false) < Load::Upload);
                prop_assert!(link.is_private() || !link.is_loopback());
            }
        }
    }
}
