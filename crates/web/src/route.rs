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
    /// The stored log of the game with this id.
    Log(String),
    /// The game against bots.
    Bots,
    /// The table with this invite, as a spectator.
    Watch(String),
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
    ("/bots", Route::Bots),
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
        } else if let Some(game) = fragment.strip_prefix("/log/") {
            Self::Log(game.to_owned())
        } else if let Some(invite) = fragment.strip_prefix("/watch/") {
            Self::Watch(invite.to_owned())
        } else {
            Self::Table(fragment.to_owned())
        }
    }

    /// Goes there, as a link would.
    pub fn follow(&self) {
        let _ = window().location().set_hash(&self.to_string());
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
            Self::Log(game) => write!(f, "#/log/{game}"),
            Self::Watch(invite) => write!(f, "#/watch/{invite}"),
            Self::Table(invite) => write!(f, "#{invite}"),
            _ => {
                let named = NAMED.into_iter().find(|(_, route)| route == self);
                write!(f, "#{}", named.map_or("", |(name, _)| name))
            }
        }
    }
}
