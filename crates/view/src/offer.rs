//! The one list of things that a player can do. It feeds key bars, buttons, help pages, and every
//! sentence that tells the player what to press.

use liars_dice_rules::words;

/// How the player works the interface, which decides how instructions are worded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Controls {
    /// Single keys, on a full screen.
    Keys,
    /// Typed lines. A reveal is told at once, and not played cup by cup.
    Lines,
    /// Buttons, on a page.
    Buttons,
}

/// Something that a player can do. [`Visit::offers`](crate::Visit::offers) lists those that apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`help` describes each")]
pub enum Offer {
    SitDown,
    Ready,
    CopyInvite,
    InvitePhones,
    AddBot,
    Remove,
    Bid,
    Liar,
    Exact,
    Skip,
    Rematch,
    Chat,
    HideCup,
    Proof,
    Bids,
    ShowInvite,
    Wait,
    PutOut,
    Pause,
    GoOn,
    StartClock,
    Quit,
    Help,
    Witness,
    ChangeTerms,
    SaveTable,
    Rename,
    Review,
    Standings,
    Tie,
    Approve,
}

/// The ways to name one offer.
struct Entry {
    key: &'static str,
    /// What to type in plain mode; empty if there is nothing.
    line: &'static str,
    label: &'static str,
    help: &'static str,
}

impl Offer {
    /// Those that a game's help page explains, in its order.
    pub const AT_THE_TABLE: [Self; 16] = [
        Self::Bid,
        Self::Liar,
        Self::Exact,
        Self::Skip,
        Self::Rematch,
        Self::Review,
        Self::Chat,
        Self::HideCup,
        Self::Proof,
        Self::Bids,
        Self::ShowInvite,
        Self::Pause,
        Self::Quit,
        Self::Wait,
        Self::PutOut,
        Self::Help,
    ];

    #[rustfmt::skip]
    const fn entry(self) -> Entry {
        let (key, line, label, help) = match self {
            Self::SitDown => ("enter", "/ready", "sit down", "agree to the terms, and take a seat"),
            Self::Ready => ("enter", "/ready", "ready", "say that everyone is here"),
            Self::Witness => ("w", "/witness", "be the witness", "hold no dice, and let the last two settle a timeout"),
            Self::CopyInvite => ("c", "", "copy invite", "copy what a friend needs in order to join"),
            Self::InvitePhones => ("p", "/web", "phones", "show a link and a QR code for browsers"),
            Self::AddBot => ("b", "/bot", "add bot", "seat a bot of your own"),
            Self::Remove => ("x", "/remove", "remove", "send someone away from your table"),
            Self::Bid => ("enter", "", "bid", "make the bid shown"),
            Self::Liar => ("l", "liar", "liar", "then confirm: call liar"),
            Self::Exact => ("e", "exact", "exact", "then confirm: call exact, in perudo"),
            Self::Skip => ("space", "", "skip", "skip the reveal"),
            Self::Rematch => ("r", "/rematch", "rematch", "after the game: play again at the same table"),
            Self::Chat => ("tab", "/say", "chat", "say something to the table"),
            Self::HideCup => ("x", "", "hide cup", "hide your cup and your odds from the person beside you"),
            Self::Proof => ("v", "", "verify", "see what was checked in the last round"),
            Self::Bids => ("b", "/table", "bids", "list this round's bids"),
            Self::ShowInvite => ("i", "", "invite", "show the invite, for a spectator or a player coming back"),
            Self::Pause => ("w", "/pause", "pause", "pause the table, or end anyone's pause"),
            Self::GoOn => ("w", "/ready", "go on", "end the pause"),
            Self::Wait => ("k", "/wait", "keep waiting", "when someone's time is up: give them more"),
            Self::PutOut => ("u", "/out", "put out", "or vote to put them out, and play on"),
            Self::StartClock => ("w", "/ready", "start clock", "stop waiting for the others to come back"),
            Self::Quit => ("q", "/leave", "quit", "leave, or step away and resume later"),
            Self::ChangeTerms => ("t", "/terms", "change terms", "play by other terms, if everyone agrees"),
            Self::SaveTable => ("s", "/save", "save table", "keep these terms, and this invite if you like"),
            Self::Rename => ("n", "/name", "change name", "go by another name"),
            Self::Review => ("c", "/review", "review", "after the game: hear from the coach what your moves cost"),
            Self::Standings => ("g", "/standings", "standings", "see the club's table"),
            Self::Tie => ("m", "/iam", "I am a member", "tie this key to your name in the club"),
            Self::Approve => ("a", "/approve", "approve", "tie a member's new key to their name"),
            Self::Help => ("?", "/help", "help", "this page"),
        };
        Entry { key, line, label, help }
    }

    /// Its key on the full screen.
    pub const fn key(self) -> &'static str {
        self.entry().key
    }

    /// A word or two, for a key bar.
    pub const fn label(self) -> &'static str {
        self.entry().label
    }

    /// The same words, for a button.
    pub fn button(self) -> String {
        words::capital(self.label())
    }

    /// What it does, for a help page.
    pub const fn help(self) -> &'static str {
        self.entry().help
    }
}

impl Controls {
    /// How to take up `offer`: "press r", "type /rematch", "press Rematch".
    pub fn how_to(self, offer: Offer) -> String {
        format!("{} {}", if self == Self::Lines { "type" } else { "press" }, self.name(offer))
    }

    /// The key, line or button for `offer`.
    pub(crate) fn name(self, offer: Offer) -> String {
        match self {
            Self::Keys => offer.key().to_owned(),
            Self::Lines => offer.entry().line.to_owned(),
            Self::Buttons => offer.button(),
        }
    }

    /// The same, at the start of a sentence.
    pub(crate) fn instruct(self, offer: Offer) -> String {
        words::capital(&self.how_to(offer))
    }

    /// How to stop playing without giving up one's seat.
    pub(crate) fn how_to_step_away(self) -> String {
        if self == Self::Lines { "press Ctrl-C".to_owned() } else { self.how_to(Offer::Quit) }
    }
}
