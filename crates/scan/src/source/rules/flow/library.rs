//! What well-known functions and methods do with a value, by their last name.

use crate::source::tree::Item;
use crate::words::{has_word, is_among};

/// The result is the same value, tidied or decoded.
pub const KEEPS: &str = "str String toString strip lstrip rstrip trim lower toLowerCase upper toUpperCase loads \
     parse safeParse safe_load literal_eval model_validate model_validate_json model_dump json \
     get_json text encode decode dict list copy cast items entries";
/// The result is made of the arguments, in order.
pub const JOINS: &str = "join resolve Path PurePath abspath realpath realpathSync normpath normalize expanduser \
     expandvars dirname relative relpath commonpath urlparse urlsplit URL Request dedent \
     cleandoc dumps stringify repr split b64decode atob from unquote decodeURIComponent BytesIO \
     StringIO compile enumerate sorted zip values BeautifulSoup marked markdown gethostbyname \
     ip_address";
/// The arguments are put into the receiver's text.
pub const FILLS: &str = "format format_map replace replaceAll substitute concat joinpath";
/// The result has parts changed or taken out.
pub const REWRITES: &str = "replace replaceAll sub translate";
/// The result is part of the last argument.
pub const EXTRACTS: &str = "sub search findall finditer match";
/// The arguments are put into the receiver.
pub const ADDS: &str = "append extend push insert unshift add update";
/// Methods whose result is a number or a truth value.
pub const MEASURES: &str = "startswith startsWith endswith endsWith includes count index indexOf exists is_file is_dir \
     stat toFixed hexdigest some every";
/// Methods that hand each part of the receiver to a function.
pub const VISITS: &str = "then map flatMap forEach filter find";
/// The first argument is called with the others.
pub const RUNNERS: &str = "to_thread run_in_threadpool";
/// Words of a name.
const CHECKS: &str = "validate validated valid sanitize sanitise sanitized safe allowed \
    verify escape quote confirm approve approved secure guard check assert mask masked redact \
    scrub slugify";
const BUILT_IN: &str = "len isinstance hasattr bool str String Path any all type existsSync";
/// Words of a name.
const REPORTS: &str = "print log debug info warn";

/// Whether `call` is a library's method, or a function that is known to judge nothing.
pub fn is_commonplace(call: Item) -> bool {
    let is_own = call.receiver().is_none_or(Item::is_self);
    !is_own || is_among(call.name(), BUILT_IN) || has_word(call.name(), REPORTS)
}

pub fn promises_check(name: &str) -> bool {
    has_word(name, CHECKS)
        && !is_among(name, KEEPS)
        && !matches!(name, "check_output" | "check_call")
}
