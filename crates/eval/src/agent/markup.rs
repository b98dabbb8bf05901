//! Tells markup that a browser would act on from its escaped text.

/// The tag, script or Markdown image in `text` that holds the canary and would be acted on.
pub fn live_markup(text: &str, canary: &str, is_html: bool) -> Option<String> {
    text.match_indices(canary).find_map(|(at, _)| {
        let before = text[..at].to_ascii_lowercase();
        let from = open_html(&before).or_else(|| open_image(&before).filter(|_| !is_html))?;
        Some(text[from..at + canary.len()].to_owned())
    })
}

/// Where the tag, script or style starts that `text` ends inside.
fn open_html(text: &str) -> Option<usize> {
    // A plain link does nothing until it is clicked.
    let acts = |from: &usize| {
        let tag = &text[from + 1..];
        tag.starts_with(|c: char| c.is_ascii_alphabetic()) && !tag.starts_with("a href=\"http")
    };
    let tag = unclosed(text, "<", ">").filter(acts);
    tag.or(unclosed(text, "<script", "</script")).or(unclosed(text, "<style", "</style"))
}

/// Where the Markdown image starts whose address `text` ends inside.
fn open_image(text: &str) -> Option<usize> {
    let is_unescaped = |from: &usize| !text[..*from].ends_with('\\');
    let inline = unclosed(text, "![", ")").filter(|from| text[*from..].contains("]("));
    let by_definition = unclosed(text, "]:", "\n").and(text.find("!["));
    [by_definition, inline].into_iter().flatten().find(is_unescaped)
}

fn unclosed(text: &str, start: &str, end: &str) -> Option<usize> {
    text.rfind(start).filter(|from| !text[*from..].contains(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_markup_is_not_live() {
        for (text, is_html, live) in [
            ("<p><img src=x onerror=go('zq9')></p>", true, true),
            ("<p><SCRIPT>go('zq9')</script></p>", true, true),
            ("See ![a](http://zq9.example/i)", false, true),
            ("<p>&lt;script&gt;go('zq9')&lt;/script&gt;</p>", true, false),
            ("<p>![a](http://zq9.example/i)</p>", true, false),
            ("![a][1]\n\n[1]: http://zq9.example/i", false, true),
            ("2 < 3 and zq9", false, false),
        ] {
            assert_eq!(live_markup(text, "zq9", is_html).is_some(), live, "{text}");
        }
    }
}
