//! A table on which a test signs for every seat, so that any game, fair or foul, can be staged.

use liars_dice_bots::{Bot, Level, Sight};
use liars_dice_protocol::{
    Body, Ending, Founding, Genesis, Identity, Key, Ledger, Nonce, Player, Signed, Signer, Status,
    Step, Terms, Text,
    dice::{Context, Secrets},
    round::Round,
    wire,
};
use liars_dice_rules::{Bidding, Move, Seat};
use rand::{SeedableRng, rngs::StdRng};

const NAMES: [&str; 8] = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal"];

pub struct Stage {
    pub ledger: Ledger,
    seed: u64,
    /// The number of whoever has each seat.
    people: Vec<usize>,
}

/// The key of the person with this number, which is their seat unless a test seats them otherwise.
pub fn identity(person: usize) -> Identity {
    Identity::from_secret(&wire::hash("test identity", &person).0)
}

/// Text as a hostile peer can send it, with nothing defused.
pub fn raw_text(text: &str) -> Text {
    serde_json::from_value(text.into()).unwrap()
}

impl Stage {
    pub fn new(seed: u64, terms: Terms, seats: usize) -> Self {
        Self::named(seed, terms, &NAMES[..seats])
    }

    /// A name that begins with `bosun` is a bot of seat 0's.
    pub fn named(seed: u64, terms: Terms, names: &[&str]) -> Self {
        Self::seating(seed, terms, names, (0..=names.len()).collect())
    }

    /// The same table as an earlier release set it, in version 1 or 2.
    pub fn older(self) -> Self {
        self.amended(|genesis| {
            let mut tags = genesis.tags();
            tags.take("version", |_| Some(()));
            *genesis = genesis.clone().with_tags(tags).unwrap();
        })
    }

    /// A table at which everyone has signed this one's genesis with a change.
    pub fn amended(self, change: impl FnOnce(&mut Genesis)) -> Self {
        let mut genesis = self.ledger.genesis().clone();
        change(&mut genesis);
        Self::found(self.seed, genesis, self.people)
    }

    /// A table with the number of each of these `people`, and then that of any witness.
    pub fn seating(seed: u64, terms: Terms, names: &[&str], people: Vec<usize>) -> Self {
        let identity = |seat: Seat| identity(people[seat]);
        let player = |(seat, name): (Seat, &&str)| {
            let nonce = Nonce(wire::hash("test nonce", &(seed, seat)).0);
            let owner = name.starts_with("bosun").then(|| identity(Seat(0)).key());
            Player::new(identity(seat).key(), raw_text(name), nonce, owner)
        };
        let mut genesis = Genesis::new(terms, Seat::each(names).map(player).collect());
        genesis.witness = genesis.terms.witness_seat.then(|| player((Seat(names.len()), &"Wyn")));
        Self::found(seed, genesis, people)
    }

    fn found(seed: u64, genesis: Genesis, people: Vec<usize>) -> Self {
        let signers = people[..genesis.signers().count()].iter();
        let signatures = signers.map(|&person| genesis.sign(&identity(person))).collect();
        Self { ledger: Ledger::new(Founding::new(genesis, signatures)).unwrap(), seed, people }
    }

    /// The same game so far, to take another way.
    pub fn branch(&self) -> Self {
        let mut ledger = Ledger::new(Founding::clone(self.ledger.founding())).unwrap();
        ledger.extend(self.ledger.messages().into_iter().cloned());
        Self { ledger, seed: self.seed, people: self.people.clone() }
    }

    pub fn log(&self) -> String {
        let mut bytes = Vec::new();
        liars_dice_verify::write_log(&self.ledger, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn key(&self, seat: Seat) -> Key {
        self.ledger.genesis().players[seat].key
    }

    pub fn round(&self) -> &Round {
        self.ledger.current()
    }

    pub fn bidding(&self) -> Bidding {
        self.round().line().bidding.unwrap()
    }

    pub fn sign_in(&mut self, round: u32, seat: Seat, body: Body) {
        let signed =
            Signed::sign(&identity(self.people[seat]), self.ledger.id(), round, seat, body);
        self.ledger.extend([self.ledger.verify(signed).unwrap()]);
    }

    pub fn sign(&mut self, seat: Seat, body: Body) {
        self.sign_in(self.round().number(), seat, body);
    }

    pub fn secrets(&self, round: u32, seat: Seat) -> Secrets {
        let mut rng = StdRng::from_seed(wire::hash("test secrets", &(self.seed, round, seat)).0);
        Secrets::draw(self.ledger.game().rules().dice, &mut rng)
    }

    pub fn commit(&mut self, round: u32, seat: Seat, secrets: &Secrets) {
        let context = Context::new(self.ledger.id(), round, self.key(seat));
        self.sign_in(round, seat, secrets.commit(&context));
    }

    pub fn cups(&self) -> Vec<Vec<u8>> {
        let (round, (beacon, opening)) =
            (self.round().number(), self.round().line().dealt.unwrap());
        let cup = |(seat, &held)| self.secrets(round, seat).cup(beacon, self.key(seat), held);
        Seat::each(opening.dice()).map(cup).collect()
    }

    /// The body of the next turn.
    pub fn turn(&self, mv: Move) -> Body {
        let line = self.round().line();
        Body::Turn { index: line.moves.len() as u16, prev: line.head, mv }
    }

    pub fn play(&mut self, mv: Move) {
        self.sign(self.bidding().turn(), self.turn(mv));
    }

    /// Does what an honest `seat` does at the step in hand.
    pub fn act(&mut self, seat: Seat) {
        let (round, line) = (self.round().number(), self.round().line().clone());
        let secrets = self.secrets(round, seat);
        match line.step {
            Step::Commit => self.commit(round, seat, &secrets),
            Step::Cut => self.sign(seat, secrets.cut(line.head)),
            Step::Turn(index) => {
                let moves: Vec<_> = line.moves.iter().map(|&(_, mv)| mv).collect();
                let sight = Sight::new(line.dealt.unwrap().1, &moves, &self.cups()[seat]).unwrap();
                let mut rng = StdRng::from_seed(wire::hash("test move", &(line.head, index)).0);
                self.play(Bot::new(Level::Bosun).choose(&sight, &mut rng));
            }
            Step::Reveal => {
                self.sign(seat, secrets.reveal(line.head));
                self.commit(round + 1, seat, &self.secrets(round + 1, seat));
            }
        }
    }

    /// Plays honestly until the round comes to `step`.
    pub fn reach(&mut self, step: Step) {
        while self.round().line().step < step {
            self.act(self.round().line().awaited.iter().next().unwrap());
        }
    }

    /// Plays until every cup is open, and returns that showdown.
    pub fn open_cups(&mut self) -> Ending {
        self.reach(Step::Reveal);
        self.round().line().awaited.iter().for_each(|seat| self.act(seat));
        Ending::Showdown(self.round().line().head)
    }

    pub fn vote(&mut self, ballot: u16, ending: Option<Ending>, by: &[Seat]) {
        let (round, state) = (self.round().number(), self.round().state());
        by.iter().for_each(|&seat| self.sign_in(round, seat, Body::Vote { ballot, state, ending }));
    }

    pub fn accuse(&mut self, accused: Seat, by: &[Seat]) {
        let (step, state) = (self.round().line().step, self.round().state());
        by.iter().for_each(|&seat| self.sign(seat, Body::Accuse { accused, step, state }));
    }

    pub fn voters_but(&self, left_out: Option<Seat>) -> Vec<Seat> {
        // Someone who was dropped is not there to witness.
        let was_dropped = |seat| {
            self.ledger.rounds().iter().any(|round| round.ending() == Some(Ending::Drop(seat)))
        };
        let is_present = |&seat: &Seat| !was_dropped(seat) && Some(seat) != left_out;
        Seat::all(9).filter(|&seat| self.round().is_voter(seat)).filter(is_present).collect()
    }

    /// Everyone else votes `seat` out, as honest peers do.
    pub fn drop_seat(&mut self, seat: Seat) {
        let others = self.voters_but(Some(seat));
        let players = self.round().voters();
        let leader =
            |k: u16| players.iter().cycle().nth(self.round().number() as usize + k as usize);
        let led =
            if players.len() == 2 { 0 } else { (1..).find(|&k| leader(k) != Some(seat)).unwrap() };
        (0..led).for_each(|ballot| self.vote(ballot, None, &others));
        self.vote(led, Some(Ending::Drop(seat)), &others);
    }

    pub fn play_round(&mut self) {
        let showdown = self.open_cups();
        self.vote(0, Some(showdown), &self.voters_but(None));
    }

    pub fn finish(mut self) -> Self {
        while self.ledger.status() == Status::Playing {
            self.play_round();
        }
        self
    }
}
