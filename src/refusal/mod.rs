//! Why a command, a text or a file was refused, for programs and for people.
//!
//! ```
//! use stratego::Rules;
//! use stratego::refusal::Cause;
//!
//! let refusal = "classic chse=off".parse::<Rules>().unwrap_err();
//! assert_eq!((refusal.code(), refusal.reason()), ("bad-rules", Some("mistyped-key")));
//! assert!(matches!(refusal.cause(), Some(Cause::MistypedKey { nearest, .. }) if nearest == "chase"));
//! ```

mod causes;
mod game;
mod values;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

pub use causes::Cause;
pub(crate) use causes::Code;
pub use values::{ArmyKey, Deed, Excerpt, FileFault, FilePart, RankCount, Ranks, Share, Wanted, Who};

/// Why a text or a file was not accepted. It displays as the protocol's `CODE [REASON] text`.
///
/// Serde carries it as the protocol's JSON does, with `code`, `message`, `reason` and `values`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub(crate) code: Code,
    pub(crate) message: String,
    /// It is boxed because every move returns a `Result` that has room for a refusal.
    grounds: Box<Grounds>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Grounds {
    Known(Cause),
    /// What an engine has sent, where that is text with no reason, or holds what this version does not know.
    Sent {
        code: String,
        reason: Option<String>,
        values: Option<Value>,
    },
}

impl Refusal {
    /// The refusal that an engine has sent.
    pub(crate) fn received(Fields { code: sent, message, reason, values }: Fields) -> Self {
        let code = Code::KNOWN.iter().copied().find(|code| code.name() == sent).unwrap_or(Code::Unknown);
        let cause = reason.as_deref().and_then(|reason| {
            let with_values = values.as_ref().and_then(|values| Cause::deserialize(json!({ reason: values })).ok());
            // A later version may give values to a reason that has none here.
            with_values.or_else(|| Cause::deserialize(json!(reason)).ok())
        });
        let known = cause.filter(|cause| cause.code() == code);
        let grounds = known.map_or(Grounds::Sent { code: sent, reason, values }, Grounds::Known);
        Self { code, message, grounds: Box::new(grounds) }
    }

    /// The code and the reason as text mode has them, also where this version does not know them.
    /// There only `illegal-move` has a reason.
    pub fn words(&self) -> (&str, Option<&str>) {
        let code = match &*self.grounds {
            Grounds::Known(_) => self.code(),
            Grounds::Sent { code, .. } => code,
        };
        (code, self.reason().filter(|_| self.code == Code::IllegalMove))
    }

    /// The protocol's error code, such as `syntax` or `bad-record`. It is `unknown` for one that only a
    /// later version has, which [`words`](Self::words) gives.
    pub const fn code(&self) -> &'static str {
        self.code.name()
    }

    /// Its cause. A reply that was read back may have none: text leaves it out, and a later version has more.
    pub fn cause(&self) -> Option<&Cause> {
        match &*self.grounds {
            Grounds::Known(cause) => Some(cause),
            Grounds::Sent { .. } => None,
        }
    }

    /// The word for its cause, such as `wrong-army`, also where this version does not know it.
    pub fn reason(&self) -> Option<&str> {
        match &*self.grounds {
            Grounds::Known(cause) => Some(cause.reason()),
            Grounds::Sent { reason, .. } => reason.as_deref(),
        }
    }

    /// The values of its cause, as the object that JSON mode has for them.
    pub fn values(&self) -> Option<Value> {
        match &*self.grounds {
            Grounds::Known(cause) => serde_json::to_value(cause).ok()?.get_mut(cause.reason()).map(Value::take),
            Grounds::Sent { values, .. } => values.clone(),
        }
    }

    /// What is wrong and what to change, for people. Its wording is not fixed.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What stands before the message in text.
    fn heading(&self) -> String {
        match self.words() {
            (code, Some(reason)) => format!("{code} {reason}"),
            (code, None) => code.to_owned(),
        }
    }
}

/// A [`Cause`] becomes a refusal, and so does each error of the rules.
impl<T: Into<Cause>> From<T> for Refusal {
    #[cold]
    fn from(cause: T) -> Self {
        let cause = cause.into();
        Self { code: cause.code(), message: cause.to_string(), grounds: Box::new(Grounds::Known(cause)) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.heading(), self.message)
    }
}

impl std::error::Error for Refusal {}

/// A refusal in JSON.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fields {
    pub(crate) code: String,
    pub(crate) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) values: Option<Value>,
}

impl Serialize for Refusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (code, reason) = (self.words().0.to_owned(), self.reason().map(String::from));
        Fields { code, message: self.message.clone(), reason, values: self.values() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Refusal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Fields::deserialize(deserializer).map(Self::received)
    }
}
