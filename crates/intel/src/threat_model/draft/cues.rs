//! Signs in the code of where input comes from, what is remembered and how tools sign in.

use std::sync::LazyLock;

use abatis_core::Place;
use abatis_scan::lines::{Lines, is_in_comment};
use abatis_scan::walk::File;
use regex::bytes::{Regex, RegexBuilder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    WebServer,
    ChatPlatform,
    Inbox,
    Upload,
    Retrieval,
    History,
    LongMemory,
    Key,
    Token,
    Sandbox,
    McpClient,
    ToolCalls,
    Commands,
    Gate,
    Guardrail,
    RateLimit,
    Sanitiser,
    SignIn,
}

#[rustfmt::skip]
const PATTERNS: [(Cue, &str); 18] = [
    (Cue::WebServer, r"\b(FastAPI|Flask|Starlette|Quart|express|[fF]astify|Hono|Elysia|createServer|ChatInterface)\(|export (async function|function|const) POST\b|\bst\.chat_input\(|@cl\.on_message|\bgr\.(Blocks|Interface)\(|@api_view\(|\b(Deno|Bun)\.serve\(|routeAgentRequest\(|\buvicorn\.run\("),
    (Cue::ChatPlatform, r#"(import|from|require\() ?["']?(slack_bolt|@slack/bolt|discord|telegram|telegraf|aiogram|grammy|twilio)\b"#),
    (Cue::Inbox, r"\bimaplib\.|\bImapFlow\(|\.messages(\(\))?\.list\(user|\busers\.messages\.list\(|\bemail_input\b"),
    (Cue::Upload, r#"\bUploadFile\b|\bmulter\(|\bfile_uploader\(|\brequest\.files\b|formData\.get\(["']file"#),
    (Cue::Retrieval, r"\.as_?[rR]etriever\(|\.similarity_?[sS]earch\w*\(|\b(VectorStoreIndex|RetrieveCommand|FileSearchTool|QdrantClient|Pinecone|PineconeStore|PGVector|LanceDb|Chroma|FAISS|chromadb|weaviate)[(.]|\bcosineDistance\(|\bknowledge_sources="),
    (Cue::History, r"\bcheckpointer ?[=:]|\b(MemorySaver|InMemorySaver|SQLiteSession|ConversationBufferMemory)\(|\.to_input_list\(|\b(chat|message|conversation)_history\b|\b(messages|history|input_items)\.(append|push)\(|\bconvertTo(Model|Core)Messages\(|\bThreadMetadata\b"),
    (Cue::LongMemory, r"(import|from) .?(mem0|langmem|zep_|letta)|\bstore\.a?put\(|\b(memory|enable_user_memories|enable_agentic_memory)=True|\b(save|store|add|upsert)_?[mM]emory\(|\bworkingMemory\b"),
    (Cue::Key, r#"(environ|getenv|\benv)(\.get)?[.(\[]["']?[A-Z0-9_]*(KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL|POSTGRES_URL)\b"#),
    (Cue::Token, r"\b(DefaultAzureCredential|ManagedIdentityCredential|assume_role|google\.auth\.default)\("),
    (Cue::Sandbox, r#"(import|from) ["']?(e2b|@e2b/|daytona|@daytonaio/|modal\b|@vercel/sandbox|@cloudflare/sandbox)"#),
    (Cue::McpClient, r"\b(MultiServerMCPClient|MCPServer(Stdio|Sse|StreamableHttp)|MCPToolset|McpToolset|MCPClient|stdio_client|sse_client|StdioClientTransport|\w*createMCPClient)\("),
    (Cue::ToolCalls, r#"\btool_calls\b|["']tool_use["']|\btoolCalls\b|\bfunction_calls?\b"#),
    (Cue::Commands, r"\bchild_process\b|\bsubprocess\.|\bos\.system\("),
    (Cue::Gate, r#"abatis["', ]+(gate|mcp["', ]+proxy)"#),
    (Cue::Guardrail, r"\binput_?[gG]uardrails ?[=:]|(import|from) (llm_guard|nemoguardrails|rebuff|llamafirewall)"),
    (Cue::RateLimit, r"(?i:rate_?limit(er)?)[(.:]|\bslowapi\b|\bLimiter\("),
    (Cue::Sanitiser, r"\bDOMPurify\.|\b(bleach|nh3)\.clean\(|\bsanitizeHtml\(|\brehypeSanitize\b"),
    (Cue::SignIn, r"\bawait auth\(\)|\bgetServerSession\(|@login_required|\bDepends\(get_current_"),
];
/// The model's own key is not a tool's.
const MODEL_KEYS: [&str; 6] = ["OPENAI", "ANTHROPIC", "GEMINI", "GROQ", "MISTRAL", "LANGSMITH"];

static COMPILED: LazyLock<[(Cue, Regex); 18]> = LazyLock::new(|| {
    let compile = |pattern| RegexBuilder::new(pattern).unicode(false).build();
    PATTERNS.map(|(cue, pattern)| (cue, compile(pattern).expect("a valid pattern")))
});

/// The first place of each cue in each file.
#[derive(Default)]
pub struct Cues(Vec<(Cue, Place)>);

impl Cues {
    pub fn of(file: &File, text: &str) -> Self {
        let first = |(cue, pattern): &(Cue, Regex)| {
            let found = pattern.find_iter(text.as_bytes()).find(|found| {
                let written = text.get(found.range()).unwrap_or_default();
                let is_model_key =
                    *cue == Cue::Key && MODEL_KEYS.iter().any(|key| written.contains(key));
                !is_model_key && !is_in_comment(text, found.start())
            })?;
            let line = Lines::of(text).at(found.start()) + 1;
            Some((*cue, Place::new(&file.name, line, "")))
        };
        Self(COMPILED.iter().filter_map(first).collect())
    }

    pub fn first(&self, cue: Cue) -> Option<&Place> {
        self.0.iter().find(|(own, _)| *own == cue).map(|(_, place)| place)
    }

    /// A sign in the file of some agent belongs to that agent. One elsewhere may serve them all.
    pub fn for_agent<'a>(
        &self,
        cue: Cue,
        file: &str,
        mut all: impl Iterator<Item = &'a str>,
    ) -> Option<&Place> {
        let is_claimed = all.any(|file| self.is_in(cue, file));
        let mut places = self.0.iter().filter(|(own, _)| *own == cue).map(|(_, place)| place);
        places.find(|place| !is_claimed || place.file == file)
    }

    pub fn is_in(&self, cue: Cue, file: &str) -> bool {
        self.0.iter().any(|(own, place)| *own == cue && place.file == file)
    }
}

impl FromIterator<Self> for Cues {
    fn from_iter<I: IntoIterator<Item = Self>>(files: I) -> Self {
        Self(files.into_iter().flat_map(|cues| cues.0).collect())
    }
}
