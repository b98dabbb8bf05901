//! Appends nodes to a [`Module`] in the making.

use std::ops::Range;

use abatis_core::{Error, Result};

use super::{Kind, Language, Module, Node};
use crate::lines::Lines;

const MAX_DEPTH: usize = 1_000;

pub struct Builder {
    nodes: Vec<Node>,
    names: String,
    /// The nodes whose children are being added, outermost first.
    open: Vec<u32>,
    too_deep: bool,
}

impl Builder {
    pub fn new() -> Self {
        let mut builder =
            Self { nodes: Vec::new(), names: String::new(), open: Vec::new(), too_deep: false };
        builder.open(Kind::Block, "", 0..0);
        builder
    }

    /// Adds a node whose children `fill` adds.
    pub fn add(
        &mut self,
        kind: Kind,
        name: &str,
        span: Range<usize>,
        fill: impl FnOnce(&mut Self),
    ) {
        self.open(kind, name, span);
        if !self.too_deep {
            fill(self);
        }
        self.close();
    }

    pub fn leaf(&mut self, kind: Kind, name: &str, span: Range<usize>) {
        self.add(kind, name, span, |_| {});
    }

    /// `local` stands for `original` of `module`, or for the whole module.
    pub fn import(
        &mut self,
        local: &str,
        module: &str,
        original: Option<&str>,
        span: Range<usize>,
    ) {
        self.add(Kind::Import, local, span.clone(), |b| {
            b.leaf(Kind::Text, module, span.clone());
            if let Some(original) = original {
                b.leaf(Kind::Name, original, span);
            }
        });
    }

    /// Adds a node that takes its name from its first child: a call or an assignment.
    pub fn add_named_by_first(
        &mut self,
        kind: Kind,
        span: Range<usize>,
        fill: impl FnOnce(&mut Self),
    ) {
        let id = self.nodes.len();
        self.add(kind, "", span, fill);
        if let Some(first) = self.nodes.get(id + 1)
            && matches!(first.kind, Kind::Name | Kind::Member | Kind::Call)
        {
            self.nodes[id].name = first.name.clone();
        }
    }

    pub fn open(&mut self, kind: Kind, name: &str, span: Range<usize>) {
        self.too_deep |= self.open.len() >= MAX_DEPTH;
        let (id, name_start) = (self.nodes.len() as u32, self.names.len() as u32);
        self.names.push_str(name);
        self.nodes.push(Node {
            kind,
            name: name_start..self.names.len() as u32,
            span: span.start as u32..span.end as u32,
            parent: self.open.last().copied().unwrap_or_default(),
            end: id + 1,
        });
        self.open.push(id);
    }

    pub fn close(&mut self) {
        if let Some(id) = self.open.pop() {
            self.nodes[id as usize].end = self.nodes.len() as u32;
        }
    }

    /// The kind of the node that the next one goes into.
    pub fn current(&self) -> Option<Kind> {
        self.open.last().map(|&id| self.nodes[id as usize].kind)
    }

    pub fn finish(mut self, file: &str, language: Language, text: &str) -> Result<Module> {
        if self.too_deep {
            return Err(Error::new(format!("nested more than {MAX_DEPTH} deep"), "flatten it"));
        }
        while !self.open.is_empty() {
            self.close();
        }
        let binds = [Kind::Assign, Kind::Function, Kind::Class, Kind::Param, Kind::Import];
        let ids = 0..self.nodes.len() as u32;
        let mut bindings: Vec<_> =
            ids.filter(|&id| binds.contains(&self.nodes[id as usize].kind)).collect();
        bindings.sort_by_key(|&id| {
            let name = &self.nodes[id as usize].name;
            &self.names[name.start as usize..name.end as usize]
        });
        self.names.shrink_to_fit();

        self.nodes.shrink_to_fit();
        Ok(Module {
            file: file.to_owned(),
            language,
            text: text.to_owned(),
            nodes: self.nodes,
            names: self.names,
            lines: Lines::of(text),
            bindings,
        })
    }
}
