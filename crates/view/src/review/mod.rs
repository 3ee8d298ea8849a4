//! The coach's review of a game: each move judged by what its player could know.

mod luck;
mod moments;
mod page;
#[cfg(test)]
mod tests;
mod text;

use std::sync::OnceLock;

use liars_dice_bots::{
    Sight,
    review::{Assessment, assess, is_endgame},
};
use liars_dice_language::t;
use liars_dice_protocol::{Hash, Ledger, round::Round};
use liars_dice_rules::{Bidding, Move, Outcome, Rules, Seat, words::Names};

pub use self::{
    luck::Summary,
    page::{MoveRow, ReviewPage, RoundReview},
};

/// A game to review. Each move is judged when it is first asked about.
pub struct Review {
    game: Hash,
    rules: Rules,
    names: Vec<String>,
    you: Option<Seat>,
    speech: Names,
    rounds: Vec<PastRound>,
}

/// One move of a round whose cups were revealed.
pub struct Decision {
    /// The round's number.
    pub round: u32,
    /// Who moved.
    pub seat: Seat,
    /// What they did.
    pub mv: Move,
    sight: Sight,
    assessment: OnceLock<Assessment>,
}

struct PastRound {
    number: u32,
    moves: Vec<(Seat, Move)>,
    /// `None` if the cups were never revealed, which leaves no move to judge.
    showdown: Option<(Bidding, Outcome)>,
    decisions: Vec<Decision>,
    /// Whether its moves go unjudged for want of the solved endgames.
    is_left_out: bool,
}

impl Decision {
    /// Whether its judgement draws on the solved endgames, which a browser has to fetch first.
    pub fn is_endgame(&self) -> bool {
        is_endgame(&self.sight)
    }

    /// What the move was worth. The first call computes, so keep it off an async task.
    pub fn assessment(&self) -> Assessment {
        *self
            .assessment
            .get_or_init(|| assess(&self.sight, self.mv).expect("a ledger holds only legal moves"))
    }
}

impl PastRound {
    fn of(round: &Round) -> Self {
        match round.showdown() {
            Some(shown) => Self::revealed(round.number(), shown.opening, &shown.moves, &shown.cups),
            None => Self::unrevealed(round.number(), &round.line().moves),
        }
    }

    fn unrevealed(number: u32, moves: &[(Seat, Move)]) -> Self {
        Self {
            number,
            moves: moves.to_vec(),
            showdown: None,
            decisions: Vec::new(),
            is_left_out: false,
        }
    }

    fn revealed(number: u32, opening: Bidding, moves: &[(Seat, Move)], cups: &[Vec<u8>]) -> Self {
        let bare: Vec<Move> = moves.iter().map(|&(_, mv)| mv).collect();
        let decision = |(made, &(seat, mv)): (usize, &(Seat, Move))| {
            let sight = Sight::new(opening, &bare[..made], &cups[seat]).ok()?;
            Some(Decision { round: number, seat, mv, sight, assessment: OnceLock::new() })
        };
        let closing = bare.iter().try_fold(opening, |bidding, &mv| bidding.play(mv).ok());
        Self {
            showdown: closing.and_then(|closing| Some((closing, closing.settle(cups).ok()?))),
            decisions: moves.iter().enumerate().filter_map(decision).collect(),
            ..Self::unrevealed(number, moves)
        }
    }

    fn decisions(&self, player: Option<Seat>) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(move |it| player.is_none_or(|seat| seat == it.seat))
    }
}

impl Review {
    /// The word that chooses the whole table in place of one player.
    pub fn everyone() -> &'static str {
        t!("everyone")
    }

    /// What to say while the moves are being judged.
    pub fn waiting() -> &'static str {
        t!("The coach is going through the game…")
    }

    /// The game in `ledger`, in which the player at the seat `you` is spoken to as "you".
    pub fn new(ledger: &Ledger, you: Option<Seat>) -> Self {
        let genesis = ledger.genesis();
        let mut names = genesis.names();
        names.truncate(genesis.players.len());
        let rounds = ledger.rounds().iter().map(PastRound::of).collect();
        Self::of_rounds(ledger.id(), genesis.terms.rules, names, you, rounds)
    }

    fn of_rounds(
        game: Hash,
        rules: Rules,
        names: Vec<String>,
        you: Option<Seat>,
        rounds: Vec<PastRound>,
    ) -> Self {
        let you = you.filter(|&seat| seat.index() < names.len());
        Self { game, rules, speech: Names::new(names.clone(), you), names, you, rounds }
    }

    /// Leaves the rounds that need the solved endgames unjudged, and says so, in a browser that could
    /// not fetch them. Any figures for those moves would differ from everyone else's.
    pub fn leave_out_endgames(&mut self) {
        for round in &mut self.rounds {
            if round.decisions.iter().any(Decision::is_endgame) {
                round.decisions.clear();
                round.is_left_out = true;
            }
        }
    }

    fn is_partial(&self) -> bool {
        self.rounds.iter().any(|round| round.is_left_out)
    }

    /// The players' names, by seat. An appointed witness is not among them.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The reader's own seat, if they played.
    pub fn you(&self) -> Option<Seat> {
        self.you
    }

    /// The player whom `typed` names, or `None` for [everyone](Self::everyone). The error is a
    /// sentence that lists the choices.
    pub fn player(&self, typed: &str) -> Result<Option<Seat>, String> {
        player_named(&self.names, typed)
    }

    /// The moves that can be judged, in the order of play: one player's, or everyone's.
    pub fn decisions(&self, player: Option<Seat>) -> impl Iterator<Item = &Decision> {
        self.rounds.iter().flat_map(move |round| round.decisions(player))
    }

    /// The round, the seat and the move of each turn whose cups were never revealed.
    pub fn unjudged(&self) -> impl Iterator<Item = (u32, Seat, Move)> {
        let unrevealed = self.rounds.iter().filter(|round| round.showdown.is_none());
        unrevealed.flat_map(|round| round.moves.iter().map(|&(seat, mv)| (round.number, seat, mv)))
    }
}

/// Finds a player by their name, their seat's number, or a start that only one name has.
pub(crate) fn player_named(names: &[String], typed: &str) -> Result<Option<Seat>, String> {
    let typed = typed.trim();
    let lower = typed.to_lowercase();
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = Seat::all(names.len()).filter(|&seat| fits(&names[seat]));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let named = only(&|name| name == typed).or(only(&|name| name.to_lowercase() == lower));
    if named.is_none() && [Review::everyone(), "everyone", "all"].contains(&lower.as_str()) {
        return Ok(None);
    }
    let numbered = typed.parse().ok().filter(|&seat| seat < names.len()).map(Seat);
    let begun = only(&|name| name.to_lowercase().starts_with(&lower));
    named.or(numbered).or(begun).map(Some).ok_or_else(|| {
        let (names, everyone) = (names.join(", "), Review::everyone());
        t!(
            "That names no single player of this game. Choose {names} or {everyone}.",
            names,
            everyone
        )
    })
}
