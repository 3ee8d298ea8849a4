//! Checks the events that a peer tells, as an interface relies on them.

use liars_dice_protocol::{Cup, Event, Finish, Halt, Out, Wait};
use liars_dice_rules::{Bidding, Game, Move, Seat};

/// What one life of a peer has told its player so far. It keeps a game of its own from the events
/// alone, and holds each new event against it.
#[derive(Default)]
pub(crate) struct EventChecker {
    me: Option<Seat>,
    game: Option<Game>,
    out: Vec<(Seat, Out)>,
    number: u32,
    round: Option<ToldRound>,
    /// Whether a cheat has been named; it may have shown this peer a branch that does not count.
    cheat_named: bool,
    pub finish: Option<Finish>,
    pub halt: Option<Halt>,
    pub wait: Option<Wait>,
}

struct ToldRound {
    bidding: Bidding,
    moves: Vec<(Seat, Move)>,
    cup: Option<Cup>,
    prompted: bool,
}

fn ensure(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl EventChecker {
    /// Takes the events of one output. `turn` is the bidding in which the peer can now move.
    pub fn follow(&mut self, events: &[Event], turn: Option<Bidding>) -> Result<(), String> {
        for event in events {
            self.take(event, turn).map_err(|why| format!("{why}: {event:?}"))?;
        }
        let prompt = self.round.as_ref().filter(|told| told.prompted).map(|told| told.bidding);
        Ok(ensure(turn.is_none() || turn == prompt, "it can move, and has not said so")?)
    }

    pub fn has_dropped(&self, seat: Seat) -> bool {
        self.out.iter().any(|&(out, why)| out == seat && why != Out::Dice)
    }

    fn take(&mut self, event: &Event, turn: Option<Bidding>) -> Result<(), &'static str> {
        match event {
            Event::Lobby(_) | Event::TurnedAway(_) | Event::RematchOffered(_) => return Ok(()),
            Event::Chat(..) | Event::Paused(..) | Event::Rejected(_) => return Ok(()),
            Event::Spectators(_) | Event::SpectatorChat(..) => return Ok(()),
            Event::Reaction(..) | Event::SideScore(..) => return Ok(()),
            Event::Start(seating) => {
                ensure(self.game.is_none() || self.finish.is_some(), "a start within a game")?;
                let (game, out) = (Some(seating.game.clone()), seating.out.clone());
                // An appointed witness is told what a spectator is.
                let me = seating.me.filter(|&me| me.index() < seating.genesis.players.len());
                *self = Self { me, game, out, ..Self::default() };
                return Ok(());
            }
            // A halted peer tells nothing that leads up to its end.
            Event::End(finish) if self.halt.is_some() => {
                return ensure(self.finish.replace(finish.clone()).is_none(), "a second end");
            }
            _ => ensure(self.finish.is_none() && self.halt.is_none(), "an event after the end")?,
        }
        let game = self.game.as_mut().ok_or("an event before the start")?;
        match event {
            Event::Round { number, opening, cup } => {
                let retold = *number == self.number && self.cheat_named;
                ensure(retold || *number > self.number && self.round.is_none(), "rounds overlap")?;
                ensure(opening.dice() == game.dice(), "the dice do not add up")?;
                let held = self.me.map(|me| usize::from(game.dice()[me]));
                ensure(cup.as_ref().map(|cup| cup.len()) == held, "the cup has the wrong size")?;
                let (bidding, cup) = (*opening, cup.clone());
                self.round = Some(ToldRound { bidding, moves: Vec::new(), cup, prompted: false });
                self.number = *number;
            }
            Event::Turn(bidding) => {
                let told = self.round.as_mut().ok_or("a turn outside a round")?;
                ensure(*bidding == told.bidding, "a turn that does not follow from the moves")?;
                ensure(!std::mem::replace(&mut told.prompted, true), "a turn told twice")?;
                let mine = Some(bidding.turn()) == self.me;
                ensure(!mine || turn == Some(*bidding), "a prompt when it cannot move")?;
            }
            Event::Move(seat, mv) => {
                let told = self.round.as_mut().ok_or("a move outside a round")?;
                ensure(*seat == told.bidding.turn(), "a move out of turn")?;
                let prompted = std::mem::take(&mut told.prompted);
                ensure(prompted || Some(*seat) == self.me, "a move with no turn before it")?;
                told.bidding = told.bidding.play(*mv).map_err(|_| "an illegal move")?;
                told.moves.push((*seat, *mv));
            }
            Event::Reveal(reveal) => {
                let told = self.round.take().ok_or("a reveal outside a round")?;
                let shown = &reveal.showdown;
                ensure((reveal.round, &shown.moves) == (self.number, &told.moves), "other moves")?;
                let mine = self.me.map(|me| &shown.cups[me][..]);
                ensure(mine == told.cup.as_deref(), "its cup changed")?;
                game.apply(&told.bidding.settle(&shown.cups).map_err(|_| "impossible cups")?);
                ensure(*game == reveal.game, "the game does not follow from the cups")?;
            }
            Event::Out(seat, why) => {
                ensure(self.out.iter().all(|(told, _)| told != seat), "out twice")?;
                ensure(*why != Out::Dice || game.dice()[*seat] == 0, "out with dice left")?;
                self.out.push((*seat, *why));
                if *why != Out::Dice {
                    game.drop_player(*seat);
                    self.round = None;
                }
            }
            Event::End(finish) => {
                ensure(finish.out == self.out, "the placings differ from what was told")?;
                let winner = finish.winner;
                ensure(winner.is_none() || winner == game.winner(), "a winner who did not win")?;
                self.finish = Some(finish.clone());
            }
            Event::Cheated(..) => self.cheat_named = true,
            Event::Halted(halt) => self.halt = Some(*halt),
            Event::Waiting(wait) => self.wait = Some(*wait),
            _ => {}
        }
        Ok(())
    }
}
