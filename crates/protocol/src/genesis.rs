//! What every player signs before the first roll.

use liars_dice_language::t;
use liars_dice_rules::{BadRules, Seat, Tags};
use serde::{Deserialize, Serialize};

use crate::{
    ClubEntry, Hash, Key, NewerTerm, Nonce, Scheme, Score, Seats, Signature, Signer, Standing,
    Terms, Text, Verifier, round::Electorate, score, terms::EncodedTerms, wire,
};

/// A player, as the genesis names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[serde(into = "EncodedGenesis", try_from = "EncodedGenesis")]
pub struct Genesis {
    /// How the table plays.
    pub terms: Terms,
    /// Who plays.
    pub players: Vec<Player>,
    /// The appointed witness, if the terms keep a place for one. It has the seat after the players.
    pub witness: Option<Player>,
    /// For a rematch, the id of the game that it follows.
    pub after: Option<Hash>,
    /// The wins with which a rematch starts, from the most down.
    pub standings: Vec<Standing>,
    /// For a club's game, its number and the member in each seat.
    pub club_entry: Option<ClubEntry>,
    /// Whether it is of version 3, as every new game is.
    counts_people: bool,
}

/// A genesis as it is stored and signed. Its own tags stand among those of its terms.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Genesis")]
struct EncodedGenesis {
    terms: EncodedTerms,
    players: Vec<Player>,
}

impl From<Genesis> for EncodedGenesis {
    fn from(genesis: Genesis) -> Self {
        let tags = genesis.tags();
        let mut terms = EncodedTerms::from(genesis.terms);
        *terms.rules.tags_mut() = tags;
        Self { terms, players: genesis.players }
    }
}

impl TryFrom<EncodedGenesis> for Genesis {
    type Error = BadRules;

    fn try_from(mut encoded: EncodedGenesis) -> Result<Self, BadRules> {
        let tags = std::mem::take(encoded.terms.rules.tags_mut());
        Self::new(encoded.terms.try_into()?, encoded.players).with_tags(tags)
    }
}

/// Why a genesis cannot start a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadGenesis {
    #[error(transparent)]
    Rules(#[from] BadRules),
    #[error("{}", t!("the wager is empty or too long"))]
    Wager,
    #[error("{}", t!("the name in seat {seat} is empty or too long", seat = .0))]
    Name(Seat),
    #[error("{}", t!("the key in seat {seat} is weak or malformed", seat = .0))]
    WeakKey(Seat),
    #[error("{}", t!("the key in seat {seat} already has a seat", seat = .0))]
    DuplicateKey(Seat),
    #[error("{}", t!("the owner of the bot in seat {seat} is no person at the table", seat = .0))]
    Owner(Seat),
    #[error("{}", t!("there is not one signature for each player"))]
    Signatures,
    #[error("{}", t!("the signature of seat {seat} does not match the terms and the players", seat = .0))]
    Signature(Seat),
    #[error(transparent)]
    Newer(#[from] NewerTerm),
    #[error("{}", t!("a witness must be named if the terms keep a place for one, and not otherwise"))]
    Witness,
    #[error("{}", t!("a match is the best of 1 to {max_best_of} games", max_best_of = Terms::MAX_BEST_OF))]
    BestOf,
    #[error("{}", t!("the club's name is empty or too long, or its season is 0"))]
    Club,
    #[error("{}", t!("the game's number or its members do not fit its club or its seats"))]
    ClubEntry,
    #[error("{}", t!("the last two players of a club game need a witness"))]
    ClubWitness,
    #[error("{}", t!("bots do not count in a club, so a club table seats none"))]
    ClubBot,
    #[error("{}", t!("the score is malformed, or stands in a game that cannot carry one"))]
    Score,
}

impl Genesis {
    /// The [`version`](Self::version) of every new game, and the highest that this release reads.
    pub const NEWEST_VERSION: u16 = 3;

    /// The genesis of a first game, of the newest version.
    pub fn new(terms: Terms, players: Vec<Player>) -> Self {
        Self {
            terms,
            players,
            witness: None,
            after: None,
            standings: Vec::new(),
            club_entry: None,
            counts_people: true,
        }
    }

    /// Everything in it that version 1 has no field for.
    pub fn tags(&self) -> Tags {
        let (mut tags, witness) = (self.terms.tags(), self.witness.as_ref());
        tags.put("witness_key", witness.map(|witness| witness.key));
        tags.put("witness_name", witness.map(|witness| witness.name.as_signed()));
        tags.put("witness_nonce", witness.map(|witness| witness.nonce));
        tags.put("version", self.counts_people.then_some(Self::NEWEST_VERSION));
        tags.put("after", self.after);
        score::put_tags(&self.standings, &mut tags);
        self.club_entry.iter().for_each(|entry| entry.put_tags(&mut tags));
        tags
    }

    /// The same genesis, with what `tags` say. [`Terms::newer_term`] names any that is unknown.
    pub fn with_tags(self, mut tags: Tags) -> Result<Self, BadRules> {
        let witness = take_witness(&mut tags);
        let counts_people = tags.take("version", |value| (value == "3").then_some(())).is_some();
        let after = tags.take("after", |hex| hex.parse().ok());
        let standings = score::take_tags(&mut tags);
        let club_entry = ClubEntry::take_tags(&mut tags);
        Ok(Self {
            terms: self.terms.with_tags(tags)?,
            witness,
            after,
            standings,
            club_entry,
            counts_people,
            ..self
        })
    }

    /// The version of its encoding, and of its log.
    pub fn version(&self) -> u16 {
        if self.counts_people {
            Self::NEWEST_VERSION
        } else {
            EncodedGenesis::from(self.clone()).terms.rules.version()
        }
    }

    /// Whether votes are counted by person. In versions 1 and 2, every seat has one.
    pub(crate) fn counts_people(&self) -> bool {
        self.counts_people
    }

    /// The seat of the person behind `seat`: a bot's owner, or else the seat itself.
    pub fn person(&self, seat: Seat) -> Seat {
        let owner = self.players.get(seat.index()).and_then(|player| player.owner);
        owner.and_then(|owner| self.seat_of(owner)).unwrap_or(seat)
    }

    /// Whose votes decide a round in which these `players` hold dice.
    pub fn voters(&self, players: Seats) -> Seats {
        self.electorate(players, &[]).voters()
    }

    /// The electorate of such a round, given who is in line to witness.
    pub(crate) fn electorate(&self, players: Seats, witnesses: &[Seat]) -> Electorate {
        if self.counts_people {
            Electorate::new(players, |seat| self.person(seat), witnesses)
        } else {
            Electorate::of_seats(players, witnesses.first().copied())
        }
    }

    /// The seats against which the frauds of these `cheaters` count. A person holds the keys of
    /// their bots, so they all answer for each other.
    pub fn implicated(&self, cheaters: impl IntoIterator<Item = Seat>) -> Seats {
        let holder = |seat| if self.counts_people { self.person(seat) } else { seat };
        let holders: Seats = cheaters.into_iter().map(holder).collect();
        if holders.is_empty() {
            return holders;
        }
        Seat::all(self.signers().count()).filter(|&seat| holders.contains(holder(seat))).collect()
    }

    /// The score as the game starts.
    pub fn score(&self) -> Score {
        Score::new(self.standings.clone(), self.terms.best_of)
    }

    /// The game's id.
    pub fn id(&self) -> Hash {
        wire::sha256(&self.signed_bytes())
    }

    /// Everyone who signs, in seat order: the players, and then any appointed witness.
    pub fn signers(&self) -> impl Iterator<Item = &Player> + Clone {
        self.players.iter().chain(&self.witness)
    }

    /// Whoever has this seat, be it a player or the appointed witness.
    pub fn signer(&self, seat: Seat) -> Option<&Player> {
        self.signers().nth(seat.index())
    }

    /// The seat of the appointed witness.
    pub fn witness_seat(&self) -> Option<Seat> {
        self.witness.as_ref().map(|_| Seat(self.players.len()))
    }

    /// The seat of `key`, which may be that of the appointed witness.
    pub fn seat_of(&self, key: Key) -> Option<Seat> {
        self.signers().position(|signer| signer.key == key).map(Seat)
    }

    /// The first key of the club's member for whom the player with `key` plays, if this names them.
    pub fn member_of(&self, key: Key) -> Option<Key> {
        let mut seats = self.players.iter().zip(&self.club_entry.as_ref()?.members);
        seats.find_map(|(player, member)| (player.key == key).then_some(*member))
    }

    /// What to call each seat on a screen, that of an appointed witness included.
    pub fn names(&self) -> Vec<String> {
        seat_names(self.signers().map(|signer| &signer.name))
    }

    /// One player's consent.
    pub fn sign(&self, signer: &dyn Signer) -> Signature {
        signer.sign(&self.signed_bytes())
    }

    pub(crate) fn signed_bytes(&self) -> Vec<u8> {
        match self.version() {
            1 => wire::labelled("genesis", self),
            version => wire::labelled(&format!("genesis-{version}"), self),
        }
    }

    /// Checks everything but the signatures, and returns each seat's verifier.
    pub(crate) fn check(&self, scheme: Scheme) -> Result<Vec<Box<dyn Verifier>>, BadGenesis> {
        self.terms.check(self.players.len())?;
        let witness_is_a_bot = self.witness.as_ref().is_some_and(|witness| witness.owner.is_some());
        if self.terms.witness_seat != self.witness.is_some() || witness_is_a_bot {
            return Err(BadGenesis::Witness);
        }
        if self.terms.club.is_some() {
            if self.players.len() == 2 && self.witness.is_none() {
                return Err(BadGenesis::ClubWitness);
            } else if self.players.iter().any(|it| it.owner.is_some_and(|owner| owner != it.key)) {
                return Err(BadGenesis::ClubBot);
            }
        }
        if self.club_entry.as_ref().is_some_and(|entry| !entry.fits(self)) {
            return Err(BadGenesis::ClubEntry);
        }
        let may_follow =
            if self.after.is_some() { self.counts_people } else { self.standings.is_empty() };
        if !may_follow || !score::is_sound(&self.standings) {
            return Err(BadGenesis::Score);
        }
        let may_own = |key| {
            let is_person = |player: &Player| player.owner.is_none_or(|owner| owner == key);
            self.players.iter().any(|it| it.key == key && (is_person(it) || !self.counts_people))
        };
        let check = |(seat, player): (Seat, &Player)| {
            if !player.name.fits(Text::MAX_NAME) {
                Err(BadGenesis::Name(seat))
            } else if self.seat_of(player.key) != Some(seat) {
                Err(BadGenesis::DuplicateKey(seat))
            } else if player.owner.is_some_and(|owner| !may_own(owner)) {
                Err(BadGenesis::Owner(seat))
            } else {
                scheme(&player.key).ok_or(BadGenesis::WeakKey(seat))
            }
        };
        Seat::each(self.signers()).map(check).collect()
    }
}

/// Takes out the three tags that name a witness, unless one of them is missing or malformed.
fn take_witness(tags: &mut Tags) -> Option<Player> {
    let mut rest = tags.clone();
    let key = rest.take("witness_key", |hex| hex.parse().ok())?;
    let name = rest.take("witness_name", |raw| Some(Text::from_signed(raw)))?;
    let nonce = rest.take("witness_nonce", |hex| hex.parse().ok())?;
    *tags = rest;
    Some(Player::new(key, name, nonce, None))
}

/// A genesis with every player's signature: the proof that a game exists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
            Some(seat) => Err(BadGenesis::Signature(Seat(seat))),
            None => Ok(verifiers),
        }
    }
}
