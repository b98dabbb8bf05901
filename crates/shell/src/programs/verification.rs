//! Options and variables that switch certificate or host key checks off, known by their words.

use super::call::Call;
use super::table::Verb;
use crate::text::listed;

pub(super) const MAX_SETTING: usize = 120;

// Each list is matched against a name in lower case, with only its letters and digits.
const SUBJECTS: &str =
    "*ssl* *tls* *cert* *https* *x509* *hostkey* *verifyhost* *verifypeer* *connectionverif*";
const CHECKS: &str = "*verif* *validat* *check* *strict* *errors";
const NEGATIONS: &str =
    "*skip* *disable* *ignore* *without* *bypass* *dont* *nossl* *notls* *nocert*
    *noverif* *nocheck* *novalid* *nostrict* *nohost*";
/// Names that say it all, when they are on.
const WAIVERS: &str = "*insecure insecure* *allowinsecure* *insecurehost* *insecureregistr* *skipverify *skipssl
    *skiptls *ignorecert* *ignoressl* *disablessl *disabletls *trustedhost* *allowinvalid* *acceptinvalid*
    *allowselfsigned* *acceptselfsigned* *trustselfsigned* *allowuntrusted*cert* *allowuntrustedroot
    *acceptuntrusted* *trustallcert* *trustall *trustservercert* *acceptallcert* *sslallowall *unsafessl
    *unsafetls plainhttp allowhttp";
/// Names that say it all, when they are off.
const SAFEGUARDS: &str = "*rejectunauthorized *securehttp";

/// Every name above holds one of these. Most options hold none, and need not meet the lists.
#[rustfmt::skip]
const STEMS: [&str; 12] = [
    "ssl", "tls", "cert", "http", "x509", "host", "verif", "secure", "trust", "invalid", "selfsigned", "unauthorized",
];

fn is_false(value: &str) -> bool {
    ["false", "0", "no", "off", "none"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Whether the option or variable `name`, with this value, waives the checks.
pub(super) fn waives_checks(name: &str, value: &str) -> bool {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    let name: String = letters.map(|c| c.to_ascii_lowercase()).collect();
    if !STEMS.iter().any(|stem| name.contains(stem)) {
        return false;
    }
    let is_check = listed(SUBJECTS, &name) && listed(CHECKS, &name);
    if listed(WAIVERS, &name) || is_check && listed(NEGATIONS, &name) {
        !is_false(value)
    } else {
        is_false(value) && (is_check || listed(SAFEGUARDS, &name))
    }
}

/// Whether certificates are checked.
pub(super) fn is_verified(call: &Call<'_>) -> bool {
    let word = |at: usize| call.words.get(at).map_or("", String::as_str);
    let switches_off = |at: usize| {
        // `--option=name=value` and ssh's `-o "Name value"` both hold a setting.
        let parts: Vec<_> = word(at).split(['=', ' ']).collect();
        match parts[..] {
            [option] if option.starts_with('-') => waives_checks(option, word(at + 1)),
            // `config set NAME VALUE`
            [name] => {
                (is_false(word(at + 1)) || word(at + 1) == "true")
                    && waives_checks(name, word(at + 1))
            }
            [.., name, value] if word(at).contains(' ') => {
                is_false(value) && waives_checks(name, value)
            }
            _ => {
                word(at).ends_with("=-insecure")
                    || parts.windows(2).any(|pair| waives_checks(pair[0], pair[1]))
            }
        }
    };
    let is_mention =
        |at: usize| at > 0 && matches!(word(at - 1), "-m" | "--message" | "--title" | "--body");
    let mut settings =
        (0..call.words.len()).filter(|&at| word(at).len() < MAX_SETTING && !is_mention(at));
    !call.is(Verb::Unverified) && !settings.any(switches_off)
}
