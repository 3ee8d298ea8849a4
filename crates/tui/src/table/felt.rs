//! The middle of the table: the standing bid, and then the count.

use liars_dice_protocol::Time;
use liars_dice_rules::{Hand, Move, Seat};
use ratatui::{
    layout::Rect,
    style::{Color, Style},
    text::{Line, Span},
};

use super::{Round, Show, Table};
use crate::{
    Look,
    paint::{
        Canvas, Picture, beside, big,
        dice::{Die, Tone},
        fit, inset, last_row, middle, padded, row, rows,
    },
    words,
};

/// What lies on the felt, from the top.
#[derive(Default)]
struct Cloth {
    caption: Line<'static>,
    picture: Picture,
    note: Line<'static>,
    foot: Line<'static>,
}

impl Table {
    pub(super) fn draw_felt(&self, canvas: &mut Canvas, area: Rect, now: Time) {
        let (look, area) = (canvas.look.on_felt(), inset(area, area.width / 40, 0));
        let special = self.shown().is_some_and(|round| round.bidding.is_special());
        let width = area.width - 4;
        let cloth = match (&self.show, &self.round) {
            (Some(show), _) => self.counting(look, show, now),
            (_, Some(round)) => self.bidding(look, round, width),
            _ if self.awaits_return() => {
                Cloth { caption: "Gathering the table…".into(), ..Cloth::default() }
            }
            _ => Cloth { caption: "Rolling…".into(), ..Cloth::default() },
        };
        lay_cloth(canvas, area, look.felt(special));
        let ink = std::mem::replace(
            &mut canvas.ink,
            if look.solid() { Style::new().fg(Color::Indexed(231)) } else { look.text() },
        );
        let gap = u16::from(area.height >= 12);
        let inner = inset(middle(area, area.width, 8 + 2 * gap), 1, 0);
        canvas.centre(row(inner, 0), padded(cloth.caption));
        canvas.lines(rows(inner, 1 + gap, 5), cloth.picture);
        canvas.centre(row(inner, 6 + gap), cloth.note);
        canvas.centre(last_row(inner), padded(cloth.foot));
        canvas.ink = ink;
    }

    fn bidding(&self, look: Look, round: &Round, width: u16) -> Cloth {
        let bidding = &round.bidding;
        let note = match bidding.standing().map_or(bidding.turn(), |(bidder, _)| bidder) {
            _ if self.calls_hands() => "or better, in that cup alone".to_owned(),
            bidder if bidding.own_cup_only() => {
                format!(
                    "in that cup of {} alone",
                    words::count(bidding.dice()[bidder], "die", "dice")
                )
            }
            _ => format!("of {} dice · {}", bidding.total_dice(), words::wildness(bidding)),
        };
        let foot = self.trail(look, round, width);
        match (bidding.standing(), bidding.challenge()) {
            (Some((bidder, bid)), Some(challenge)) => {
                self.shout(look, bidding.turn(), challenge, bidder, bid)
            }
            (Some((bidder, bid)), None) => {
                let verb = if self.calls_hands() { "call" } else { "bid" };
                let caption =
                    Line::from(format!("{} {}", self.does(bidder, verb), self.spoken(bid)));
                let picture = self.claim(look, bid);
                Cloth {
                    caption: caption.style(Style::new().bold()),
                    picture,
                    note: note.into(),
                    foot,
                }
            }
            _ => {
                let opener = format!("{} the bidding", self.does(bidding.turn(), "open"));
                let total = big(look, &format!("{}x", bidding.max_quantity()), Style::new());
                let note = match bidding.own_cup_only() {
                    true => "bids are on the bidder's own cup".to_owned(),
                    false => format!("dice in play · {}", words::wildness(bidding)),
                };
                let picture = beside([total, Die::Hidden(bidding.turn()).large(look)]);
                Cloth {
                    caption: Line::styled(opener, Style::new().bold()),
                    picture,
                    note: note.into(),
                    foot,
                }
            }
        }
    }

    fn shout(&self, look: Look, by: Seat, challenge: Move, bidder: Seat, bid: Move) -> Cloth {
        let caption = format!("{} {challenge}!", self.does(by, "call"));
        Cloth {
            caption: Line::styled(caption, Style::new().bold()),
            picture: beside([big(look, &format!(" {challenge}!").to_uppercase(), look.gold())]),
            note: self.said(bidder, bid).into(),
            foot: Line::default(),
        }
    }

    fn said(&self, bidder: Seat, bid: Move) -> String {
        format!("{} said {}", fit(&self.who(bidder), 12), self.spoken(bid))
    }

    fn counting(&self, look: Look, show: &Show, now: Time) -> Cloth {
        let (outcome, lifted) = (show.outcome, show.lifted(now));
        if lifted.is_empty() {
            return self.shout(
                look,
                outcome.challenger,
                outcome.challenge,
                outcome.bidder,
                outcome.bid,
            );
        }
        let (picture, progress) = match outcome.bid {
            Move::Bid(bid) => {
                let (tally, quantity) = (show.tally(now), usize::from(bid.quantity));
                let found = big(look, &tally.to_string(), look.gold());
                let of = big(look, &format!("/{quantity}"), Style::new());
                let beads = "●".repeat(tally) + &"○".repeat(quantity.saturating_sub(tally));
                (beside([found, of, self.die(bid.face, Tone::Lit).large(look)]), beads)
            }
            _ if lifted.contains(&outcome.bidder) => {
                let cup = show.cups[outcome.bidder].iter().map(|&face| Die::Face(face, Tone::Lit));
                (
                    hand_picture(look, format!("the cup holds {}", words::hand(outcome.hand)), cup),
                    String::new(),
                )
            }
            call => (self.claim(look, call), String::new()),
        };
        let caption = Line::styled(self.said(outcome.bidder, outcome.bid), Style::new().bold());
        if !show.is_decided(now) {
            return Cloth {
                caption,
                picture,
                note: Line::styled(progress, look.gold()),
                foot: Line::default(),
            };
        }
        let truth = match (outcome.challenge, outcome.loser) {
            (_, None) => "Exactly right!",
            (Move::Exact, _) => "Not exact!",
            (_, Some(loser)) if loser == outcome.bidder => "A bluff!",
            _ => "It was true!",
        };
        let foot = Line::styled(format!(" {} ", self.price(show)), look.badge());
        Cloth { caption, picture, note: Line::styled(truth, look.gold()), foot }
    }

    /// A bid or a call, as large as the felt allows.
    fn claim(&self, look: Look, bid: Move) -> Picture {
        match bid {
            Move::Bid(bid) => {
                let quantity = big(look, &format!("{}x", bid.quantity), look.gold());
                beside([quantity, self.die(bid.face, Tone::Plain).large(look)])
            }
            Move::Call(hand) => {
                let die = |face| if face == 0 { Die::Gone } else { Die::Face(face, Tone::Plain) };
                hand_picture(look, "a hand such as".into(), example(hand).map(die))
            }
            _ => Picture::new(),
        }
    }

    /// The latest of this round's bids, as many as fit.
    fn trail(&self, look: Look, round: &Round, width: u16) -> Line<'static> {
        let mut spans: Vec<Span> = Vec::new();
        for &(_, mv) in round.moves.iter().rev() {
            let mut more = self.chip(look, mv);
            more.extend((!spans.is_empty()).then(|| Span::raw("› ")));
            if more.iter().chain(&spans).map(Span::width).sum::<usize>() + 2 > width.into() {
                spans.insert(0, "… ".into());
                break;
            }
            if !matches!(mv, Move::Bid(_)) && !spans.is_empty() {
                more.insert(1, " ".into());
            }
            spans.splice(0..0, more);
        }
        spans.into()
    }

    /// The hands of `common-hand` from high to low, since nobody expects where the straights are.
    pub(super) fn draw_ladder(&self, canvas: &mut Canvas, area: Rect) {
        let (look, standing) = (canvas.look, self.shown().and_then(|r| r.bidding.standing()));
        let standing = standing.map(|(_, call)| call);
        let rung =
            |hand: Hand| match (Some(Move::Call(hand)).cmp(&standing), words::hand(Some(hand))) {
                (std::cmp::Ordering::Equal, name) => {
                    Line::styled(format!(" ▸ {name}"), look.gold())
                }
                (std::cmp::Ordering::Less, name) => {
                    Line::styled(format!("   {name}"), look.faint())
                }
                (std::cmp::Ordering::Greater, name) => Line::raw(format!("   {name}")),
            };
        canvas.lines(middle(area, 20, 8), Hand::ALL.into_iter().rev().map(rung));
    }
}

fn lay_cloth(canvas: &mut Canvas, area: Rect, colour: Color) {
    if !canvas.look.solid() {
        canvas.panel(area, "", false);
        return;
    }
    let edge = Style::new().fg(colour);
    canvas.fill(inset(area, 1, 0), Style::new().bg(colour));
    for (index, line) in area.rows().enumerate() {
        let (left, right) = match index {
            0 => ("▗", "▖"),
            _ if line == last_row(area) => ("▝", "▘"),
            _ => ("▐", "▌"),
        };
        canvas.line(line, Span::styled(left, edge));
        canvas.right(line, Span::styled(right, edge));
    }
}

fn hand_picture(look: Look, label: String, dice: impl IntoIterator<Item = Die>) -> Picture {
    let mut picture = beside(dice.into_iter().map(|die| die.medium(look)));
    picture.insert(0, Line::from(label).centered());
    picture
}

/// Dice that make `hand`; 0 for one that plays no part.
fn example(hand: Hand) -> [u8; 5] {
    match hand {
        Hand::Pair => [4, 4, 0, 0, 0],
        Hand::TwoPair => [4, 4, 2, 2, 0],
        Hand::LowStraight => [1, 2, 3, 4, 5],
        Hand::ThreeOfAKind => [4, 4, 4, 0, 0],
        Hand::FullHouse => [4, 4, 4, 2, 2],
        Hand::HighStraight => [2, 3, 4, 5, 6],
        Hand::FourOfAKind => [4, 4, 4, 4, 0],
        Hand::FiveOfAKind => [4; 5],
    }
}
