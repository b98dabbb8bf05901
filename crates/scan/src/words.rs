//! The words of names, and lists of words. A list is one string, with spaces between its words.

pub fn is_among(word: &str, list: &str) -> bool {
    // The search alone rules out most words, and is many times faster than the split.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether one of the words of `name` is in `list`.
pub fn has_word(name: &str, list: &str) -> bool {
    snake_case(name).split('_').any(|word| is_among(word, list))
}

pub fn words_of(name: &str) -> Vec<String> {
    snake_case(name).split('_').map(str::to_owned).collect()
}

/// The letters and digits of `text` in lower case, by which two spellings of a name are equal.
pub fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// The words of an identifier in lower case, joined by `_`: `getHTTPReply` gives `get_http_reply`.
pub fn snake_case(identifier: &str) -> String {
    let letters: Vec<char> = identifier.chars().collect();
    let mut snake = String::with_capacity(identifier.len() + 4);
    for (i, &c) in letters.iter().enumerate() {
        let starts_word = c.is_uppercase()
            && i > 0
            && (letters[i - 1].is_lowercase()
                || letters.get(i + 1).is_some_and(|n| n.is_lowercase()));
        if (starts_word || !c.is_alphanumeric()) && !snake.is_empty() && !snake.ends_with('_') {
            snake.push('_');
        }
        if c.is_alphanumeric() {
            snake.extend(c.to_lowercase());
        }
    }
    snake.trim_end_matches('_').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_into_words() {
        for name in ["getHTTPReply", "GET_HTTP_REPLY", "_get-http.reply_"] {
            assert_eq!(snake_case(name), "get_http_reply");
        }
    }

    #[test]
    fn only_a_whole_word_is_in_a_list() {
        assert!(has_word("sendMail", "post mail") && !has_word("sendMail", "email sender"));
        assert!(!is_among("", "a b") && !is_among("a b", "a b"));
    }
}
