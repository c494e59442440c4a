//! Ref names as text. Git allows names that are not UTF-8, so each invalid byte is written as `\xNN`.
//! No ref name contains a backslash, so nothing is lost.

use gix::bstr::BString;

pub(crate) fn ref_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The reverse of [`ref_text`].
pub(crate) fn ref_bytes(text: &str) -> BString {
    let mut parts = text.split("\\x");
    let mut bytes = BString::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_at_checked(2).map(|(digits, rest)| (u8::from_str_radix(digits, 16), rest)) {
            Some((Ok(byte), rest)) if !byte.is_ascii() => bytes.extend([byte].into_iter().chain(rest.bytes())),
            _ => bytes.extend("\\x".bytes().chain(part.bytes())),
        }
    }
    bytes
}
