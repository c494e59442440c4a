//! Tokens that are known by the prefix which their provider gives them.

use std::ops::Range;

use super::values::{is_made_of_words, is_placeholder};

/// One provider's tokens: a description, the prefixes separated by spaces, the minimum length after a prefix, and the
/// punctuation allowed there.
struct TokenFormat(&'static str, &'static str, usize, &'static str);

const TOKEN_FORMATS: &[TokenFormat] = &[
    TokenFormat("a GitHub token", "ghp_ gho_ ghu_ ghr_", 30, ""),
    TokenFormat("a GitHub token", "ghs_", 30, "_.-"),
    TokenFormat("a GitHub token", "github_pat_", 30, "_"),
    TokenFormat(
        "a GitLab token",
        "glpat- glrt- glrtr- gldt- glptt- glcbt- gloas- glft- glimt- glagent- glsoat- glffct- glwt- GR1348941",
        20,
        "_.-",
    ),
    TokenFormat("an Atlassian token", "ATATT3 ATCTT3 ATBB BBDC-", 28, "_=+/-"),
    TokenFormat("an AWS key", "ABSK bedrock-api-key-", 60, "+/="),
    TokenFormat("an Alibaba Cloud key", "LTAI", 16, ""),
    TokenFormat("a Google credential", "AIza ya29. AQ. 1//0", 30, "_.-"),
    TokenFormat("a Google credential", "GOCSPX-", 24, "_-"),
    TokenFormat("a Cloudflare token", "cfk_ cfut_ cfat_", 40, ""),
    TokenFormat("a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 64, ""),
    TokenFormat("a Vercel token", "vcp_ vci_ vca_ vcr_ vck_", 24, ""),
    TokenFormat("a hosting token", "nfp_ nfc_ nfo_ nfu_ nfb_ rnd_ HRKU- fo1_ tskey- sha256~", 28, "_-"),
    TokenFormat("a Fly.io token", "fm1r_ fm1a_ fm2_", 80, "+/="),
    TokenFormat("a database token", "sbp_ sb_secret_ pscale_tkn_ pscale_pw_ pscale_oauth_ napi_ AVNS_", 19, "_.=-"),
    TokenFormat("a Databricks token", "dapi", 32, ""),
    TokenFormat("a secret store's token", "hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. ops_eyJ pul-", 24, "_.-"),
    TokenFormat("an age key", "AGE-SECRET-KEY-", 50, "-"),
    TokenFormat("an API key", "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- nvapi- lsv2_ pcsk_ tvly-", 32, "_-"),
    TokenFormat("an API key", "hf_ api_org_ gsk_ xai- pplx- r8_ csk-", 34, ""),
    TokenFormat("a package registry's token", "npm_ rubygems_ cio oy2 AKCp cmVmd CLOJARS_", 32, ""),
    TokenFormat("a package registry's token", "pypi-Ag dckr_pat_ dckr_oat_", 24, "_-"),
    TokenFormat("a CI token", "CCIPAT_ CCIPRJ_ bkua_ squ_ sqp_ sqa_", 36, "_"),
    TokenFormat("a monitoring token", "glsa_ glc_ sntrys_ sntryu_ NRAK- phx_", 27, "_+/="),
    TokenFormat("a Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", 16, ""),
    TokenFormat("a service's token", "shpat_ shpca_ shppa_ shpss_ lin_api_ ntn_ pnu_ eyJrIjoi", 32, ""),
    TokenFormat("a service's token", "PMAK- figd_ xkeysib- sq0atp- sq0csp-", 22, "_-"),
];

/// No token is shorter, so ordinary words are skipped without consulting the table.
const SHORTEST: usize = 20;

/// Each token in the text: what it is, and where.
pub(crate) fn find(text: &str) -> Vec<(&'static str, Range<usize>)> {
    let (mut found, mut start) = (Vec::new(), 0);
    for run in text.as_bytes().split(|byte| !(byte.is_ascii_alphanumeric() || b"_.+/=~-".contains(byte))) {
        if run.len() >= SHORTEST {
            find_in_run(text, start..start + run.len(), &mut found);
        }
        start += run.len() + 1;
    }
    found
}

fn find_in_run(text: &str, run: Range<usize>, found: &mut Vec<(&'static str, Range<usize>)>) {
    for &TokenFormat(what, prefixes, shortest, punctuation) in TOKEN_FORMATS {
        for prefix in prefixes.split(' ') {
            // No ordinary word ends in a GitHub or GitLab prefix, so those count even in the middle of a word.
            let needs_boundary = !matches!(what, "a GitHub token" | "a GitLab token");
            let mut judged_to = 0;
            for (offset, _) in text[run.clone()].match_indices(prefix) {
                let start = run.start + offset;
                if start < judged_to || (needs_boundary && !begins_a_word(&text[..start])) {
                    continue;
                }
                let rest = &text[start + prefix.len()..run.end];
                let body = rest.split(|c: char| !(c.is_ascii_alphanumeric() || punctuation.contains(c))).next();
                let body = body.unwrap_or_default().trim_end_matches('.');
                judged_to = start + prefix.len() + body.len();
                if body.len() >= shortest && !is_placeholder(body) && !is_made_of_words(body) {
                    found.push((what, start..judged_to));
                }
            }
        }
    }
}

/// A word also begins after an escape such as `\n` or `%3D`, and after a colour such as `ESC[1m`.
fn begins_a_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] | [.., b'[' | b';' | b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}
