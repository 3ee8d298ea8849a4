//! What every player signs before the first roll.

use std::time::Duration;

use liars_dice_rules::{BadRules, RuleSet, Rules, Seat};
use serde::{Deserialize, Serialize};

use crate::{Hash, Key, Nonce, Scheme, Signature, Signer, Text, Verifier, wire};

/// How a table plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Terms {
    /// The rule set and its options.
    pub rules: Rules,
    /// Seconds that a player may take over any one step; 0 for no clock.
    pub turn_time: u32,
    /// Whether the last player to go out stays on as witness for the final two.
    pub witness: bool,
    /// Whether players may be shown the odds.
    pub hints: bool,
    /// Whether losers are told to take a drink.
    pub drinking: bool,
    /// What is at stake.
    pub wager: Option<Text>,
}

impl Terms {
    /// The default terms for `rules`: a minute a turn, a witness, hints, and nothing at stake.
    pub fn new(rules: Rules) -> Self {
        Self { rules, turn_time: 60, witness: true, hints: true, drinking: false, wager: None }
    }

    /// The turn time, if there is a clock.
    pub fn clock(&self) -> Option<Duration> {
        (self.turn_time > 0).then(|| Duration::from_secs(self.turn_time.into()))
    }

    /// How long after a showdown the bidding clocks wait, so that watching the reveal is free.
    pub fn reveal_time(&self) -> Duration {
        let most = Duration::from_secs(10);
        self.clock().map_or(most, |turn| most.min(turn / 6))
    }

    /// The terms in plain words, a sentence a line.
    pub fn describe(&self) -> Vec<String> {
        let Rules { set, dice, any_face, hands, .. } = self.rules;
        let length = match (set, dice) {
            (RuleSet::CommonHand, _) if hands == 1 => "One hand decides.".to_owned(),
            (RuleSet::CommonHand, _) => format!("The first to win {hands} hands wins."),
            (_, 1) => "One die each.".to_owned(),
            _ => format!("{dice} dice each."),
        };
        let clock = match self.turn_time {
            0 => "No clock.".to_owned(),
            seconds => format!("{seconds} s a turn."),
        };
        let hints = if self.hints { "Odds may be shown." } else { "No odds are shown." };
        let optional = [
            (
                any_face && set == RuleSet::Pirates,
                "House rule: a higher quantity may name any face.",
            ),
            (!self.witness, "No witness: if one of the last two goes silent, nobody wins."),
            (self.drinking, "Whoever loses a round takes a drink."),
        ];
        [format!("Rules: {set} ({}).", set.summary()), format!("{length} {clock} {hints}")]
            .into_iter()
            .chain(
                optional.into_iter().filter(|(holds, _)| *holds).map(|(_, line)| line.to_owned()),
            )
            .chain(self.wager.iter().map(|wager| format!("Wager: {wager}")))
            .collect()
    }

    pub(crate) fn check(&self, seats: usize) -> Result<(), BadGenesis> {
        self.rules.check(seats)?;
        let fits = self.wager.as_ref().is_none_or(|wager| wager.fits(Text::MAX_WAGER));
        if fits { Ok(()) } else { Err(BadGenesis::Wager) }
    }
}

/// A player, as the genesis names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// The key that signs for this seat.
    pub key: Key,
    /// What the table calls them.
    pub name: Text,
    /// Their own fresh randomness, so that no old genesis can be passed off as this one.
    pub nonce: Nonce,
    /// For a bot, the player who runs it: its own key if it plays that player's seat.
    pub owner: Option<Key>,
}

impl Player {
    /// A player with these fields.
    pub fn new(key: Key, name: Text, nonce: Nonce, owner: Option<Key>) -> Self {
        Self { key, name, nonce, owner }
    }
}

/// What to call each of these players on a screen: the name, numbered if an earlier seat has it.
pub fn seat_names<'a>(names: impl IntoIterator<Item = &'a Text>) -> Vec<String> {
    let mut shown: Vec<String> = Vec::new();
    for name in names {
        let taken = |label: &String| shown.iter().any(|s| s.to_lowercase() == label.to_lowercase());
        let numbered = (2..).map(|n| format!("{name} ({n})"));
        let label = std::iter::once(name.to_string()).chain(numbered).find(|label| !taken(label));
        shown.extend(label);
    }
    shown
}

/// The terms and the players, in seat order. Its hash is the game's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Genesis {
    /// How the table plays.
    pub terms: Terms,
    /// Who plays.
    pub players: Vec<Player>,
}

/// Why a genesis cannot start a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadGenesis {
    #[error(transparent)]
    Rules(#[from] BadRules),
    #[error("the wager is empty or too long")]
    Wager,
    #[error("the name in seat {0} is empty or too long")]
    Name(Seat),
    #[error("the key in seat {0} is weak or malformed")]
    WeakKey(Seat),
    #[error("the key in seat {0} already has a seat")]
    DuplicateKey(Seat),
    #[error("the owner of the bot in seat {0} is not at the table")]
    Owner(Seat),
    #[error("there is not one signature for each player")]
    Signatures,
    #[error("the signature of seat {0} does not match the terms and the players")]
    Signature(Seat),
}

impl Genesis {
    /// A genesis with these fields.
    pub fn new(terms: Terms, players: Vec<Player>) -> Self {
        Self { terms, players }
    }

    /// The game's id.
    pub fn id(&self) -> Hash {
        wire::sha256(&self.signed_bytes())
    }

    /// The seat of `key`.
    pub fn seat_of(&self, key: Key) -> Option<Seat> {
        self.players.iter().position(|player| player.key == key)
    }

    /// What to call each seat on a screen.
    pub fn names(&self) -> Vec<String> {
        seat_names(self.players.iter().map(|player| &player.name))
    }

    /// One player's consent.
    pub fn sign(&self, signer: &dyn Signer) -> Signature {
        signer.sign(&self.signed_bytes())
    }

    pub(crate) fn signed_bytes(&self) -> Vec<u8> {
        wire::labelled("genesis", self)
    }

    /// Checks everything but the signatures, and returns each seat's verifier.
    pub(crate) fn check(&self, scheme: Scheme) -> Result<Vec<Box<dyn Verifier>>, BadGenesis> {
        self.terms.check(self.players.len())?;
        let check = |(seat, player): (Seat, &Player)| {
            if !player.name.fits(Text::MAX_NAME) {
                Err(BadGenesis::Name(seat))
            } else if self.seat_of(player.key) != Some(seat) {
                Err(BadGenesis::DuplicateKey(seat))
            } else if player.owner.is_some_and(|owner| self.seat_of(owner).is_none()) {
                Err(BadGenesis::Owner(seat))
            } else {
                scheme(&player.key).ok_or(BadGenesis::WeakKey(seat))
            }
        };
        self.players.iter().enumerate().map(check).collect()
    }
}

/// A genesis with every player's signature: the proof that a game exists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Founding {
    /// What was signed.
    pub genesis: Genesis,
    /// The signatures, by seat.
    pub signatures: Vec<Signature>,
}

impl Founding {
    /// A founding with these fields. [`Ledger::new`](crate::Ledger::new) checks it.
    pub fn new(genesis: Genesis, signatures: Vec<Signature>) -> Self {
        Self { genesis, signatures }
    }

    pub(crate) fn check(&self, scheme: Scheme) -> Result<Vec<Box<dyn Verifier>>, BadGenesis> {
        let verifiers = self.genesis.check(scheme)?;
        if self.signatures.len() != verifiers.len() {
            return Err(BadGenesis::Signatures);
        }
        let bytes = self.genesis.signed_bytes();
        match verifiers.iter().zip(&self.signatures).position(|(v, sig)| !v.verify(&bytes, sig)) {
            Some(seat) => Err(BadGenesis::Signature(seat)),
            None => Ok(verifiers),
        }
    }
}
