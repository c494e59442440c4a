//! What a commit's message says that it reverts, in the words of git and of the common forges.

use super::Commit;

/// The commits that a message says are reverted. Any part may be empty.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct RevertMessage<'m> {
    /// Whole or abbreviated ids.
    pub commits: Vec<&'m str>,
    /// For a reverted merge, the parent that was kept.
    pub kept_parent: Option<&'m str>,
    /// The number of a reverted pull or merge request.
    pub request: Option<u32>,
    /// The subject quoted in `Revert "…"`.
    pub subject: Option<&'m str>,
}

impl Commit {
    /// A quick test that every revert passes.
    pub fn may_revert(&self) -> bool {
        self.parents.len() == 1 && self.message.contains("evert")
    }

    /// The subject without the ` (#12)` that a forge adds to a squash.
    pub fn title(&self) -> &str {
        without_request(self.subject())
    }

    /// The number of the pull or merge request that this commit landed.
    pub fn request(&self) -> Option<u32> {
        let subject = self.subject();
        let in_subject = ["Merge pull request #", "Merged PR "].iter().find_map(|start| subject.strip_prefix(start));
        let at_end = || subject.strip_suffix(')')?.rsplit_once('#').map(|(_, number)| number);
        let in_trailer = || Some(self.message.rsplit_once("See merge request ")?.1.split_once('!')?.1);
        in_subject.or_else(at_end).or_else(in_trailer).and_then(leading_number)
    }
}

impl<'m> RevertMessage<'m> {
    pub(crate) fn parse(message: &'m str) -> Self {
        let subject = without_request(message.lines().next().unwrap_or_default());
        let mut found = Self::default();
        if subject.to_lowercase().contains("partial") && !subject.starts_with("Revert \"") {
            return found;
        }
        let quoted = ["Revert \"", "revert: \"", "Revert: \""].iter().find_map(|start| subject.strip_prefix(start));
        let is_partial = message.lines().skip(1).any(|line| line.contains("artial") && line.contains("evert"));
        found.subject = quoted.and_then(|rest| rest.strip_suffix('"')).filter(|_| !is_partial).map(without_request);
        let mut start = 0;
        for line in message.split_inclusive('\n') {
            // A sentence may go on in the next line.
            let text = message[start..].trim_start_matches([' ', '*', '-']);
            start += line.len();
            if let Some(rest) = text.strip_prefix("This reverts commit") {
                found.read_ids(rest);
            } else if let Some(rest) = text.strip_prefix("This reverts merge request ") {
                found.request = request_in(rest);
            } else if let Some(rest) = text.strip_prefix("Reverts ") {
                found.request = found.request.or(request_in(rest));
            }
        }
        found
    }

    fn read_ids(&mut self, sentence: &'m str) {
        let words = sentence.trim_start_matches(['s', ':']).split_whitespace();
        let mut words = words.map(|word| word.trim_end_matches(['.', ',']));
        while let Some(word) = words.next() {
            match word {
                "and" => {}
                "reversing" => self.kept_parent = words.nth(3).filter(|word| is_id(word)),
                id if is_id(id) => self.commits.push(id),
                _ => break,
            }
        }
    }
}

/// `Revert "X"` of a squash quotes its number too, so a subject may end in several.
pub(crate) fn without_request(subject: &str) -> &str {
    let numbered = subject.trim_end().strip_suffix(')').and_then(|rest| rest.rsplit_once(" (#"));
    numbered.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(subject.trim_end(), |(title, _)| title)
}

fn request_in(text: &str) -> Option<u32> {
    leading_number(text.split_whitespace().next()?.split_once(['#', '!'])?.1)
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn is_id(word: &str) -> bool {
    (7..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}
