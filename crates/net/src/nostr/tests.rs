//! Tables of [`Post`]s and relays, on a simulated clock.

#[path = "../../tests/net/nostr_relay.rs"]
mod nostr_relay;

use std::{collections::VecDeque, time::Duration};

use nostr_relay::{Manner, NostrRelayLogic};

use super::{pool::SocketOrder, *};
use crate::{Config, Invite, MAX_ANSWER, Reach, invite::Secret, platform::Instant};

const STEP: Duration = Duration::from_millis(10);
const MINUTE: Duration = Duration::from_secs(60);

/// Gossip that starts with `=` is repeated, and its last byte is a serial. A request that starts
/// with `?` is a probe, and one with `!` a poll.
const ROUTINE: Routine = Routine {
    gist: |bytes| {
        let state = bytes.strip_prefix(b"=")?.split_last()?.1.to_vec();
        Some(Gist { subject: Vec::new(), state })
    },
    urgency: |bytes| match bytes.first() {
        Some(b'?') => Urgency::Probe,
        Some(b'!') => Urgency::Poll,
        _ => Urgency::Needed,
    },
};

struct Guest {
    post: Post,
    key: PeerKey,
    /// When its timer is set for, or `None` after an input.
    due: Option<Instant>,
    news: Vec<News>,
    /// What it answers to every request.
    answer: Vec<u8>,
    is_running: bool,
    is_deaf: bool,
}

struct World {
    invite: Invite,
    start: Instant,
    now: Instant,
    relays: Vec<NostrRelayLogic>,
    guests: Vec<Guest>,
    /// Messages on their way from a relay to a guest.
    arriving: VecDeque<(usize, usize, String)>,
}

impl World {
    fn new(manners: &[Manner]) -> Self {
        let relay = |&manner| {
            let mut relay = NostrRelayLogic::default();
            relay.manner = manner;
            relay
        };
        let (now, relays) = (Instant::now(), manners.iter().map(relay).collect());
        let (guests, arriving) = Default::default();
        Self { invite: Invite::generate(), start: now, now, relays, guests, arriving }
    }

    /// Guests who have all met, with that news taken.
    fn table(manners: &[Manner], size: u8) -> Self {
        let mut world = Self::new(manners);
        (1..=size).for_each(|seed| world.arrive(seed, 1));
        for (a, b) in (0..size.into()).flat_map(|a| (0..size.into()).map(move |b| (a, b))) {
            if a != b {
                world.until(a, &News::Met(world.guests[b].key));
            }
        }
        world.pass(Duration::from_secs(1));
        world.guests.iter_mut().for_each(|guest| guest.news.clear());
        world
    }

    fn arrive(&mut self, seed: u8, version: u16) {
        let config = Config::new((&[seed; 32]).into(), self.invite.clone(), Reach::Lan, version);
        let config = Config { routine: ROUTINE, ..config };
        let urls = (0..self.relays.len()).map(|at| format!("ws://{at}.invalid").parse().unwrap());
        self.guests.push(Guest {
            post: Post::new(self.now, &config, &Secret::plain(&self.invite), urls.collect()),
            key: config.key.verifying_key().to_bytes(),
            due: None,
            news: Vec::new(),
            answer: b"aye".to_vec(),
            is_running: true,
            is_deaf: false,
        });
    }

    fn post(&mut self, guest: usize) -> &mut Post {
        self.guests[guest].due = None;
        &mut self.guests[guest].post
    }

    fn publish(&mut self, guest: usize, bytes: &[u8]) {
        let now = self.now;
        self.post(guest).publish(now, bytes);
    }

    fn ask(&mut self, guest: usize, other: usize, bytes: &[u8]) {
        let (now, key) = (self.now, self.guests[other].key);
        self.post(guest).ask(now, key, bytes.to_vec());
    }

    fn step(&mut self) {
        self.now += STEP;
        let now = self.now;
        for (relay, to, text) in std::mem::take(&mut self.arriving) {
            if !self.guests[to].is_deaf {
                self.post(to).on_message(now, relay, &text);
            }
        }
        for (client, guest) in self.guests.iter_mut().enumerate() {
            if !guest.is_running || guest.due.is_some_and(|due| now < due) {
                continue;
            }
            guest.due = Some(guest.post.tend(now));
            for (relay, order) in guest.post.take_orders() {
                let SocketOrder::Send(text) = order else {
                    self.relays[relay].hang_up(client);
                    continue;
                };
                let out = self.relays[relay].handle(now - self.start, client, &text);
                self.arriving.extend(out.into_iter().map(|(to, text)| (relay, to, text)));
            }
            for news in guest.post.take_news() {
                if let News::Asked(_, _, reply) = news {
                    guest.post.answer(now, reply, guest.answer.clone());
                    guest.due = None;
                } else {
                    guest.news.push(news);
                }
            }
        }
    }

    fn pass(&mut self, time: Duration) {
        (0..time.div_duration_f64(STEP) as u32).for_each(|_| self.step());
    }

    /// Waits for this news, takes it, and returns how long that took.
    #[track_caller]
    fn until(&mut self, guest: usize, wanted: &News) -> Duration {
        let start = self.now;
        loop {
            let news = &mut self.guests[guest].news;
            if let Some(at) = news.iter().position(|news| news == wanted) {
                news.remove(at);
                return self.now - start;
            }
            assert!(
                self.now < start + 5 * MINUTE,
                "waited in vain, with {:.999}",
                format!("{news:?}")
            );
            self.step();
        }
    }

    #[track_caller]
    fn hears(&mut self, guest: usize, author: usize, bytes: &[u8]) -> Duration {
        self.until(guest, &News::Gossip(self.guests[author].key, bytes.to_vec()))
    }

    fn count(&self, guest: usize, is_wanted: fn(&News) -> bool) -> usize {
        self.guests[guest].news.iter().filter(|news| is_wanted(news)).count()
    }

    fn sent_in_the_last_minute(&self, guest: usize) -> usize {
        let is_recent = |at| self.start + at + MINUTE > self.now;
        self.relays[0].taken.iter().filter(|it| it.0 == guest && is_recent(it.1)).count()
    }
}

#[test]
fn any_one_relay_is_enough_and_each_message_comes_once() {
    let mut world = World::table(&[Manner::Drops, Manner::Limits(0), Manner::Replays], 2);
    for number in 0..5 {
        world.publish(0, &[number]);
        assert!(world.hears(1, 0, &[number]) <= 5 * STEP);
    }
    world.pass(MINUTE / 3);
    assert_eq!(world.count(1, |news| *news != News::Relays), 0);
    let states: Vec<_> = world.post(0).states().iter().map(|(_, state)| *state).collect();
    assert_eq!(states, [NostrState::Refuses, NostrState::Refuses, NostrState::Answers]);
}

#[test]
fn a_move_leaves_at_once_and_what_follows_it_is_gathered() {
    let mut world = World::table(&[Manner::Honest], 2);
    let is_sent_at_once = |world: &mut World, guest, bytes: &[u8]| {
        let now = world.now;
        world.publish(guest, bytes);
        world.post(guest).tend(now) > now + STEP
    };
    assert!(is_sent_at_once(&mut world, 0, b"liar"));
    assert!(!is_sent_at_once(&mut world, 0, b"my dice"));
    world.hears(1, 0, b"liar");
    assert!(!is_sent_at_once(&mut world, 1, b"and mine"));
}

#[test]
fn a_recording_of_an_earlier_evening_is_nobody() {
    let mut world = World::table(&[Manner::Honest], 2);
    world.publish(0, b"last week");
    world.hears(1, 0, b"last week");
    world.guests.iter_mut().for_each(|guest| guest.is_running = false);
    (0..2).for_each(|client| world.relays[0].hang_up(client));
    world.relays[0].manner = Manner::Replays;
    world.arrive(2, 2);
    world.pass(MINUTE);
    assert_eq!(world.count(2, |news| *news != News::Relays), 0);
    assert!(world.sent_in_the_last_minute(2) < 10);
}

#[test]
fn a_peer_that_restarts_is_met_again_and_its_old_letters_are_not() {
    let mut world = World::table(&[Manner::Replays], 2);
    world.publish(1, b"before");
    world.hears(0, 1, b"before");
    world.guests[1].is_running = false;
    world.arrive(2, 1);
    world.until(0, &News::Met(world.guests[2].key));
    world.publish(2, b"after");
    world.hears(0, 2, b"after");
    world.guests[0].news.clear();
    world.pass(MINUTE / 4);
    assert_eq!(world.guests[0].news, []);
}

#[test]
fn a_signal_reaches_only_its_peer_and_a_burst_of_them_is_dropped() {
    let mut world = World::table(&[Manner::Honest], 3);
    let offer = |attempt| Signal { attempt, is_offer: true, description: "v=0".into() };
    let (anne, jack) = (world.guests[0].key, world.guests[1].key);
    for attempts in [0..5, 5..6] {
        let (now, first) = (world.now, attempts.start);
        attempts.for_each(|attempt| world.post(0).signal(now, jack, offer(attempt)));
        world.until(1, &News::Signal(anne, offer(first)));
        world.pass(Duration::from_secs(2));
    }
    let others = [1, 2].map(|guest| world.count(guest, |news| matches!(news, News::Signal(..))));
    assert_eq!(others, [0, 0]);
}

#[test]
fn another_version_is_named_and_not_heard() {
    let mut world = World::table(&[Manner::Honest], 1);
    world.arrive(2, 2);
    world.until(0, &News::OtherVersion { is_newer: true });
    world.until(1, &News::OtherVersion { is_newer: false });
    world.publish(1, b"hello");
    world.pass(MINUTE);
    assert_eq!(world.count(0, |news| *news != News::Relays), 0);
}

#[test]
fn a_busy_peer_loses_nothing_to_a_limit_of_sixty_a_minute() {
    let mut world = World::table(&[Manner::Limits(60)], 2);
    for number in 0..150 {
        world.publish(0, &[b'#', number]);
        world.pass(40 * STEP);
    }
    for number in 0..150 {
        world.hears(1, 0, &[b'#', number]);
    }
    assert_eq!(world.relays[0].refused, 0);
    assert_eq!(world.count(0, |news| matches!(news, News::Lost(_))), 0);
    assert_eq!(world.count(1, |news| matches!(news, News::Lost(_))), 0);
}

#[test]
fn a_letter_that_a_stricter_relay_refuses_is_sent_again() {
    let mut world = World::table(&[Manner::Limits(10)], 2);
    for number in 0..12 {
        world.publish(0, &[b'#', number]);
        world.pass(10 * STEP);
    }
    for number in 0..12 {
        world.hears(1, 0, &[b'#', number]);
    }
    assert!(world.relays[0].refused > 0);
}

#[test]
fn relays_that_refuse_or_drop_our_letters_are_our_own_outage() {
    for manner in [Manner::Drops, Manner::Limits(0)] {
        let mut world = World::table(&[Manner::Honest], 2);
        let jack = world.guests[1].key;
        world.relays[0].manner = manner;
        world.publish(0, b"two fours");
        assert!(world.until(0, &News::Lost(jack)) < Duration::from_secs(9));
        assert_eq!(world.post(0).health(), Health::Down);
        world.pass(MINUTE);
        world.guests.iter_mut().for_each(|guest| guest.news.clear());
        world.relays[0].manner = Manner::Honest;
        world.until(0, &News::Met(jack));
        // He was cut off too, so he has it now or is told to sync.
        world.until(1, &News::Met(world.guests[0].key));
        world.ask(0, 1, b"well?");
        world.until(0, &News::Answered(jack, b"aye".to_vec()));
    }
}

#[test]
fn a_letter_that_never_comes_is_noticed_on_both_sides() {
    let mut world = World::table(&[Manner::Honest], 2);
    world.guests[1].is_deaf = true;
    world.publish(0, b"lost");
    world.pass(5 * STEP);
    world.guests[1].is_deaf = false;
    assert!(world.until(1, &News::Met(world.guests[0].key)) < Duration::from_secs(25));
    world.until(0, &News::Met(world.guests[1].key));
}

#[test]
fn a_clock_that_is_minutes_or_an_hour_off_is_corrected() {
    for ahead in [150, 600, -1200, 3600, -3600] {
        let mut world = World::table(&[Manner::Skewed(ahead)], 2);
        let refused = world.relays[0].refused;
        world.publish(0, b"in time");
        world.hears(1, 0, b"in time");
        assert!(refused > 0 && world.relays[0].refused == refused);
    }
}

#[test]
fn the_longest_answer_comes_whole_and_holds_up_no_move() {
    let mut world = World::table(&[Manner::Limits(60)], 2);
    let long: Vec<u8> = (0..MAX_ANSWER).map(|at| (at % 251) as u8).collect();
    world.guests[0].answer = long.clone();
    world.ask(1, 0, b"everything");
    world.pass(Duration::from_secs(3));
    world.publish(0, b"liar");
    assert!(world.hears(1, 0, b"liar") <= 5 * STEP);
    world.until(1, &News::Answered(world.guests[0].key, long));
}

#[test]
fn repeats_probes_and_polls_cost_few_events_and_hold_back_no_change() {
    let mut world = World::table(&[Manner::Honest], 3);
    for second in 0..80 {
        for guest in 0..3 {
            world.publish(guest, &[b'=', 1, second]);
            for other in (0..3).filter(|other| *other != guest) {
                world.ask(guest, other, &[b'?', second]);
                world.ask(guest, other, b"!");
            }
        }
        world.pass(Duration::from_secs(1));
    }
    assert!((0..3).all(|guest| world.sent_in_the_last_minute(guest) < 15));
    assert!(world.count(0, |news| matches!(news, News::Gossip(..))) >= 2 * 80 / 20);
    let ends = world.count(0, |news| matches!(news, News::Answered(..) | News::Unanswered(_)));
    assert_eq!(ends, 4 * 80);

    world.publish(0, b"=2!");
    assert!(world.hears(1, 0, b"=2!") <= 5 * STEP);
    world.guests[1].answer = b"nay".to_vec();
    world.pass(Duration::from_secs(1));
    world.ask(0, 1, b"!");
    assert!(world.until(0, &News::Answered(world.guests[1].key, b"nay".to_vec())) <= STEP);
}

#[test]
fn a_peer_is_lost_at_its_goodbye_when_it_does_not_answer_or_after_three_beats() {
    let mut world = World::table(&[Manner::Honest], 4);
    let (keys, now): (Vec<_>, _) = (world.guests.iter().map(|it| it.key).collect(), world.now);
    world.publish(1, b"farewell");
    world.post(1).close(now);
    assert!(world.until(0, &News::Lost(keys[1])) <= 10 * STEP);
    assert_eq!(world.hears(0, 1, b"farewell"), Duration::ZERO);
    assert!(world.post(1).has_closed());

    world.guests[1..].iter_mut().for_each(|guest| guest.is_running = false);
    world.ask(0, 2, b"there?");
    assert!(world.until(0, &News::Lost(keys[2])) < Duration::from_secs(13));
    assert_eq!(world.until(0, &News::Unanswered(keys[2])), Duration::ZERO);
    assert!(world.until(0, &News::Lost(keys[3])) < MINUTE);
}
