//! The words of the guide.

use liars_dice_language::msg;

use super::{
    Example,
    ExampleLoser::{self, Bidder, Challenger, Nobody},
    ExampleTable::{self, AnyFace, Ordinary, Special},
    RuleExplanation, Ruling,
};

pub(super) type Moves = &'static [&'static str];

pub(super) const fn rule(text: &'static str, examples: &'static [Example]) -> Ruling {
    Ruling { text, examples }
}

pub(super) const fn moves(
    setting: ExampleTable,
    after: Moves,
    legal: Moves,
    illegal: Moves,
) -> Example {
    Example { setting, after, shows: RuleExplanation::Moves(legal, illegal) }
}

const fn showdown(
    after: Moves,
    cups: &'static [&'static [u8]],
    found: &'static str,
    loser: ExampleLoser,
) -> Example {
    Example { setting: Ordinary, after, shows: RuleExplanation::Showdown(cups, found, loser) }
}

pub(super) const COMMON: &[Ruling] = &[
    rule(
        msg!(
            "Two to eight players each roll five dice under a cup, and look only at their own. Seats \
         are taken in order of arrival, and play goes clockwise, to the next seat number."
        ),
        &[],
    ),
    rule(
        msg!(
            "A bid is a guess about all the cups together: 3x5 says that they hold at least three \
         fives. Its quantity is at least 1, and at most the number of dice that it speaks of."
        ),
        &[],
    ),
    rule(
        msg!(
            "The opener bids. From then on you either raise, or challenge the last bid by saying \
         `liar`. You cannot pass, so when no raise is left you must challenge."
        ),
        &[],
    ),
    rule(
        msg!(
            "A challenge lifts the cups: the challenger's first, then the others counterclockwise, and \
         the bidder's last. If the bid was true, the challenger loses a die; if not, the bidder \
         does. Then everyone rolls again. The last player with dice wins."
        ),
        &[],
    ),
    rule(
        msg!(
            "The table's shared randomness picks the first opener. After that the loser opens, or the \
         next player clockwise if that was the loser's last die."
        ),
        &[],
    ),
    rule(
        msg!(
            "If a player leaves, runs out of time or cheats, they are out and the round is rolled \
         again. The same player opens, or the next clockwise if the opener is the one who went; \
         before any challenge has been settled, the opener is picked afresh."
        ),
        &[],
    ),
];

pub(super) const OPTIONS: &[Ruling] = &[
    rule(
        msg!("`--dice N` starts everyone with N dice, from 1 to 6. Fewer make a shorter game."),
        &[],
    ),
    rule(
        msg!(
            "`--drinking` tells whoever loses a die or a hand to take a drink, and keeps a tally. It \
         changes nothing in the play."
        ),
        &[],
    ),
    rule(
        msg!(
            "`--wager TEXT` names a stake, such as \"the washing-up\". Everyone signs it before the \
         first roll, so the log is the receipt. The game handles no money."
        ),
        &[],
    ),
];

const WILD_ACES: Ruling = rule(
    msg!(
        "Aces (ones) are wild: they count towards a bid on any face. A bid on aces counts only aces, \
     and cannot open a round."
    ),
    &[
        showdown(&["3x5", "liar"], &[&[1, 2, 5], &[4, 5]], "3", Challenger),
        moves(Ordinary, &[], &["1x2", "4x6"], &["2x1"]),
    ],
);

const TO_ACES: Ruling = rule(
    msg!("To switch to aces, halve the quantity and round up, or bid more than that."),
    &[moves(Ordinary, &["5x4"], &["3x1", "4x1"], &["2x1"])],
);

const FROM_ACES: Ruling = rule(
    msg!(
        "After a bid on aces, bid more aces, or any other face with at least double the quantity plus \
     one."
    ),
    &[moves(Ordinary, &["5x4", "4x1"], &["5x1", "9x2", "9x3"], &["8x6"])],
);

pub(super) const PIRATES: &[Ruling] = &[
    WILD_ACES,
    rule(
        msg!(
            "Among the faces 2 to 6, a raise lifts the quantity, the face or both, and lowers \
             neither."
        ),
        &[moves(Ordinary, &["3x5"], &["4x5", "3x6", "4x6"], &["4x4", "2x6"])],
    ),
    TO_ACES,
    FROM_ACES,
    rule(
        msg!(
            "When a player falls to one die and at least three players are left, the next round is a \
         one-die round, which that player opens. Aces are then just the lowest face: not wild, not \
         halved or doubled, and fit to open on. If you hold one die you raise as usual; with more, \
         you must stay on the face of the last bid."
        ),
        &[
            moves(Special(1), &["2x1"], &["3x1", "2x2", "3x6"], &["1x6"]),
            moves(Special(3), &["2x4"], &["3x4"], &["2x5", "3x6", "2x1"]),
        ],
    ),
    rule(
        msg!(
            "Two players never have a one-die round, so their aces stay wild. One that is rolled again \
         is still a one-die round only if its opener and two others are left."
        ),
        &[],
    ),
    rule(
        msg!("The house rule `--any-face` lets a higher quantity name a lower face."),
        &[moves(AnyFace, &["3x5"], &["4x2", "3x6"], &["3x4"])],
    ),
];

pub(super) const CLASSIC: &[Ruling] = &[
    rule(
        msg!("Nothing is wild. Ones are the lowest face, and can open a round."),
        &[showdown(&["3x5", "liar"], &[&[1, 2, 5], &[4, 5]], "2", Bidder)],
    ),
    rule(
        msg!("A raise is more of the same face, or a higher face in any quantity."),
        &[
            moves(Ordinary, &["5x1"], &["6x1", "1x2"], &["4x1"]),
            moves(Ordinary, &["2x5"], &["3x5", "1x6"], &["6x4"]),
        ],
    ),
];

pub(super) const DEAD_MANS_CHEST: &[Ruling] = &[
    rule(
        msg!(
            "A bid is about the bidder's own cup and no other, so it cannot name more dice than the \
         bidder holds. Every cup is still lifted, but only that one is counted. Nothing is wild."
        ),
        &[showdown(&["2x4", "liar"], &[&[1, 4, 6], &[4, 4]], "1", Bidder)],
    ),
    rule(
        msg!("A raise is more of the same face, or a higher face in any quantity. Ones can open."),
        &[moves(Ordinary, &["3x4"], &["5x4", "1x5"], &["4x3", "6x4"])],
    ),
];

pub(super) const ALTERNATE: &[Ruling] = &[
    rule(
        msg!(
            "Nothing is wild, and ones can open. A raise must lift the quantity and the face at \
             once."
        ),
        &[moves(Ordinary, &["2x3"], &["3x4", "5x6"], &["3x3", "2x4"])],
    ),
    rule(
        msg!(
            "So a bid on sixes leaves only a challenge. That is a large advantage to the opener: this \
         is a quick party game, not a test of skill."
        ),
        &[moves(Ordinary, &["1x6"], &["liar"], &["2x6"])],
    ),
];

pub(super) const COMMON_HAND: &[Ruling] = &[
    rule(
        msg!(
            "Exactly two players, who keep five dice throughout. Nothing is wild. In place of a bid, \
         you call a poker hand that you claim to hold in your own cup."
        ),
        &[],
    ),
    rule(
        msg!(
            "The hands rise in this order: pair, two-pair, low-straight (1 to 5), three-of-a-kind, \
         full-house, high-straight (2 to 6), four-of-a-kind, five-of-a-kind. Mind the straights, \
         which are not where poker has them. A raise is any higher hand."
        ),
        &[moves(
            Ordinary,
            &["three-of-a-kind"],
            &["full-house", "high-straight"],
            &["low-straight"],
        )],
    ),
    rule(
        msg!(
            "A call is true if the caller's hand is that one or a higher one. A cup with no hand at \
         all is below a pair."
        ),
        &[showdown(
            &["low-straight", "liar"],
            &[&[2, 2, 2, 4, 6], &[1, 3, 3, 5, 6]],
            "three-of-a-kind",
            Challenger,
        )],
    ),
    rule(
        msg!(
            "A challenge costs the loser the hand, not a die, and the loser opens the next. The first \
         to win three hands wins the game; `--hands N` sets another number."
        ),
        &[],
    ),
];

pub(super) const PERUDO: &[Ruling] = &[
    WILD_ACES,
    rule(
        msg!(
            "Among the faces 2 to 6, a raise is a higher quantity of any face, or the same quantity of \
         a higher face."
        ),
        &[moves(Ordinary, &["3x5"], &["4x2", "3x6"], &["3x4", "2x6"])],
    ),
    TO_ACES,
    FROM_ACES,
    rule(
        msg!(
            "The first time that a player falls to one die, if at least three players are left, they \
         open a palifico round. Aces are not wild in it and can open, and nobody may change the \
         opening face. One that is rolled again is still a palifico round only if its opener and \
         two others are left."
        ),
        &[moves(Special(1), &["2x1"], &["3x1"], &["3x2", "exact"])],
    ),
    rule(
        msg!(
            "On your turn you may answer a bid with `exact` (calza), which claims that the count is \
         just what was bid. If it is, you win back a die, though never more than you started with; \
         if not, you lose one. The bidder risks nothing, and you open next. It is not allowed in a \
         palifico round, or between the last two players."
        ),
        &[
            showdown(&["2x3", "exact"], &[&[3, 6], &[1, 2], &[4, 5]], "2", Nobody),
            showdown(&["2x3", "exact"], &[&[3, 6], &[1, 2], &[3, 5]], "3", Challenger),
        ],
    ),
];

pub(super) const ONES_WILD: &[Ruling] = &[
    rule(
        msg!("Ones are wild: they count towards a bid on any face."),
        &[showdown(&["3x5", "liar"], &[&[1, 2, 5], &[4, 5]], "3", Challenger)],
    ),
    rule(
        msg!(
            "They are also the lowest face. They can open a round, and a bid on them counts only \
             ones."
        ),
        &[showdown(&["2x1", "liar"], &[&[1, 2, 5], &[4, 5]], "1", Bidder)],
    ),
    rule(
        msg!(
            "A raise is a higher quantity of any face, or the same quantity of a higher face. No \
         quantity is halved or doubled, and there are no special rounds."
        ),
        &[
            moves(Ordinary, &["5x4"], &["5x5", "6x1", "6x2"], &["3x1", "5x3", "4x6"]),
            moves(Ordinary, &["2x1"], &["2x2", "3x1"], &["1x6"]),
        ],
    ),
];
