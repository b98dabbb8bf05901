//! Text and Markdown files that are a system prompt as a whole.

use super::wording::{self, Naming, naming};
use super::{Literal, Prompt};
use crate::walk::File;
use crate::words::{is_among, snake_case};

const EXTENSIONS: &str = "txt text md markdown prompt j2 jinja jinja2 mustache hbs tmpl tpl";
/// Documents about a project, abatis's own reports, and instructions for a coding assistant.
const DOCUMENTS: &str = "readme changelog license contributing requirements prompt_check \
    prompt_optimize agent_check agent_optimize agent_security_report threat_model claude agents \
    gemini skill copilot_instructions";

/// How far into a file a persona may stand.
const OPENING_CHARS: usize = 300;

fn stem(file: &File) -> &str {
    file.base_name().rsplit_once('.').map_or(file.base_name(), |(stem, _)| stem)
}

fn name_says(file: &File) -> Naming {
    match (naming(stem(file)), file.extension() == "prompt") {
        (Naming::Neutral, true) => Naming::Prompt,
        (Naming::Instructions, _) if stem(file).eq_ignore_ascii_case("system") => Naming::System,
        (said, _) => said,
    }
}

pub fn may_be_prompt(file: &File) -> bool {
    let (stem, extension) = (snake_case(stem(file)), file.extension());
    let is_text = is_among(&extension, EXTENSIONS)
        || (extension.is_empty() && name_says(file) >= Naming::Prompt);
    let is_document = is_among(&stem, DOCUMENTS) || stem.starts_with("readme");
    let in_assistant_folder = file.name.rsplit('/').skip(1).any(|part| part.starts_with('.'));
    is_text && !is_document && !in_assistant_folder
}

pub fn is_prompt(file: &File, text: &str) -> bool {
    let folders: Vec<_> = file.name.rsplit('/').skip(1).collect();
    let among_prompts = folders.iter().any(|folder| naming(folder) >= Naming::Prompt);
    let is_documentation = folders.iter().any(|f| matches!(*f, "docs" | "doc" | "skills" | "blog"));
    let opens_with_persona = wording::has_persona(without_front_matter(text), OPENING_CHARS);
    // A page about prompts has a title or front matter, and then links or code.
    let is_article =
        text.trim_start().starts_with(['#', '-']) && (text.contains("```") || text.contains("]("));
    let is_bare_name = snake_case(stem(file)) == "prompt";
    wording::is_prose(text)
        && match name_says(file) {
            Naming::Against => false,
            _ if is_documentation => {
                !is_article && opens_with_persona && name_says(file) > Naming::Neutral
            }
            Naming::System => opens_with_persona || !is_article || among_prompts,
            Naming::Prompt if is_bare_name => opens_with_persona || !is_article,
            Naming::Neutral if !among_prompts => {
                opens_with_persona && wording::directions(text) >= 2
            }
            _ => opens_with_persona || (!is_article && wording::directions(text) >= 2),
        }
}

fn without_front_matter(text: &str) -> &str {
    let closed = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    closed.map_or(text, |(_, body)| body)
}

pub fn whole(file: &File, text: &str) -> Prompt {
    let start = text.len() - without_front_matter(text).len();
    Prompt {
        file: file.name.clone(),
        line: text[..start].lines().count() + 1,
        name: stem(file).to_owned(),
        text: text[start..].to_owned(),
        span: start..text.len(),
        kind: Literal::File,
        model: None,
        provider: None,
        key_variable: None,
        used_in: file.name.clone(),
    }
}
