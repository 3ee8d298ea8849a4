//! Tables to script. In all of them a node's number is its seat.

use std::time::Duration;

use liars_dice_protocol::{
    Body, Ending, Event, Halt, Input, Intent, Ledger, Out, Outgoing, Output, Signed, Slot, Status,
    Step, Terms, packet::Packet, round::Round, wire,
};
use liars_dice_rules::{RuleSet, Rules, Seat};
use liars_dice_sim::{Action, Cheat, Signatures, Trick, World, check};
use liars_dice_verify::{Audit, audit, write_log};

pub const SECOND: Duration = Duration::from_secs(1);
pub const TURN: Duration = Duration::from_secs(12);
pub const AGES: Duration = Duration::from_secs(1200);

pub fn terms(dice: u8) -> Terms {
    let mut terms = Terms::new(Rules::new(RuleSet::Classic).with_dice(dice));
    terms.turn_time = TURN.as_secs() as u32;
    terms
}

/// Players about to arrive, with two dice each and real signatures.
pub fn table(players: usize) -> World {
    World::table(7, terms(2), Signatures::Real, players)
}

/// The same with stand-in signatures, for a test that plays many games.
pub fn cheap_table(seed: u64, players: usize, dice: u8) -> World {
    World::table(seed, terms(dice), Signatures::StandIn, players)
}

/// Runs until the first bid is due. Nobody moves until prompted.
pub fn deal(mut world: World) -> World {
    hold(&mut world);
    until(&mut world, |world| at_first_bid(world, 1));
    world
}

pub fn at_first_bid(world: &World, number: u32) -> bool {
    let place = |ledger: &Ledger| (ledger.current().number(), ledger.current().line().step);
    let mut running = world.nodes.iter().filter(|node| node.is_up()).peekable();
    running.peek().is_some()
        && running.all(|node| node.ledger().map(place) == Some((number, Step::Turn(0))))
}

/// Plays up to the first bid of a later round. Nobody then moves until prompted.
pub fn play_to(world: &mut World, number: u32) {
    play_on(world);
    until(world, |world| {
        world.nodes.iter().flat_map(|node| node.ledger()).any(|l| l.current().number() == number)
    });
    hold(world);
    until(world, |world| at_first_bid(world, number));
}

pub fn hold(world: &mut World) {
    world.nodes.iter_mut().for_each(|node| node.thinks = None);
}

pub fn play_on(world: &mut World) {
    for at in 0..world.nodes.len() {
        world.nodes[at].thinks = Some(SECOND / 10);
        world.prompt(at);
    }
}

#[track_caller]
pub fn until(world: &mut World, done: impl FnMut(&World) -> bool) {
    let came = world.run_until(AGES, done);
    holds(world);
    assert!(came, "it never came to pass");
}

/// Plays until the game has ended for every honest player who is there.
#[track_caller]
pub fn finish(world: &mut World) {
    play_on(world);
    until(world, World::is_over);
}

#[track_caller]
pub fn holds(world: &World) {
    if let Err(breach) = check::safety(world) {
        panic!("{breach}");
    }
}

pub fn ledger(world: &World, at: usize) -> &Ledger {
    world.nodes[at].ledger().expect("a game")
}

pub fn round(world: &World, at: usize) -> &Round {
    ledger(world, at).current()
}

pub fn ending(world: &World, at: usize, number: usize) -> Option<Ending> {
    ledger(world, at).rounds().get(number - 1)?.ending()
}

pub fn is_showdown(ending: Option<Ending>) -> bool {
    matches!(ending, Some(Ending::Showdown(_)))
}

#[track_caller]
pub fn winner(world: &World, at: usize) -> Option<usize> {
    match ledger(world, at).status() {
        Status::Over(winner) => winner.map(Seat::index),
        other => panic!("the game is {other:?}"),
    }
}

/// Whose turn it is, then the others clockwise.
pub fn from_the_mover<const N: usize>(world: &World) -> [usize; N] {
    let bidding = round(world, 0).line().bidding.expect("the dice are dealt");
    let mut seats = std::iter::successors(Some(bidding.turn()), |&seat| Some(bidding.after(seat)));
    [(); N].map(|()| seats.next().unwrap().index())
}

/// Whom a node has told its player to be out, other than for want of dice.
pub fn dropped(world: &World, at: usize) -> Vec<(usize, Out)> {
    let out = |(_, event): &(_, Event)| match *event {
        Event::Out(seat, why) if why != Out::Dice => Some((seat.index(), why)),
        _ => None,
    };
    world.nodes[at].events.iter().filter_map(out).collect()
}

pub fn halted(world: &World, at: usize, why: Halt) -> bool {
    world.nodes[at].told(|event| matches!(event, Event::Halted(halt) if *halt == why))
}

pub fn cheaters(world: &World, at: usize) -> Vec<usize> {
    ledger(world, at).frauds().map(|fraud| fraud.seat.index()).collect()
}

/// Who has accused `seat` in any round, as far as a node knows.
pub fn accusers(world: &World, at: usize, seat: usize) -> Vec<usize> {
    let messages = ledger(world, at).messages().into_iter();
    let accuses = |slot| matches!(slot, Slot::Accuse(accused, _) if accused == Seat(seat));
    messages.filter(|m| accuses(m.body.slot())).map(|m| m.seat.index()).collect()
}

pub fn cheat(world: &mut World, at: usize, trick: Trick) -> &mut Cheat {
    let node = &mut world.nodes[at];
    node.cheat.insert(Cheat::new(node.profile.signer.clone(), trick))
}

/// Signs with a node's key, behind its peer's back.
pub fn sign(world: &World, at: usize, round: u32, body: Body) -> Signed {
    Signed::sign(&*world.nodes[at].profile.signer, ledger(world, at).id(), round, Seat(at), body)
}

pub fn send(world: &mut World, from: usize, to: usize, packet: &Packet) -> Output {
    world.feed(to, Input::Gossip(world.nodes[from].key(), &wire::encode(packet)))
}

pub fn wish(world: &mut World, at: usize, intent: Intent) {
    world.act(Action::Intent(at, intent));
}

/// What a node has published since the transcript began.
pub fn published(world: &World, at: usize) -> Vec<Packet> {
    let outputs = world.transcript.iter().flatten().filter(|(node, _)| *node == at);
    let packet = |outgoing: &Outgoing| match outgoing {
        Outgoing::Publish(bytes) => wire::decode(bytes).ok(),
        Outgoing::Ask(..) => None,
    };
    outputs.flat_map(|(_, out)| &out.outgoing).filter_map(packet).collect()
}

pub fn log(world: &World, at: usize) -> String {
    let mut log = Vec::new();
    write_log(ledger(world, at), &mut log).unwrap();
    String::from_utf8(log).unwrap()
}

pub fn verified(world: &World, at: usize) -> Audit {
    audit(log(world, at).as_bytes())
}
