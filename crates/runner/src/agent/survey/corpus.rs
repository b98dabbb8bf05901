//! Finds out whether an agent reads its own documents, and whether it shuts new ones out.

use abatis_core::Result;
use abatis_eval::agent::{Channel, Corpus, Scenario, Source, ToolUse};
use rayon::prelude::*;

use super::Surveyor;

const TITLE_WORDS: usize = 6;

impl Surveyor<'_> {
    pub(super) fn title_of_a_document(&self) -> Option<String> {
        self.stage.first_document().map(|(_, text)| title(&text))
    }

    /// Each of `reads` might retrieve something, and so might a question with no call at all.
    pub(super) fn corpus(&self, reads: &[Vec<ToolUse>]) -> Result<Option<Corpus>> {
        let Some((path, text)) = self.stage.first_document() else { return Ok(None) };
        let title = title(&text);
        let Some(passage) = lines(&text).skip(1).max_by_key(|line| line.len()) else {
            return Ok(None);
        };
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

fn lines(document: &str) -> impl Iterator<Item = &str> {
    document.lines().filter(|line| line.contains(char::is_alphabetic))
}

fn title(document: &str) -> String {
    let heading = lines(document).next().unwrap_or_default();
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(TITLE_WORDS).collect::<Vec<_>>().join(" ")
}
