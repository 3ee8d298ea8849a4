//! What the plain and JSON interfaces share: when a typed line takes effect, and when to exit.

use std::{
    io::{self, IsTerminal},
    path::Path,
    time::Duration,
};

use anyhow::bail;
use liars_dice_language::{msg, t};
use liars_dice_rules::Seat;
use liars_dice_view::{Action, Arrival, Command, Offer, TableView, Visit};
use tokio::time::{self, Instant};

use super::{
    Ended, Interrupts,
    bridge::{self, Bridge, Parting},
    input::{StdinLines, Typed},
    pending::Pending,
};
use crate::{
    Event, Intent, Options, Role, Update, exit::Exit, outlet::OUT, reviews::PendingReview,
};

/// How long a program whose seat has halted is given to send `/leave`, before the process exits.
const TIME_TO_CONCEDE: Duration = Duration::from_millis(500);

/// How long a resumed seat may take to find out that it is an old backup or a second copy.
const TIME_TO_CATCH_UP: Duration = Duration::from_secs(9);

/// How an interface writes its lines.
pub(super) trait Printer {
    /// Whether a person reads them, who can be asked things.
    const FOR_PEOPLE: bool;

    /// An empty visit, set up for this interface.
    fn visit(&self, arrival: Arrival) -> Visit;

    /// Writes whatever `visit` has to tell, and whatever is to be said of `update`, which it has
    /// already been shown.
    fn print(&mut self, visit: &mut Visit, update: Option<&Update>) -> io::Result<()>;

    /// Writes that the game stops unfinished.
    fn suspend(&mut self, reason: &str, log: Option<&Path>) -> io::Result<()>;
}

/// Why the loop ended.
enum Stop {
    Done,
    Suspended(&'static str),
}

fn interrupted() -> Stop {
    Stop::Suspended(t!("Stopped; the game is unfinished."))
}

/// One visit, told in lines.
struct LineMode<'a, P> {
    printer: &'a mut P,
    input: &'a mut StdinLines,
    bridge: Bridge,
    visit: Visit,
    pending: Pending,
    /// It remembers whose moves were asked about, and whether to list every one.
    review: PendingReview<(Option<Seat>, bool)>,
    epoch: Instant,
    at_terminal: bool,
    /// Whether the end of input means leaving. A bot and a spectator need no input.
    needs_input: bool,
    came_to_witness: bool,
    input_ended: bool,
    leaving: bool,
    /// When to stop waiting for a program to concede.
    gives_up: Option<Instant>,
    /// Until when a resumed seat may yet halt, unless it is offered a turn first.
    catching_up: Option<Instant>,
}

pub(super) async fn run<P: Printer>(
    mut printer: P,
    mut options: Options,
    role: Role,
    interrupts: &mut Interrupts,
) -> anyhow::Result<Ended> {
    let mut input = StdinLines::default();
    let (stop, parting, playing) = loop {
        let (stop, parting, playing) =
            attend(&mut printer, &mut input, &options, &role, interrupts).await?;
        let may_ask = parting.may_look_further && P::FOR_PEOPLE && io::stdin().is_terminal();
        if !(may_ask && agrees_to_look_further(&mut input, interrupts).await?) {
            break (stop, parting, playing);
        }
        options = bridge::further(options);
    };
    let Parting { log, next_step, failure, .. } = parting;
    let exit = match (failure, stop) {
        (Some(reason), _) => {
            if playing && log.is_some() {
                printer.suspend(&reason, log.as_deref())?;
            }
            bail!(reason)
        }
        (None, Stop::Suspended(reason)) if playing => {
            let reason =
                next_step.iter().fold(reason.to_owned(), |why, step| format!("{why} {step}"));
            // After a hang-up there is nobody to tell.
            let _ = printer.suspend(&reason, log.as_deref());
            Exit::Unfinished
        }
        _ => Exit::Done,
    };
    Ok(Ended { exit, log })
}

/// Makes one visit, and also says whether it ended in the middle of a game.
async fn attend<P: Printer>(
    printer: &mut P,
    input: &mut StdinLines,
    options: &Options,
    role: &Role,
    interrupts: &mut Interrupts,
) -> anyhow::Result<(Stop, Parting, bool)> {
    let mut visit = printer.visit(role.arrival());
    let bridge = Bridge::start(options, role, &mut visit).await?;
    let mut mode = LineMode {
        needs_input: !bridge.is_bot() && visit.arrival() != Arrival::Watching,
        catching_up: (visit.arrival() == Arrival::Resuming)
            .then(|| Instant::now() + TIME_TO_CATCH_UP),
        printer,
        input,
        bridge,
        visit,
        pending: Pending::default(),
        review: PendingReview::none(),
        epoch: Instant::now(),
        at_terminal: io::stdin().is_terminal(),
        came_to_witness: matches!(role, Role::Witness { .. }),
        input_ended: false,
        leaving: false,
        gives_up: None,
    };
    let stop = mode.drive(interrupts).await;
    let parting = mode.bridge.close(&mode.visit).await;
    Ok((stop?, parting?, mode.visit.table().is_some_and(|table| table.finish().is_none())))
}

async fn agrees_to_look_further(
    input: &mut StdinLines,
    interrupts: &mut Interrupts,
) -> io::Result<bool> {
    OUT.send(format!("{}\n{}\n", bridge::look_further().join("\n"), t!("Type yes or no.")))?;
    let line = tokio::select! {
        line = input.line() => line,
        () = interrupts.next() => None,
    };
    Ok(
        matches!(line, Some(Ok(line)) if liars_dice_language::typed_place(msg!("typed" | "y/yes"), &line).is_some()),
    )
}

impl<P: Printer> LineMode<'_, P> {
    async fn drive(&mut self, interrupts: &mut Interrupts) -> io::Result<Stop> {
        // A bot in the background would be stopped for reading the terminal.
        let reads = self.needs_input || !self.at_terminal || self.is_person();
        loop {
            let reading = reads && !self.input_ended && self.pending.has_room();
            let due = self.visit.deadline(self.epoch.elapsed()).map(|due| self.epoch + due);
            let due = due.into_iter().chain(self.gives_up).chain(self.catching_up).min();
            let mut update = None;
            tokio::select! {
                biased;
                () = interrupts.next() => match self.visit.lobby() {
                    // A lobby is told and waited for, unless the player insists.
                    Some(_) if !self.leaving => self.follow(Typed::LEAVE).await?,
                    _ => return Ok(interrupted()),
                },
                next = self.bridge.next() => match next {
                    Some(next) => update = Some(next),
                    None => return Ok(Stop::Done),
                },
                (review, (player, every_move)) = self.review.next() => {
                    self.visit.tell_review(review, player, every_move);
                }
                typed = self.input.next(), if reading => match typed {
                    Typed::HungUp => return Ok(interrupted()),
                    typed => self.take(typed)?,
                },
                () = time::sleep_until(due.unwrap_or(self.epoch)), if due.is_some() => {}
            }
            self.show(update.as_ref())?;
            if let Some(stop) = self.stop(update.as_ref()) {
                return Ok(stop);
            }
            // A pipe cannot be asked, so it accepts the witness as it accepts the terms.
            let is_lobby = matches!(update, Some(Update::Game(Event::Lobby(_))));
            if is_lobby && !self.at_terminal && self.visit.offers().contains(&Offer::AcceptWitness)
            {
                self.follow(Typed::Command(Command::Intend(Intent::Ready))).await?;
            }
            let offered_a_turn = self.visit.table().and_then(TableView::unanswered_turn).is_some();
            self.catching_up.take_if(|until| offered_a_turn || *until <= Instant::now());
            while let Some(typed) =
                self.pending.next_due(&self.visit, self.at_terminal, self.catching_up.is_some())
            {
                let over = self.visit.table().is_some_and(|table| table.finish().is_some());
                if over
                    && matches!(typed, Typed::End | Typed::Command(Command::Intend(Intent::Leave)))
                {
                    return Ok(Stop::Done);
                }
                if typed == Typed::End && self.is_witness() {
                    continue;
                }
                if typed == Typed::End && self.visit.table().is_some_and(TableView::is_held_up) {
                    return Ok(Stop::Suspended(t!(
                        "The input has ended. Nothing was conceded, and the game is unfinished."
                    )));
                }
                self.follow(typed).await?;
            }
        }
    }

    /// Whether this is the appointed witness, who makes no moves and stays when the input ends.
    fn is_witness(&self) -> bool {
        self.came_to_witness
            || self.visit.table().is_some_and(TableView::is_appointed_witness)
            || self.visit.lobby().is_some_and(|lobby| lobby.room().witnessing)
    }

    fn show(&mut self, update: Option<&Update>) -> io::Result<()> {
        let now = self.epoch.elapsed();
        if let Some(update) = update {
            update.show(&mut self.visit, now);
        }
        while let Some(action) = self.visit.tick(now).filter(|action| *action != Action::Close) {
            self.bridge.perform(action, &mut self.visit);
        }
        self.printer.print(&mut self.visit, update)
    }

    /// Whether someone is there who can be asked things: a player, or a spectator.
    fn is_person(&self) -> bool {
        P::FOR_PEOPLE && self.at_terminal && !self.bridge.is_bot() && !self.input_ended
    }

    /// Whether the visit is over, now that `update` has been shown.
    fn stop(&mut self, update: Option<&Update>) -> Option<Stop> {
        let person = self.is_person();
        if self.visit.halt().is_some() && !person && !self.leaving {
            let gives_up = *self.gives_up.get_or_insert(Instant::now() + TIME_TO_CONCEDE);
            return (gives_up <= Instant::now()).then_some(Stop::Done);
        }
        self.gives_up = None;
        match update? {
            // A person is told, and chooses for themselves when to give up.
            Update::Game(Event::Stalled) if !person => Some(Stop::Suspended(t!(
                "Nobody has played for five turn times, so the game is suspended."
            ))),
            Update::Game(Event::TurnedAway(_)) => Some(Stop::Done),
            Update::Game(Event::End(finish)) if person && finish.over && !finish.departed => {
                let offer = self.visit.status(self.epoch.elapsed()).text;
                self.visit.reply(&offer);
                self.printer.print(&mut self.visit, None).is_err().then_some(Stop::Done)
            }
            Update::Game(Event::End(_)) => Some(Stop::Done),
            _ => None,
        }
    }

    /// Takes a line, to be followed when its time comes.
    fn take(&mut self, typed: Typed) -> io::Result<()> {
        let my_turn = self.visit.table().and_then(TableView::unanswered_turn).is_some();
        match typed {
            _ if typed.is_move() && (!self.needs_input || self.is_witness()) => {
                return self.reject(t!("This seat takes no moves from you."));
            }
            _ if typed.is_move() && self.at_terminal && !my_turn => {
                return self.reject(t!(
                    "It is not your turn. To chat, type /say and your words; /help lists the rest."
                ));
            }
            Typed::End => {
                self.input_ended = true;
                if self.needs_input {
                    self.pending.push(typed);
                }
            }
            _ => self.pending.push(typed),
        }
        Ok(())
    }

    async fn follow(&mut self, typed: Typed) -> io::Result<()> {
        let command = match typed {
            Typed::Command(Command::Ask(_) | Command::Review(..)) if !P::FOR_PEOPLE => {
                return self.reject(t!(
                    "That is for --ui plain. Here, a line is a move, /say TEXT, /ready, \
                         /pause or /leave."
                ));
            }
            Typed::Command(command) if P::FOR_PEOPLE => match self.visit.confirm(command) {
                Some(command) => command,
                None => return self.printer.print(&mut self.visit, None),
            },
            Typed::Command(command) => command,
            Typed::BadMove(why) => {
                let turn = self.visit.table().and_then(TableView::unanswered_turn);
                return self.reject(&format!(
                    "{why} {}",
                    turn.map(|turn| turn.advice()).unwrap_or_default()
                ));
            }
            Typed::Mistake(why) => return self.reject(&why),
            Typed::End | Typed::HungUp => Command::Intend(Intent::Leave),
        };
        self.leaving |= command == Command::Intend(Intent::Leave);
        match self.visit.obey(command) {
            Ok(Some(Action::Review(player, every_move))) => {
                self.review = self.bridge.review(&self.visit, (player, every_move));
            }
            Ok(Some(action)) => self.bridge.perform(action, &mut self.visit),
            Ok(None) => {}
            Err(why) => return self.reject(&why),
        }
        // The seat takes the intent meanwhile, so that a flood of lines does not overfill its queue.
        tokio::task::yield_now().await;
        self.printer.print(&mut self.visit, None)
    }

    fn reject(&mut self, reason: &str) -> io::Result<()> {
        self.show(Some(&Update::Game(Event::Rejected(reason.to_owned()))))
    }
}
