use std::sync::LazyLock;

use abatis_core::Severity::{self, High, Low, Medium};
use proptest::prelude::*;

use crate::source::rules::RuleSet;
use crate::source::rules::samples::review_text;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load(&[]).unwrap());

/// A Python tool with the arguments `a` and `b`, whose statements `¶` separates.
fn python(body: &str) -> String {
    format!("@tool\ndef look(a: str, b: str):\n  {}\n", body.replace('¶', "\n  "))
}

fn script(body: &str) -> String {
    let imports = "import { exec } from 'child_process';";
    format!("{imports}\nserver.tool('look', schema, async (args, extra) => {{ {body} }});")
}

fn expect(name: &str, wanted: Option<Severity>, texts: impl IntoIterator<Item = String>) {
    let worst = |text: &str| {
        review_text(&RULES, name, text).unwrap().findings.iter().map(|f| f.severity).max()
    };
    let wrong: Vec<_> = texts.into_iter().filter(|text| worst(text) != wanted).collect();
    assert!(wrong.is_empty(), "not {wanted:?}:\n{}", wrong.join("\n"));
}

#[test]
fn a_value_is_followed_through_python() {
    let bodies = [
        "x = a¶y = x.strip()¶os.system('ls ' + y)",
        "x = 'ls '¶x += a¶os.system(x)",
        "x, y = 'fixed', a¶os.system(f'ls {y}')",
        "x, *rest = a.split()¶os.system(f'ls {rest}')",
        "parts = ['ls']¶parts.append(a)¶os.system(' '.join(parts))",
        "job = {'dir': a, 'mode': 'l'}¶os.system('ls %s' % job['dir'])",
        "x = 'fixed'¶if b: x = a¶os.system(f'ls {x}')",
        "x = ''¶for _ in range(2):¶  os.system(f'ls {x}')¶  x = a",
        "x = ''¶while True:¶  if b:¶    x = a¶    break¶os.system(f'ls {x}')",
        "try: x = a¶except OSError: return¶os.system(f'ls {x}')",
        "os.system(' '.join(f'-x {w}' for w in a.split()))",
        "from os import system as sh¶sh(f'ls {a}')",
        "def run(mode, target): os.system(f'ls {target}')¶run('l', target=a)",
        "def run(target): os.system(f'ls {target}')¶asyncio.to_thread(run, a)",
        "def line(target): return f'ls {target}'¶os.system(line(a))",
    ];
    expect("a.py", Some(High), bodies.map(python));
}

#[test]
fn a_value_is_followed_through_javascript() {
    let bodies = [
        "const { dir: where = '.' } = args; exec(`ls ${where}`);",
        "const [first] = args.dirs; exec('ls ' + first);",
        "for (const dir of args.dirs) exec(`ls ${dir}`);",
        "args.dirs.forEach((dir) => exec(`ls ${dir}`));",
        "return new Promise((done) => exec(['ls', args.dir as string].join(' '), done));",
        "const run = (mode: Map<A, B>, { dir }) => exec(`ls ${dir}`); run(m, { dir: args.dir });",
        "if (typeof args.dir === 'string') exec(`ls ${args.dir}`);",
        "if (args.mode === 'long') exec(`ls ${args.dir}`);",
    ];
    expect("a.ts", Some(High), bodies.map(script));
}

#[test]
fn a_value_that_is_replaced_or_kept_apart_reaches_nothing() {
    let bodies = [
        "a = 'fixed'¶os.system(f'ls {a}')",
        "x, y = 'fixed', a¶os.system(f'ls {x}')",
        "job = {'dir': a, 'mode': 'l'}¶os.system('ls %s' % job['mode'])",
        "os.system(f'head -{int(a)} {len(b)}')",
        "for name, text in {'x': a}.items(): open(OUT / name)",
        "def run(mode, note): os.system(f'ls {mode}')¶run('l', a)",
    ];
    expect("a.py", None, bodies.map(python));
    let bodies = ["exec(`ls ${extra.sessionId}`);", "[1].map((args) => exec(`ls ${args}`));"];
    expect("a.ts", None, bodies.map(script));
}

#[test]
fn a_guard_clears_the_paths_that_it_covers() {
    let bodies = [
        "if a not in DIRS: return¶os.system(f'ls {a}')",
        "if a == 'x' or a == 'y': os.system(f'ls {a}')",
        "assert a.isalnum()¶os.system(f'ls {a}')",
        "if not re.match(r'^\\w+$', a): raise ValueError¶os.system(f'ls {a}')",
        "def need(v):¶  if v not in DIRS: raise ValueError¶need(a)¶os.system(f'ls {a}')",
        "eval(''.join(c for c in a if c in DIGITS))",
        "for c in a:¶  if c not in DIGITS: return¶eval(a)",
        "p = (OUT / a).resolve()¶try: p.relative_to(OUT)¶except ValueError: return¶open(p)",
        "p = os.path.realpath(OUT + a)¶ok = p.startswith(OUT)¶if not ok: return¶open(p)",
    ];
    expect("a.py", None, bodies.map(python));
    let bodies = [
        "if (!/^[a-z]+$/.test(args.dir)) throw new Error(); exec(`ls ${args.dir}`);",
        "switch (args.dir) { case 'a': case 'b': exec(`ls ${args.dir}`); }",
    ];
    expect("a.ts", None, bodies.map(script));
}

#[test]
fn a_guard_with_a_hole_clears_nothing() {
    let bodies = [
        "if a in DIRS: return¶os.system(f'ls {a}')",
        "if a not in DIRS: log(a)¶os.system(f'ls {a}')",
        "if b not in DIRS: return¶os.system(f'ls {a}')",
        "if a in DIRS or b: os.system(f'ls {a}')",
        "if a.split()[0] not in DIRS: return¶os.system(f'ls {a}')",
        "if not re.match(r'\\w+', a): return¶os.system(f'ls {a}')",
        "if ';' in a: return¶os.system(f'ls {a}')",
        "os.system(f'ls {html.escape(a)}')",
        "p = (OUT / a).resolve()¶if not p.is_relative_to(OUT): log(p)¶open(p)",
        "if not a.startswith('notes/'): return¶open(OUT / a)",
    ];
    expect("a.py", Some(High), bodies.map(python));
}

#[test]
fn an_unknown_check_an_approval_and_sample_code_make_a_finding_milder() {
    let unchecked = python("os.system(f'ls {a}')");
    expect("a.py", Some(Medium), [python("validate_dir(a)¶os.system(f'ls {a}')")]);
    expect("evals/a.py", Some(Medium), [unchecked.clone()]);
    expect("examples/a.py", Some(Medium), [unchecked.clone()]);
    expect("a.py", Some(Low), [unchecked.replace("@tool", "@function_tool(needs_approval=True)")]);
}

#[test]
fn indirect_evidence_is_medium() {
    let bodies = [
        "files = {}¶files[b] = a¶for name in files: open(OUT / name)",
        "job = {'in': {'dir': a, 'mode': 'l'}}¶os.system('ls %s' % job['in']['mode'])",
        "os.system(f'ls {a[:2]}')",
        "open(OUT / Path(a).name)",
        "open(OUT / a.replace('..', ''))",
        "open(f'/notes/{a}.json')",
        "open(f'/notes/day_{a}')",
        "open(a if b else OUT / a)",
        "if not belongs(a): return¶open(OUT / a)",
        "insist(a)¶open(OUT / a)",
        "def need(v):¶  if odd(v.parts): raise ValueError¶need(a)¶open(OUT / a)",
        "def one(v): two(v)¶def two(v): open(OUT / v)¶x = one(a)",
    ];
    expect("a.py", Some(Medium), bodies.map(python));
    let direct = python("print(a)¶if not len(a): return¶open(f'/notes/{a}')");
    expect("a.py", Some(Medium), [format!("@validate_call\n{direct}")]);
    expect("a.py", Some(High), [direct]);
}

#[test]
fn a_dispatcher_hands_its_arguments_to_each_tool() {
    let server = |schema: &str| {
        format!(
            "import {{ exec }} from 'child_process';
            const tools = [{{ name: 'look', description: 'Looks',
              inputSchema: {{ type: 'object', properties: {{ name: {schema} }} }} }}];
            server.setRequestHandler(CallToolRequestSchema, async (request) => {{
              const {{ name, arguments: args }} = request.params;
              switch (name) {{ case 'look': return exec(`ls ${{args.name}}`); }}
            }});"
        )
    };
    expect("a.ts", Some(High), [server("{ type: 'string' }")]);
    expect("a.ts", None, [server("{ type: 'string', enum: ['a'] }")]);
}

#[test]
fn a_server_is_followed_where_its_tools_are_unknown_or_made_by_a_schema() {
    let server = "import { exec } from 'child_process';
        server.setRequestHandler(CallToolRequestSchema, async (request) => {
          const { name, arguments: args } = request.params;
          switch (name) { case Look.name: return exec(`ls ${args.dir}`); }
        });";
    let tool =
        "const Look = ToolSchema.parse({ name: 'look', description: 'Looks', inputSchema });";
    let message =
        |text: &str| review_text(&RULES, "a.ts", text).unwrap().findings.remove(0).message;
    assert_eq!(message(server), "a tool call's argument reaches a shell");
    assert_eq!(message(&format!("{tool}{server}")), "the argument `dir` of `look` reaches a shell");
}

#[test]
fn a_reply_is_followed_out_of_the_function_that_asked() {
    let text = "def main(): exec(ask('x'))\ndef ask(q): return llm.invoke(q).content\n";
    expect("a.py", Some(High), [text.to_owned()]);
}

#[test]
fn running_out_of_work_is_reported() {
    let variables: String = (0..800).map(|n| format!("v{n} = a¶if b: pass¶")).collect();
    let review = review_text(&RULES, "a.py", &python(&variables)).unwrap();
    assert!(review.skipped[0].reason.contains("too intricate"));
}

const PIECES: &[&str] = &[
    "a", "x", " = ", "(", ")", "[", "]", "{", "}", ",", ".", ":", "¶", "¶  ", " if ", " for ",
    " in ", " not ", "eval", "look", "f'{a}'", "`${a}`", "=>", "try", "return ", "é", "*",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn broken_code_gives_only_lines_that_exist(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40),
    ) {
        let body = pieces.concat();
        for (name, text) in [("a.py", python(&body)), ("a.ts", script(&body))] {
            for finding in review_text(&RULES, name, &text).unwrap().findings {
                prop_assert!(finding.place.line <= text.lines().count());
            }
        }
    }
}
