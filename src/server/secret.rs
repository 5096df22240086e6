//! Tokens, links, keys and session ids, and the hashes under which they are stored.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// 128 random bits, written as 32 hexadecimal digits.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Secret(u128);

/// A secret's SHA-256. Secrets are compared by this, so the time taken tells nothing of a guess.
pub(super) type Digest = [u8; 32];

#[derive(Debug, thiserror::Error)]
#[error("a secret is 32 hexadecimal digits")]
pub(super) struct NoSecret;

impl Secret {
    const DIGITS: usize = 32;

    pub(super) fn random() -> Self {
        Self(rand::RngExt::random(&mut crate::host::rng()))
    }

    pub(super) const fn to_bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }

    pub(super) const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_be_bytes(bytes))
    }

    pub(super) fn digest(self) -> Digest {
        Sha256::digest(self.0.to_be_bytes()).into()
    }

    /// The secret of a link, or a bare key.
    pub(super) fn find_in(text: &str) -> Option<Self> {
        let path = text.split(['?', '#']).next()?;
        path.trim().rsplit('/').find_map(|part| part.parse().ok())
    }
}

impl FromStr for Secret {
    type Err = NoSecret;

    fn from_str(text: &str) -> Result<Self, NoSecret> {
        if text.len() != Self::DIGITS || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(NoSecret);
        }
        u128::from_str_radix(text, 16).map(Self).map_err(|_| NoSecret)
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl TryFrom<String> for Secret {
    type Error = NoSecret;

    fn try_from(text: String) -> Result<Self, NoSecret> {
        text.parse()
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        secret.to_string()
    }
}

/// The secrets that one command may hand out.
///
/// They follow from the server's random `salt` and the client's own secret, which is never stored.
/// So a lost reply can be given again to that client, though nothing on disk yields a key.
pub(super) struct NewSecrets {
    pub(super) salt: Secret,
    pub(super) key: Secret,
    pub(super) invitation: Secret,
    /// For the first seat of an arbiter's table.
    pub(super) first_invitation: Secret,
    pub(super) watch: Secret,
    /// The command seats its client by this key.
    pub(super) gives_key: bool,
}

impl NewSecrets {
    pub(super) fn new(salt: Secret, client: Secret, gives_key: bool) -> Self {
        let derive = |purpose: &str| {
            let hash: Digest = Sha256::digest(format!("{salt} {client} {purpose}")).into();
            Secret(u128::from_be_bytes(std::array::from_fn(|index| hash[index])))
        };
        Self {
            salt,
            key: derive("key"),
            invitation: derive("invitation"),
            first_invitation: derive("first invitation"),
            watch: derive("watch"),
            gives_key,
        }
    }

    /// For a client that will never ask for a reply again.
    pub(super) fn random(gives_key: bool) -> Self {
        let [salt, key, invitation, first_invitation, watch] = [(); 5].map(|()| Secret::random());
        Self { salt, key, invitation, first_invitation, watch, gives_key }
    }

    /// The reply with a placeholder for each of these secrets.
    pub(super) fn mask(&self, reply: &str) -> String {
        self.placeholders().fold(reply.to_owned(), |text, (secret, name)| text.replace(&secret, name))
    }

    pub(super) fn unmask(&self, reply: &str) -> String {
        self.placeholders().fold(reply.to_owned(), |text, (secret, name)| text.replace(name, &secret))
    }

    fn placeholders(&self) -> impl Iterator<Item = (String, &'static str)> {
        let secrets = [self.key, self.invitation, self.first_invitation, self.watch];
        secrets.map(String::from).into_iter().zip(["<key>", "<invitation>", "<first invitation>", "<watch>"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_in_a_link_as_people_paste_it() {
        let secret = Secret::random();
        for form in ["S", "http://host:1/S", "https://host/games/S/", "http://host/S/?from=mail#top"] {
            let text = form.replace('S', &secret.to_string().to_uppercase());
            assert_eq!(Secret::find_in(&text).map(Secret::digest), Some(secret.digest()), "{text}");
        }
        assert!(Secret::find_in(&format!("+{}", "a".repeat(31))).is_none());
    }

    #[test]
    fn only_the_same_client_gets_a_masked_key_back() {
        let (salt, client) = (Secret::random(), Secret::random());
        let reply = format!("key {}", NewSecrets::new(salt, client, true).key);
        let masked = NewSecrets::new(salt, client, true).mask(&reply);
        assert_eq!(masked, "key <key>");
        assert_eq!(NewSecrets::new(salt, client, true).unmask(&masked), reply);
        assert_ne!(NewSecrets::new(salt, Secret::random(), true).unmask(&masked), reply);
    }
}
