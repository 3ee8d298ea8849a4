//! What the plain and JSON interfaces share: when a typed line takes effect, and when to exit.

use std::{
    collections::VecDeque,
    future,
    io::{self, IsTerminal},
    path::Path,
};

use anyhow::bail;
use liars_dice_protocol::{Room, TurnedAway, seat_names};
use liars_dice_rules::{Bidding, Seat};
use tokio::{
    sync::mpsc,
    time::{self, Instant},
};

use super::{
    Ended, Interrupts,
    input::{self, Question, Typed},
};
use crate::{Event, Intent, Options, Role, Session, Update, program::Exit};

/// Lines that may wait for their turn. Past that, the pipe waits.
const WAITING: usize = 1024;

/// How an interface says things.
pub(super) trait Voice {
    /// Learns whether a bot plays the seat, which for a resumed one only its session knows.
    fn seated(&mut self, _bot: bool) {}

    fn tell(&mut self, update: &Update) -> io::Result<()>;

    fn reject(&mut self, reason: String) -> io::Result<()> {
        self.tell(&Update::Game(Event::Rejected(reason)))
    }

    fn answer(&mut self, question: Question) -> io::Result<()>;

    /// The game stops unfinished.
    fn suspend(&mut self, reason: &str, log: Option<&Path>) -> io::Result<()>;

    /// Offers a rematch to someone at a terminal, and says whether this interface does.
    fn offer_rematch(&mut self) -> io::Result<bool> {
        Ok(false)
    }

    /// When to call [`remind`](Self::remind).
    fn reminder(&self) -> Option<Instant> {
        None
    }

    fn remind(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Why the loop ended.
enum Stop {
    Done,
    Suspended(&'static str),
    Failed(String),
}

enum Phase {
    Arriving,
    Lobby(Room),
    Playing,
    Over,
}

struct Driver<V> {
    voice: V,
    session: Session,
    at_terminal: bool,
    /// Whether the end of input means leaving: a bot and a spectator need no input.
    needs_input: bool,
    against_bots: bool,
    phase: Phase,
    me: Option<Seat>,
    turn: Option<Bidding>,
    /// Whether a challenge of one's own has yet to be settled.
    challenging: bool,
    waiting: VecDeque<Typed>,
    input_ended: bool,
}

pub(super) async fn run(
    mut voice: impl Voice,
    options: Options,
    role: Role,
) -> anyhow::Result<Ended> {
    let mut interrupts = Interrupts::catch()?;
    let (watching, against_bots) = (matches!(role, Role::Watch { .. }), role.is_against_bots());
    let session = Session::start(options, role).await?;
    voice.seated(session.is_bot());
    let mut driver = Driver {
        voice,
        at_terminal: io::stdin().is_terminal(),
        needs_input: !session.is_bot() && !watching,
        against_bots,
        session,
        phase: Phase::Arriving,
        me: None,
        turn: None,
        challenging: false,
        waiting: VecDeque::new(),
        input_ended: false,
    };
    // A bot in the background would be stopped for reading the terminal.
    let lines = (driver.needs_input || !driver.at_terminal).then(input::read);
    let stop = driver.drive(lines, &mut interrupts).await;

    let Driver { mut voice, session, phase, .. } = driver;
    let closed = session.close().await;
    let (stop, closed) = (stop?, closed?);
    let exit = match (stop, phase) {
        (Stop::Suspended(reason), Phase::Playing) => {
            let comeback = closed.next_step.map(|step| format!(" {step}"));
            let reason = format!("{reason}{}", comeback.unwrap_or_default());
            voice.suspend(&reason, closed.log.as_deref())?;
            Exit::Unfinished
        }
        (Stop::Failed(reason), Phase::Lobby(_)) if let Some(command) = closed.resume => {
            bail!(
                "{reason}. You had signed the terms, so if the game began after all, run: {command}"
            )
        }
        (Stop::Failed(reason), phase) => {
            if matches!(phase, Phase::Playing) && closed.log.is_some() {
                voice.suspend(&reason, closed.log.as_deref())?;
            }
            bail!(closed.next_step.map_or(reason.clone(), |step| format!("{reason}. {step}")))
        }
        _ => Exit::Done,
    };
    Ok(Ended { exit, log: closed.log })
}

impl<V: Voice> Driver<V> {
    async fn drive(
        &mut self,
        mut lines: Option<mpsc::Receiver<Typed>>,
        interrupts: &mut Interrupts,
    ) -> anyhow::Result<Stop> {
        let mut interrupted = false;
        loop {
            let reminder = self.voice.reminder();
            let reading = !self.input_ended && self.waiting.len() < WAITING;
            let line = async {
                match &mut lines {
                    Some(lines) if reading => lines.recv().await,
                    _ => future::pending().await,
                }
            };
            tokio::select! {
                biased;
                () = interrupts.next() => match self.phase {
                    // A lobby is told, so that it does not keep the seat.
                    Phase::Lobby(_) if !std::mem::replace(&mut interrupted, true) => self.session.send(Intent::Leave),
                    _ => return Ok(Stop::Suspended("Stopped; the game is unfinished.")),
                },
                update = self.session.next() => {
                    let Some(update) = update else { return Ok(Stop::Done) };
                    if let Some(stop) = self.on_update(update)? {
                        return Ok(stop);
                    }
                }
                typed = line => self.on_line(typed)?,
                () = time::sleep_until(reminder.unwrap_or_else(Instant::now)), if reminder.is_some() => self.voice.remind()?,
            }
            while let Some(typed) = self.next_due() {
                if typed == Typed::Intent(Intent::Leave) && matches!(self.phase, Phase::Over) {
                    return Ok(Stop::Done);
                }
                self.follow(typed).await?;
            }
        }
    }

    fn on_update(&mut self, update: Update) -> io::Result<Option<Stop>> {
        self.voice.tell(&update)?;
        let event = match update {
            Update::Game(event) => event,
            Update::Failed(error) => return Ok(Some(Stop::Failed(error.to_string()))),
            _ => return Ok(None),
        };
        match event {
            Event::Lobby(room) => self.phase = Phase::Lobby(room),
            Event::Start(seating) => (self.phase, self.me) = (Phase::Playing, seating.me),
            Event::Turn(bidding) => {
                self.turn = Some(bidding).filter(|_| self.me == Some(bidding.turn()))
            }
            Event::Move(..) => self.turn = None,
            Event::Round { .. } | Event::Reveal(_) | Event::Out(..) => {
                (self.turn, self.challenging) = (None, false)
            }
            Event::Stalled => {
                return Ok(Some(Stop::Suspended(
                    "Nobody has played for five turn times, so the game is suspended.",
                )));
            }
            Event::Halted(why) => return Ok(Some(Stop::Failed(why.to_string()))),
            Event::TurnedAway(TurnedAway::Left) => return Ok(Some(Stop::Done)),
            Event::TurnedAway(why) => return Ok(Some(Stop::Failed(why.to_string()))),
            Event::End(finish) => {
                (self.phase, self.turn) = (Phase::Over, None);
                let may_stay =
                    finish.over && !finish.departed && self.at_terminal && self.needs_input;
                if !(may_stay && !self.input_ended && self.voice.offer_rematch()?) {
                    return Ok(Some(Stop::Done));
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn on_line(&mut self, typed: Option<Typed>) -> io::Result<()> {
        match typed {
            Some(Typed::Move(_)) if !self.needs_input => {
                self.voice.reject("This seat takes no moves from you.".into())?
            }
            Some(Typed::Move(_)) if self.at_terminal && self.turn.is_none() => {
                self.voice.reject(
                    "It is not your turn. To chat, type /say and your words; /help lists the rest."
                        .into(),
                )?;
            }
            Some(typed) => self.waiting.push_back(typed),
            None => {
                self.input_ended = true;
                self.waiting.extend(self.needs_input.then_some(Typed::Intent(Intent::Leave)));
            }
        }
        Ok(())
    }

    /// Takes the first waiting line whose time has come. Moves keep their order, and leaving waits
    /// for everything before it.
    fn next_due(&mut self) -> Option<Typed> {
        let (seated, starting) = match &self.phase {
            Phase::Arriving => (false, true),
            Phase::Lobby(room) => {
                (room.me.is_some(), self.against_bots || room.seats == Some(room.members.len()))
            }
            Phase::Playing | Phase::Over => (true, false),
        };
        let is_due = |(place, typed): (usize, &Typed)| match typed {
            _ if self.at_terminal => true,
            Typed::Move(_) => self.turn.is_some(),
            // Not before it is known whether there is a table at all, nor just as one starts.
            Typed::Intent(Intent::Leave) => place == 0 && seated && !starting && !self.challenging,
            Typed::Intent(Intent::Say(_)) => seated && !starting,
            Typed::Intent(Intent::Pause) => matches!(self.phase, Phase::Playing),
            Typed::AddBot(_) | Typed::Remove(_) => seated,
            _ => true,
        };
        let place = self.waiting.iter().enumerate().position(is_due)?;
        self.waiting.remove(place)
    }

    async fn follow(&mut self, typed: Typed) -> anyhow::Result<()> {
        match typed {
            Typed::Move(Ok(mv)) => {
                // An illegal move is sent too, to be told why; it is then still this seat's turn.
                if self.turn.take_if(|bidding| bidding.check(mv).is_ok()).is_some() {
                    self.challenging = mv.is_challenge();
                }
                self.session.send(Intent::Move(mv));
            }
            Typed::Move(Err(why)) => {
                let advice = self.turn.map(|bidding| bidding.advice()).unwrap_or_default();
                self.voice.reject(format!("{} {advice}", sentence(&why)))?;
            }
            Typed::Intent(intent) => self.session.send(intent),
            Typed::AddBot(level) if matches!(self.phase, Phase::Lobby(_)) => {
                self.session.add_bot(level).await?
            }
            Typed::AddBot(_) => {
                self.voice.reject("A bot can only be added in the lobby.".into())?
            }
            Typed::Remove(who) => match self.member(&who) {
                Some(key) => self.session.send(Intent::Remove(key)),
                None => self
                    .voice
                    .reject("Nobody in a lobby here has that name; /who lists them.".into())?,
            },
            Typed::Ask(question) => self.voice.answer(question)?,
            Typed::Mistake(why) => self.voice.reject(sentence(&why))?,
        }
        // Lets the seat take the order, so that a flood of lines cannot outrun it.
        tokio::task::yield_now().await;
        Ok(())
    }

    fn member(&self, who: &str) -> Option<crate::Key> {
        let Phase::Lobby(room) = &self.phase else { return None };
        let names = seat_names(room.members.iter().map(|member| &member.name));
        let place = names.iter().position(|name| name.to_lowercase() == who.to_lowercase())?;
        Some(room.members[place].key)
    }
}

/// An error's text as a sentence of its own.
pub(super) fn sentence(text: &str) -> String {
    let mut chars = text.chars();
    let initial = chars.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(chars).chain((!text.ends_with('.')).then_some('.')).collect()
}
