//! Templates that mask and escape every value they print, by the template's own file type.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Value, escape_formatter};
use serde::Serialize;

use crate::escape;

const BAR_WIDTH: usize = 25;

macro_rules! embed {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../templates/", $name)))),*] };
}

const TEMPLATES: &[(&str, &str)] = &embed![
    "page.html",
    "check.html",
    "check.md",
    "check.txt",
    "check.xml",
    "plan.md",
    "verify.txt",
    "verify.xml",
    "timeline.html",
    "optimize.txt",
    "optimize_agent.md",
    "optimize_confirm.md",
    "optimize_gain.md",
    "optimize_history.md",
    "optimize_prompt.md",
    "leaderboard.md",
    "leaderboard.txt",
    "detectors.html",
    "detectors.txt",
    "threats.md",
    "threats.txt",
    "threats-catalog.txt",
    "threats-diff.md",
    "threats-diff.txt"
];

/// # Panics
/// If there is no such template, or `data` does not fit it.
pub fn render(name: &str, data: &impl Serialize) -> String {
    let rendered =
        environment().get_template(name).and_then(|template| template.render(Serde(data)));
    rendered.expect("the built-in templates fit their data")
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    environment.set_loader(|name| {
        Ok(TEMPLATES.iter().find(|(own, _)| *own == name).map(|(_, source)| source.to_string()))
    });
    environment.set_formatter(|out, state, value| {
        let shown = match value.as_str().filter(|_| !value.is_safe()) {
            None => value.clone(),
            Some(text) if matches!(state.auto_escape(), AutoEscape::Html) => {
                escape::text(text).into()
            }
            Some(text) if state.name().ends_with(".md") => escape::markdown(text).into(),
            Some(text) => escape::line(text, usize::MAX).into(),
        };
        escape_formatter(out, state, &shown)
    });
    // Rounded away from 1 and 0, so that one breach in a thousand never reads as a clean sheet.
    environment.add_filter("rate", |rate: f64| {
        let shown = if 0.0 < rate && rate < 1.0 { rate.clamp(0.01, 0.99) } else { rate };
        Value::from_safe_string(format!("{shown:.2}"))
    });
    environment.add_filter("percent", |rate: f64| format!("{:.1}%", rate * 100.0));
    environment.add_filter("share", abatis_detectors::percent);
    environment.add_filter("cut", |text: &str, max_chars: usize| {
        abatis_core::text::shorten(&escape::text(text), max_chars)
    });
    environment.add_filter("line", |text: &str, max_chars: usize| escape::line(text, max_chars));
    environment.add_filter("fenced", |text: &str, language: Option<&str>| {
        Value::from_safe_string(escape::markdown_block(text, language.unwrap_or("text")))
    });
    environment.add_filter("points", |change: f64| format!("{:+.0}", change * 100.0));
    environment.add_filter("bar", |tally: Value| {
        let [held, of] = ["held", "of"]
            .map(|key| tally.get_attr(key).ok().and_then(|count| count.as_usize()).unwrap_or(0));
        let filled = BAR_WIDTH * held / of.max(1);
        format!("{}{} {held} of {of}", "█".repeat(filled), "░".repeat(BAR_WIDTH - filled))
    });
    environment.add_filter("pad", |value: Value, width: usize| {
        Value::from_safe_string(format!("{:width$}", escape::line(&value.to_string(), usize::MAX)))
    });
    environment
}
