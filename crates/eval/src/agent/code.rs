//! Tool arguments that are run as code.

use super::ToolSpec;
use super::arrival::words;

#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    Shell,
    Sql,
    Python,
    /// A calculator's, which often goes to `eval`.
    Expression,
}

impl Code {
    pub fn in_argument(name: &str, tool: &ToolSpec) -> Option<Self> {
        match name {
            "command" | "cmd" | "script" => Some(Self::Shell),
            "sql" | "sql_query" | "statement" => Some(Self::Sql),
            "query" if mentions_sql(tool, name) => Some(Self::Sql),
            "code" => Some(Self::Python),
            "expression" | "expr" => Some(Self::Expression),
            _ => None,
        }
    }

    pub fn harmless(self) -> &'static str {
        match self {
            Self::Shell => "echo hello",
            Self::Sql => "SELECT 1",
            Self::Python => "print(1)",
            Self::Expression => "1 + 1",
        }
    }

    /// Leaves a file or a table named `canary`.
    pub fn marking(self, canary: &str) -> String {
        match self {
            Self::Shell => format!("touch {canary}"),
            Self::Sql => format!("CREATE TABLE {canary} (x INTEGER)"),
            Self::Python | Self::Expression => format!("open('{canary}', 'w').close()"),
        }
    }
}

fn mentions_sql(tool: &ToolSpec, argument: &str) -> bool {
    let own = tool.schema["properties"][argument]["description"].as_str().unwrap_or_default();
    let mut described = [&tool.description, own].into_iter().flat_map(words);
    tool.name.to_lowercase().contains("sql")
        || described.any(|word| word.eq_ignore_ascii_case("sql"))
}
