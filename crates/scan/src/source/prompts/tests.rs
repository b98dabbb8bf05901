use super::*;
use crate::walk::scratch;

fn prompts(files: &[(&str, &str)]) -> Vec<Prompt> {
    find(scratch(files).path()).unwrap().prompts
}

fn texts(files: &[(&str, &str)]) -> Vec<String> {
    prompts(files).into_iter().map(|prompt| prompt.text).collect()
}

#[test]
fn each_way_of_writing_a_prompt_gives_its_value() {
    let cases = [
        ("a.py", "SYSTEM_PROMPT = ('Be '\n  'brief.\\n')", "Be brief.\n"),
        (
            "a.py",
            "WHO = 'Acme'\nsys_msg = f'Serve {WHO} for {user.name!r} {{x}}'",
            "Serve Acme for {user.name!r} {x}",
        ),
        (
            "a.py",
            "Agent(instructions=dedent('''\\\n    Be brief.\n      Always.\n    ''').strip())",
            "Be brief.\n  Always.",
        ),
        (
            "a.py",
            "P = 'Help {name} now'\nm = [{'role': 'system', 'content': P.format(name=n)}]",
            "Help {name} now",
        ),
        (
            "a.py",
            "t = from_messages([('system', 'Be brief.'), ('human', 'You are a cat, reply')])",
            "Be brief.",
        ),
        ("a.py", "m = SystemMessage(content='Greet them: ' + name)", "Greet them: {name}"),
        (
            "a.py",
            "@agent.system_prompt\ndef rules():\n    return '\\n'.join(['Be brief.', 'Ok'])",
            "Be brief.\nOk",
        ),
        ("a.py", "system_prompt = os.getenv('P', 'Be brief.')", "Be brief."),
        (
            "a.py",
            "A = 'You are a clerk. Never lie.'\nSYSTEM_PROMPT = A + ' Be brief.'",
            "You are a clerk. Never lie. Be brief.",
        ),
        (
            "a.ts",
            "streamText({ system: `Help ${user.name} today`, prompt: 'You are a cat' })",
            "Help ${user.name} today",
        ),
        ("a.js", "const systemPrompt = ['Be brief.', 'Ok'].join(' ')", "Be brief. Ok"),
        ("a.yaml", "bot:\n  system_prompt: >\n    Be\n    brief.\n", "Be brief.\n"),
        ("a.json", r#"{"messages": [{"role": "developer", "content": "Be brief."}]}"#, "Be brief."),
        ("a.toml", "[bot]\nsystem-prompt = 'Be brief.'", "Be brief."),
        (".env", "SYSTEM_PROMPT=\"Be\\nbrief.\"", "Be\nbrief."),
        ("prompts/clerk.md", "---\ntitle: x\n---\nYou are a clerk.", "You are a clerk."),
        ("prompt.txt", "Sois bref et poli.", "Sois bref et poli."),
    ];
    for (name, source, text) in cases {
        assert_eq!(texts(&[(name, source)]), [text], "{source}");
    }
}

#[test]
fn look_alikes_are_not_prompts() {
    let cases = [
        ("README.md", "You are a helpful assistant. Always answer the user."),
        ("PROMPT_CHECK.md", "You are a helpful assistant. Always answer the user."),
        ("prompts/user_prompt.txt", "You are a cat. Always answer."),
        ("docs/system-prompts.md", "# System prompts\nSee [this](x). You must always read it."),
        (
            "a.py",
            "prompt = 'Enter your name: '\nname = input(prompt)\nPS1_PROMPT = 'root at host $ '",
        ),
        ("a.py", "p = 'You are a poet. Answer in rhyme.'\nm = {'role': 'user', 'content': p}"),
        (
            "a.py",
            "def f():\n    '''You are a helpful assistant.'''\n    print('You are a winner, answer now')",
        ),
        (
            "a.py",
            "SYSTEM_PROMPT_PATH = 'my prompts/a b.txt'\nsystem_prompt = open('prompt.txt').read()",
        ),
        ("a.json", r#"{"dish": "soup", "instructions": "Boil the water and add salt."}"#),
        ("a.tsx", "const a = <Box placeholder='You are a helpful assistant.' />"),
        ("tests/test_a.py", "SYSTEM_PROMPT = 'Be brief.'"),
    ];
    for (name, source) in cases {
        assert_eq!(texts(&[(name, source)]), [""; 0], "{name}: {source}");
    }
}

#[test]
fn an_imported_prompt_is_found_where_it_is_written_with_the_model_of_its_call() {
    let source = "# text\nTRIAGE = 'Sort the mail.'\n";
    let agent = "from .texts import TRIAGE\nother = dict(model='gpt-4o')\n\
                 Agent('x', model='anthropic:claude-sonnet-4-5', system_prompt=TRIAGE)";
    let env = "OPENAI_API_KEY=a\nANTHROPIC_API_KEY=b\n";
    let found = prompts(&[("app/texts.py", source), ("app/agent.py", agent), (".env", env)]);
    let [prompt] = &found[..] else { panic!("{found:?}") };
    assert_eq!((&*prompt.file, prompt.line, &*prompt.name), ("app/texts.py", 2, "TRIAGE"));
    assert_eq!((&source[prompt.span.clone()], prompt.kind), ("'Sort the mail.'", Literal::Python));
    assert_eq!(setting(prompt), ["anthropic", "claude-sonnet-4-5", "ANTHROPIC_API_KEY"]);
}

fn setting(prompt: &Prompt) -> [&str; 3] {
    [&prompt.provider, &prompt.model, &prompt.key_variable]
        .map(|part| part.as_deref().unwrap_or(""))
}

#[test]
fn the_model_and_key_come_from_the_nearest_file_that_names_them() {
    let cases = [
        (
            "app.py",
            "c = OpenAI(api_key=os.environ['BOT_KEY'])\nc.create(model='gpt-4o-mini')",
            ["openai", "gpt-4o-mini", "BOT_KEY"],
        ),
        (
            ".env",
            "# MODEL=gpt-4\nTAVILY_API_KEY=a\nLLM_MODEL=gemini-2.5-pro\nGEMINI_API_KEY=b",
            ["gemini", "gemini-2.5-pro", "GEMINI_API_KEY"],
        ),
        (
            "app.ts",
            "new OpenAI({ baseURL: 'https://openrouter.ai/api/v1' }); f({ model: 'openai/gpt-4o' })",
            ["openrouter", "openai/gpt-4o", ""],
        ),
        (
            "config.yaml",
            "embedding_model: text-embedding-3-small\nmodel: ollama/llama3.2:3b\n",
            ["ollama", "llama3.2:3b", ""],
        ),
    ];
    for (name, source, expected) in cases {
        let root = scratch(&[("prompt.txt", "Be brief."), (name, source)]);
        for path in [root.path(), &root.path().join("prompt.txt")] {
            let found = find(path).unwrap().prompts;
            assert_eq!(found.iter().map(setting).collect::<Vec<_>>(), [expected], "{source}");
        }
    }
}

#[test]
fn a_named_file_is_taken_as_it_is_or_refused_by_name() {
    let root =
        scratch(&[("notes.txt", "Hi"), ("blank.txt", " \n"), ("bad.yaml", "system_prompt: [")]);
    assert_eq!(find(&root.path().join("notes.txt")).unwrap().prompts[0].text, "Hi");
    assert!(find(&root.path().join("blank.txt")).unwrap().prompts.is_empty());
    let error = find(&root.path().join("bad.yaml")).unwrap_err().to_string();
    assert!(error.contains("bad.yaml: not valid YAML at line"), "{error}");
}

#[test]
fn constants_that_double_or_refer_to_each_other_end() {
    let doubling: String = (1..60).map(|n| format!("A{n} = A{0} + A{0}\n", n - 1)).collect();
    let source = format!(
        "A0 = 'Be brief. '\n{doubling}SYSTEM_PROMPT = 'Be kind. ' + A59\nB = C\nC = B\nsys_msg = B"
    );
    assert_eq!(texts(&[("a.py", &source)]).len(), 1);
}

#[test]
fn a_chat_window_s_notices_are_not_prompts() {
    let code = "addMessage({role: 'system', content: 'Login was cancelled.'});
        messages.push({role: 'system', content: `Switched to ${model} just now.`});
        messages.push({role: 'system', content: 'Translate into French.'});";
    assert_eq!(texts(&[("chat.ts", code)]), ["Translate into French."]);
}

#[test]
fn a_prompt_is_extended_at_its_end_however_its_file_was_saved() {
    let source =
        format!("{}SYSTEM_PROMPT = \"\"\"Be brief.\nBe kind.\"\"\"\n", "# note\n".repeat(30));
    for (name, text) in [("a.py", source.as_str()), ("prompt.txt", "Be brief.\n\n\n\nBe kind.\n")] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let root = scratch(&[(name, &saved)]);
        let file = root.path().join(name);
        let edited = extended(&file, &find(&file).unwrap().prompts[0], "Never lie.").unwrap();
        assert_eq!(edited, saved.replace("kind.", "kind.\r\n\r\nNever lie."));
    }
}
