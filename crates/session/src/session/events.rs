//! What the session does about each event at one of its seats.

use liars_dice_protocol::{Event, Intent, Key, Room, Seating, Seats, TurnedAway, Wait};

use super::{Approach, RunState, Session, traffic::Delivery};
use crate::{Effect, Notice, Write};

impl<T, R> Session<T, R> {
    pub(super) fn on_event(&mut self, at: Key, event: Event) {
        let Some(place) = self.place_of(at) else { return };
        let seat = &mut self.seats[place];
        match event {
            Event::Lobby(_) | Event::Start(_) => (seat.ended, seat.halted) = (None, false),
            Event::End(_) | Event::TurnedAway(_) => seat.ended = Some(self.now),
            Event::Halted(_) => seat.halted = true,
            _ => {}
        }
        let job = seat.autopilot.as_mut().and_then(|bot| bot.hear(self.now, &event, &mut self.rng));
        if place == 0 {
            self.on_player_event(event);
        } else {
            self.on_bot_event(place, &event);
        }
        self.effects.extend(job.map(Effect::Think));
    }

    fn on_player_event(&mut self, mut event: Event) {
        match &mut event {
            Event::Lobby(room) => self.on_lobby(room),
            Event::Start(seating) => self.on_start(seating),
            Event::Waiting(Wait::Return(absent)) => {
                *absent = self.without_own_bots(*absent);
                if absent.is_empty() {
                    return;
                }
            }
            // A witness has nothing at stake, so it follows the players without being asked.
            Event::RematchOffered(_)
                if self.player().peer.is_appointed_witness() && self.stage == RunState::Running =>
            {
                self.tell_all(&Delivery::Intent(Intent::Rematch));
            }
            Event::Stalled | Event::Halted(_) => self.save_log(),
            Event::End(finish) => {
                self.save_log();
                self.forget(0);
                self.end_club_game(finish.over);
                if !finish.over {
                    self.tell_bots(&Delivery::Intent(Intent::Leave));
                }
            }
            Event::TurnedAway(why) if !self.may_have_begun(0, *why) => {
                self.forget(0);
                self.tell_bots(&Delivery::Intent(Intent::Leave));
            }
            _ => {}
        }
        let has_ended = matches!(event, Event::End(_) | Event::TurnedAway(_));
        self.emit(Effect::Show(event));
        if has_ended && self.conceding {
            self.close();
        }
    }

    fn on_bot_event(&mut self, place: usize, event: &Event) {
        let (key, name) = (self.seats[place].key, self.seats[place].name.clone());
        match *event {
            Event::End(_) => self.forget(place),
            Event::TurnedAway(why) if !self.may_have_begun(place, why) => {
                self.forget(place);
                self.seats.remove(place);
                self.tell_others(key, &Delivery::Disconnected(key));
                if matches!(why, TurnedAway::Full | TurnedAway::Begun)
                    && self.player().ended.is_none()
                {
                    self.emit(Effect::Notify(Notice::BotUnseated(name)));
                }
            }
            _ => {}
        }
    }

    /// Whether a genesis that this seat signed may have become a game out of its earshot.
    fn may_have_begun(&self, place: usize, why: TurnedAway) -> bool {
        why == TurnedAway::OpenerLeft && self.seats[place].peer.may_have_begun()
    }

    fn on_lobby(&mut self, room: &Room) {
        (self.arrival, self.undecided) = (Approach::Arrived, room.undecided);
        self.end_comeback();
        self.enter_club(&room.terms, Some(room));
        self.emit(Effect::Require(room.terms.version()));
        self.emit(Effect::Seat(Vec::new()));
        if room.terms.witness_seat && room.witness.is_none() && room.me == Some(0) {
            self.emit(Effect::SeekWitness(true));
        }
        if self.listed {
            self.emit(Effect::Advertise(Some(room.clone())));
        }
    }

    fn on_start(&mut self, Seating { genesis, me, .. }: &Seating) {
        (self.arrival, self.last_roster, self.undecided) = (Approach::Arrived, None, false);
        self.enter_club(&genesis.terms, None);
        let player = self.key();
        let on_network = genesis.signers().filter(|p| p.key == player || p.owner != Some(player));
        self.emit(Effect::Require(genesis.version()));
        self.emit(Effect::Seat(on_network.map(|p| p.key).collect()));
        if genesis.witness.is_some() {
            self.emit(Effect::SeekWitness(false));
        }
        if std::mem::take(&mut self.listed) {
            self.emit(Effect::Advertise(None));
        }
        self.change_routes(|routes| routes.learn_owners(genesis));
        let people = genesis.players.iter().filter(|p| p.owner.is_none() && p.key != player);
        let people: Vec<_> = people.cloned().collect();
        if me.is_some() && !people.is_empty() {
            self.emit(Effect::Write(Write::Friends(people)));
        }
    }

    /// The player's own bots came back with them, even while the seats are kept apart.
    fn without_own_bots(&self, absent: Seats) -> Seats {
        let Some(ledger) = self.player().peer.ledger() else { return absent };
        let bots = self.bots().into_iter().filter_map(|bot| ledger.genesis().seat_of(bot));
        bots.fold(absent, Seats::without)
    }
}
