//! Finding credentials in text: refused in what people write, masked in what we capture.
//!
//! A pattern is compiled only once the text holds one of its cues, so ordinary text costs a few substring searches.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Content;
use crate::error::{Error, Result};
use crate::git::Oid;

/// The setting that lists the fingerprints of false alarms.
pub const ALLOW_SETTING: &str = "flightwake.allowSecret";

const MASK: &str = "[masked]";

struct Pattern {
    what: &'static str,
    /// In lower case. One must be in the text.
    cues: &'static [&'static str],
    /// Its last group that matched, or else the whole match, is the secret. A quote may have backslashes before it,
    /// as it does in JSON inside a string.
    regex: &'static str,
    plausible: fn(&str) -> bool,
}

impl Pattern {
    /// In a quoted string a line's end is written `\n`, and a word begins after that too.
    fn compile(&self) -> Regex {
        let regex = self.regex.replace(r"\b", r"(?:\b|\\[nrt])");
        RegexBuilder::new(&regex).unicode(false).build().expect("the patterns are tested")
    }
}

const fn token(what: &'static str, cues: &'static [&'static str], regex: &'static str) -> Pattern {
    Pattern { what, cues, regex, plausible: |_| true }
}

const PATTERNS: [Pattern; 25] = [
    token(
        "a private key",
        &["private key"],
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z)",
    ),
    token("an AWS access key", &["akia", "asia", "abia", "acca"], r"\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b"),
    token("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], r"gh[pousr]_[A-Za-z0-9]{30,}"),
    token("a GitHub token", &["github_pat_"], r"github_pat_\w{30,}"),
    token("a GitLab token", &["glpat-", "glrt-", "gldt-", "glptt-"], r"gl(?:pat|rt|dt|ptt)-[\w.-]{20,}"),
    token("a Slack token", &["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,}"),
    token(
        "a webhook's address",
        &["hooks.slack.com/", "/api/webhooks/"],
        r"hooks\.slack\.com/services/\w+/\w+/(\w{20,})|discord(?:app)?\.com/api/webhooks/\d+/([\w-]{50,})",
    ),
    token(
        "a Google credential",
        &["aiza", "ya29.", "gocspx-"],
        r"\b(?:AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,})",
    ),
    token("a Stripe key", &["k_live_", "k_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    token("an API key", &["sk-ant-", "sk-proj-"], r"\bsk-(?:ant|proj)-[\w-]{32,}"),
    Pattern { what: "an API key", cues: &["sk-"], regex: r"\bsk-[\w-]{32,}", plausible: looks_random },
    token(
        "a package registry's token",
        &["npm_", "pypi-ag", "dckr_pat_", "rubygems_"],
        r"\b(?:npm_[A-Za-z0-9]{36}|pypi-Ag[\w-]{40,}|dckr_pat_[\w-]{24,}|rubygems_[a-f0-9]{48})",
    ),
    token(
        "a service's token",
        &["hf_", "_v1_", "shpat_", "hvs.", "sbp_", "sb_secret_", "lin_api_", "age-secret-key-1"],
        r"\b(?:hf_[A-Za-z0-9]{34,}|do[por]_v1_[a-f0-9]{64}|shpat_[a-fA-F0-9]{32}|hvs\.[\w-]{24,}|sbp_[a-f0-9]{40}|sb_secret_[\w-]{24,}|lin_api_\w{40}|AGE-SECRET-KEY-1[A-Z0-9]{50,})",
    ),
    token("a SendGrid key", &["sg."], r"\bSG\.[\w-]{20,}\.[\w-]{30,}"),
    token(
        "an Azure key",
        &["accountkey=", "sharedaccesskey="],
        r"(?i:AccountKey|SharedAccessKey)=([A-Za-z0-9+/]{40,}=*)",
    ),
    token("a JSON web token", &[".eyj"], r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    Pattern {
        what: "a password in a URL",
        cues: &["://"],
        regex: r#"://[^\s/:@"'`]*:([^\s/"'`]+)@[\w\[]"#,
        plausible: is_no_placeholder,
    },
    Pattern {
        what: "a credential in a header",
        cues: &["bearer ", "authorization"],
        regex: r#"(?i:\bbearer|authorization\\*["']?: *\\*["']?(?:basic|token)) +([\w.~+/-]{16,}=*)"#,
        plausible: looks_random,
    },
    Pattern {
        what: "a password",
        cues: &["passw", "_pwd="],
        regex: r#"(?:(?i:passw(?:or)?d|_pwd)=|(?:PASSWORD|_(?i:password))\\*["']?: ?)\\*["']?([^\s"'`&;,)]{6,})"#,
        plausible: may_be_password,
    },
    Pattern {
        what: "a password on a command line",
        cues: &["--passw", "sshpass"],
        regex: r#"(?:--passw(?:or)?d +|\bsshpass +-p *)\\*["']?([^\s"'`&;)\\]{6,})"#,
        plausible: may_be_password,
    },
    Pattern {
        what: "a password on a command line",
        cues: &["mysql", "mariadb"],
        regex: r#"\s-p\\*["']?([^\s"'`&;)\\]{6,})"#,
        plausible: may_be_password,
    },
    Pattern {
        what: "a password on a command line",
        cues: &["curl "],
        regex: r#"\s(?:-[a-zA-Z]*u *|--user[ =])\\*["']?[^\s:"']*:([^\s"'`\\]{6,})"#,
        plausible: may_be_password,
    },
    Pattern {
        what: "a secret key on a command line",
        cues: &["-token ", "-secret ", "-key "],
        regex: r#"-(?:token|secret|(?:api|access|secret)-key) +\\*["']?([\w+=-]{20,})(?:[^\w/.-]|\.?$|\.\s)"#,
        plausible: looks_random,
    },
    Pattern {
        what: "a secret key",
        cues: &["secret", "token", "key"],
        regex: r#"(?:SECRET|TOKEN|API_KEY|ACCESS_KEY|PRIVATE_KEY)\w*=\\*["']?([\w+/=-]{20,})"#,
        plausible: has_letters_and_digits,
    },
    Pattern {
        what: "a secret key",
        cues: &["secret", "token", "key", "passw"],
        regex: r#"(?i:secret|token|passw(?:or)?d|(?:api|access|private|secret)[_ -]?key)\\*["']? *(?:[:=]|is) *\\*["'`]?([\w+/=-]{20,})"#,
        plausible: looks_random,
    },
];

fn is_no_placeholder(value: &str) -> bool {
    !value.starts_with(['$', '<', '{', '[', '%']) && !value.chars().all(|c| matches!(c, '*' | 'x' | 'X' | '.' | '…'))
}

/// A field called `password` is as often given a path, or a type such as `Vec<u8>` or `varchar(255)`.
fn may_be_password(value: &str) -> bool {
    let is_type = value.trim_end_matches('>').split_once(['<', '(']).is_some_and(|(name, size)| {
        name.bytes().all(|b| b.is_ascii_alphabetic()) && size.trim_start_matches(['u', 'i']).parse::<u16>().is_ok()
    });
    is_no_placeholder(value) && has_letters_and_digits(value) && !is_type && !value.starts_with('/')
}

fn has_letters_and_digits(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// Names and paths are mostly words, and commit ids and UUIDs have their own shapes. A random key is none of those.
fn looks_random(value: &str) -> bool {
    let in_words: usize = value.split(|c: char| !c.is_ascii_lowercase()).map(str::len).filter(|&run| run >= 3).sum();
    let letters_and_digits = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    if value.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-') {
        return !value.contains('-') && ![40, 64].contains(&value.len());
    }
    has_letters_and_digits(value) && value.contains(char::is_lowercase) && in_words * 3 < letters_and_digits * 2
}

/// Whether the text could hold `scheme://user:password@` or a long value. Cues such as "key" are too common alone.
/// `-p` and `-u` give a password only beside the programs that take one so.
fn is_worth_compiling(pattern: &Pattern, lower: &str) -> bool {
    let is_value = |b: &u8| b.is_ascii_alphanumeric() || b"_+/=-".contains(b);
    let has_long_value = || {
        let mut runs = lower.as_bytes().split(|b| !is_value(b));
        runs.any(|run| run.len() >= 16 && run.iter().any(u8::is_ascii_digit))
    };
    pattern.cues.iter().any(|cue| lower.contains(cue))
        && match pattern.cues[0] {
            "://" => lower.contains('@'),
            "mysql" => lower.contains(" -p") && [" -u", " --user", " -h"].iter().any(|flag| lower.contains(flag)),
            "curl " => lower.contains("u ") || lower.contains("-u"),
            "secret" | "sk-" | "bearer " | "-token " => has_long_value(),
            _ => true,
        }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub what: &'static str,
    pub at: Range<usize>,
    /// A short hash of the value, by which a false alarm is allowed.
    pub fingerprint: String,
}

/// In order, and never overlapping.
pub fn find(text: &str) -> Vec<Secret> {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for (pattern, compiled) in PATTERNS.iter().zip(&COMPILED).filter(|(p, _)| is_worth_compiling(p, &lower)) {
        let regex = compiled.get_or_init(|| pattern.compile());
        for at in
            regex.captures_iter(text.as_bytes()).filter_map(|groups| Some(groups.iter().flatten().last()?.range()))
        {
            if let Some(value) = text.get(at.clone()).filter(|value| (pattern.plausible)(value)) {
                found.push(Secret { what: pattern.what, at, fingerprint: Oid::digest([value]).short() });
            }
        }
    }
    found.sort_by_key(|secret| secret.at.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.at.start < earlier.at.end;
        if overlaps {
            earlier.at.end = earlier.at.end.max(later.at.end);
        }
        overlaps
    });
    found
}

/// The text with every secret replaced.
pub fn mask(text: &str) -> Cow<'_, str> {
    // What is left of a long value may look like a key once a secret inside it is gone.
    let passes = std::iter::successors(mask_once(text), |masked| mask_once(masked));
    passes.take(8).last().map_or(text.into(), Cow::Owned)
}

fn mask_once(text: &str) -> Option<String> {
    let found = find(text);
    found.first()?;
    let (mut masked, mut done) = (String::new(), 0);
    for secret in found {
        masked.extend([&text[done..secret.at.start], MASK]);
        done = secret.at.end;
    }
    Some(masked + &text[done..])
}

/// Refuses content that holds a secret whose fingerprint is not `allowed`. The error never repeats the value.
pub fn refuse(content: &Content, allowed: &[String]) -> Result<()> {
    for (field, text) in content.values() {
        if let Some(secret) = find(text).into_iter().find(|secret| !allowed.contains(&secret.fingerprint)) {
            return Err(Error::new(format!("the {field} field holds {}, so nothing was written", secret.what))
                .hint("leave the secret out, say where it is kept, and run the command again")
                .hint(format!("if it is no secret: git config --add {ALLOW_SETTING} {}", secret.fingerprint)));
        }
    }
    Ok(())
}

/// Whether a file's path says that it holds secrets, which may be of no known shape. It goes by the ends of words, so
/// that `clientSecret.json` does and `tokenizer.js` does not.
pub fn is_credential_file(path: &str) -> bool {
    const WORDS: &str = "secret secrets credential credentials creds password passwords passwd token tokens \
        apikey keystore keyring kubeconfig netrc npmrc pypirc pgpass envrc rsa dsa ed25519";
    const EXTENSIONS: &str = "env pem key p8 p12 pfx jks ppk gpg kdbx tfvars tfstate";
    const FOLDERS: &str = ".git .ssh .aws .gnupg .kube .docker";
    let among = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    path.to_lowercase().split('/').any(|name| {
        let mut words = name.split(|c: char| !c.is_alphanumeric());
        among(FOLDERS, name)
            || name.split('.').skip(1).any(|extension| among(EXTENSIONS, extension))
            || words.any(|word| WORDS.split(' ').any(|listed| word.ends_with(listed)))
    })
}
