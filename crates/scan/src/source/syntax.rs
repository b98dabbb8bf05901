//! Python, JavaScript and TypeScript as ast-grep syntax trees.

use std::borrow::Cow;

use abatis_core::{Error, Result};
use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::StrDoc;
use ast_grep_language::SupportLang;

use crate::lines::with_line_feeds;
use crate::walk::File;

pub type Node<'t> = ast_grep_core::Node<'t, StrDoc<SupportLang>>;

pub const MINIFIED: &str = "minified code";
/// Bundlers put most of their output in lines this long; people do not.
const MINIFIED_LINE_BYTES: usize = 1_000;
const MINIFIED_FILE_BYTES: usize = 20_000;

/// The grammar for `file`, if it is source code. JavaScript is read as TSX, which includes it.
pub fn language(file: &File) -> Option<SupportLang> {
    match file.extension().as_str() {
        "py" => Some(SupportLang::Python),
        _ if file.name.ends_with(".d.ts") => None,
        "ts" | "mts" | "cts" => Some(SupportLang::TypeScript),
        "js" | "mjs" | "cjs" | "jsx" | "tsx" => Some(SupportLang::Tsx),
        _ => None,
    }
}

/// One parsed file. Parsing is most of a scan's cost: test the text for a literal first.
pub struct Source<'f> {
    pub file: &'f File,
    pub tree: AstGrep<StrDoc<SupportLang>>,
}

impl<'f> Source<'f> {
    pub fn parse(file: &'f File, text: &str) -> Result<Self> {
        let language = language(file).ok_or_else(|| {
            Error::new("not Python, JavaScript or TypeScript", "name such a file")
        })?;
        let text = &*with_line_feeds(text);
        if is_minified(text) && language != SupportLang::Python {
            return Err(Error::new(MINIFIED, "review the source that it was built from"));
        }
        let tree = AstGrep::try_new(text, language).map_err(|e| Error::new(e, "correct it"))?;
        Ok(Self { file, tree })
    }

    pub fn is_python(&self) -> bool {
        *self.tree.lang() == SupportLang::Python
    }
}

/// A node's children, without punctuation and comments.
pub fn code_children<'n, 't>(node: &'n Node<'t>) -> impl Iterator<Item = Node<'t>> + use<'n, 't> {
    node.children().filter(|child| child.is_named() && (!child.is_extra() || child.is_error()))
}

/// The text of a node's field; empty if it has none.
pub fn field_text<'t>(node: &Node<'t>, field: &str) -> Cow<'t, str> {
    node.field(field).map(|child| child.text()).unwrap_or_default()
}

pub fn is_minified(text: &str) -> bool {
    // Counting statements tells a packed line from one that holds a picture or a long text.
    let is_packed = |line: &&str| {
        line.len() > MINIFIED_LINE_BYTES && line.matches([';', '(']).count() > line.len() / 200
    };
    text.len() > MINIFIED_FILE_BYTES
        && text.lines().filter(is_packed).map(str::len).sum::<usize>() > text.len() / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_parses_and_a_node_knows_its_line() {
        let cases = [
            ("a.py", "import os\nif x:\n    run(1)\n"),
            ("a.py", "# note\r\nif x: # note\r    run(1)\r"),
            ("a.TS", "let a = <T>b;\n\n    run(1)\n"),
            ("a.jsx", "let a = <b/>;\n\n    run(1)\n"),
        ];
        for (name, text) in cases {
            let file = File::named(name);
            let source = Source::parse(&file, text).unwrap();
            assert_eq!(source.tree.root().find("run($A)").unwrap().start_pos().line(), 2, "{name}");
        }
    }

    #[test]
    fn a_bundle_is_refused() {
        let parses = |text: String| Source::parse(&File::named("app.js"), &text).is_ok();
        assert!(!parses("a();".repeat(10_000)));
        assert!(!parses("a();".repeat(10_000) + &"\n// licence".repeat(1_000)));
        assert!(parses(format!("const logo = '{}';", "A".repeat(40_000))));
    }
}
