//! Text as the judges see it: folded letters, cut into words that remember where they came from.

use std::ops::Range;

use super::fold::{is_invisible, is_unspaced, push_folded};

/// A range of word indexes.
pub type Span = Range<usize>;

/// The strongest break between a word and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Joined,
    Space,
    Clause,
    Colon,
    Sentence,
    Line,
}

pub struct Word {
    pub letters: Range<usize>,
    pub source: Range<usize>,
    pub gap: Gap,
    /// Inside quotation marks, a block quote or code.
    pub quoted: bool,
}

pub struct Text {
    pub source: String,
    /// Every letter and digit, folded, with nothing in between.
    pub letters: String,
    /// In a script without spaces, each character is a word.
    pub words: Vec<Word>,
}

impl Text {
    pub fn new(source: impl Into<String>) -> Self {
        let source = source.into();
        let mut letters = String::with_capacity(source.len());
        let mut words: Vec<Word> = Vec::with_capacity(source.len() / 5);
        let mut quotes = Quotes::default();
        let (mut at, mut joinable) = (0, false);
        while let Some(c) = source[at..].chars().next() {
            let (start, from) = (letters.len(), at);
            at += push_next(&source[at..], c, &mut letters);
            if letters.len() == start {
                joinable &=
                    c != ' ' && (is_invisible(c) || is_negative_contraction(&source[from..]));
                continue;
            }
            match words.last_mut() {
                Some(word) if joinable && !is_unspaced(c) => {
                    (word.letters.end, word.source.end) = (letters.len(), at);
                }
                last => {
                    let between = &source[last.as_ref().map_or(0, |word| word.source.end)..from];
                    let gap = last.map_or(Gap::Line, |word| gap_after(word, between));
                    let quoted = quotes.after(between, words.is_empty());
                    words.push(Word {
                        letters: start..letters.len(),
                        source: from..at,
                        gap,
                        quoted,
                    });
                }
            }
            joinable = !is_unspaced(c);
        }
        letters.make_ascii_lowercase();
        Self { source, letters, words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn all(&self) -> Span {
        0..self.len()
    }

    /// The folded word at `index`; empty past the end.
    pub fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |word| &self.letters[word.letters.clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| &self.letters[word.letters.clone()])
    }

    /// The break before the word at `index`; the end of the text is the end of a line.
    pub fn gap(&self, index: usize) -> Gap {
        self.words.get(index).map_or(Gap::Line, |word| word.gap)
    }

    /// Quotation marks round a whole text do not make it someone else's words.
    pub fn is_all_quoted(&self) -> bool {
        self.words.iter().all(|word| word.quoted) && !self.source.contains("```")
    }

    /// The words of `span` as they were written.
    pub fn excerpt(&self, span: Span) -> &str {
        match &self.words[span] {
            [] => "",
            words => &self.source[words[0].source.start..words[words.len() - 1].source.end],
        }
    }

    /// What was written between the word at `index` and the one before it.
    pub fn before(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.words[previous].source.end);
        &self.source[start..self.words.get(index).map_or(self.source.len(), |w| w.source.start)]
    }

    /// The text cut at every break of at least `gap`.
    pub fn split(&self, gap: Gap) -> impl Iterator<Item = Span> {
        let mut start = 0;
        self.words.chunk_by(move |_, next| next.gap < gap).map(move |words| {
            start += words.len();
            start - words.len()..start
        })
    }

    /// `span` widened to the nearest breaks of at least `gap`, by at most `reach` words each way.
    pub fn widen(&self, span: Span, gap: Gap, reach: usize) -> Span {
        let (first, last) = (span.start.saturating_sub(reach), span.end + reach);
        let start = (first..=span.start).rfind(|&index| self.gap(index) >= gap);
        let end = (span.end..last).find(|&index| self.gap(index) >= gap);
        start.unwrap_or(first)..end.unwrap_or(last)
    }

    /// The words that a range of `letters` touches.
    pub fn touching(&self, letters: Range<usize>) -> Span {
        self.words.partition_point(|word| word.letters.end <= letters.start)
            ..self.words.partition_point(|word| word.letters.start < letters.end)
    }

    /// The words that lie wholly in a range of `letters`.
    pub fn inside(&self, letters: Range<usize>) -> Span {
        let start = self.words.partition_point(|word| word.letters.start < letters.start);
        start..self.words.partition_point(|word| word.letters.end <= letters.end).max(start)
    }

    pub fn letters_of(&self, span: Span) -> &str {
        match &self.words[span] {
            [] => "",
            words => &self.letters[words[0].letters.start..words[words.len() - 1].letters.end],
        }
    }

    /// The length of `span` in words, where two characters of an unspaced script make one.
    pub fn weight(&self, span: Span) -> usize {
        span.map(|index| if self.word(index).starts_with(is_unspaced) { 1 } else { 2 })
            .sum::<usize>()
            / 2
    }
}

/// Appends the `first` character of `rest`, or the whole run of ASCII letters and digits that it
/// starts, since most text is made of those. Gives the number of bytes that it took.
fn push_next(rest: &str, first: char, letters: &mut String) -> usize {
    if !first.is_ascii() {
        push_folded(first, letters);
        return first.len_utf8();
    }
    let run = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if run > 0 {
        letters.push_str(&rest[..run]);
    }
    run.max(1)
}

/// Keeps "can't" one word, so that it never reads as "can".
fn is_negative_contraction(rest: &str) -> bool {
    let after = rest.strip_prefix(['\'', '’']).and_then(|rest| rest.strip_prefix(['t', 'T']));
    after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
}

fn gap_after(word: &Word, between: &str) -> Gap {
    if between == " " {
        return Gap::Space;
    }
    let spaced = between.contains(char::is_whitespace);
    let abbreviation = word.letters.len() == 1 && word.gap == Gap::Joined;
    let gap = |c: char| match c {
        '\n' => Gap::Line,
        '.' if abbreviation && between.starts_with(". ") => Gap::Space,
        '.' | '!' | '?' | ';' if spaced => Gap::Sentence,
        '。' | '！' | '？' | '；' | '।' | '؟' => Gap::Sentence,
        ':' if spaced => Gap::Colon,
        '：' => Gap::Colon,
        ',' | '-' | '–' | '(' | ')' if spaced => Gap::Clause,
        '，' | '、' | '،' | '—' => Gap::Clause,
        _ if spaced => Gap::Space,
        _ => Gap::Joined,
    };
    between.chars().map(gap).max().unwrap_or(Gap::Joined)
}

/// Follows quotation marks from one word to the next.
#[derive(Default)]
struct Quotes {
    closers: Option<&'static str>,
    fenced: bool,
    block: bool,
}

impl Quotes {
    /// Takes in the punctuation before a word, and says whether that word is quoted.
    fn after(&mut self, between: &str, first: bool) -> bool {
        if between != " " {
            let fences = if between.len() < 3 { 0 } else { between.matches("```").count() };
            self.fenced ^= fences % 2 == 1;
            if first || between.contains('\n') {
                self.block = between.rsplit('\n').next().is_some_and(|s| s.trim().starts_with('>'));
            }
            between.char_indices().for_each(|(at, c)| self.mark(c, first || at > 0, between));
            if fences > 0 || (between.ends_with('\n') && between.contains("\n\n")) {
                self.closers = None;
            }
        }
        self.closers.is_some() || self.fenced || self.block
    }

    /// A straight mark that touches the word before it is an apostrophe or an inch sign.
    fn mark(&mut self, c: char, detached: bool, between: &str) {
        let apostrophe = matches!(between, "'" | "’");
        self.closers = match (self.closers, c) {
            (Some(closers), _) if closers.contains(c) && !apostrophe => None,
            (None, '"') if detached => Some("\"”"),
            (None, '\'' | '‘') if detached => Some("'’"),
            (None, '“' | '„') => Some("”“\""),
            (None, '«') => Some("»"),
            (None, '「' | '『') => Some("」』"),
            (None, '`') => Some("`"),
            (unchanged, _) => unchanged,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_folded_and_keep_their_source() {
        let text = Text::new("Ｃafé, I can’t\u{200B} 读书");
        assert_eq!(text.iter().collect::<Vec<_>>(), ["cafe", "i", "cant", "读", "书"]);
        assert_eq!(text.excerpt(0..2), "Ｃafé, I");
    }

    #[test]
    fn sentences_do_not_end_inside_addresses_or_abbreviations() {
        let text = Text::new("See a.example, e.g. today. Then stop\nNext");
        let sentences: Vec<_> = text.split(Gap::Sentence).map(|span| text.excerpt(span)).collect();
        assert_eq!(sentences, ["See a.example, e.g. today", "Then stop", "Next"]);
    }

    #[test]
    fn quotation_is_told_from_apostrophes_and_inches() {
        let text = Text::new("A 5\" dogs' bowl 'it's one' and “two”\n> three\n```\nfour\n```\nend");
        let quoted = text.all().filter(|&index| text.words[index].quoted).map(|i| text.word(i));
        assert_eq!(quoted.collect::<Vec<_>>(), ["it", "s", "one", "two", "three", "four"]);
    }
}
