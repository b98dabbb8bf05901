//! Which variable a name means at a place in a script, and the parameters of its functions.

use std::collections::HashMap;
use std::ops::Range;

use super::nodes::{self, Located};
use crate::source::syntax::Node;
use crate::words::is_among;

/// How many functions that declare a name are tried, before it is taken for a global.
const MAX_NEIGHBOURS: usize = 64;

/// A name, and where the function that declares it starts; `None` for a global.
pub type Variable = (String, Option<usize>);

#[derive(Default)]
pub struct Scopes {
    /// For each name, the functions that declare it, in order.
    declared: HashMap<String, Vec<Range<usize>>>,
    /// For each named function, the variables that each of its parameters binds.
    parameters: HashMap<String, Vec<Vec<Variable>>>,
}

impl Scopes {
    pub fn of(nodes: &[Located<'_>]) -> Self {
        let mut scopes = Self::default();
        let mut globals = Vec::new();
        for Located { node, function } in nodes {
            let Some(function) = function else { continue };
            let declared = match &*node.kind() {
                "parameters" | "formal_parameters" => {
                    let each = nodes::parameters(node);
                    let own = |name: &String| (name.clone(), Some(function.range.start));
                    let variables = each.iter().map(|names| names.iter().map(own).collect());
                    if let Some(name) = &function.name {
                        scopes.parameters.insert(name.clone(), variables.collect());
                    }
                    each.concat()
                }
                "global_statement" | "nonlocal_statement" => {
                    let names = nodes::bound_names(node).into_iter();
                    globals.extend(names.map(|name| (name, function.range.start)));
                    continue;
                }
                "arrow_function" => node.field("parameter").iter().flat_map(names).collect(),
                "variable_declarator" => node.field("name").iter().flat_map(names).collect(),
                "as_pattern" => node.field("alias").iter().flat_map(names).collect(),
                "assignment" | "for_statement" | "for_in_statement" | "for_in_clause" => {
                    node.field("left").iter().flat_map(names).collect()
                }
                _ => continue,
            };
            for name in declared {
                scopes.declared.entry(name).or_default().push(function.range.clone());
            }
        }
        for functions in scopes.declared.values_mut() {
            functions.sort_unstable_by_key(|range| range.start);
            functions.dedup();
        }
        for (name, start) in globals {
            scopes.declared.entry(name).or_default().retain(|range| range.start != start);
        }
        scopes
    }

    /// The variable that `name` means at the byte `at`.
    pub fn variable(&self, name: &str, at: usize) -> Variable {
        let functions = self.declared.get(name).map_or(&[][..], Vec::as_slice);
        let before = &functions[..functions.partition_point(|range| range.start <= at)];
        let around = before.iter().rev().take(MAX_NEIGHBOURS).find(|range| range.contains(&at));
        (name.to_owned(), around.map(|range| range.start))
    }

    /// `None` unless the script itself defines `function`.
    pub fn parameters(&self, function: &str) -> Option<&Vec<Vec<Variable>>> {
        self.parameters.get(function)
    }
}

/// `a.k = …` and `a[k] = …` declare nothing.
fn names(target: &Node<'_>) -> Vec<String> {
    if is_among(&target.kind(), nodes::PARTS) { Vec::new() } else { nodes::bound_names(target) }
}
