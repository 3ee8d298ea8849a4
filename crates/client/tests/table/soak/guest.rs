//! One person at the soak: what befalls them, and which buttons they press.

use std::time::Duration;

use liars_dice_bots::Level;
use liars_dice_client::{Request, Role};
use liars_dice_net::Invite;
use liars_dice_protocol::{Intent, Room, Time};
use rand::{RngExt, seq::IndexedRandom};

use super::{NAMES, judge::Judge};
use crate::world::World;

/// A lobby that does not start by itself is given this long for friends to sit down.
const LAST_CALL: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    Reloads,
    /// They press Back and confirm it, which gives up a seat in a lobby and keeps one in a game.
    GoesBack,
    Sleeps,
    LosesTheNetwork,
    ClosesTheTab,
    /// They give up their game too.
    Leaves,
    Watches,
    BringsABot,
}

pub const MISHAPS: [Mishap; 10] = {
    use Mishap::*;
    [
        Reloads,
        Reloads,
        Reloads,
        GoesBack,
        Sleeps,
        LosesTheNetwork,
        ClosesTheTab,
        Leaves,
        Watches,
        BringsABot,
    ]
};

pub struct Guest {
    pub number: usize,
    link: Invite,
    /// What keeps them from the table, and until when.
    away: Option<(Mishap, Time)>,
    /// Since when they have been at the table and wanted a seat. A reload does not interrupt that.
    pub keen_since: Option<Time>,
    /// The same, whether or not they wanted a seat.
    pub here_since: Option<Time>,
    only_watches: bool,
    has_a_bot: bool,
    next_look: Time,
    /// Who was in their lobby when they last looked, and since when.
    company: (usize, Time),
}

impl Guest {
    pub fn new(number: usize, link: Invite, arrival: Option<Time>) -> Self {
        Self {
            number,
            link,
            away: arrival.map(|at| (Mishap::ClosesTheTab, at)),
            keen_since: arrival.is_none().then_some(Time::ZERO),
            here_since: None,
            only_watches: false,
            has_a_bot: false,
            next_look: Time::ZERO,
            company: (0, Time::ZERO),
        }
    }

    pub fn is_here(&self) -> bool {
        self.away.is_none()
    }

    /// Whether they would play on, and their device knows the table.
    pub fn keeps_the_table(&self, world: &World) -> bool {
        let screen = &world.devices[self.number].screen;
        let has_seat = screen.room.as_ref().map_or(screen.seating.is_some(), |it| it.me.is_some());
        self.is_here() && !self.only_watches && has_seat
    }

    pub fn settle_down(&mut self) {
        self.only_watches = false;
        self.away.iter_mut().for_each(|(_, until)| *until = Time::ZERO);
    }

    pub fn suffer(&mut self, may_leave: bool, world: &mut World, judge: &mut Judge) {
        let (now, mishap) = (world.now(), *MISHAPS.choose(&mut world.rng).unwrap());
        let mut seconds = *[2, 8, 30, 30, 90, 200].choose(&mut world.rng).unwrap();
        let device = &mut world.devices[self.number];
        let is_in_lobby = device.screen.room.is_some();
        match mishap {
            _ if !self.is_here() => return,
            Mishap::Reloads => {
                seconds = world.rng.random_range(0..=2);
                device.kill();
            }
            Mishap::Sleeps => drop(world.wires.state().asleep.insert(self.number)),
            Mishap::LosesTheNetwork => drop(world.wires.state().offline.insert(self.number)),
            Mishap::BringsABot if is_in_lobby && !self.has_a_bot && self.number < 2 => {
                self.has_a_bot = true;
                device.request(Request::AddBot(Level::ALL[0]));
            }
            Mishap::BringsABot => return,
            Mishap::Watches if self.only_watches || may_leave => self.only_watches ^= true,
            _ if !may_leave => return,
            Mishap::GoesBack | Mishap::Leaves if is_in_lobby => device.intend(Intent::Leave),
            Mishap::Leaves if device.is_playing() => device.intend(Intent::Leave),
            Mishap::GoesBack | Mishap::Leaves => device.close(),
            Mishap::ClosesTheTab | Mishap::Watches => device.kill(),
        }
        if !matches!(mishap, Mishap::Watches | Mishap::BringsABot) {
            self.away = Some((mishap, now + Duration::from_secs(seconds)));
        }
        if !matches!(mishap, Mishap::Reloads | Mishap::BringsABot) {
            self.keen_since = None;
            self.here_since.take_if(|_| mishap != Mishap::Watches);
        }
        judge.note(format!("{} {mishap:?} ({seconds} s)", NAMES[self.number]));
        judge.count(&format!("{mishap:?}"));
    }

    pub fn act(&mut self, world: &mut World, judge: &mut Judge) {
        let (now, device) = (world.now(), &mut world.devices[self.number]);
        match self.away {
            Some((Mishap::Leaves, _)) if device.is_running() && device.screen.finish.is_some() => {
                device.close();
            }
            Some((Mishap::Leaves | Mishap::GoesBack, _)) if device.is_running() => {}
            Some((mishap, until)) if until <= now => {
                judge.note(format!("{} is back from {mishap:?}", NAMES[self.number]));
                self.away = None;
                world.wires.state().asleep.remove(&self.number);
                world.wires.state().offline.remove(&self.number);
                if !device.is_running() {
                    device.start(Role::Return { invite: self.link.clone() });
                }
            }
            None if self.next_look <= now => {
                self.next_look = now + Duration::from_millis(world.rng.random_range(500..6000));
                self.here_since.get_or_insert(now);
                self.keen_since = self.keen_since.or(Some(now)).filter(|_| !self.only_watches);
                if let Some(intent) = self.choose(world) {
                    judge.note(format!("{} presses {intent:?}", NAMES[self.number]));
                    let screen = &world.devices[self.number].screen;
                    if intent == Intent::Rematch && screen.finish.is_none() {
                        judge.note_set_aside(self.number);
                    }
                    world.devices[self.number].intend(intent);
                }
            }
            _ => {}
        }
    }

    /// The device itself sits down when it is asked to, and plays.
    fn choose(&mut self, world: &World) -> Option<Intent> {
        let screen = &world.devices[self.number].screen;
        if let Some(room) = &screen.room {
            return self.choose_in_lobby(room, world.now());
        }
        self.company = (0, world.now());
        let is_over = screen.finish.as_ref().is_some_and(|finish| finish.over);
        match (screen.seating.as_ref()?.me, screen.wants_seat) {
            (None, true) if self.only_watches => Some(Intent::Watch),
            (None, false) => (!self.only_watches).then_some(Intent::TakeSeat),
            // A player who would rather watch says so in the lobby.
            _ => (is_over || screen.is_stuck).then_some(Intent::Rematch),
        }
    }

    /// Nobody starts without a friend whom their screen says that the table waits for.
    fn choose_in_lobby(&mut self, room: &Room, now: Time) -> Option<Intent> {
        if self.company.0 != room.members.len() {
            self.company = (room.members.len(), now);
        }
        if room.watching != self.only_watches {
            return Some(if room.watching { Intent::TakeSeat } else { Intent::Watch });
        }
        let is_last_call = now >= self.company.1 + LAST_CALL && room.members.len() > 1;
        (room.awaits_my_ready() && room.missing.is_empty() && is_last_call).then_some(Intent::Ready)
    }
}
