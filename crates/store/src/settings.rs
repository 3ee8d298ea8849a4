//! The settings file.

use std::str::FromStr;

use liars_dice_protocol::Text;
use serde::{Deserialize, Deserializer, de};

use crate::{Error, Home, files};

/// No more of the file is read.
const MAX_BYTES: usize = 1 << 20;

/// What `settings.toml` says. Values that a flag can also give are kept as text, for the flag's
/// own parser to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// As `--name`.
    pub name: Option<String>,
    /// As `--lang`.
    pub lang: Option<String>,
    /// As `--network`.
    pub network: Option<String>,
    /// As `--relay`: one address, or a list.
    #[serde(deserialize_with = "one_or_many")]
    pub relay: Vec<String>,
    /// As `--nostr`: one URL, or a list.
    #[serde(deserialize_with = "one_or_many")]
    pub nostr: Vec<String>,
    /// As `--stun`: one server, or a list.
    #[serde(deserialize_with = "one_or_many")]
    pub stun: Vec<String>,
    /// As `--rules`.
    pub rules: Option<String>,
    /// The address of a hosted copy of the page, for the links of tables.
    pub page: Option<String>,
    /// How the full-screen interface looks.
    pub look: Look,
}

/// How the full-screen interface looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// The background that colours are chosen for.
    pub theme: Theme,
    /// Whether to draw with ASCII alone.
    pub ascii: bool,
    /// Whether to ring the bell on one's turn.
    pub bell: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { theme: Theme::Auto, ascii: false, bell: true }
    }
}

/// The background that colours are chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    /// Either.
    Auto,
    /// A dark one.
    Dark,
    /// A light one.
    Light,
}

impl FromStr for Theme {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "dark" => Ok(Self::Dark),
            "light" => Ok(Self::Light),
            _ => Err("no such theme: choose auto, dark or light"),
        }
    }
}

impl<'de> Deserialize<'de> for Theme {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected an address in quotes, or a list of them")]
    enum OneOrMany {
        One(String),
        Many(Vec<String>),
    }
    Ok(match OneOrMany::deserialize(from)? {
        OneOrMany::One(one) => vec![one],
        OneOrMany::Many(many) => many,
    })
}

impl Home {
    /// The settings, or the defaults if there is no file.
    pub fn settings(&self) -> Result<Settings, Error> {
        let path = self.settings_path();
        let Ok(text) = String::from_utf8(files::read(&path, MAX_BYTES)?.unwrap_or_default()) else {
            let cause = "the file is in another encoding; save it as UTF-8".to_owned();
            return Err(Error::Settings { path, cause });
        };
        toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let cause =
                format!("line {}: {}", before.split('\n').count(), Text::harmless(error.message()));
            Error::Settings { path, cause }
        })
    }
}
