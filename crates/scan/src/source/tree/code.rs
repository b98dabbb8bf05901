//! The steps through a syntax tree that are the same in every language.

use ast_grep_language::SupportLang;

use super::builder::Builder;
use super::{Kind, python, script};
use crate::source::syntax::{Node, code_children};

impl Builder {
    pub fn children(&mut self, node: &Node) {
        code_children(node).for_each(|child| self.item(&child));
    }

    pub fn field(&mut self, node: &Node, name: &str) {
        if let Some(child) = node.field(name) {
            self.item(&child);
        }
    }

    /// A key, an annotation or a default is kept only as text, unless it may hold a call, which runs.
    pub fn aside(&mut self, node: &Node, name: &str) {
        if let Some(part) = node.field(name).filter(|part| part.text().contains('(')) {
            self.add(Kind::Aside, "", part.range(), |b| b.item(&part));
        }
    }

    fn item(&mut self, node: &Node) {
        if *node.lang() == SupportLang::Python {
            python::item(self, node)
        } else {
            script::item(self, node)
        }
    }
}
