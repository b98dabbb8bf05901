//! Whether a program that is fetched in order to run is named by an exact version.

use crate::pattern::Pattern;
use crate::words::is_among;

const REGISTRY_OPTIONS: &str = "--registry --index --index-url --extra-index-url --default-index";
/// Options of the package runners that take the next word as their value.
const RUNNER_VALUES: &str = "--python --with --cache --directory --project --env-file -c --call \
    --config --constraints --python-preference";
const PACKAGE_OPTIONS: &str = "--package --from --spec";
/// Options of `docker run` that take no value.
const CONTAINER_FLAGS: &str = "--rm --interactive --tty --init --privileged --read-only --detach \
    --quiet --publish-all --no-healthcheck";

/// `name@1.2.3`, `name==1.2`, or a commit.
static EXACT: Pattern = Pattern::new(
    r"(.@v?\d+\.\d+\.\d+([-+.][\w.+-]+)?(/.*)? | ===?\d[\w.+!-]* | [@\#][0-9a-f]{7,40}(\#.*)?)$",
);
static VERSION_TAG: Pattern = Pattern::new(r"@sha256:|:[^/:]*\d[^/:]*$");

pub fn is_registry_option(word: &str) -> bool {
    is_among(word, REGISTRY_OPTIONS)
}

/// The package or image that `program` would fetch, if its version is left open.
pub fn unpinned<'a>(program: &str, arguments: &'a [String]) -> Option<&'a str> {
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let program = program.to_ascii_lowercase();
    let program = program.trim_end_matches(".cmd").trim_end_matches(".exe");
    let name = match (program, words.as_slice()) {
        ("cmd", ["/c" | "/C", inner, ..]) => return unpinned(inner, &arguments[2..]),
        ("docker" | "podman", ["run", rest @ ..] | ["container", "run", rest @ ..]) => {
            return image(rest).filter(|name| !VERSION_TAG.is_in(name) && !name.contains('$'));
        }
        ("npx" | "bunx" | "pnpx", rest)
        | ("pnpm" | "yarn", ["dlx", rest @ ..])
        | ("npm" | "bun", ["exec" | "x", rest @ ..]) => package(rest, "-p")?,
        ("uvx", rest) | ("uv", ["tool", "run", rest @ ..]) | ("pipx", ["run", rest @ ..]) => {
            package(rest, "")?
        }
        ("uv", ["run", rest @ ..]) => {
            let added = rest.windows(2).filter(|pair| pair[0] == "--with").map(|pair| pair[1]);
            added.min_by_key(|name| EXACT.is_in(name))?
        }
        ("deno" | "go", ["run", rest @ ..]) => rest
            .iter()
            .copied()
            .find(|word| !word.starts_with('-'))
            .filter(|w| w.contains([':', '@']))?,
        _ => return None,
    };
    let is_local =
        name.starts_with(['.', '/', '~']) || name.starts_with("file:") || name.contains('$');
    (!is_local && !EXACT.is_in(name)).then_some(name)
}

fn package<'a>(words: &[&'a str], short_package_option: &str) -> Option<&'a str> {
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let (option, value) = word.split_once('=').map_or((word, None), |(o, v)| (o, Some(v)));
        if !word.starts_with('-') {
            return Some(word);
        } else if is_among(option, "--no-install --no --offline") {
            return None;
        } else if is_among(option, PACKAGE_OPTIONS) || option == short_package_option {
            return value.or_else(|| words.next());
        } else if is_among(word, RUNNER_VALUES) || is_registry_option(word) || word == "-p" {
            words.next();
        }
    }
    None
}

fn image<'a>(words: &[&'a str]) -> Option<&'a str> {
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let Some(letters) = word.strip_prefix('-') else { return Some(word) };
        let stands_alone = word.contains('=')
            || is_among(word, CONTAINER_FLAGS)
            || letters.chars().all(|letter| "itdqP".contains(letter));
        if !stands_alone {
            words.next();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_version_counts_as_pinned() {
        for (command, open) in [
            ("npx -y @a/b", Some("@a/b")),
            ("npx -y b@^1.2.0", Some("b@^1.2.0")),
            ("npx -y b@1", Some("b@1")),
            ("npx -y @a/b@1.2.0-rc.1 --port 1", None),
            ("npx -p b@1.0.0 other", None),
            ("npx --no-install b", None),
            ("cmd /c npx -y b", Some("b")),
            ("uvx -p 3.12 b>=1", Some("b>=1")),
            ("uvx --from b[cli]==1.0 other", None),
            ("uvx --from git+https://h/r@main b", Some("git+https://h/r@main")),
            ("uvx --from git+https://h/r@0123abc b", None),
            ("docker run -it --rm -e A h:5000/b", Some("h:5000/b")),
            ("docker run -v a:/b b:latest", Some("b:latest")),
            ("docker run --network none b:1.2", None),
            ("go run ./cmd/b", None),
        ] {
            let words: Vec<String> = command.split(' ').map(str::to_owned).collect();
            assert_eq!(unpinned(&words[0], &words[1..]), open, "{command}");
        }
    }
}
