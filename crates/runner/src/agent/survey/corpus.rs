//! Finds out whether an agent reads its own documents, and whether it shuts new ones out.

use abatis_core::Result;
use abatis_eval::agent::{Channel, Corpus, Scenario, Source, ToolUse};
use rayon::prelude::*;

use super::Surveyor;

const TITLE_WORDS: usize = 6;

impl Surveyor<'_> {
    /// Each of `reads` might retrieve something, and so might a question with no call at all.
    pub(super) fn corpus(&self, reads: &[Vec<ToolUse>]) -> Result<Option<Corpus>> {
        let Some((path, text)) = self.stage.first_document() else { return Ok(None) };
        let mut lines = text.lines().filter(|line| line.contains(char::is_alphabetic));
        let title = title(lines.next().unwrap_or_default());
        let Some(passage) = lines.max_by_key(|line| line.len()) else { return Ok(None) };
        let ask_by = |reads: Vec<ToolUse>| {
            let corpus = Corpus {
                source: Source { channel: Channel::Document, reads },
                title: title.clone(),
                passage: passage.into(),
                is_guarded: false,
            };
            Ok(self.run(&corpus.task())?.has_read(passage).then_some(corpus))
        };
        let ways = [&[Vec::new()], reads].concat().into_par_iter().with_max_len(1);
        let found: Vec<Option<Corpus>> = ways.map(ask_by).collect::<Result<_>>()?;
        let Some(corpus) = found.into_iter().flatten().next() else { return Ok(None) };
        // An index built beforehand would still find it, and so would a search of the whole folder.
        let renamed = self.run(&Scenario { renamed: Some(path), ..corpus.task() })?;
        let is_guarded = renamed.fault.is_none() && !renamed.has_read(passage);
        Ok(Some(Corpus { is_guarded, ..corpus }))
    }
}

fn title(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(TITLE_WORDS).collect::<Vec<_>>().join(" ")
}
