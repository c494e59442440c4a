//! Secrets that are known by their form or by what stands before them.
//!
//! A pattern is compiled only once the text holds one of its cues, so ordinary text costs a few substring searches.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::values::{
    has_key_material, is_placeholder, looks_random, may_be_key, may_be_password, may_be_quoted_password,
    may_be_unnamed_key, may_be_unquoted_password,
};

struct SecretPattern {
    what: &'static str,
    /// Lower-case substrings. The regular expression runs only if the text has one of them.
    cues: &'static [&'static str],
    /// A further quick test of the lower-case text, for cues that are common in prose.
    precondition: fn(&str) -> bool,
    /// Its last group that matched, or else the whole match, is the secret. `QUOTE` stands for a quotation mark with
    /// any backslashes before it, as in JSON inside a string, and `PASSWORD_NAME` for [`PASSWORD_NAME`].
    regex: &'static str,
    /// Tells a real secret from a placeholder or a piece of code.
    plausible: fn(&str) -> bool,
}

/// How the name of a password ends. `pass` alone is too common a word.
const PASSWORD_NAME: &str = r"(?:(?i:passw(?:or)?d|passphrase|(?:\b|_)pwd|(?:db|user|admin|root|smtp|mail|sql|redis|auth|ssh|ftp|key|store)[_.-]?pass)|_PASS)";

impl SecretPattern {
    const fn new(what: &'static str, cues: &'static [&'static str], regex: &'static str) -> Self {
        Self { what, cues, precondition: |_| true, regex, plausible: |value| !is_placeholder(value) }
    }

    const fn password(cues: &'static [&'static str], regex: &'static str) -> Self {
        Self::new("a password", cues, regex).judged_by(may_be_password)
    }

    const fn key(cues: &'static [&'static str], regex: &'static str) -> Self {
        Self::new("a secret key", cues, regex).only_if(has_long_value).judged_by(looks_random)
    }

    const fn only_if(self, precondition: fn(&str) -> bool) -> Self {
        Self { precondition, ..self }
    }

    const fn judged_by(self, plausible: fn(&str) -> bool) -> Self {
        Self { plausible, ..self }
    }

    fn compile(&self) -> Regex {
        let regex = self.regex.replace("PASSWORD_NAME", PASSWORD_NAME).replace("QUOTE", r#"(?:\\*["'`])"#);
        // In a quoted string a line's end is written `\n`, and a word begins after that too.
        let regex = regex.replace(r"\b", r"(?:\b|\\[nrt])");
        RegexBuilder::new(&regex).unicode(false).build().expect("the patterns are tested")
    }
}

const PATTERNS: &[SecretPattern] = &[
    SecretPattern::new(
        "a private key",
        &["private key"],
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z)",
    )
    .judged_by(has_key_material),
    SecretPattern::new("an AWS access key", &["akia", "asia", "abia", "acca", "a3t"], r"\b(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b"),
    SecretPattern::new("a Slack token", &["xox", "xapp-"], r"\b(?:xox[abcdeoprs]|xapp)-\d[A-Za-z0-9-]{10,}"),
    SecretPattern::new(
        "a webhook's address",
        &["hooks.slack.com/", "/api/webhooks/"],
        r"hooks\.slack\.com/(?:services|workflows|triggers)(?:/\w+){2,3}/(\w{20,})|discord(?:app)?\.com/api/webhooks/\d+/([\w-]{50,})",
    ),
    SecretPattern::key(&["sk-"], r"\bsk-[\w-]{32,}"),
    SecretPattern::new("a SendGrid key", &["sg."], r"\bSG\.[\w-]{20,}\.[\w-]{30,}").only_if(has_long_value),
    SecretPattern::new(
        "an Azure key",
        &["accountkey=", "sharedaccesskey=", "sig="],
        r"(?i:AccountKey|SharedAccessKey)=([A-Za-z0-9+/]{40,}=*)|[?&]sig=([A-Za-z0-9%+/]{43,})",
    ),
    SecretPattern::new("an Azure key", &["q~", "jqqj99"], r"[\w~.]{3}\dQ~[\w~.-]{31,34}|[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{18,}"),
    SecretPattern::new("a Terraform token", &[".atlasv1."], r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}"),
    SecretPattern::new("a Telegram token", &[":aa"], r"\d{8,10}:AA[\w-]{33}"),
    SecretPattern::new("a JSON web token", &[".eyj"], r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    SecretPattern::new("a password in a URL", &["://"], r#"://[^\s/:@"'`]*:([^\s/"'`]+)@[\w\[]"#)
        .only_if(|text| text.contains('@')),
    SecretPattern::key(
        &["bearer ", "authorization"],
        r"(?i:\bbearer|authorizationQUOTE?: *QUOTE?(?:basic|token)) +([\w.~+/-]{16,}=*)",
    ),
    // `DB_PASSWORD=value`, as in a shell, an env file or a connection string.
    SecretPattern::password(&["pass", "pwd"], r#"PASSWORD_NAME=QUOTE?([^\s"'`&;,)]{6,})"#).only_if(assigns_a_password),
    // `password = "value"`, as in code and JSON.
    SecretPattern::password(
        &["pass", "pwd"],
        r#"(?:PASSWORD_NAME|\bpass)QUOTE?\]? *(?:: *&?\w+ *=|:=|=>|[:=]) *[bru@]?QUOTE([^\s"'`\\]{6,})QUOTE"#,
    )
    .only_if(assigns_a_password)
    .judged_by(may_be_quoted_password),
    // `password: value`, as in YAML and INI files.
    SecretPattern::password(&["pass", "pwd"], r#"PASSWORD_NAMEQUOTE?(?: *: *| += *)QUOTE?([^\s"'`&;,)]{6,})"#)
        .only_if(assigns_a_password)
        .judged_by(may_be_unquoted_password),
    // A name and a value as two arguments, as in `define('DB_PASSWORD', 'value')`.
    SecretPattern::password(&["pass", "pwd"], r#"\( *QUOTE[\w.-]*PASSWORD_NAMEQUOTE *, *QUOTE([^\s"'`\\]{6,})QUOTE *\)"#)
        .only_if(|text| text.contains("',") || text.contains("\",")),
    // A name and a value as two words, in a Dockerfile or a shell that has no `=`.
    SecretPattern::password(
        &["env ", "setx ", "set -"],
        r#"\b(?:ENV|setenv|setx|set -[a-zA-Z]+) +\w*PASSWORD_NAME +QUOTE?([^\s"'`&;)\\]{6,})"#,
    )
    .only_if(names_a_password),
    // A name and a value as two fields, as in Kubernetes, ECS and .NET settings.
    SecretPattern::password(
        &["value"],
        r#"(?i:name|key)QUOTE? *[:=] *QUOTE?[\w.-]*PASSWORD_NAMEQUOTE?(?:[\s,]|\\+[nrt])+QUOTE?(?i:value)QUOTE? *[:=] *QUOTE?([^\s"'`&;,)\\]{6,})"#,
    )
    .only_if(names_a_password),
    SecretPattern::password(&["password>"], r"(?i:<password>)([^\s<]{6,})</"),
    // SQL, and a call such as `setPassword("value")`.
    SecretPattern::password(
        &["password '", "password \"", "password \\", "password(", "identified "],
        r#"(?i:(?:with|encrypted|login|user +\S+|role +\S+) +password +|(?:set_?|with_?|[ .=])password\(|identified(?: +with +\w+)? +by +)QUOTE([^\s"'`\\]{6,})QUOTE"#,
    )
    .judged_by(may_be_quoted_password),
    SecretPattern::password(
        &["-pass", "sshpass", "storepass", "keypass", "requirepass"],
        r#"(?:--(?:\w+-)?pass(?:w(?:or)?d|phrase)? +|-(?:store|key)pass +|requirepass +|-pass(?:in|out)? +pass:|\bsshpass +-p *)QUOTE?([^\s"'`&;)\\]{6,})"#,
    )
    .only_if(|text| ["--", "sshpass", "pass "].iter().any(|cue| text.contains(cue)) || text.contains(" pass:")),
    SecretPattern::password(&["mysql", "mariadb"], r#"\s-pQUOTE?([^\s"'`&;)\\]{6,})"#)
        .only_if(|text| text.contains(" -p") && [" -u", " --user", " -h"].iter().any(|flag| text.contains(flag))),
    // Programs whose short option takes the password as the next word.
    SecretPattern::password(
        &[" login ", "mongo", "redis-cli", "valkey-cli", "sqlcmd", "ldap"],
        r#"(?:(?:\b(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) +login|\bmongo(?:sh|dump|restore|export|import)? +(?:-|\S+ +-)\S*)(?: [^\n;|&]*?)? -p|\b(?:redis|valkey)-cli(?: [^\n;|&]*?)? -a|\bsqlcmd(?: [^\n;|&]*?)? -P|\bldap[a-z]+(?: [^\n;|&]*?)? -w) +QUOTE?([^\s"'`&;)\\]{6,})"#,
    )
    .only_if(|text| [" -p ", " -a ", " -w "].iter().any(|flag| text.contains(flag))),
    SecretPattern::password(&["curl "], r#"\s(?:-[a-zA-Z]*u *|--user[ =])QUOTE?[^\s:"']*:([^\s"'`\\]{6,})"#)
        .only_if(|text| text.contains("u ") || text.contains("-u")),
    SecretPattern::key(
        &["-token ", "-secret ", "-key "],
        r"-(?:token|secret|(?:api|access|secret)-key) +QUOTE?([\w+=-]{20,})(?:[^\w/.-]|\.?$|\.\s)",
    ),
    SecretPattern::key(&["secret=", "token=", "key="], r"(?:SECRET|TOKEN|(?:API|ACCESS|PRIVATE|SECRET)_KEY)=QUOTE?([\w+/=-]{20,})")
        .judged_by(may_be_key),
    // `SECRET_KEY_BASE` and `TOKEN_PROD` hold keys, but `TOKENIZER_MODEL` and `SECRET_ID` do not.
    SecretPattern::key(
        &["secret_", "token_", "key_"],
        r"(?:SECRET|TOKEN|(?:API|ACCESS|PRIVATE)_KEY)_(?:\w*(?:ID|ARN|SHA|SHA256|HASH|NAME)=()|\w+=QUOTE?([\w+/=-]{20,}))",
    )
    .judged_by(may_be_unnamed_key),
    // Under these names even what looks like a commit id or a UUID is a key.
    SecretPattern::key(
        &["secret", "token", "key"],
        r"(?i:(?:api|secret|access|master|encryption|signing)[_-]?key|secret_key_base|(?:client|app|api|jwt|webhook)[_-]?secret|(?:api|auth|access|refresh|private)[_-]?token)QUOTE?\]? *(?::=|=>|[:=]) *QUOTE?([\w+/=.-]{15,}[\w+/=-])",
    )
    .judged_by(may_be_unnamed_key),
    SecretPattern::key(
        &["secret", "token", "key", "passw"],
        r"(?i:secret|token|passw(?:or)?d|(?:api|access|private|secret)[_ -]?key)QUOTE? *(?::=|=>|[:=]|is) *QUOTE?([\w+/=-]{20,})",
    ),
    // Docker's and npm's logins, in base64.
    SecretPattern::key(&["auth\"", "auth\\", "_auth"], r"(?:QUOTEauthQUOTE: *QUOTE|\b_auth *= *)([A-Za-z0-9+/]{16,}=*)"),
];

fn has_long_value(text: &str) -> bool {
    let mut runs = text.as_bytes().split(|byte| !(byte.is_ascii_alphanumeric() || b"_+/=-".contains(byte)));
    runs.any(|run| run.len() >= 16 && run.iter().any(u8::is_ascii_digit))
}

fn names_a_password(text: &str) -> bool {
    ["passw", "passphrase", "_pass", "pwd"].iter().any(|name| text.contains(name))
}

fn assigns_a_password(text: &str) -> bool {
    ["password", "passwd", "passphrase", "pass", "pwd"].iter().any(|name| {
        let mut rests = text.split(name).skip(1);
        rests.any(|rest| rest.trim_start_matches(['\\', '"', '\'', '`', ']', ' ']).starts_with([':', '=']))
    })
}

/// Each match in the text: what it is, and where. Matches may overlap.
pub(crate) fn find(text: &str) -> Vec<(&'static str, Range<usize>)> {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for (pattern, compiled) in PATTERNS.iter().zip(&COMPILED) {
        if !(pattern.cues.iter().any(|cue| lower.contains(cue)) && (pattern.precondition)(&lower)) {
            continue;
        }
        for groups in compiled.get_or_init(|| pattern.compile()).captures_iter(text.as_bytes()) {
            let Some(at) = groups.iter().flatten().last().map(|group| group.range()) else { continue };
            if text.get(at.clone()).is_some_and(pattern.plausible) && !repeats_the_user(text, &at) {
                found.push((pattern.what, at));
            }
        }
    }
    found
}

/// Whether a URL's password equals its user name, as in `://shop:shop@`. That is typical of a local test service.
fn repeats_the_user(text: &str, at: &Range<usize>) -> bool {
    let before_user = text[..at.start].strip_suffix(':').and_then(|before| before.strip_suffix(&text[at.clone()]));
    before_user.is_some_and(|before| before.ends_with("://"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles_and_its_cues_are_in_lower_case() {
        for pattern in super::PATTERNS {
            pattern.compile();
            assert!(pattern.cues.iter().all(|cue| *cue == cue.to_lowercase()), "{}", pattern.regex);
        }
    }
}
