//! What the view says by itself. The full screen's tests take it through whole games.

use std::time::Duration;

use liars_dice_protocol::{
    Event, Identity, Input, Intent, Outgoing, Peer, Profile, Signer, Terms, Text,
};
use liars_dice_rules::{Move, Rules};
use liars_dice_view::{Arrival, Command, Controls, Question, Visit};
use rand::{SeedableRng, rngs::StdRng};

/// The events that the first of two players is told, up to and including a first showdown.
fn one_round() -> Vec<Event> {
    let profile = |seed, name| {
        let identity = Identity::generate(&mut StdRng::seed_from_u64(seed));
        (identity.key(), Profile::new(std::sync::Arc::new(identity), Text::name(name).unwrap()))
    };
    let rng = |seed| Box::new(StdRng::seed_from_u64(seed));
    let ((ann_key, ann), (bob_key, bob)) = (profile(1, "Ann"), profile(2, "Bob"));
    let ann = Peer::open(ann, Terms::new(Rules::default()), Some(2), rng(3)).unwrap();
    let (mut peers, keys) = ([ann, Peer::join(bob, false, rng(4))], [ann_key, bob_key]);
    let (mut told, mut post, mut now) =
        (Vec::new(), Vec::<(usize, Vec<u8>)>::new(), Duration::ZERO);
    while !told.iter().any(|event| matches!(event, Event::Reveal(_))) {
        now += Duration::from_millis(50);
        for at in 0..2 {
            let mail: Vec<_> = post.extract_if(.., |(to, _)| *to == at).collect();
            let mv = peers[at]
                .my_turn()
                .map(|turn| turn.standing().map_or(Move::bid(1, 2), |_| Move::Liar));
            let own = mv.map_or(Input::Tick, |mv| Input::Intent(Intent::Move(mv)));
            for input in
                mail.iter().map(|(_, bytes)| Input::Gossip(keys[1 - at], bytes)).chain([own])
            {
                let output = peers[at].handle(now, input);
                told.extend(output.events.into_iter().filter(|_| at == 0));
                for outgoing in output.outgoing {
                    if let Outgoing::Publish(bytes) = outgoing {
                        post.push((1 - at, bytes));
                    }
                }
            }
        }
    }
    told
}

fn visit(controls: Controls, events: &[Event]) -> Visit {
    let mut visit = Visit::new(Arrival::Opening, controls).narrated(false);
    events.iter().for_each(|event| visit.event(event, Duration::ZERO));
    visit
}

#[test]
fn a_chance_is_called_certain_only_when_it_is() {
    let events = one_round();
    let dealt = events.iter().position(|event| matches!(event, Event::Round { .. })).unwrap();
    let Event::Round { cup: Some(cup), .. } = &events[dealt] else { unreachable!() };
    let held = cup.iter().filter(|&&die| die == 6 || die == 1).count() as u8;
    let mut visit = visit(Controls::Lines, &events[..=dealt]);
    let mut odds = |quantity| {
        visit.obey(Command::Ask(Question::Odds(Some(Move::bid(quantity, 6))))).unwrap();
        visit.take_narration().pop().unwrap()
    };
    // Five dice out of five matching has a chance of 0.4%.
    assert!(odds(held + 5).ends_with("is <1% likely."));
    assert!(odds(held + 6).ends_with("is 0% likely."));
}

#[test]
fn every_interface_words_a_showdown_alike_and_none_tells_it_before_the_cups_are_up() {
    let events = one_round();
    let mut plain = visit(Controls::Lines, &events);
    plain.tick(Duration::ZERO);
    let verdict = plain.talk().next_back().unwrap().text.clone();
    assert!(verdict.contains(" said one two, and "), "{verdict}");
    assert!(plain.take_narration().iter().any(|line| line.ends_with(&verdict)));

    let mut page = visit(Controls::Buttons, &events);
    page.tick(Duration::ZERO);
    assert!(!page.take_narration().concat().contains(&verdict) && page.talk().count() == 0);
    assert_eq!(page.status(Duration::from_secs(4)).text, verdict);
    page.tick(Duration::from_secs(10));
    assert!(page.take_narration().concat().contains(&verdict));
}

#[test]
fn commands_are_read_as_people_type_them() {
    let ready = Ok(Command::Intend(Intent::Ready));
    assert_eq!((" /READY ".parse(), "/ready now".parse()), (ready.clone(), ready));
    assert_eq!("Three Fives".parse(), Ok(Command::Intend(Intent::Move(Move::bid(3, 5)))));
    let (typo, unknown) = ("3 fvies".parse::<Command>(), "/redy".parse::<Command>());
    assert!(typo.unwrap_err().as_move && !unknown.unwrap_err().as_move);
}

#[test]
fn the_qr_code_of_a_long_link_fits_a_small_terminal() {
    let url = format!("http://192.168.100.200:65535/#{}", ["abstract"; 7].join("-"));
    let mut visit = Visit::new(Arrival::Opening, Controls::Keys);
    visit.invite(String::new(), String::new(), Some(url));
    let lines = visit.invitation().unwrap().qr_lines().unwrap();
    assert!(lines.len() < 24 && lines.iter().all(|line| line.chars().count() <= 50));
    assert!(lines[..2].concat().chars().all(|block| block == '█'));
}
