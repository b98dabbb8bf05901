use proptest::prelude::*;

use super::*;

fn module(name: &str, text: &str) -> Result<Module> {
    let file = File::named(name);
    Module::read(&file, Language::of(&file).unwrap(), text)
}

fn shape(item: Item) -> String {
    let children: Vec<_> = item.children().map(shape).collect();
    format!("{:?}:{}({})", item.kind(), item.name(), children.join(" "))
}

#[test]
fn the_same_program_has_the_same_shape_in_both_languages() {
    let python = "def f(a):\n  if not a.b('x'):\n    return None\n  elif a == 1:\n    c = (await g({'k': [True]}))\n";
    let script = "function f(a) { if (!a.b('x')) { return null } else if (a === 1) { const c = await g({k: [true]}) as T } }";
    let (python, script) = (module("a.py", python).unwrap(), module("a.ts", script).unwrap());
    assert_eq!(shape(python.root()), shape(script.root()));
}

#[test]
fn a_string_has_its_value_and_the_span_of_its_literal() {
    let cases = [
        ("a.py", "k = ", r#""é\n\x41\d""#, "\n", "é\nA\\d"),
        ("a.py", "k = ", r"r'a\n'", "\n", r"a\n"),
        ("a.js", "k = ", r"`\ud83d\ude00\u{41}\``", "\n", "😀A`"),
        ("a.json", "{\"é\": ", r#""a\nb""#, "}", "a\nb"),
        ("a.yaml", "é: ", "|- # note\n  a\n  b", "\n\nn: true\n", "a\nb"),
        ("a.yaml", "é:\n  ", "'it''s'", "\n", "it's"),
        ("a.toml", "k = ", "\"\"\"\na\"\"\"", "\n", "a"),
        (".env", "export K=", "\"a\nb\\n\"", " # note\n", "a\nb\n"),
        (".env", "K = ", "a b", " # note\n", "a b"),
    ];
    for (name, before, literal, after, value) in cases {
        let module = module(name, &format!("{before}{literal}{after}")).unwrap();
        let text = module.root().all_of(Kind::Text).next().unwrap();
        assert_eq!((text.name(), text.source()), (value, literal), "{name}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let text = format!("a = {}{}", "[".repeat(50_000), "]".repeat(50_000));
    for name in ["a.py", "a.toml"] {
        assert!(crate::walk::with_workers(|| module(name, &text).is_err()), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_item_of_any_text_lies_inside_it(text in r#"([fkéu0-9 =:\n"'`\\{}$()\[\]|#,.-]|def |if |=>){0,40}"#) {
        for name in ["a.py", "a.ts", "a.yaml", "a.json", "a.toml", ".env"] {
            for item in module(name, &text).iter().flat_map(|module| module.root().all()) {
                prop_assert!(item.place().line >= 1 && item.span().end <= text.len());
            }
        }
    }
}
