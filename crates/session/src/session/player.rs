//! What the player asks for, and how their bots follow them.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_language::t;
use liars_dice_protocol::{self as protocol, Event, Identity, Intent, Text};

use super::{RunState, Session, start::bot_seat, traffic::Delivery};
use crate::{Effect, Newcomer, names::unused_bot_name};

/// How long after its end a game is still served to those who lack that end.
const LINGER: Duration = Duration::from_secs(5);

/// The same at a club table, whose members may still be swapping logs.
const CLUB_LINGER: Duration = Duration::from_secs(10);

impl<T, R> Session<T, R> {
    pub(super) fn on_intent(&mut self, intent: Intent) {
        if matches!(intent, Intent::ChangeTerms(_)) {
            // After a game, new terms open a rematch. In a lobby, the bots are there already.
            if self.try_intent(intent) {
                self.tell_bots(&Delivery::Intent(Intent::Rematch));
            }
            return;
        }
        if intent == Intent::Ready {
            self.clubs.ask_again();
        }
        let sets_aside = intent == Intent::Rematch && self.player().peer.would_set_game_aside();
        if sets_aside && self.stage == RunState::Running && self.player().card.is_some() {
            self.save_log();
            self.forget(0);
        }
        // A player who ends their pause has not chosen to go on without anyone.
        let bots_follow = matches!(intent, Intent::Rematch | Intent::Wait | Intent::PutOut)
            || intent == Intent::Ready && !self.player().peer.has_pause_to_end();
        if self.try_intent(intent.clone()) && bots_follow {
            if intent == Intent::Ready {
                // The player has chosen to go on without whoever is not back.
                self.reunite_seats();
            }
            self.tell_bots(&Delivery::Intent(intent));
        }
    }

    /// Gives an intent to the player's seat, and says whether it was accepted.
    fn try_intent(&mut self, intent: Intent) -> bool {
        if self.stage != RunState::Running {
            self.emit(Effect::Show(Event::Rejected(t!("You are leaving the table.").into())));
            return false;
        }
        let output = self.seats[0].handle(self.now, protocol::Input::Intent(intent));
        let accepted = !output.events.iter().any(|event| matches!(event, Event::Rejected(_)));
        self.carry_out(0, output, None);
        accepted
    }

    pub(super) fn sit_down_as(&mut self, name: Text) {
        if self.undecided && self.player().ended.is_none() && self.try_intent(Intent::Rename(name))
        {
            self.on_intent(Intent::Ready);
        }
    }

    pub(super) fn add_bot(&mut self, level: Level) {
        let name = unused_bot_name(level, self.seats[1..].iter().map(|bot| &bot.name));
        let identity = Identity::generate(&mut self.rng);
        self.seat_bot(Newcomer { identity, name, bot: Some(level) });
    }

    pub(super) fn seat_bot(&mut self, bot: Newcomer) {
        let mut bot = bot_seat(self.key(), bot, self.pace, &mut self.rng);
        bot.peer.set_conduct(self.conduct);
        let key = bot.key;
        if !self.try_intent(Intent::AddBot(key)) {
            return;
        }
        let peers = self.seats.iter().map(|seat| seat.key).chain(self.routes.reachable());
        // With the last roster it can sit down at once, and need not wait a second for the next.
        let welcome = peers.map(Delivery::Connected).chain(self.last_roster.clone());
        self.deliveries.extend(welcome.map(|delivery| (key, delivery)));
        self.tell_others(key, &Delivery::Connected(key));
        self.seats.push(bot);
    }

    pub(super) fn close(&mut self) {
        if self.stage == RunState::Running {
            let farewell = self.player().peer.farewell();
            self.carry_out(0, farewell, None);
            let linger = if self.clubs.swaps_after_game() { CLUB_LINGER } else { LINGER };
            self.stage =
                RunState::Closing(self.player().ended.map_or(self.now, |end| end + linger));
            self.clubs.swap().into_iter().for_each(|swap| swap.set_urgent(true));
        }
    }
}
