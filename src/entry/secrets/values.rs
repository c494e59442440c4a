//! Telling a secret from the other things that stand where one could: placeholders, stock passwords, paths and code.

/// The words that placeholders and the stock passwords of local services are made of.
const STOCK_WORDS: &str = "password passwd passphrase pass pwd pw secret token key api access user name my your the some \
    new old very super strong secure here change me it this example sample dummy fake test testing demo dev local db \
    database app admin root guest default postgresql postgres mysql mariadb mongodb mongo redis rabbitmq minio elastic \
    neo4j s3cret oracle docker foo bar baz abc string value none null true false redacted hidden masked placeholder required";

/// Whether it only shows where a secret goes: `$TOKEN`, `<yours>`, `YOUR_TOKEN`, `xxxx`, `postgres`, `password123`.
pub(crate) fn is_placeholder(value: &str) -> bool {
    let is_variable_name = value.contains('_')
        && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
        && is_made_of_words(value);
    let describes_itself =
        value.bytes().all(|byte| byte.is_ascii_lowercase()) && (value.ends_with("pass") || value.ends_with("password"));
    value.starts_with(['$', '<', '{', '[', '%'])
        || value.chars().all(|c| matches!(c, '*' | 'x' | 'X' | '.' | '…'))
        || ["${", "{{", "#{", "xxxxxx", "XXXXXX", "****", "..."].iter().any(|mark| value.contains(mark))
        || is_variable_name
        || describes_itself
        || is_stock(value)
}

/// Stock words, followed by no number or by the start of `123456789`.
fn is_stock(value: &str) -> bool {
    fn is_all_stock_words(text: &str) -> bool {
        text.is_empty() || STOCK_WORDS.split(' ').filter_map(|word| text.strip_prefix(word)).any(is_all_stock_words)
    }
    if value.len() > 40 {
        return false;
    }
    let plain = value.to_ascii_lowercase().replace(['-', '_'], "");
    let words = plain.trim_end_matches(|c: char| c.is_ascii_digit());
    "1234567890".starts_with(&plain[words.len()..]) && is_all_stock_words(words)
}

/// Whether it reads as a name, as `meta-llama/Llama-3-8B` and `RefreshTokenFactory2` do.
pub(crate) fn is_made_of_words(value: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let humps = letters.split(|c: char| c.is_ascii_uppercase());
        let is_capitals = letters.len() <= 15 && letters.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_camel_case =
            humps.clone().all(|hump| hump.len() <= 15) && humps.clone().skip(1).count() * 4 <= letters.len();
        let is_letters = letters.bytes().all(|byte| byte.is_ascii_alphabetic());
        part.len() <= 4 || (part.len() - letters.len() <= 4 && is_letters && (is_capitals || is_camel_case))
    };
    value.split(|c: char| !c.is_ascii_alphanumeric()).all(is_word)
}

fn is_path(value: &str) -> bool {
    let is_rooted = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start));
    value.contains("://") || ((is_rooted || value.contains('/')) && is_made_of_words(value))
}

/// A type, a call or a field: `Vec<u8>`, `varchar(255)`, `args[1]`, `form.password2`.
fn is_code(value: &str) -> bool {
    let name_length = value.find(|c: char| !(c.is_ascii_alphanumeric() || "_.:&".contains(c))).unwrap_or(value.len());
    let (name, rest) = value.split_at(name_length);
    let is_field = rest.is_empty() && name.trim_end_matches('.').contains(['.', ':']);
    (is_field || rest.starts_with(['(', '<', '['])) && is_made_of_words(name)
}

/// A password has a digit or a symbol among its letters, or letters that spell nothing.
pub(crate) fn may_be_password(value: &str) -> bool {
    let inner = value.trim_end_matches(['.', '*', '\\']).trim_start_matches(['*', '!', '@', '#']);
    let is_mixed = inner.contains(|c: char| c.is_ascii_digit() || "!@#$%^".contains(c)) || !is_made_of_words(inner);
    inner.contains(|c: char| c.is_ascii_alphabetic())
        && is_mixed
        && !(is_placeholder(value)
            || is_placeholder(inner)
            || is_path(value)
            || is_code(value)
            || is_technical_phrase(inner))
}

/// Lower-case words whose only digits are in a version or a well-known name: `argon2id`, `v2-flow`, `pbkdf2-sha256`.
fn is_technical_phrase(value: &str) -> bool {
    const TERMS: &str = "argon2 argon2i argon2d argon2id pbkdf2 md5 sha1 sha2 sha3 sha224 sha256 sha384 sha512 sha512crypt \
        aes128 aes256 base32 base64 utf8 utf16 2fa oauth2 fido2 auth0 i18n e2e k8s s3";
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|number| number.len() <= 2 && number.parse::<u8>().is_ok());
    let is_term = |part: &str| is_version(part) || TERMS.split(' ').any(|term| term.eq_ignore_ascii_case(part));
    let is_word = |part: &str| part.len() <= 12 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut parts = value.split(['-', '_', '+', '/']);
    parts.clone().any(is_term) && parts.all(|part| is_term(part) || is_word(part))
}

/// Quotes show that it is no variable, so a long run of plain words counts too.
pub(crate) fn may_be_quoted_password(value: &str) -> bool {
    let is_phrase = value.len() >= 12
        && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && !value.contains("passw");
    may_be_password(value) || (is_phrase && !is_placeholder(value))
}

/// Without quotes, `new_password2` is a variable.
pub(crate) fn may_be_unquoted_password(value: &str) -> bool {
    let is_variable = (value.contains('_') || value.to_ascii_lowercase().contains("passw"))
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && is_made_of_words(value);
    may_be_password(value) && !is_variable
}

/// For a value whose name says outright that it is a key.
pub(crate) fn may_be_key(value: &str) -> bool {
    has_letters_and_digits(value) && !is_placeholder(value) && !is_path(value)
}

/// For a value whose name only hints at a key.
pub(crate) fn may_be_unnamed_key(value: &str) -> bool {
    may_be_key(value) && !is_made_of_words(value)
}

fn has_letters_and_digits(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// Names and paths are mostly words, and commit ids and UUIDs have their own shapes. A random key is none of those.
pub(crate) fn looks_random(value: &str) -> bool {
    if value.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-') {
        return !value.contains('-') && ![40, 64].contains(&value.len());
    }
    let in_words: usize = value.split(|c: char| !c.is_ascii_lowercase()).map(str::len).filter(|&run| run >= 3).sum();
    let letters_and_digits = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    may_be_unnamed_key(value) && value.contains(char::is_lowercase) && in_words * 3 < letters_and_digits * 2
}

/// Whether a private key's first line is followed by a key, and is not just mentioned.
pub(crate) fn has_key_material(block: &str) -> bool {
    let after_header = block.splitn(3, "-----").nth(2).unwrap_or_default();
    let next_line = after_header.trim_start_matches([' ', '\r', '\\']).strip_prefix(['\n', 'n', 'r']);
    let mut runs = after_header.split(|c: char| !(c.is_ascii_alphanumeric() || "+/".contains(c)));
    next_line.is_some_and(|line| line.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric()))
        || runs.any(|run| run.len() >= 40 && looks_random(run))
}
