//! The awards of a finished game. They come from its log, so every screen has the same.

use std::sync::Arc;

use liars_dice_language::{t, tn};
use liars_dice_protocol::round::Showdown;
use liars_dice_rules::{Move, Seat};
use liars_dice_verify::history::Play;

use super::TableView;
use crate::Avatar;

const MOST: usize = 3;

/// Something that a player did in a game which is worth telling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Award {
    /// "Boldest bluff".
    pub title: &'static str,
    /// Who won it.
    pub name: String,
    /// Their looks.
    pub avatar: Avatar,
    /// What for: "five sixes, when there were 2".
    pub reason: String,
}

impl Award {
    /// The whole award on one line.
    pub fn line(&self) -> String {
        let Self { title, name, reason, .. } = self;
        t!("{title}: {name}, {reason}.", title, name, reason)
    }
}

impl TableView {
    /// The game's awards, once it is over.
    pub fn awards(&self) -> Vec<Award> {
        let Some(finish) = self.finish.as_ref().filter(|end| end.over) else { return Vec::new() };
        let plays = Play::of(self.seat_count(), finish.showdowns.iter());
        let bluff = boldest_bluff(&finish.showdowns).map(|(seat, bid, count)| {
            let bid = self.spoken(bid);
            let reason = match count {
                None => bid,
                Some(0) => t!("{bid} when there were none", bid),
                Some(count) => {
                    tn!(count, "{bid} when there was {n}", "{bid} when there were {n}", bid)
                }
            };
            (t!("Boldest bluff"), seat, reason)
        });
        let comeback = finish.winner.and_then(|winner| {
            let rounds = rounds_on_one_die(&finish.showdowns, winner);
            let reason = tn!(rounds, "{n} round on a single die", "{n} rounds on a single die");
            (rounds > 1 && self.rules().dice > 1).then(|| (t!("Great escape"), winner, reason))
        });
        let detector = sole_best(&plays, |play| play.challenges_won).map(|(seat, right)| {
            (t!("Lie detector"), seat, tn!(right, "{n} right challenge", "{n} right challenges"))
        });
        let truths = |play: &Play| if play.bluffs == 0 && play.bids > 1 { play.bids } else { 0 };
        let honest = sole_best(&plays, truths).map(|(seat, bids)| {
            (t!("Honest soul"), seat, tn!(bids, "{n} bid and no bluff", "{n} bids and no bluff"))
        });
        let award = |(title, seat, reason): (_, Seat, _)| {
            let name = (self.shorten)(&self.names[seat]);
            Award { title, name, avatar: self.avatar(seat), reason }
        };
        [bluff, comeback, detector, honest].into_iter().flatten().take(MOST).map(award).collect()
    }
}

/// The highest of the bids that fell shortest: who made it, and how many dice there were.
fn boldest_bluff(showdowns: &[Arc<Showdown>]) -> Option<(Seat, Move, Option<u8>)> {
    let bluffs = showdowns.iter().flat_map(|showdown| {
        showdown.turns().filter_map(|(bidding, mv)| {
            let (seat, cups) = (bidding.turn(), &showdown.cups);
            match mv {
                _ if mv.is_challenge() || bidding.holds(cups, seat, mv) => None,
                Move::Bid(bid) => {
                    let count = bidding.count(cups, seat, bid.face);
                    Some(((bid.quantity - count, bid.quantity), (seat, mv, Some(count))))
                }
                _ => Some(((1, 0), (seat, mv, None))),
            }
        })
    });
    bluffs.max_by_key(|(boldness, _)| *boldness).map(|(_, bluff)| bluff)
}

fn rounds_on_one_die(showdowns: &[Arc<Showdown>], seat: Seat) -> usize {
    showdowns.iter().filter(|showdown| showdown.opening.dice()[seat] == 1).count()
}

/// The seat that has more of something than any other, and how much.
fn sole_best(plays: &[Play], measure: impl Fn(&Play) -> u32) -> Option<(Seat, u32)> {
    let most = plays.iter().map(&measure).max().filter(|&most| most > 0)?;
    let mut best = Seat::each(plays).filter(|(_, play)| measure(play) == most);
    let (seat, _) = best.next()?;
    best.next().is_none().then_some((seat, most))
}
