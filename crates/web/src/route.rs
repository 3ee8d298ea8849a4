//! The address's fragment, which says what the page shows. A reload therefore shows it again.

use std::fmt;

use gloo::utils::window;
use liars_dice_view::Topic;

/// A screen that has an address.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Start,
    BotsForm,
    OpenForm,
    JoinForm,
    Lessons,
    Lesson(Topic),
    History,
    Clubs,
    /// The club with this link.
    Club(String),
    /// The stored log of the game with this id.
    Log(String),
    /// The unfinished game against bots whose id begins so.
    Bots(String),
    /// The table with this invite, as a spectator.
    Watch(String),
    /// The table with this invite, on a screen that the whole room sees.
    Screen(String),
    /// The table with this invite.
    Table(String),
}

const NAMED: [(&str, Route); 7] = [
    ("", Route::Start),
    ("/play", Route::BotsForm),
    ("/open", Route::OpenForm),
    ("/join", Route::JoinForm),
    ("/learn", Route::Lessons),
    ("/history", Route::History),
    ("/clubs", Route::Clubs),
];

impl Route {
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        let fragment = hash.trim_start_matches('#');
        if let Some((_, route)) = NAMED.into_iter().find(|(name, _)| *name == fragment) {
            route
        } else if let Some(name) = fragment.strip_prefix("/learn/") {
            let topic = Topic::ALL.iter().find(|topic| topic.name() == name);
            topic.map_or(Self::Lessons, |&topic| Self::Lesson(topic))
        } else if let Some(game) = fragment.strip_prefix("/bots") {
            Self::Bots(game.trim_start_matches('/').to_owned())
        } else if let Some(game) = fragment.strip_prefix("/log/") {
            Self::Log(game.to_owned())
        } else if let Some(link) = fragment.strip_prefix("/club/") {
            Self::Club(link.to_owned())
        } else if let Some(invite) = fragment.strip_prefix("/watch/") {
            Self::Watch(invite.to_owned())
        } else if let Some(invite) = fragment.strip_prefix("/screen/") {
            Self::Screen(invite.to_owned())
        } else {
            Self::Table(fragment.to_owned())
        }
    }

    /// Goes there, as a link would.
    pub fn follow(&self) {
        let _ = window().location().set_hash(&self.to_string());
    }

    /// Goes there, in place of an address to which Back should not return.
    pub fn redirect(&self) {
        let _ = window().location().replace(&self.to_string());
    }

    /// Puts it in the address bar in place of the present one, and tells nobody.
    pub fn replace(&self) {
        let address = self.to_string();
        let _ =
            gloo::utils::history().replace_state_with_url(&Default::default(), "", Some(&address));
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lesson(topic) => write!(f, "#/learn/{}", topic.name()),
            Self::Bots(game) => write!(f, "#/bots/{game:.16}"),
            Self::Log(game) => write!(f, "#/log/{game}"),
            Self::Club(link) => write!(f, "#/club/{link}"),
            Self::Watch(invite) => write!(f, "#/watch/{invite}"),
            Self::Screen(invite) => write!(f, "#/screen/{invite}"),
            Self::Table(invite) => write!(f, "#{invite}"),
            _ => {
                let named = NAMED.into_iter().find(|(_, route)| route == self);
                write!(f, "#{}", named.map_or("", |(name, _)| name))
            }
        }
    }
}
