//! What the session does about each event at one of its seats.

use liars_dice_protocol::{
    Event, Genesis, Intent, Key, Ledger, Out, Player, Room, Seating, TurnedAway,
};
use liars_dice_rules::Seat;

use super::{Approach, RunState, Session, traffic::Delivery};
use crate::{Effect, Notice, Write, autopilot::Autopilot};

impl<T, R> Session<T, R> {
    pub(super) fn on_event(&mut self, at: Key, event: Event) {
        let Some(place) = self.place_of(at) else { return };
        let seat = &mut self.seats[place];
        match event {
            Event::Lobby(_) | Event::Start(_) => {
                seat.ended = None;
                seat.halted = false;
            }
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

    fn on_player_event(&mut self, event: Event) {
        match &event {
            Event::Lobby(room) => self.on_lobby(room),
            Event::Start(seating) => self.on_start(seating),
            // A witness has nothing at stake, so it follows the players without being asked.
            Event::RematchOffered(_)
                if self.player().peer.is_appointed_witness() && self.stage == RunState::Running =>
            {
                self.tell_all(&Delivery::Intent(Intent::Rematch));
            }
            Event::Stalled | Event::Halted(_) => self.save_log(),
            Event::Out(seat, Out::Timeout(_)) if !self.is_recalled() => {
                self.sign_for_timeout(*seat)
            }
            Event::End(finish) => {
                self.save_log();
                self.forget(0);
                if !self.is_recalled() {
                    self.sign_for_ending(finish.over);
                }
                self.end_club_game(finish.over);
                if !finish.over {
                    self.leave_bots();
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

    fn is_recalled(&self) -> bool {
        self.player().peer.ledger().is_some_and(|game| Some(game.id()) == self.recalled)
    }

    /// Once a game has begun, a seat that is not in it has nothing to come back to.
    fn drop_seats_outside(&mut self, genesis: &Genesis, is_watching: bool) {
        if is_watching {
            self.forget(0);
            self.comeback = None;
        }
        for key in self.bots() {
            let place = self.place_of(key).filter(|_| genesis.seat_of(key).is_none());
            if let Some(place) = place {
                self.remove_bot(place);
            }
        }
    }

    fn remove_bot(&mut self, place: usize) {
        self.forget(place);
        let key = self.seats.remove(place).key;
        self.tell_others(key, &Delivery::Disconnected(key));
    }

    /// The player's bots leave with them. With no other person in the game they play it out instead,
    /// so that its log has a winner and no walk-outs.
    fn leave_bots(&mut self) {
        let genesis = self.player().peer.ledger().map(Ledger::genesis);
        let is_ours = |player: &Player| self.place_of(player.key).is_some();
        if genesis.is_some_and(|it| it.players.iter().all(is_ours)) && !self.player().halted {
            self.seats.iter_mut().flat_map(|seat| &mut seat.autopilot).for_each(Autopilot::hurry);
        } else {
            self.tell_bots(&Delivery::Intent(Intent::Leave));
        }
    }

    fn on_bot_event(&mut self, place: usize, event: &Event) {
        let name = self.seats[place].name.clone();
        match *event {
            Event::End(_) => {
                // Bots that played on without their owner have finished the owner's log.
                if self.seats.iter().all(|seat| seat.ended.is_some()) {
                    self.update_log();
                }
                self.forget(place);
            }
            Event::TurnedAway(why) if !self.may_have_begun(place, why) => {
                self.remove_bot(place);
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
        why == TurnedAway::OrganiserLeft && self.seats[place].peer.may_have_begun()
    }

    fn on_lobby(&mut self, room: &Room) {
        self.arrival = Approach::Arrived;
        self.undecided = room.undecided;
        self.end_comeback();
        self.may_seat_bots = !(room.undecided || room.watching || room.witnessing);
        self.enter_club(&room.terms, Some(room));
        self.emit(Effect::Seat(Vec::new()));
        if room.terms.witness_seat && room.witness.is_none() && room.me == Some(Seat(0)) {
            self.emit(Effect::SeekWitness(true));
        }
        if self.listed {
            self.emit(Effect::Advertise(Some(room.clone())));
        }
    }

    fn on_start(&mut self, Seating { genesis, me, .. }: &Seating) {
        self.arrival = Approach::Arrived;
        self.last_roster = None;
        self.undecided = false;
        self.may_seat_bots = false;
        if me.is_none() && genesis.seat_of(self.key()).is_some() {
            self.look_up_own_part(genesis.id());
        }
        self.enter_club(&genesis.terms, None);
        self.drop_seats_outside(genesis, me.is_none());
        let player = self.key();
        let on_network = genesis.signers().filter(|p| p.owner.is_none_or(|owner| owner == p.key));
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
}
