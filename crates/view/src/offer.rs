//! The one list of things that a player can do. It feeds key bars, buttons, help pages, and every
//! sentence that tells the player what to press.

use liars_dice_language::t;
use liars_dice_rules::words;

/// How the player works the interface, which decides how instructions are worded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[expect(missing_docs, reason = "`help` describes each")]
pub enum Offer {
    SitDown,
    Ready,
    NotReady,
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
    AcceptWitness,
    ChangeTerms,
    SaveTable,
    Rename,
    Review,
    Standings,
    Tie,
    Approve,
    Withdraw,
    Watch,
    TakeSeat,
    React,
    CallTrue,
    CallBluff,
    ShowOdds,
    HideOdds,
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
    pub const AT_THE_TABLE: [Self; 20] = [
        Self::Bid,
        Self::Liar,
        Self::Exact,
        Self::Skip,
        Self::Rematch,
        Self::Review,
        Self::Chat,
        Self::React,
        Self::CallTrue,
        Self::CallBluff,
        Self::ShowOdds,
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
    fn entry(self) -> Entry {
        let (key, line, label, help) = match self {
            Self::SitDown => ("enter", "/ready", t!("action" | "sit down"), t!("agree to the terms, and take a seat")),
            Self::Ready => ("enter", "/ready", t!("action" | "ready"), t!("say that everyone is here")),
            Self::NotReady => ("u", "/unready", t!("action" | "not ready"), t!("go on waiting for friends")),
            Self::Witness => ("w", "/witness", t!("action" | "be the witness"), t!("hold no dice, and let the last two settle a timeout")),
            Self::Watch => ("j", "/watch", t!("action" | "just watch"), t!("stay at the table, with no seat")),
            Self::TakeSeat => ("j", "/sit", t!("action" | "take a seat"), t!("ask for a seat, in the lobby or in the next game")),
            Self::AcceptWitness => ("enter", "/ready", t!("action" | "accept the witness"), t!("agree to play with this witness")),
            Self::CopyInvite => ("c", "", t!("action" | "copy invite"), t!("copy what a friend needs in order to join")),
            Self::InvitePhones => ("p", "/web", t!("action" | "phones"), t!("show a link and a QR code for browsers")),
            Self::AddBot => ("b", "/bot", t!("action" | "add bot"), t!("seat a bot of your own")),
            Self::Remove => ("x", "/remove", t!("action" | "remove"), t!("send someone away from your table")),
            Self::Bid => ("enter", "", t!("action" | "bid"), t!("make the bid shown")),
            Self::Liar => ("l", "liar", t!("action" | "liar"), t!("then confirm: call liar")),
            Self::Exact => ("e", "exact", t!("action" | "exact"), t!("then confirm: call exact, in perudo")),
            Self::Skip => ("space", "", t!("action" | "skip"), t!("skip the reveal")),
            Self::Rematch => ("r", "/rematch", t!("action" | "rematch"), t!("after the game: play again at the same table")),
            Self::Chat => ("tab", "/say", t!("action" | "chat"), t!("say something to the table")),
            Self::HideCup => ("x", "", t!("action" | "hide cup"), t!("hide your cup and your odds from the person beside you")),
            Self::Proof => ("v", "", t!("action" | "fair play"), t!("see why nobody could have cheated")),
            Self::React => ("f2-f6", "/wow", t!("action" | "react"), t!("laugh, doubt, wow, bravo or ouch")),
            Self::CallTrue => ("t", "/true", t!("action" | "true"), t!("once you are out: say that the bid is true")),
            Self::CallBluff => ("f", "/bluff", t!("action" | "bluff"), t!("or that it is a bluff")),
            Self::ShowOdds => ("%", "/odds", t!("action" | "odds"), t!("show or hide the odds")),
            Self::HideOdds => ("%", "", t!("action" | "hide odds"), t!("show or hide the odds")),
            Self::Bids => ("b", "/table", t!("action" | "bids"), t!("list this round's bids")),
            Self::ShowInvite => ("i", "", t!("action" | "invite"), t!("show the invite, for a spectator or a player coming back")),
            Self::Pause => ("w", "/pause", t!("action" | "pause"), t!("pause the table, or end your pause")),
            Self::GoOn => ("w", "/ready", t!("action" | "go on"), t!("end your pause")),
            Self::Wait => ("k", "/wait", t!("action" | "keep waiting"), t!("when someone's time is up: give them more")),
            Self::PutOut => ("u", "/out", t!("action" | "put out"), t!("or vote to put them out, and play on")),
            Self::StartClock => ("w", "/ready", t!("action" | "start clock"), t!("stop waiting for the others to come back")),
            Self::Quit => ("q", "/leave", t!("action" | "quit"), t!("leave, or step away and resume later")),
            Self::ChangeTerms => ("t", "/terms", t!("action" | "change terms"), t!("play by other terms, if everyone agrees")),
            Self::SaveTable => ("s", "/save", t!("action" | "save table"), t!("keep these terms, and this invite if you like")),
            Self::Rename => ("n", "/name", t!("action" | "change name"), t!("go by another name")),
            Self::Review => ("c", "/review", t!("action" | "review"), t!("after the game: hear from the coach what your moves cost")),
            Self::Standings => ("g", "/standings", t!("action" | "standings"), t!("see the club's table")),
            Self::Tie => ("m", "/iam", t!("action" | "I am a member"), t!("say which of the club's members you are")),
            Self::Approve => ("a", "/approve", t!("action" | "answer"), t!("say whether someone may come into the club")),
            Self::Withdraw => ("u", "/withdraw", t!("action" | "take it back"), t!("take back who you said that you are")),
            Self::Help => ("?", "/help", t!("action" | "help"), t!("this page")),
        };
        Entry { key, line, label, help }
    }

    /// Its key on the full screen.
    pub fn key(self) -> &'static str {
        self.entry().key
    }

    /// A word or two, for a key bar.
    pub fn label(self) -> &'static str {
        self.entry().label
    }

    /// The same words, for a button.
    pub fn button(self) -> String {
        words::capital(self.label())
    }

    /// What it does, for a help page.
    pub fn help(self) -> &'static str {
        self.entry().help
    }
}

impl Controls {
    /// How to take up `offer`: "press r", "type /rematch", "press Rematch".
    pub fn how_to(self, offer: Offer) -> String {
        let key = self.name(offer);
        if self == Self::Lines { t!("type {line}", line = key) } else { t!("press {key}", key) }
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
        if self == Self::Lines {
            t!("press {key}", key = "Ctrl-C")
        } else {
            self.how_to(Offer::Quit)
        }
    }
}
