use super::*;

fn names(folder: &Folder) -> Vec<&str> {
    folder.files.iter().map(|file| file.name.as_str()).collect()
}

fn skipped(folder: &Folder) -> Vec<(&str, bool)> {
    folder.skipped.iter().map(|skip| (skip.file.as_str(), skip.routine)).collect()
}

#[test]
fn hidden_and_ignored_files_are_listed_but_generated_ones_are_not() {
    let root = scratch(&[
        (".gitignore", ".env\n.claude/\n"),
        (".env", ""),
        (".claude/skills/build/SKILL.md", ""),
        (".abatis/run.json", ""),
        ("package.json", ""),
        ("dist/app.js", ""),
        ("node_modules/x/index.js", ""),
        (".venv/pyvenv.cfg", ""),
        ("py311/pyvenv.cfg", ""),
        ("py311/lib/os.py", ""),
    ]);
    let folder = Folder::open(root.path()).unwrap();
    assert_eq!(
        names(&folder),
        [".claude/skills/build/SKILL.md", ".env", ".gitignore", "package.json", "py311/pyvenv.cfg"]
    );
    assert_eq!(
        skipped(&folder),
        [(".venv", true), ("dist", true), ("node_modules", true), ("py311/lib", true)]
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_folder() {
    let root = scratch(&[("outside/key", ""), ("app/conf/settings.json", "")]);
    let app = root.path().join("app");
    let links = [("conf", ".claude"), ("../outside", "away"), ("gone", "broken"), (".", "up")];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, app.join(link)).unwrap();
    }
    let folder = Folder::open(&app).unwrap();
    assert_eq!(names(&folder), [".claude/settings.json", "conf/settings.json"]);
    assert!(folder.files[0].linked && !folder.files[1].linked);
    assert_eq!(skipped(&folder), [("away", false), ("broken", false), ("up", true)]);
}

#[test]
fn a_file_that_cannot_be_read_is_reported_with_the_cause() {
    let large = "a".repeat(MAX_FILE_BYTES as usize + 1);
    let root = scratch(&[("a.md", "fine"), ("b.md", &large), ("c.md", "\0"), ("d.png", "\0")]);
    let folder = Folder::open(root.path()).unwrap();
    let scan = folder.scan(|file| file.extension() == "md", |_, text| Ok(text.len()));
    assert_eq!(scan.results, [4]);
    let reasons: Vec<_> = scan.skipped.iter().map(|skip| skip.reason.as_str()).collect();
    assert_eq!(reasons, ["larger than the limit of 2 MB", "not UTF-8 text"]);
}

#[test]
fn a_single_file_is_a_folder_of_one() {
    let root = scratch(&[("a.py", ""), ("b.py", "")]);
    assert_eq!(names(&Folder::open(&root.path().join("b.py")).unwrap()), ["b.py"]);
    assert!(Folder::open(&root.path().join("c.py")).is_err());
}
