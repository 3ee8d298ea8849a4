//! The words on house rules.

use liars_dice_language::msg;

use super::{
    Example,
    ExampleTable::House,
    RuleExplanation, Ruling,
    text::{Moves, moves, rule},
};
use crate::{
    RuleSet::{self, Classic, OnesWild, Perudo, Pirates},
    Seat,
};

type Cups = &'static [&'static [u8]];

const fn showdown(set: RuleSet, after: Moves, cups: Cups, then: &'static str) -> Example {
    Example { setting: House(set), after, shows: RuleExplanation::Aftermath(cups, None, then) }
}

const fn walkout(
    set: RuleSet,
    after: Moves,
    cups: Cups,
    seat: Seat,
    then: &'static str,
) -> Example {
    Example {
        setting: House(set),
        after,
        shows: RuleExplanation::Aftermath(cups, Some(seat), then),
    }
}

pub(super) const CALZA: &[Ruling] = &[rule(
    msg!(
        "`--exact calza` lets you answer a bid with `exact`, which claims that the count is just \
         what was bid. If it is, you win back a die, though never more than you started with; if \
         not, you lose one. Either way you open next. Asked for by name, it is allowed between \
         two players, but never in a one-die or palifico round."
    ),
    &[
        showdown(
            Classic,
            &["2x3", "exact"],
            &[&[3, 6], &[1, 3]],
            msg!("The count is 2. That leaves Ann with 2 and Bob with 3. Bob opens."),
        ),
        showdown(
            Classic,
            &["1x3", "exact"],
            &[&[3, 6], &[1, 3]],
            msg!("The count is 2. That leaves Ann with 2 and Bob with 1. Bob opens."),
        ),
    ],
)];

pub(super) const SPOT_ON: &[Ruling] = &[
    rule(
        msg!(
            "`--exact spot-on` allows the same call at the same times, but a right one costs every \
         other player a die, and wins the caller none. A wrong one costs the caller a die. \
         Either way the caller opens next."
        ),
        &[showdown(
            Classic,
            &["2x3", "exact"],
            &[&[3, 5, 6], &[1, 3], &[2, 4]],
            msg!("The count is 2. That leaves Ann with 2, Bob with 2 and Cy with 1. Bob opens."),
        )],
    ),
    rule(
        msg!(
            "When several players go out at once, the bidder is placed lowest, and the others above \
         that in clockwise order. If two players are left, the best placed of those who went out \
         stays as their witness. If one is left, the caller has won."
        ),
        &[showdown(
            Classic,
            &["2x3", "exact"],
            &[&[3], &[3], &[1, 2], &[4]],
            msg!(
                "The count is 2. Ann is out, in fourth place. Dee is out, in third place. That \
                 leaves Bob with 1 and Cy with 1. Bob opens."
            ),
        )],
    ),
    rule(
        msg!(
            "Walking out never costs less than playing on. Whoever leaves, or holds back their cup \
         until their time is up, loses every die and is placed below everyone who is still in. \
         The round is rolled again for the rest."
        ),
        &[walkout(
            Classic,
            &["2x3", "exact"],
            &[&[3], &[3], &[1, 2], &[4]],
            Seat(3),
            msg!("Dee is out, in fourth place. That leaves Ann with 1, Bob with 1 and Cy with 2."),
        )],
    ),
    rule(
        msg!(
            "When several players fall to one die at once, there is one special round between them. \
         The first of them opens it, counting clockwise from the bidder, and none of them has \
         another later."
        ),
        &[showdown(
            Pirates,
            &["2x3", "exact"],
            &[&[3, 5, 6], &[3, 4], &[2, 4], &[5, 5]],
            msg!(
                "The count is 2. That leaves Ann with 2, Bob with 2, Cy with 1 and Dee with 1. \
                 Cy opens a special round."
            ),
        )],
    ),
];

pub(super) const NO_EXACT: &[Ruling] = &[rule(
    msg!("`--exact off` takes the `exact` call out of `perudo`."),
    &[moves(House(Perudo), &["2x3"], &["liar"], &["exact"])],
)];

pub(super) const LOSE_DIFFERENCE: &[Ruling] = &[
    rule(
        msg!(
            "`--penalty difference` makes the loser of a `liar` call give up the difference between \
         the bid and the count, and at least one die. A wrong `exact` still costs one. In a \
         drinking game, each die is a drink."
        ),
        &[
            showdown(
                Classic,
                &["4x3", "liar"],
                &[&[3, 5, 5, 6], &[1, 3]],
                msg!("The count is 2. That leaves Ann with 2 and Bob with 2. Ann opens."),
            ),
            showdown(
                Classic,
                &["2x3", "liar"],
                &[&[3, 5, 5, 6], &[1, 3]],
                msg!("The count is 2. That leaves Ann with 4 and Bob with 1. Bob opens."),
            ),
        ],
    ),
    rule(
        msg!(
            "Nobody gives up more dice than they hold, and the rest of the debt is forgotten. \
         Someone who falls straight to one die has their special round as usual."
        ),
        &[
            showdown(
                Classic,
                &["1x3", "liar"],
                &[&[3, 3, 3], &[1, 3], &[4, 5]],
                msg!(
                    "The count is 4. Bob is out, in third place. That leaves Ann with 3 and Cy with \
                 2. Cy opens."
                ),
            ),
            showdown(
                Pirates,
                &["4x3", "liar"],
                &[&[2, 5, 6], &[1, 3], &[4, 5]],
                msg!(
                    "The count is 2. That leaves Ann with 1, Bob with 2 and Cy with 2. Ann opens a \
                 special round."
                ),
            ),
        ],
    ),
];

pub(super) const NO_SPECIAL_ROUNDS: &[Ruling] = &[rule(
    msg!(
        "`--special-rounds off` takes the one-die round out of `pirates`, and the palifico round \
         out of `perudo`."
    ),
    &[showdown(
        Perudo,
        &["4x3", "liar"],
        &[&[2, 5], &[1, 3], &[4, 5]],
        msg!("The count is 2. That leaves Ann with 1, Bob with 2 and Cy with 2. Ann opens."),
    )],
)];

pub(super) const WILD_UNTIL_BID: &[Ruling] = &[rule(
    msg!(
        "`--wild until-bid` ends the wildness of ones for the rest of the round, once anyone \
         bids on them. What counts as a raise does not change, so `pirates` and `perudo` still \
         halve and double."
    ),
    &[
        showdown(
            OnesWild,
            &["1x1", "2x5", "liar"],
            &[&[1, 4], &[1, 5]],
            msg!("The count is 1. That leaves Ann with 2 and Bob with 1. Bob opens."),
        ),
        moves(House(Pirates), &["3x4", "2x1"], &["3x1", "5x2"], &["3x2"]),
    ],
)];

pub(super) const WINNER_OPENS: &[Ruling] = &[rule(
    msg!(
        "`--opener winner` has the next round opened by whichever of the bidder and the \
         challenger was right. A special round is still opened by the player who fell to one \
         die."
    ),
    &[
        showdown(
            Classic,
            &["4x3", "liar"],
            &[&[2, 5], &[1, 3], &[4, 5]],
            msg!("The count is 1. That leaves Ann with 1, Bob with 2 and Cy with 2. Bob opens."),
        ),
        showdown(
            Pirates,
            &["4x3", "liar"],
            &[&[2, 5], &[1, 3], &[4, 5]],
            msg!(
                "The count is 2. That leaves Ann with 1, Bob with 2 and Cy with 2. Ann opens a \
                 special round."
            ),
        ),
    ],
)];
