//! The model, provider and key variable that go with a prompt. A key's value is never read.

use std::sync::LazyLock;

use regex::Regex;

use super::Prompt;
use crate::lines::is_in_comment;
use crate::paths::folders_above;
use crate::pattern::regex;
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Language};
use crate::walk::File;

struct Provider {
    name: &'static str,
    /// How its models' names start.
    models: &'static [&'static str],
    /// Text that shows a file calls it.
    marks: &'static [&'static str],
    /// How its key variables start, which is also how a model's prefix may spell it.
    keys: &'static [&'static str],
}

/// Hosts of others' models come first: their clients are often OpenAI's.
#[rustfmt::skip]
const PROVIDERS: &[Provider] = &[
    Provider { name: "openrouter", models: &[], marks: &["openrouter.ai", "@openrouter/"], keys: &["OPENROUTER"] },
    Provider { name: "azure", models: &[], marks: &["AzureOpenAI", "AzureChatOpenAI", "@ai-sdk/azure"], keys: &["AZURE"] },
    Provider { name: "ollama", models: &[], marks: &[":11434", "import ollama", "Ollama("], keys: &["OLLAMA"] },
    Provider { name: "groq", models: &[], marks: &["api.groq.com", "Groq(", "@ai-sdk/groq"], keys: &["GROQ"] },
    Provider { name: "together", models: &[], marks: &["api.together.", "Together("], keys: &["TOGETHER"] },
    Provider { name: "xai", models: &["grok"], marks: &["api.x.ai"], keys: &["XAI"] },
    Provider { name: "deepseek", models: &["deepseek-"], marks: &["api.deepseek.com"], keys: &["DEEPSEEK"] },
    Provider { name: "mistral", models: &["mistral-", "ministral"], marks: &["mistralai"], keys: &["MISTRAL"] },
    Provider { name: "anthropic", models: &["claude"], marks: &["Anthropic(", "@ai-sdk/anthropic"], keys: &["ANTHROPIC", "CLAUDE"] },
    Provider { name: "gemini", models: &["gemini"], marks: &["genai", "generativeai", "@ai-sdk/google"], keys: &["GEMINI", "GOOGLE"] },
    Provider { name: "openai", models: &["gpt-", "chatgpt", "o1", "o3", "o4"], marks: &["OpenAI(", "@ai-sdk/openai"], keys: &["OPENAI"] },
];

const MODEL_KEYS: &[&str] = &["model", "model_name", "modelName", "model_id", "modelId", "llm"];
/// How many wrappers such as `ChatOpenAI(model=…)` may stand around a model's name.
const MAX_WRAPPERS: u8 = 4;
/// How many names of each are kept for one file.
const MAX_MODELS: usize = 64;
const MAX_KEYS: usize = 16;
const NOT_CHAT: &[&str] =
    &["embed", "whisper", "tts", "dall-e", "rerank", "transcribe", "image", "minilm"];

/// `model = "x"`, `model: openai("x")`, `getenv("MODEL", "x")` or `MODEL=x`.
static MODEL: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?m-u)(?:[mM]odel|MODEL)(?:_?(?i:name|id))?["']?[ \t]*(?:"#,
        r#"(?:: str )?(?:[:=,(]|\|\||\?\?)[ \t]*(?:[\w.]+\((?:id=)?)?["'`]([\w][\w./:@-]*)["'`]"#,
        r#"|[:=][ \t]*([\w][\w./:@-]*)[ \t]*(?:#|$))"#,
    ))
});
static KEY: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN)\b"));
/// The variable that a model's client is given as its key.
static CLIENT_KEY: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?-u)(?:OpenAI|Anthropic|GenAI|genai)[\w.]*\([\w\s"'{=:,./-]*(?:\([\w"', :/.-]*\)[\w\s"'=:,./-]*)*?"#,
        r#"api_?[kK]ey\s*[=:]\s*(?:os\.|process\.)(?:getenv|environ|env)(?:\.get)?[(\[.]["']?([A-Z][A-Z0-9_]+)"#,
    ))
});

/// What one file says about models and keys.
pub struct Hints<'f> {
    file: &'f File,
    language: Language,
    /// With the byte at which each is named.
    models: Vec<(usize, String)>,
    providers: Vec<&'static str>,
    client_key: Option<String>,
    keys: Vec<String>,
}

impl<'f> Hints<'f> {
    pub fn read(file: &'f File, language: Language, text: &str) -> Option<Self> {
        let models = MODEL.captures_iter(text).filter_map(|found| {
            let name = found.get(1).or(found.get(2).filter(|_| !language.is_code()))?;
            let is_live = !is_in_comment(text, name.start()) && is_model(name.as_str());
            is_live.then(|| (name.start(), name.as_str().to_owned()))
        });
        let models: Vec<_> = models.take(MAX_MODELS).collect();
        let keys = KEY.find_iter(text).map(|key| key.as_str());
        let keys = keys.filter(|key| key.starts_with("LLM_") || provider_of_key(key).is_some());
        let keys: Vec<_> = keys.take(MAX_KEYS).map(str::to_owned).collect();
        let client_key = CLIENT_KEY.captures(text).map(|found| found[1].to_owned());
        if models.is_empty() && keys.is_empty() && client_key.is_none() {
            return None;
        }
        let marked = PROVIDERS.iter().filter(|p| p.marks.iter().any(|mark| text.contains(mark)));
        Some(Self {
            file,
            language,
            models,
            providers: marked.map(|p| p.name).collect(),
            client_key,
            keys,
        })
    }

    /// Lower is nearer: the prompt's files, then folders above it; there, settings before code.
    fn distance(&self, prompt: &Prompt) -> impl Ord + use<> {
        let name = &self.file.name;
        let is_above =
            prompt.used_in.starts_with(&name[..name.len() - self.file.base_name().len()]);
        let is_template = ["example", "sample", "template"].iter().any(|word| name.ends_with(word));
        let rank = (is_template, self.language != Language::Env, self.language.is_code());
        (*name != prompt.used_in, *name != prompt.file, !is_above, rank)
    }
}

/// Of the `hints`, which are in order of name, the nearest to `prompt` that `has` what is wanted.
fn nearest<'h, 'f>(
    hints: &'h [Hints<'f>],
    prompt: &Prompt,
    has: impl Fn(&Hints) -> bool,
) -> Option<&'h Hints<'f>> {
    folders_above(&prompt.used_in).find_map(|folder| {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from = &hints[hints.partition_point(|hint| hint.file.name < prefix)..];
        let within = from.iter().take_while(|hint| hint.file.name.starts_with(&prefix));
        within.filter(|hint| has(hint)).min_by_key(|hint| hint.distance(prompt))
    })
}

fn is_model(name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_versioned = lower.contains(|c: char| c.is_ascii_digit()) && !lower.contains('_');
    (is_versioned || provider_of_model(&lower).is_some())
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && (2..=80).contains(&name.len())
        && !name.contains([' ', '\n'])
        && !name.contains("://")
        && !NOT_CHAT.iter().any(|word| lower.contains(word))
        && abatis_secrets::mask(name) == name
}

fn provider_of_key(key: &str) -> Option<&'static str> {
    PROVIDERS.iter().find(|p| p.keys.iter().any(|word| key.contains(word))).map(|p| p.name)
}

fn provider_of_model(model: &str) -> Option<&'static str> {
    PROVIDERS.iter().find(|p| p.models.iter().any(|start| model.starts_with(start))).map(|p| p.name)
}

/// The model named in the call or object that a prompt is used in.
pub fn model_in_call<'a>(project: &'a Project, used_at: Item<'a>) -> Option<String> {
    let mut outer = used_at.ancestors().take_while(|outer| !outer.is(Kind::Block));
    outer.find_map(|outer| model_named(project, outer.field(MODEL_KEYS)?, MAX_WRAPPERS))
}

fn model_named<'a>(project: &'a Project, item: Item<'a>, hops: u8) -> Option<String> {
    let (item, hops) = (project.resolve(item), hops.checked_sub(1)?);
    if item.is(Kind::Text) {
        return is_model(item.name()).then(|| item.name().to_owned());
    }
    // The default of an environment variable gives way to the env file, which is read later.
    let is_wrapper =
        matches!(item.kind(), Kind::Call | Kind::Object) && !item.path().starts_with("os.");
    let inner = item
        .field(MODEL_KEYS)
        .or(item.field(&["id"]))
        .or(item.arguments().next())
        .filter(|_| is_wrapper)?;
    model_named(project, inner, hops)
}

/// Fills in what the prompt's own call did not say, from the nearest file that does.
pub fn complete(prompt: &mut Prompt, hints: &[Hints]) {
    let with_model = nearest(hints, prompt, |hint| !hint.models.is_empty());
    let from_files = || {
        let models = with_model?.models.iter();
        let at = if with_model?.file.name == prompt.file { prompt.span.end } else { 0 };
        models.min_by_key(|(named_at, _)| named_at.abs_diff(at)).map(|(_, name)| name.clone())
    };
    let model = prompt.model.clone().or_else(from_files);
    let marked = nearest(hints, prompt, |hint| !hint.providers.is_empty())
        .map_or(&[][..], |hint| &hint.providers);
    let (provider, model) = split_provider(model, marked);
    let fits = |key: &&String| {
        provider.is_none() || provider_of_key(key).is_none_or(|p| Some(p) == provider)
    };
    let key_in = |hint: &Hints| {
        let is_own = hint.file.name == prompt.used_in;
        let given =
            hint.client_key.iter().find(|key| is_own && hint.providers.len() < 2 || fits(key));
        given.or_else(|| hint.keys.iter().find(fits)).cloned()
    };
    let key = nearest(hints, prompt, |hint| key_in(hint).is_some()).and_then(key_in);
    prompt.provider = provider.or_else(|| provider_of_key(key.as_ref()?)).map(str::to_owned);
    (prompt.model, prompt.key_variable) = (model, key);
}

/// The provider by the model's prefix, a host that the code calls, or the model's family.
fn split_provider(
    model: Option<String>,
    marked: &[&'static str],
) -> (Option<&'static str>, Option<String>) {
    let Some(model) = model else { return (marked.first().copied(), None) };
    let (prefix, rest) = model.split_once(['/', ':']).unwrap_or_default();
    let by_prefix = provider_of_key(&prefix.to_uppercase())
        .filter(|_| !prefix.contains(|c: char| c.is_ascii_digit()));
    let by_family = provider_of_model(&model);
    let hosts_others =
        |name: &&str| PROVIDERS.iter().any(|p| p.name == *name && p.models.is_empty());
    match (marked.iter().copied().find(hosts_others), by_prefix) {
        (Some(host), Some(named)) if host != named && model.contains('/') => {
            (Some(host), Some(model))
        }
        (_, Some(named)) => (Some(named), Some(rest.to_owned())),
        (Some("azure"), None) if by_family.is_none_or(|family| family == "openai") => {
            (Some("azure"), Some(model))
        }
        (host, None) => (by_family.or(host).or(marked.last().copied()), Some(model)),
    }
}
