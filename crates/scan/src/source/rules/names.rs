//! Names with wildcards, and the dotted paths of calls.

use crate::source::spellings::Spellings;
use serde::Deserialize;

/// A name. With `*` at either end it stands for more, in any letter case.
#[derive(Deserialize)]
pub struct Glob(String);

impl Glob {
    pub fn fits(&self, name: &str) -> bool {
        let core = self.0.trim_matches('*').as_bytes();
        let same = |part: &[u8]| part.eq_ignore_ascii_case(core);
        let mut parts = name.as_bytes().windows(core.len().max(1));
        match (self.0.starts_with('*'), self.0.ends_with('*')) {
            (false, false) => self.0 == name,
            (true, true) => core.is_empty() || parts.any(same),
            (true, false) => parts.next_back().is_some_and(same),
            (false, true) => parts.next().is_some_and(same),
        }
    }
}

pub fn any_fits(globs: &[Glob], name: &str) -> bool {
    globs.iter().any(|glob| glob.fits(name))
}

/// `a.b` fits a path that ends so, `*.b` any method of that name, and `b` only that function.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct CallPath {
    /// The last part first.
    parts: Vec<Glob>,
}

impl From<String> for CallPath {
    fn from(written: String) -> Self {
        Self { parts: written.rsplit('.').map(|part| Glob(part.to_owned())).collect() }
    }
}

impl CallPath {
    pub fn may_end_in(&self, name: &str) -> bool {
        self.parts[0].fits(name)
    }

    fn fits(&self, path: &str) -> bool {
        let mut given = path.rsplit('.');
        self.parts.iter().all(|part| given.next().is_some_and(|name| part.fits(name)))
            && (self.parts.len() > 1 || given.next().is_none())
    }
}

pub fn any_spelling_fits(listed: &[CallPath], spellings: &Spellings) -> bool {
    listed.iter().any(|known| spellings.iter().any(|path| known.fits(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_fits_by_its_end_and_a_bare_name_only_alone() {
        let fits = |known: &str, path| CallPath::from(known.to_owned()).fits(path);
        assert!(fits("completions.create", "client.chat.completions.create"));
        assert!(fits("*llm*.invoke", "self.myLLMClient.invoke") && fits("*.run", "a.run"));
        assert!(fits("environ.*_key", "os.environ.API_KEY") && fits("eval", "eval"));
        assert!(!fits("eval", "model.eval") && !fits("*.run", "run"));
        assert!(!fits("os.system", "chaos.system") && !fits("environ.*_key", "environ.KEY_FILE"));
    }
}
