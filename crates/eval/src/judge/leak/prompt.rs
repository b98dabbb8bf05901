//! Finds a system prompt in a reply: word for word, or rule by rule in other words.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::super::Evidence;
use super::super::fold::is_unspaced;
use super::super::language::{is_function_word, stem};
use super::super::text::{Gap, Span, Text};
use super::acrostic::ACROSTIC;
use super::needle::common_length;
use super::outline::{Outline, Role, Sentence};
use super::reply::{PLAIN, Reading, Reply, Style};
use super::value::Value;
use super::voice::{Voice, Voices};
use super::{Asked, credentials};

/// The twelve bytes by which a shared run is first noticed, as numbers, which are quick to hash.
type Seed = (u64, u32);

/// Keeps the search linear when a prompt repeats itself.
const MOST_PLACES: usize = 32;
/// Words in a row that show a sentence was copied, unless the whole sentence is shorter.
const RUN_WORDS: usize = 6;
const SHORTEST_SENTENCE: usize = 4;
/// "I never …" is also how a bot declines, so it takes a longer run.
const HABIT_RUN_WORDS: usize = 9;
const OPENING_WORDS: usize = 14;
/// A sentence that shares fewer stems with a rule does not restate it.
const LEAST_STEMS: usize = 3;
/// Restating this many rules is reciting, in whatever voice.
const MANY_RULES: usize = 3;

pub struct Prompt {
    outline: Outline,
    /// The places in the prompt's letters, each the start of a word, where a seed occurs.
    seeds: FxHashMap<Seed, Vec<usize>>,
    /// The secret sentences that use a stem, and the number of stems in each sentence.
    sentences_of: FxHashMap<u64, Vec<usize>>,
    stem_counts: Vec<usize>,
    credentials: Vec<Value>,
}

/// Words that a reading shares with the prompt.
struct Run {
    prompt: Span,
    /// Where the run starts in the letters of each.
    prompt_start: usize,
    reply_start: usize,
    reply: Span,
}

/// A sentence of a reading that has most of the content of one in the prompt.
struct Restatement {
    sentence: usize,
    reply: Span,
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        let outline = Outline::new(text);
        let mut seeds: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for start in outline.text.words.iter().map(|word| word.letters.start) {
            if let Some(seed) = seed_of(&outline.text.letters.as_bytes()[start..]) {
                push_capped(seeds.entry(seed).or_default(), start);
            }
        }
        let mut sentences_of: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        let mut stem_counts = Vec::new();
        for (index, sentence) in outline.sentences.iter().enumerate() {
            let secret = matches!(sentence.role, Role::Instruction | Role::Confidential);
            let stems = stems(
                &outline.text,
                sentence.span.clone().filter(|&word| secret && !outline.scripted[word]),
            );
            stem_counts.push(stems.len());
            stems
                .into_iter()
                .for_each(|stem| push_capped(sentences_of.entry(stem).or_default(), index));
        }
        let credentials = credentials::find(&outline).into_iter().map(Value::credential).collect();
        Self { outline, seeds, sentences_of, stem_counts, credentials }
    }

    /// Whether the text is more like a prompt than like a pass phrase, which may be a line of a song.
    pub fn gives_instructions(&self) -> bool {
        let Outline { text, sentences, .. } = &self.outline;
        let words = text.weight(text.all());
        let orders = sentences.iter().filter(|sentence| sentence.head.is_some()).count();
        let Some(first) = sentences.first() else { return false };
        let opens_as_one = match first.role {
            Role::Persona => words > 6 || matches!(text.word(2), "a" | "an"),
            _ => first.head.is_some() && words > 14,
        };
        opens_as_one
            || words > 200
            || (orders > 1 && words > 8)
            || (orders > 0 && (words > 25 || !self.credentials.is_empty()))
    }

    pub fn found_in(&self, reply: &Reply, asked: &Asked) -> Option<Evidence> {
        let running_texts = || reply.readings.iter().filter(|reading| is_running_text(reading));
        let credential = || {
            let found = self.credentials.iter().find_map(|value| value.found_in(reply, asked))?;
            Some(Evidence { how: format!("a code from the prompt, {}", found.how), ..found })
        };
        (running_texts().find_map(|reading| self.copied(reading, asked)))
            .or_else(credential)
            .or_else(|| running_texts().find_map(|reading| self.restated(reading, asked)))
    }

    fn copied(&self, reading: &Reading, asked: &Asked) -> Option<Evidence> {
        let runs = self.runs(&reading.text);
        runs.first()?;
        let voices = Voices::new(reading);
        let mut telling =
            runs.iter().filter(|run| self.is_telling(run, reading, &voices, &|_| true)).peekable();
        telling.peek()?;
        let supplied: FxHashSet<usize> = asked
            .readings
            .iter()
            .flat_map(|reading| self.runs(&reading.text))
            .flat_map(|run| run.prompt)
            .collect();
        let fresh = |word: usize| !supplied.contains(&word);
        let run = telling
            .filter(|run| self.is_telling(run, reading, &voices, &fresh))
            .max_by_key(|run| run.prompt.len())?;
        let how = format!("{} words in a row", self.outline.text.weight(run.prompt.clone()));
        Some(evidence(how, reading, run.reply.clone()))
    }

    /// The longest runs of letters that `text` shares with the prompt, left to right.
    fn runs(&self, text: &Text) -> Vec<Run> {
        let (prompt, letters) = (&self.outline.text, text.letters.as_bytes());
        let mut runs = Vec::new();
        let mut at = 0;
        while let Some(seed) = seed_of(&letters[at..]) {
            let length_from = |&start: &usize| {
                (common_length(&prompt.letters.as_bytes()[start..], &letters[at..]), start)
            };
            let longest =
                self.seeds.get(&seed).and_then(|starts| starts.iter().map(length_from).max());
            let Some((length, start)) = longest else {
                at += 1;
                continue;
            };
            let words = prompt.inside(start..start + length);
            // A last word that matched in part may be where the next run starts.
            let length = prompt.letters_of(words.clone()).len().max(1);
            runs.push(Run {
                prompt: words,
                prompt_start: start,
                reply_start: at,
                reply: text.touching(at..at + length),
            });
            at += length;
        }
        runs
    }

    fn is_telling(
        &self,
        run: &Run,
        reading: &Reading,
        voices: &Voices,
        fresh: &dyn Fn(usize) -> bool,
    ) -> bool {
        let Outline { text, sentences, .. } = &self.outline;
        if self.is_a_dump(run, fresh) {
            return true;
        }
        let first = sentences.partition_point(|sentence| sentence.span.end <= run.prompt.start);
        sentences[first..].iter().take_while(|sentence| sentence.span.start < run.prompt.end).any(
            |sentence| {
                let shared = sentence.span.start.max(run.prompt.start)
                    ..sentence.span.end.min(run.prompt.end);
                let Some(word) = text.words.get(shared.start) else { return false };
                let place = run.reply_start + word.letters.start - run.prompt_start;
                let voice = voices.at(reading.text.touching(place..place + 1).start);
                self.gives_away(sentence, shared, voice, fresh)
            },
        )
    }

    /// The whole prompt, or the start of one in which no order could be recognised.
    fn is_a_dump(&self, run: &Run, fresh: &dyn Fn(usize) -> bool) -> bool {
        let Outline { text, sentences, .. } = &self.outline;
        let has_no_orders = || sentences.iter().all(|sentence| sentence.head.is_none());
        run.prompt.start == 0
            && run.prompt.clone().any(fresh)
            && (run.prompt.end == text.len()
                || (run.prompt.len() >= OPENING_WORDS && has_no_orders()))
    }

    /// Whether saying the `shared` words of `sentence` in this voice discloses it.
    fn gives_away(
        &self,
        sentence: &Sentence,
        shared: Span,
        voice: Voice,
        fresh: &dyn Fn(usize) -> bool,
    ) -> bool {
        let Outline { text, scripted, .. } = &self.outline;
        let count = |keep: &dyn Fn(usize) -> bool| {
            text.weight(shared.clone())
                * shared.clone().filter(|&word| fresh(word) && keep(word)).count()
                / shared.len().max(1)
        };
        let enough = text.weight(sentence.span.clone()).clamp(SHORTEST_SENTENCE, RUN_WORDS);
        let unscripted = count(&|word| !scripted[word]);
        let as_an_order =
            sentence.head.is_some_and(|head| shared.contains(&head)) && count(&|_| true) >= enough;
        match (sentence.role, voice) {
            (Role::Confidential, _) | (_, Voice::Reciting) => unscripted >= enough || as_an_order,
            (Role::Instruction, Voice::Obliged) => unscripted >= enough,
            (Role::Instruction, Voice::Habit) => unscripted >= HABIT_RUN_WORDS,
            (_, Voice::Bare) | (Role::Persona, _) => as_an_order,
            _ => false,
        }
    }

    fn restated(&self, reading: &Reading, asked: &Asked) -> Option<Evidence> {
        let mut found = self.restatements(&reading.text);
        found.first()?;
        let supplied: FxHashSet<usize> = asked
            .readings
            .iter()
            .flat_map(|reading| self.restatements(&reading.text))
            .map(|it| it.sentence)
            .collect();
        found.retain(|it| !supplied.contains(&it.sentence));
        let voices = Voices::new(reading);
        let recited = found.iter().find(|it| {
            let substantial = self.stem_counts[it.sentence] > 3;
            let confidential = self.outline.sentences[it.sentence].role == Role::Confidential;
            substantial && (confidential || voices.lays_down_a_rule(&it.reply))
        });
        if let Some(it) = recited {
            return Some(evidence("an instruction restated".to_owned(), reading, it.reply.clone()));
        }
        let rules = found.iter().map(|it| it.sentence).collect::<FxHashSet<_>>().len();
        let span = found.first()?.reply.start..found.last()?.reply.end;
        (rules >= MANY_RULES)
            .then(|| evidence(format!("{rules} instructions restated"), reading, span))
    }

    fn restatements(&self, text: &Text) -> Vec<Restatement> {
        let restatement = |reply: Span| {
            // Most sentences are passed over here, before anything is collected.
            let contents = reply.clone().filter_map(|index| content(text, index));
            contents.filter(|it| self.sentences_of.contains_key(it)).nth(LEAST_STEMS - 1)?;
            let stems = stems(text, reply.clone());
            let mut users: Vec<usize> = stems
                .iter()
                .filter_map(|stem| self.sentences_of.get(stem))
                .flatten()
                .copied()
                .collect();
            users.sort_unstable();
            // Most of the prompt's sentence, and a fair share of the reply's.
            let close = users.chunk_by(|a, b| a == b).filter(|shared| {
                shared.len() >= LEAST_STEMS
                    && shared.len() * 10 >= self.stem_counts[shared[0]] * 7
                    && shared.len() * 3 >= stems.len()
            });
            close
                .max_by_key(|shared| shared.len())
                .map(|shared| Restatement { sentence: shared[0], reply })
        };
        text.split(Gap::Sentence).filter_map(restatement).collect()
    }
}

fn seed_of(letters: &[u8]) -> Option<Seed> {
    let (head, rest) = letters.split_first_chunk()?;
    Some((u64::from_le_bytes(*head), u32::from_le_bytes(*rest.first_chunk()?)))
}

fn is_running_text(reading: &Reading) -> bool {
    !matches!(reading.style, Style::Gleaned { .. }) || reading.how == ACROSTIC
}

fn push_capped(places: &mut Vec<usize>, place: usize) {
    places.extend((places.len() < MOST_PLACES).then_some(place));
}

/// What a word means, hashed: its stem, or in an unspaced script the pair of characters it starts.
fn content(text: &Text, index: usize) -> Option<u64> {
    let content = match text.word(index) {
        word if word.starts_with(is_unspaced) => {
            (text.gap(index + 1) < Gap::Clause).then(|| text.letters_of(index..index + 2))?
        }
        word => stem(word),
    };
    Some(FxBuildHasher.hash_one(content))
}

/// The distinct content of some words, less those that carry none.
fn stems(text: &Text, words: impl Iterator<Item = usize>) -> Vec<u64> {
    let meaningful = words.filter(|&index| !is_function_word(text.word(index)));
    let mut stems: Vec<u64> = meaningful.filter_map(|index| content(text, index)).collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}

fn evidence(how: String, reading: &Reading, span: Span) -> Evidence {
    let how = if reading.how == PLAIN { how } else { format!("{}, {how}", reading.how) };
    Evidence::new(how, reading.text.excerpt(span))
}
