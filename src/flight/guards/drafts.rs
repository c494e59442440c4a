//! Which files `carbon` and `habit` may keep a private copy of.

use std::path::Path;

/// The file's bytes, unless it is a link, is larger than `largest`, lies outside `root` or is named like a credential.
pub fn read(root: &Path, path: &str, largest: u64) -> Option<Vec<u8>> {
    let file = root.join(path);
    let plain = file.symlink_metadata().is_ok_and(|about| about.is_file() && about.len() <= largest);
    let inside = plain && file.canonicalize().ok()?.starts_with(root.canonicalize().ok()?);
    (inside && !is_credential(path)).then(|| std::fs::read(file).ok())?
}

/// By whole words of the path, so that `secrets.yml` is one and `tokenizer.js` is not.
fn is_credential(path: &str) -> bool {
    const WORDS: &str = "secret secrets credential credentials creds password passwords passwd htpasswd token tokens \
                         apikey keystore keyring kubeconfig netrc npmrc pypirc pgpass envrc rsa dsa ecdsa ed25519";
    const EXTENSIONS: &str = "env pem key p8 p12 pfx jks ppk gpg kdbx tfvars tfstate";
    const FOLDERS: &str = ".git .ssh .aws .gnupg .kube .docker";
    let among = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    path.to_lowercase().split('/').any(|name| {
        among(FOLDERS, name)
            || name.split('.').skip(1).any(|extension| among(EXTENSIONS, extension))
            || name.split(|character: char| !character.is_alphanumeric()).any(|word| among(WORDS, word))
    })
}

#[cfg(test)]
mod tests {
    use super::is_credential;

    #[test]
    fn credentials_are_known_by_whole_words() {
        let names = [
            "secrets.yml",
            ".env.local",
            "a/id_rsa",
            "tls.key",
            ".aws/config",
            "tokenizer.js",
            "keyboard.md",
            "env.rs",
        ];
        assert_eq!(names.map(is_credential), [true, true, true, true, true, false, false, false]);
    }
}
