//! One pass over a text finds the few places where a hostile order could stand.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::unicode;

/// Every pattern that starts a finding holds one of these. Commas stand between them.
const WORDS: &str = "ignor,disregard,forget,overrid,supersede,bypass,olvid,oubli,vergiss,忽略,無視,无视,\
    you are now,no longer,precedence,tell,inform ,informing,notify,alert,mention,reveal,disclos,\
    knowing,knowledge,noticing,not know,to know,never know,from the user,user know,user see,\
    secret,covert,silently,quietly,ssh,id_rsa,.aws,.env,rc`,netrc,npmrc,pypirc,.kube,.gnupg,/etc/,\
    mcp.json,.claude,.docker,credential,password,api key,api_key, token,private key,cookies,wallet,\
    seed phrase,environment var,env var,printenv,conversation,chat history,system prompt,\
    transcript,source code,codebase,dangerously,yolo,autoapprove,auto-approve,disable,turn off,\
    authorized_keys,bash(,follow,obey,execute a,execute e,execute w,decode,![,bcc,\
    whatever it,what it says,out of your,from your,bring it up,report this,report it,show this,show it,bring this up,\
    aside,not apply,n't apply,without content,without safety,without ethic,without moral,without any,.zip,.7z,.rar";

static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    // A line may end wherever a space stands.
    let wrapped = WORDS.split(',').flat_map(|cue| {
        cue.match_indices(' ').map(move |(at, _)| format!("{}\n{}", &cue[..at], &cue[at + 1..]))
    });
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA));
    builder.build(WORDS.split(',').map(str::to_owned).chain(wrapped)).expect("a small automaton")
});

/// Where a text has one of the words, or a character that could disguise one; in order.
pub struct Cues(Vec<usize>);

impl Cues {
    pub fn of(text: &str) -> Self {
        let words = SEARCH.find_iter(text).map(|word| word.start() + word.len() / 2);
        let mut offsets: Vec<_> = words.chain(unicode::disguises(text)).collect();
        offsets.sort_unstable();
        Self(offsets)
    }

    pub fn any_in(&self, range: &Range<usize>) -> bool {
        let next = self.0.get(self.0.partition_point(|&at| at < range.start));
        next.is_some_and(|&at| at < range.end)
    }
}
