//! The lessons on what the guided round skips. Each follows one line of play to its end.

use liars_dice_language::msg;
use liars_dice_rules::{Move, RuleSet, Seat};

use super::{ANNE, YOU};

/// One scripted round.
pub(super) struct Drill {
    pub set: RuleSet,
    pub cups: [&'static [u8]; 3],
    pub opener: Seat,
    /// What the coach says first, a page at a time.
    pub introduction: &'static [&'static str],
    /// Each move, the pupil's too, with what the coach says while it is awaited. The last page of the
    /// introduction stands in for that when another player opens.
    pub turns: &'static [(Move, &'static str)],
    /// What the coach says once the cups are counted.
    pub moral: &'static str,
}

pub(super) const ACES: Drill = Drill {
    set: RuleSet::Pirates,
    cups: [&[1, 1, 2, 3, 4], &[1, 2, 5, 5, 6], &[1, 3, 4, 6, 6]],
    opener: ANNE,
    introduction: &[
        msg!(
            "The ones are called aces, and these rules draw them as skulls. They count towards any bid. \
         You can also bid on the skulls themselves, though never to open a round."
        ),
        msg!(
            "A bid on skulls counts nothing but skulls, so a die is half as likely to match it. In \
         return, a switch to skulls may halve the quantity, rounded up."
        ),
    ],
    turns: &[
        (Move::bid(4, 5), ""),
        (
            Move::bid(6, 6),
            msg!("Anne opens with four fives. You hold two skulls: keep them in mind."),
        ),
        (
            Move::bid(3, 1),
            msg!(
                "Six sixes! Seven would be a long shot, and liar a toss-up. But half of six is three, \
             and you hold two skulls already."
            ),
        ),
        (
            Move::bid(7, 5),
            msg!(
                "You need just one skull among the other ten dice. Now Anne must bid more skulls, or \
             leave them, which takes double your three and one more: seven."
            ),
        ),
        (
            Move::bid(5, 1),
            msg!(
                "Anne leaves the skulls with seven fives. Half of seven, rounded up, is four, so Jack \
             can switch back with four skulls or more."
            ),
        ),
        (
            Move::Liar,
            msg!(
                "Five skulls! You hold two, so Jack needs three more, and only one die in six is a \
             skull. To leave skulls you would have to bid eleven."
            ),
        ),
    ],
    moral: msg!(
        "Only the skulls counted, and there were four. Halve to switch to aces; double and add \
            one to leave them. They are your way out when a bid has grown tall and you hold some."
    ),
};

pub(super) const PALIFICO: Drill = Drill {
    set: RuleSet::Perudo,
    cups: [&[4], &[1, 4, 6], &[1, 3, 5]],
    opener: YOU,
    introduction: &[
        msg!(
            "This is perudo, and you have just fallen to your last die. The first time that happens to \
         a player, with three or more still in, they open a special round: palifico."
        ),
        msg!(
            "Two things change. Aces are not wild, so only one die in six matches a bid. And the face \
         that you open on is locked: everyone can only raise the quantity."
        ),
    ],
    turns: &[
        (
            Move::bid(1, 4),
            msg!(
                "You choose the face for the whole table. Your own die makes one four certain, and \
             leaves the risk to the others."
            ),
        ),
        (
            Move::bid(2, 4),
            msg!(
                "The face is locked. Anne cannot move to her six, or to aces. She must bid more fours, \
             or call liar."
            ),
        ),
        (
            Move::bid(3, 4),
            msg!("Anne bids two fours. Jack has the same choice: more fours, or liar."),
        ),
        (
            Move::Liar,
            msg!(
                "Three fours needs two among their six dice. With wild aces that would be likely. \
             Without them, it is true about one time in four."
            ),
        ),
    ],
    moral: msg!(
        "Two fours: the aces did not count. Expect half the usual count in palifico. Pirates \
            calls it the one-die round, and lets anyone with one die change the face."
    ),
};

pub(super) const EXACT: Drill = Drill {
    set: RuleSet::Perudo,
    cups: [&[2, 5, 5], &[3, 3], &[5, 6]],
    opener: ANNE,
    introduction: &[
        msg!(
            "Perudo gives you a third answer to a bid, beside raising and liar. Exact, or calza, claims \
         that the count is just what was bid: no more, and no fewer."
        ),
        msg!(
            "If you are right, you win back a die that you had lost. If you are wrong, you lose one. \
         The bidder risks nothing. You are down to three dice, so one more would be welcome."
        ),
    ],
    turns: &[
        (Move::bid(2, 3), ""),
        (
            Move::bid(3, 5),
            msg!(
                "Anne opens with two threes. You can see three of the seven dice. The fewer that are \
             hidden, the easier it is to name the very count."
            ),
        ),
        (
            Move::Exact,
            msg!(
                "Three fives. You hold two, and Jack probably has one. Liar would likely lose, and four \
             fives is a stretch. Three looks just right."
            ),
        ),
    ],
    moral: msg!(
        "Exactly three, so you win a die back. It is wrong more often than right: keep it for \
            when your other moves are poor. Perudo allows none in palifico, or between the last two."
    ),
};
