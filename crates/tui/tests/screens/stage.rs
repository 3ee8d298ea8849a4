//! Real peers in memory, from seeds, with one of them behind the screen.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use liars_dice_bots::odds;
use liars_dice_protocol::{
    Conduct, Event, Identity, Input, Intent, Key, Outgoing, Peer, Profile, Signer, Terms, Text,
    Time,
};
use liars_dice_rules::{Bidding, Move, RuleSet, Rules, Seat};
use liars_dice_tui::{Look, Sitting, Theme, View};
use liars_dice_view::{Action, Link};
use rand::{SeedableRng, rngs::StdRng};
use ratatui::{
    buffer::Buffer,
    crossterm::event::{self, KeyCode},
    layout::Rect,
};
use unicode_width::UnicodeWidthStr;

pub const NAMES: [&str; 8] = ["Ann", "Bob", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal"];
pub const MONO: Look = Look::new(Theme::Mono, false);

pub fn terms(set: RuleSet) -> Terms {
    Terms::new(Rules::new(set))
}

pub struct Stage {
    pub sitting: Sitting,
    pub now: Time,
    /// What the screen asked for, other than intents.
    pub actions: Vec<Action>,
    /// The peers that hear and say nothing.
    pub cut_off: Vec<usize>,
    pub keys: Vec<Key>,
    /// Every event that the screen was given.
    pub told: Vec<Event>,
    peers: Vec<Peer>,
    cups: Vec<Vec<u8>>,
    /// The peer behind the screen.
    shown: usize,
}

enum Mail {
    Gossip(Vec<u8>),
    Asked(Vec<u8>),
    Answered(Vec<u8>),
    Unanswered,
}

impl Stage {
    /// A table with nobody at it yet, to be seen by the peer that comes in place `shown`.
    pub fn empty(look: Look, shown: usize) -> Self {
        let sitting = Sitting::new(look, "Looking for the table…");
        let (now, actions, cut_off, keys, told, peers, cups) = Default::default();
        Self { sitting, now, actions, cut_off, keys, told, peers, cups, shown }
    }

    /// A game that has just been dealt, seen from the first seat.
    pub fn game(look: Look, terms: Terms, names: &[&str]) -> Self {
        Self::empty(look, 0).seat(terms, Some(names.len()), names)
    }

    pub fn seat(mut self, terms: Terms, seats: Option<usize>, names: &[&str]) -> Self {
        self.add(names[0], |me, rng| Peer::open(me, terms, seats, rng).unwrap());
        for name in &names[1..] {
            self.add(name, |me, rng| Peer::join(me, false, rng));
        }
        self
    }

    pub fn add(
        &mut self,
        name: &str,
        make: impl FnOnce(Profile, liars_dice_protocol::Randomness) -> Peer,
    ) {
        let new = self.peers.len();
        let mut rng = StdRng::seed_from_u64(new as u64);
        let identity = Identity::generate(&mut rng);
        self.keys.push(identity.key());
        // As a hostile peer would send it, not as `Text::name` would tidy it.
        let name: Text = serde_json::from_value(name.into()).unwrap();
        self.peers.push(make(Profile::new(Arc::new(identity), name), Box::new(rng)));
        self.cups.push(Vec::new());
        let rtt = Some(Duration::from_millis(3 + 17 * new as u64));
        self.sitting.link(
            self.keys[new],
            if new % 3 == 2 { Link::Relayed(rtt) } else { Link::Direct(rtt) },
        );
        for old in 0..new {
            self.give(old, Input::Connected(self.keys[new]));
            self.give(new, Input::Connected(self.keys[old]));
        }
        self.wait(1000);
    }

    /// Gives one peer an input, and delivers all that follows.
    pub fn give(&mut self, peer: usize, input: Input) {
        let mut post = VecDeque::new();
        self.handle(peer, input, &mut post);
        while let Some((from, to, mail)) = post.pop_front() {
            let key = self.keys[from];
            let apart = self.cut_off.contains(&from) || self.cut_off.contains(&to);
            match mail {
                Mail::Unanswered => drop(self.handle(to, Input::Unanswered(key), &mut post)),
                Mail::Asked(_) if apart => post.push_back((to, from, Mail::Unanswered)),
                _ if apart => {}
                Mail::Gossip(bytes) => drop(self.handle(to, Input::Gossip(key, &bytes), &mut post)),
                Mail::Answered(bytes) => {
                    drop(self.handle(to, Input::Answered(key, &bytes), &mut post))
                }
                Mail::Asked(bytes) => {
                    let answer = self.handle(to, Input::Asked(key, &bytes), &mut post);
                    post.push_back((to, from, Mail::Answered(answer.unwrap())));
                }
            }
        }
        self.tick();
    }

    fn handle(
        &mut self,
        peer: usize,
        input: Input,
        post: &mut VecDeque<(usize, usize, Mail)>,
    ) -> Option<Vec<u8>> {
        let output = self.peers[peer].handle(self.now, input);
        for outgoing in output.outgoing {
            match outgoing {
                Outgoing::Publish(bytes) => {
                    let others = (0..self.peers.len()).filter(|&other| other != peer);
                    post.extend(others.map(|other| (peer, other, Mail::Gossip(bytes.clone()))));
                }
                Outgoing::Ask(key, bytes) => {
                    let to = self.keys.iter().position(|&other| other == key).unwrap();
                    post.push_back((peer, to, Mail::Asked(bytes)));
                }
            }
        }
        for event in output.events {
            if let Event::Round { cup: Some(cup), .. } = &event {
                self.cups[peer] = cup.to_vec();
            }
            if peer == self.shown {
                self.told.push(event.clone());
                self.sitting.event(event, self.now);
            }
        }
        output.answer
    }

    fn tick(&mut self) {
        while let Some(action) = self.sitting.tick(self.now) {
            self.actions.push(action.clone());
            if action == Action::Close {
                break;
            }
        }
    }

    /// Lets time pass, in steps too short for a peer to think that it has slept.
    pub fn wait(&mut self, milliseconds: u64) {
        let until = self.now + Duration::from_millis(milliseconds);
        while self.now < until {
            self.now = until.min(self.now + Duration::from_secs(1));
            (0..self.peers.len()).for_each(|peer| self.give(peer, Input::Tick));
        }
    }

    pub fn set_conduct(&mut self, conduct: Conduct) {
        self.peers.iter_mut().for_each(|peer| peer.set_conduct(conduct));
    }

    pub fn intend(&mut self, peer: usize, intent: Intent) {
        self.give(peer, Input::Intent(intent));
    }

    pub fn input(&mut self, event: &event::Event) {
        match self.sitting.input(event, self.now) {
            Some(Action::Send(intent)) => self.intend(self.shown, intent),
            other => self.actions.extend(other),
        }
        self.tick();
    }

    pub fn press(&mut self, keys: &str) {
        presses(keys).for_each(|event| self.input(&event));
    }

    /// Whose turn it is, and the bidding.
    pub fn turn(&self) -> Option<(usize, Bidding)> {
        self.peers.iter().enumerate().find_map(|(peer, at)| Some((peer, at.my_turn()?)))
    }

    /// Makes a sensible move for whoever's turn it is, and returns it.
    pub fn step(&mut self) -> Option<Move> {
        let (peer, bidding) = self.turn()?;
        let chance = |by, bid| odds::chance(&bidding, Seat(peer), &self.cups[peer], by, bid);
        let doubts = bidding.standing().is_some_and(|(by, bid)| chance(by, bid) < 0.45);
        let raises = bidding.raises();
        let bold = raises.iter().rfind(|&&bid| chance(Seat(peer), bid) > 0.7).or(raises.first());
        let mv = bold.copied().filter(|_| !doubts).unwrap_or(Move::Liar);
        self.now += Duration::from_secs(1);
        self.intend(peer, Intent::Move(mv));
        Some(mv)
    }

    /// Plays until the peer behind the screen is asked to answer a bid, with no reveal playing.
    pub fn until_asked(&mut self) {
        while !self.turn().is_some_and(|(peer, b)| peer == self.shown && b.standing().is_some()) {
            self.step().unwrap();
        }
        self.press(" ");
    }

    pub fn until_challenge(&mut self) {
        while !self.step().unwrap().is_challenge() {}
    }

    pub fn until_over(&mut self) {
        while self.step().is_some() {}
        self.wait(10_000);
    }

    pub fn screen(&self) -> String {
        text(&draw(&self.sitting, self.now, 80, 24))
    }

    /// The screen's words, whatever the line breaks.
    pub fn says(&self, words: &str) -> bool {
        self.screen().split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }
}

/// Keys as text: arrows, `\n`, `\t` and `\x1b` stand for themselves.
pub fn presses(keys: &str) -> impl Iterator<Item = event::Event> {
    keys.chars().map(|c| {
        let code = match c {
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            '←' => KeyCode::Left,
            '→' => KeyCode::Right,
            '⇞' => KeyCode::PageUp,
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '\x08' => KeyCode::Backspace,
            '\x1b' => KeyCode::Esc,
            c => KeyCode::Char(c),
        };
        event::Event::Key(code.into())
    })
}

pub fn draw(view: &impl View, now: Time, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    view.draw(&mut buffer, now);
    buffer
}

pub fn text(buffer: &Buffer) -> String {
    let row = |cells: &[ratatui::buffer::Cell]| {
        let (mut row, mut width) = (String::new(), 0);
        for (column, cell) in cells.iter().enumerate() {
            if width <= column {
                row += cell.symbol();
                width += cell.symbol().width().max(1);
            }
        }
        row.trim_end().to_owned() + "\n"
    };
    buffer.content.chunks(buffer.area.width.max(1).into()).map(row).collect()
}
