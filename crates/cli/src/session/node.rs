//! The task behind one seat. Whatever wakes it goes into the protocol, and what comes out goes to
//! the journal, then the network, then the player.

use std::time::Duration;

use liars_dice_net::{self as net, Listing, Net};
use liars_dice_protocol::{Input, Outgoing, Peer, Room, Seating, Signer, TurnedAway};
use liars_dice_store::Friends;
use tokio::{
    sync::mpsc,
    time::{self, Instant},
};

use super::{autopilot::Autopilot, keeper::Keeper, update::Cause};
use crate::{Closed, Event, Intent, Invite, Key, Update};

/// How long peers who hold the invite have to show a lobby or a game.
const LOBBY_PATIENCE: Duration = Duration::from_secs(15);

/// What a session asks of one of its seats.
pub(super) enum Order {
    Intent(Intent),
    /// Connect to a bot in this process.
    Dial(Invite),
    /// Have the seat's bot keep still for this long from now, and no longer.
    Hold(Duration),
    /// Stop. Given a time, first see the game out and serve its end to the others, until then.
    Close(Option<Instant>),
}

pub(super) struct Node {
    pub peer: Peer,
    pub net: Net,
    pub keeper: Keeper,
    pub pilot: Option<Autopilot>,
    /// `None` for a bot beside the player, which tells nobody anything and writes no log.
    pub player: Option<Player>,
    /// The origin of the protocol's time.
    pub epoch: Instant,
    pub ended: bool,
}

/// What only the player's own seat needs.
pub(super) struct Player {
    pub updates: mpsc::Sender<Update>,
    pub friends: Friends,
    /// Whether the lobby is offered to the LAN.
    pub listed: bool,
    /// Whether there is a lobby or a game yet. Until then, trouble on the network is the end.
    pub arrived: bool,
    /// When a newcomer who has found the table's peers stops waiting for them to offer a seat.
    pub gives_up: Option<Instant>,
    pub watching: bool,
}

impl Node {
    pub async fn run(mut self, orders: mpsc::Receiver<Order>) -> Result<Closed, Cause> {
        let served = self.serve(orders).await;
        let log = match self.peer.ledger().filter(|_| self.player.is_some() && served.is_ok()) {
            Some(ledger) => self.keeper.write_log(ledger).map(Some),
            None => Ok(None),
        };
        self.net.close().await;
        served?;
        Ok(Closed { log: log?, resume: self.keeper.resume_command() })
    }

    async fn serve(&mut self, mut orders: mpsc::Receiver<Order>) -> Result<(), Cause> {
        self.feed(Input::Tick, None).await?;
        let mut closing: Option<Instant> = None;
        while closing
            .is_none_or(|by| Instant::now() < by && !(self.ended && self.peer.has_served()))
        {
            let searching = self.player.as_ref().filter(|p| !p.arrived && !p.watching);
            if searching.and_then(|p| p.gives_up).is_some_and(|at| at <= Instant::now()) {
                return Err(Cause::NoLobby);
            }
            let tick = self.epoch
                + self.peer.deadline().unwrap_or(self.epoch.elapsed() + Duration::from_secs(3600));
            tokio::select! {
                event = self.net.next() => self.on_network(event.ok_or(Cause::NetStopped)?).await?,
                order = orders.recv() => match order {
                    Some(Order::Intent(intent)) => self.on_intent(intent).await?,
                    Some(Order::Dial(invite)) => self.net.dial(&invite),
                    Some(Order::Hold(time)) => self.pilot.iter_mut().for_each(|pilot| pilot.hold(time)),
                    Some(Order::Close(Some(by))) => closing = Some(by),
                    Some(Order::Close(None)) | None => return Ok(()),
                },
                mv = Autopilot::decision(&mut self.pilot) => {
                    if let Some(mv) = mv.filter(|_| self.peer.my_turn().is_some()) {
                        self.on_intent(Intent::Move(mv)).await?;
                    }
                }
                () = time::sleep_until(closing.map_or(tick, |by| by.min(tick))) => self.feed(Input::Tick, None).await?,
            }
        }
        // The player is done with this game, so no bot of theirs will be resumed either.
        if self.player.is_none() {
            self.keeper.discard()?;
        }
        Ok(())
    }

    async fn on_intent(&mut self, intent: Intent) -> Result<(), Cause> {
        self.feed(Input::Intent(intent), None).await
    }

    async fn on_network(&mut self, event: net::Event) -> Result<(), Cause> {
        match event {
            net::Event::Gossip { from, bytes, ticket } => {
                self.feed(Input::Gossip(Key(from), &bytes), Some(Owed::Forward(ticket))).await?;
            }
            net::Event::Asked { peer, bytes, reply } => {
                self.feed(Input::Asked(Key(peer), &bytes), Some(Owed::Answer(reply))).await?;
            }
            net::Event::Answered { peer, bytes } => {
                self.feed(Input::Answered(Key(peer), &bytes), None).await?
            }
            net::Event::Unanswered(peer) => self.feed(Input::Unanswered(Key(peer)), None).await?,
            net::Event::Connected(peer) => {
                if let Some(player) = &mut self.player {
                    player.gives_up.get_or_insert(Instant::now() + LOBBY_PATIENCE);
                }
                self.feed(Input::Connected(Key(peer)), None).await?;
            }
            net::Event::Disconnected(peer) => {
                self.feed(Input::Disconnected(Key(peer)), None).await?;
                self.tell(Update::Lost(Key(peer))).await;
            }
            net::Event::Link { peer, route, rtt } => {
                self.tell(Update::Link { key: Key(peer), route, rtt }).await
            }
            net::Event::Save(saved) => self.keeper.remember(saved).map_err(Cause::Journal)?,
            net::Event::InviteChanged if self.peer.ledger().is_none() => {
                self.tell(self.keeper.way.invitation(&self.net.invite(), false)).await;
            }
            net::Event::Trouble(trouble) => match &self.player {
                Some(player) if !player.arrived && trouble.bars_joining() => {
                    return Err(trouble.into());
                }
                _ => self.tell(Update::Notice(trouble.to_string())).await,
            },
            _ => {}
        }
        Ok(())
    }

    async fn feed(&mut self, input: Input<'_>, owed: Option<Owed>) -> Result<(), Cause> {
        let output = self.peer.handle(self.epoch.elapsed(), input);
        self.keeper.append(&output.journal).map_err(Cause::Journal)?;
        match (owed, output.answer) {
            (Some(Owed::Forward(ticket)), _) if output.pass_on => self.net.pass_on(ticket),
            (Some(Owed::Answer(reply)), Some(answer)) => self.net.answer(reply, answer),
            _ => {}
        }
        for outgoing in output.outgoing {
            match outgoing {
                Outgoing::Publish(bytes) => self.net.publish(bytes),
                Outgoing::Ask(peer, bytes) => self.net.ask(peer.0, bytes),
                _ => {}
            }
        }
        for event in output.events {
            self.on_event(event).await?;
        }
        Ok(())
    }

    async fn on_event(&mut self, event: Event) -> Result<(), Cause> {
        if let Some(pilot) = &mut self.pilot {
            pilot.hear(&event);
        }
        match &event {
            Event::Lobby(room) => self.on_lobby(room).await,
            Event::Start(seating) => self.on_start(seating).await,
            Event::End(_) | Event::Stalled | Event::Halted(_) if self.player.is_some() => {
                if let Some(ledger) = self.peer.ledger() {
                    let log = self.keeper.write_log(ledger)?;
                    self.tell(Update::Logged(log)).await;
                }
            }
            _ => {}
        }
        if matches!(event, Event::End(_) | Event::TurnedAway(_)) {
            self.ended = true;
            // A genesis that was signed may have become a game while the opener was out of reach.
            if !matches!(event, Event::TurnedAway(TurnedAway::OpenerLeft)) {
                self.keeper.discard()?;
            }
        }
        self.tell(Update::Game(event)).await;
        Ok(())
    }

    async fn on_lobby(&mut self, room: &Room) {
        self.net.seat(Vec::new());
        let Some(player) = &mut self.player else { return };
        player.arrived = true;
        let names: Vec<String> =
            room.members.iter().map(|member| member.name.to_string()).collect();
        if let Some(opener) = names.first().filter(|_| player.listed).cloned() {
            let (rules, seats) =
                (room.terms.rules.set.to_string(), room.seats.map(|seats| seats as u8));
            self.net.advertise(Some(Listing { opener, rules, players: names, seats }));
        }
        let me = self.keeper.identity.key();
        let people =
            room.members.iter().filter(|member| member.owner.is_none() && member.key != me);
        let known =
            people.map(|member| (member.key, player.friends.recognise(member.key, &member.name)));
        let known = known.collect();
        self.tell(Update::Friends(known)).await;
    }

    async fn on_start(&mut self, seating: &Seating) {
        self.ended = false;
        self.net.seat(seating.genesis.players.iter().map(|player| player.key.0).collect());
        let Some(player) = &mut self.player else { return };
        (player.arrived, player.listed) = (true, false);
        self.net.advertise(None);
        let me = self.keeper.identity.key();
        let people = seating
            .genesis
            .players
            .iter()
            .filter(|p| p.owner.is_none() && p.key != me && seating.me.is_some());
        match self.keeper.home.befriend(people) {
            Ok(friends) => player.friends = friends,
            Err(error) => self.tell(Update::Notice(error.to_string())).await,
        }
    }

    async fn tell(&mut self, update: Update) {
        if let Some(player) = &self.player {
            // It fails only once the session is closing, and nobody is listening.
            let _ = player.updates.send(update).await;
        }
    }
}

/// What the network is owed for an input, if the protocol grants it.
enum Owed {
    Forward(net::Ticket),
    Answer(net::Reply),
}
