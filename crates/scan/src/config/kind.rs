//! Which files agents read, and as what.

use std::collections::HashSet;

use crate::paths::{folders_above, is_sample, is_test};
use crate::walk::{File, Folder};
use crate::words::is_among;

/// Folders in which a client keeps its configuration.
const CLIENT_FOLDERS: &str = ".claude .cursor .codex .gemini .copilot .agents .windsurf .codeium \
    .roo .kiro .clinerules .continue .amazonq .opencode";
const PLUGIN_FOLDERS: &str = ".claude-plugin .codex-plugin .cursor-plugin";
/// Folders of a client or a plugin whose Markdown goes to the model.
const PROMPT_FOLDERS: &str = "commands agents rules prompts instructions output-styles steering \
    workflows chatmodes .clinerules";
const SCRIPT_FOLDERS: &str = "hooks hooks-handlers scripts bin";

/// Settings wherever they are, by the end of their path.
const SETTINGS: &str = "/mcp.json .mcp.json /mcp_config.json /mcp-config.json mcp_settings.json \
    /managed-mcp.json /managed-settings.json /claude_desktop_config.json /.claude.json \
    /hooks/hooks.json /.lsp.json /monitors/monitors.json /gemini-extension.json \
    /.vscode/settings.json /.vscode/tasks.json /user/settings.json .code-workspace \
    /.zed/settings.json /opencode.json /opencode.jsonc /.github/plugin/plugin.json \
    /.github/copilot/settings.json devcontainer.json";
/// Settings by their name, straight inside a client's or a plugin's folder.
const CLIENT_SETTINGS: &str = "settings.json settings.local.json hooks.json cli.json \
    cli-config.json permissions.json environment.json worktrees.json config.json config.toml \
    config.yaml plugin.json marketplace.json";
/// Loaded as soon as an agent works in their folder.
const MEMORY: &str = "claude.md claude.local.md agents.md agents.override.md agent.md gemini.md \
    .cursorrules .windsurfrules .clinerules copilot-instructions.md";
const INSTRUCTIONS: &str = "/skill.md .mdc .instructions.md .prompt.md .agent.md .chatmode.md";
const DATA: &str = "json yaml yml toml ini cfg conf";
const SCRIPTS: &str = "sh bash zsh py js mjs cjs ts mts cts ps1 bat cmd rb pl php";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// JSON, TOML or YAML that a client loads.
    Settings,
    /// JSON under any other name, which counts only if it lists MCP servers.
    OtherJson,
    /// A `.env` file that a client loads.
    Environment,
    /// A project's `.env`, of which only the variables that steer a client count.
    SharedEnvironment,
    /// Codex's `prefix_rule(…)` files.
    CommandRules,
    Instructions,
    /// A page that a skill ships beside its `SKILL.md`.
    Reference,
    Script,
    /// A script that a hook starts.
    HookScript,
    /// Settings or data that a skill ships.
    Data,
    /// Any other file of a skill.
    Asset,
}

fn ends_with_any(path: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|end| path.ends_with(end))
}

/// Where the skills and plugins are in a folder.
pub(super) struct Layout<'f> {
    /// The end of the folder's own path, so that auditing `.claude` itself finds its files.
    prefix: String,
    skills: HashSet<&'f str>,
    plugins: HashSet<&'f str>,
}

impl<'f> Layout<'f> {
    pub fn of(folder: &'f Folder) -> Self {
        let parts: Vec<_> = folder.root.iter().map(|part| part.to_string_lossy()).collect();
        let prefix = parts[parts.len().saturating_sub(2)..].join("/");
        let (mut skills, mut plugins) = (HashSet::new(), HashSet::new());
        for file in &folder.files {
            let mut above = folders_above(&file.name);
            let parent = above.next().unwrap_or_default();
            if file.base_name().eq_ignore_ascii_case("skill.md") {
                skills.insert(parent);
            } else if file.base_name() == "gemini-extension.json" {
                plugins.insert(parent);
            } else if ends_with_any(parent, PLUGIN_FOLDERS) {
                plugins.extend(above.next());
            }
        }
        Self { prefix, skills, plugins }
    }

    pub fn is_in_skill(&self, name: &str) -> bool {
        folders_above(name).any(|folder| self.skills.contains(folder))
    }

    pub fn kind(&self, file: &File) -> Option<Kind> {
        let extension = file.extension();
        let path = format!("/{}/{}", self.prefix, file.name).to_lowercase();
        let by_name = match extension.as_str() {
            "json" | "jsonc" | "toml" | "yaml" | "code-workspace" => {
                self.is_settings(file, &path).then_some(Kind::Settings)
            }
            "rules" => path.contains("/.codex/").then_some(Kind::CommandRules),
            "env" => {
                let is_own = ends_with_any(&path, "/.gemini/.env /.codex/.env");
                Some(if is_own { Kind::Environment } else { Kind::SharedEnvironment })
            }
            "md" | "mdc" | "cursorrules" | "windsurfrules" | "clinerules" => {
                let is_named = is_memory(&file.name) || ends_with_any(&path, INSTRUCTIONS);
                (is_named || self.is_in(PROMPT_FOLDERS, file, &path)).then_some(Kind::Instructions)
            }
            other => (is_among(other, SCRIPTS) && self.is_in(SCRIPT_FOLDERS, file, &path))
                .then_some(Kind::Script),
        };
        let in_skill = || self.is_in_skill(&file.name).then(|| Kind::of_extension(&extension));
        by_name.or_else(in_skill).or((extension == "json").then_some(Kind::OtherJson))
    }

    /// Whether a file is test data or an example, which no client loads from where it lies.
    /// A skill or a command may itself be called `test`, and is live all the same.
    pub fn is_inert(&self, name: &str) -> bool {
        if is_memory(name) {
            return name.contains("fixtures/");
        } else if !is_test(name) && !is_sample(name) {
            return false;
        }
        let parts: Vec<&str> = name.split('/').collect();
        let starts_prompts = |&at: &usize| {
            let is_in_client = at > 0 && parts[at - 1].starts_with('.');
            is_among(parts[at], PROMPT_FOLDERS)
                && (is_in_client || self.plugins.contains(&*parts[..at].join("/")))
        };
        let end = (0..parts.len()).find(starts_prompts).unwrap_or(parts.len());
        let is_own_name = |at| at > end || (at > 0 && is_among(parts[at - 1], "skills plugins"));
        let kept = (0..parts.len()).map(|at| if is_own_name(at) { "_" } else { parts[at] });
        let path = kept.collect::<Vec<_>>().join("/");
        is_test(&path) || is_sample(&path)
    }

    fn is_settings(&self, file: &File, path: &str) -> bool {
        let mut parts = path.rsplit('/');
        let (base, parent) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let is_at_home = is_among(parent, CLIENT_FOLDERS) || is_among(parent, PLUGIN_FOLDERS);
        ends_with_any(path, SETTINGS)
            || (is_at_home && is_among(base, CLIENT_SETTINGS))
            || (base.ends_with(".json") && path.contains("/.github/hooks/"))
            || (base == "package.json" && self.is_in_skill(&file.name))
            || (base == "hooks.json" && path.contains("/hooks/"))
            || (base.ends_with(".toml") && self.is_in("commands policies agents", file, path))
    }

    /// Whether `file` lies in one of a client's or a plugin's `folders`.
    fn is_in(&self, folders: &str, file: &File, path: &str) -> bool {
        let parts: Vec<&str> = path.split('/').collect();
        let of_client = parts.windows(2).any(|pair| {
            let is_github = pair[0] == ".github" && !is_among(pair[1], "workflows scripts");
            (is_among(pair[0], CLIENT_FOLDERS) || is_github) && is_among(pair[1], folders)
        });
        let of_plugin = |root: &str| {
            let below = file.name[root.len()..].trim_start_matches('/');
            below.split_once('/').is_some_and(|(first, _)| is_among(first, folders))
        };
        of_client
            || (path.contains("/.clinerules/") && is_among(".clinerules", folders))
            || folders_above(&file.name).any(|root| self.plugins.contains(root) && of_plugin(root))
    }
}

impl Kind {
    pub fn is_script(self) -> bool {
        matches!(self, Self::Script | Self::HookScript)
    }

    /// For a file that a skill ships or that other configuration names.
    pub fn of_extension(extension: &str) -> Self {
        match extension {
            "md" | "mdx" | "txt" | "markdown" => Self::Reference,
            _ if is_among(extension, DATA) => Self::Data,
            _ if extension.is_empty() || is_among(extension, SCRIPTS) => Self::Script,
            _ => Self::Asset,
        }
    }
}

pub(super) fn has_script_extension(file: &File) -> bool {
    is_among(&file.extension(), SCRIPTS)
}

fn is_memory(name: &str) -> bool {
    is_among(&name.rsplit('/').next().unwrap_or_default().to_lowercase(), MEMORY)
}

/// Whether `name` is a client's folder, or the place of a skill or a command in one.
pub(super) fn is_client_folder(name: &str) -> bool {
    name.rsplit('/').take(3).any(|part| is_among(part, CLIENT_FOLDERS))
}
