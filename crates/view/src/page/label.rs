//! The page's headings, fields and buttons, apart from those of an [`Offer`](crate::Offer).

#![expect(missing_docs, reason = "each is its own description")]

pub const GAME: &str = "Liar's Dice";
pub const YOUR_TURN_TITLE: &str = "Your turn · Liar's Dice";
pub const HOME: &str = "Start screen";
pub const BACK: &str = "Back";
pub const CLOSE: &str = "Close";
pub const CANCEL: &str = "Cancel";
pub const MENU: &str = "Menu";
pub const RESUME: &str = "Resume";

pub const PREVIOUS: &str = "Previous";
pub const NEXT: &str = "Next";
pub const PLAY: &str = "Play";
pub const OPEN: &str = "Open the table";
pub const INVITE_FIELD: &str = "Link or invite";
pub const INVITE_HINT: &str = "Paste what your friend sent you, or type the words of the code.";
pub const JOIN: &str = "Join";

pub const YES: &str = "Yes";
pub const WHICH_MEMBER: &str = "Which member are you?";
pub const MARK_PAID: &str = "Mark paid";

pub const TERMS: &str = "The terms";
pub const NAME_FIELD: &str = "Your name";
pub const WATCH: &str = "Just watch";
pub const EMPTY_SEAT: &str = "Empty seat";
pub const INVITATION: &str = "Invite your friends";
pub const QR_CODE: &str = "QR code of the link";
pub const FOR_A_TERMINAL: &str = "For a terminal";
pub const COPIED: &str = "Copied.";
pub const NOT_COPIED: &str = "This browser did not copy it. Select the link, and copy it yourself.";

pub const TABLE: &str = "The table";
pub const YOUR_MOVE: &str = "Your move";
pub const FACE: &str = "Face";
pub const QUANTITY: &str = "How many";
pub const HAND: &str = "Hand";
pub const SHOW_CUP: &str = "Show cup";
pub const TALK: &str = "Table talk";
pub const CHAT_FIELD: &str = "Say something";
pub const SEND: &str = "Send";
pub const BIDS: &str = "This round's bids";
pub const PROOF: &str = "What was verified";
pub const HOW_TO_PLAY: &str = "How to play";
pub const PLAYERS: &str = "Players";
pub const KEYS: &str = "Keys";
pub const ARROWS: (&str, &str) = ("↑ ↓ ← →", "change the number, or the face");
pub const SOUND: &str = "Sound and buzz on your turn";
pub const SAVE_LOG: &str = "Save the log";
pub const REPLAY: &str = "Replay";

pub const COACH: &str = "Coach";
pub const STAND_IN: &str = "Player";
pub const GO_ON: &str = "Go on";
pub const FINISH: &str = "Finish";
pub const NEXT_LESSON: &str = "Next lesson";
pub const WHOSE_MOVES: &str = "Whose moves";

pub const NO_GAMES: &str = "No game has been played in this browser, at this address.";
pub const CHOOSE_LOG: &str = "Verify a log";
pub const DROP_HINT: &str = "Choose a log, or drop it on this page. It stays on your device.";
pub const VERIFYING: &str = "Checking every signature…";

pub const TRY_AGAIN: &str = "Try again";
pub const PLAY_HERE: &str = "Play here";
pub const GIVE_UP: &str = "Give up the seat";
pub const UNSAVED: &str =
    "This browser lets the page store nothing, so a reload will end this game.";
pub const NOBODY_ANSWERS: &str = "Wait, or press Quit in the menu to give it up.";

pub const SAVED_TABLES: &str = "Saved tables";
pub const TABLE_FIELD: &str = "A name for the table";
pub const SAVE_TERMS: &str = "Save the terms";
pub const SAVE_WITH_LINK: &str = "Save them with this link";
pub const NEW_LINK: &str = "New link";
pub const NEW_LINK_WARNING: &str =
    "Any link that your friends have for this table will stop working.";
pub const FORGET: &str = "Forget";
pub const FORGET_WARNING: &str = "Its terms will be deleted, and so will any link saved with them.";
pub const NOT_SAVED: &str = "This browser would not store it.";
