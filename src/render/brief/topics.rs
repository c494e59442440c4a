//! Sums up many entries by the folders and tags that they are about.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::entry::text::short;
use crate::render::budget::chars;

const MAX_NAME_CHARS: usize = 60;

/// A folder (`src/auth/`) or a tag (`#billing`), and how many live items are about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    pub count: usize,
}

/// The largest topics with their counts, in at most `budget` characters. A folder stands for all that is inside it,
/// and is opened up for as long as the result fits, the largest first.
pub(super) fn summary(topics: &[Topic], budget: usize) -> String {
    let mut shown = inside(topics, "");
    // A folder's own entries stay under its name when it is opened, so it must not be opened again.
    let mut opened = Vec::new();
    while let Some(largest) =
        shown.iter().filter(|it| it.name.ends_with('/') && !opened.contains(&it.name)).max_by_key(|it| it.count)
    {
        let folder = largest.name.clone();
        let mut finer: Vec<_> = shown.iter().filter(|topic| topic.name != folder).cloned().collect();
        let parts = inside(topics, &folder);
        // A folder that has nearly everything says nothing, so its largest parts are better even if not all fit.
        let says_nothing = largest.count > 4 * finer.iter().map(|topic| topic.count).sum::<usize>();
        finer.extend(parts);
        if says_nothing || finer.iter().map(|topic| chars(&label(topic)) + 2).sum::<usize>() <= budget {
            shown = finer;
        }
        opened.push(folder);
        if opened.len() > budget / 8 {
            break;
        }
    }
    shown.sort_by_key(|topic| Reverse(topic.count));
    let mut text = String::new();
    for (at, topic) in shown.iter().enumerate() {
        let next = format!("{}{}", if at == 0 { "" } else { ", " }, label(topic));
        if chars(&text) + chars(&next) + ", …".len() > budget {
            return if text.is_empty() { text } else { text + ", …" };
        }
        text += &next;
    }
    text
}

fn label(topic: &Topic) -> String {
    format!("{} {}", short(&topic.name, MAX_NAME_CHARS), topic.count)
}

/// The topics that are directly inside a folder, each with the counts of all that is inside it.
fn inside(topics: &[Topic], folder: &str) -> Vec<Topic> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for topic in topics {
        let Some(rest) = topic.name.strip_prefix(folder) else { continue };
        let end = rest.find('/').filter(|_| !topic.name.starts_with('#')).map_or(rest.len(), |slash| slash + 1);
        *counts.entry(&topic.name[..folder.len() + end]).or_default() += topic.count;
    }
    counts.into_iter().map(|(name, count)| Topic { name: name.to_owned(), count }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_opened_while_they_fit() {
        let counts = [("src/", 1), ("src/auth/", 30), ("src/pay/card/", 20), ("src/pay/tax/", 5), ("#a/b", 14)];
        let topics = counts.map(|(name, count)| Topic { name: name.to_owned(), count });
        assert_eq!(summary(&topics, 100), "src/auth/ 30, src/pay/card/ 20, #a/b 14, src/pay/tax/ 5, src/ 1");
        assert_eq!(summary(&topics, 50), "src/auth/ 30, src/pay/ 25, #a/b 14, src/ 1");
        assert_eq!(summary(&topics, 25), "src/ 56, #a/b 14");
        assert_eq!(summary(&topics, 3), "");
    }
}
