//! One round's bidding: whose turn it is, and what they may do.

use liars_dice_language::t;

use crate::{
    BadRules, Bid, Hand, HouseRule, MAX_SEATS, Move, RuleSet, Rules, Seat, USUAL_DICE,
    bid::ACE,
    variant::{self, require},
};

/// The public state of a round. It holds no cup, and every value of it was reached by legal moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bidding {
    rules: Rules,
    dice: [u8; MAX_SEATS],
    seats: u8,
    special: bool,
    /// Whether a bid on aces has ended their wildness for this round.
    tamed: bool,
    turn: Seat,
    standing: Option<(Seat, Move)>,
    challenge: Option<Move>,
}

/// Why a move is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Illegal {
    #[error("{}", t!("the bidding is over"))]
    Over,
    #[error("{}", t!("there is no bid to challenge yet: the opener must bid"))]
    NothingToChallenge,
    #[error(
        "{}", t!("without a house rule, exact is only allowed in perudo, with three or more players, \
         outside a palifico round"))]
    NoExact,
    #[error("{}", t!("this table plays without exact"))]
    ExactIsOff,
    #[error("{}", t!("exact is not allowed in a one-die or palifico round"))]
    ExactInSpecialRound,
    #[error("{}", t!("these rules take a hand such as two-pair, not a bid"))]
    NeedsHand,
    #[error("{}", t!("these rules take a bid such as 3x5, not a hand"))]
    NeedsBid,
    #[error("{}", t!("a face runs from 1 to 6"))]
    Face,
    #[error("{}", t!("the quantity runs from 1 to {most}", most = .0))]
    Quantity(u8),
    #[error("{}", t!("a round may not open on aces"))]
    OpensOnAces,
    #[error("{}", t!("it is no higher than the standing bid"))]
    NotHigher,
    #[error("{}", t!("the face may not drop"))]
    FaceDrops,
    #[error("{}", t!("the quantity may not drop"))]
    QuantityDrops,
    #[error("{}", t!("a raise must lift both the quantity and the face"))]
    LiftBoth,
    #[error("{}", t!("a switch to aces needs at least {least} of them", least = .0))]
    ToAces(u8),
    #[error("{}", t!("a switch from aces needs a quantity of at least {least}", least = .0))]
    FromAces(u8),
    #[error("{}", t!("in this round you must keep the face, {face}", face = .0))]
    FaceLocked(u8),
}

impl Bidding {
    /// A round in which `dice` are held, by seat, and `opener` bids first. `special` makes it a
    /// one-die or palifico round.
    pub fn new(rules: Rules, dice: &[u8], opener: Seat, special: bool) -> Result<Self, BadRules> {
        rules.check(dice.len())?;
        if dice.iter().any(|&held| held > rules.cup_size()) {
            Err(BadRules::Dice)
        } else if dice.iter().filter(|&&held| held > 0).count() < 2 {
            Err(BadRules::Seats)
        } else if rules.set == RuleSet::CommonHand && dice != [USUAL_DICE; 2] {
            Err(BadRules::CommonHand)
        } else if dice.get(opener.index()).is_none_or(|&held| held == 0) {
            Err(BadRules::Opener)
        } else if special && !rules.has_special_rounds() {
            Err(BadRules::Special)
        } else {
            Ok(Self::unchecked(rules, dice, opener, special))
        }
    }

    pub(crate) fn unchecked(rules: Rules, held: &[u8], turn: Seat, special: bool) -> Self {
        debug_assert!(held[turn] > 0, "the opener holds dice");
        let mut dice = [0; MAX_SEATS];
        dice[..held.len()].copy_from_slice(held);
        let seats = held.len() as u8;
        Self { rules, dice, seats, special, tamed: false, turn, standing: None, challenge: None }
    }

    /// The rules in force.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// How many dice each seat holds.
    pub fn dice(&self) -> &[u8] {
        &self.dice[..usize::from(self.seats)]
    }

    /// The dice on the whole table.
    pub fn total_dice(&self) -> u8 {
        self.dice.iter().sum()
    }

    /// How many players hold dice.
    pub fn players(&self) -> usize {
        self.dice.iter().filter(|&&held| held > 0).count()
    }

    /// Whether this is a one-die or palifico round.
    pub const fn is_special(&self) -> bool {
        self.special
    }

    /// Whether aces count for every face at this point of the round.
    pub const fn aces_wild(&self) -> bool {
        self.rules.set.has_wild_aces() && !self.special && !self.tamed
    }

    /// Whether aces stand apart from the other faces: they halve the quantity, and cannot open.
    const fn halves_aces(&self) -> bool {
        matches!(self.rules.set, RuleSet::Pirates | RuleSet::Perudo) && !self.special
    }

    /// Whether `die` counts towards a bid on `face`.
    pub const fn matches(&self, die: u8, face: u8) -> bool {
        die == face || (die == ACE && self.aces_wild())
    }

    /// Whether a bid speaks of the bidder's cup alone.
    pub const fn own_cup_only(&self) -> bool {
        matches!(self.rules.set, RuleSet::DeadMansChest | RuleSet::CommonHand)
    }

    /// Whose turn it is; once the bidding is over, the challenger.
    pub const fn turn(&self) -> Seat {
        self.turn
    }

    /// The last bid or call, and who made it.
    pub const fn standing(&self) -> Option<(Seat, Move)> {
        self.standing
    }

    /// The challenge that ended the bidding, if one has.
    pub const fn challenge(&self) -> Option<Move> {
        self.challenge
    }

    /// The next seat clockwise from `seat` that holds dice.
    pub fn after(&self, seat: Seat) -> Seat {
        next_holding(self.dice(), seat)
    }

    /// The highest quantity that the player whose turn it is may name.
    pub fn max_quantity(&self) -> u8 {
        if self.own_cup_only() { self.dice[self.turn] } else { self.total_dice() }
    }

    /// Checks a move by the player whose turn it is.
    pub fn check(&self, mv: Move) -> Result<(), Illegal> {
        require(self.challenge.is_none(), Illegal::Over)?;
        let standing = self.standing.map(|(_, standing)| standing);
        let calls_hands = self.rules.set == RuleSet::CommonHand;
        match mv {
            Move::Liar => require(standing.is_some(), Illegal::NothingToChallenge),
            Move::Exact => {
                self.check_exact()?;
                require(standing.is_some(), Illegal::NothingToChallenge)
            }
            Move::Call(_) => {
                require(calls_hands, Illegal::NeedsBid)?;
                require(Some(mv) > standing, Illegal::NotHigher)
            }
            Move::Bid(bid) => {
                require(!calls_hands, Illegal::NeedsHand)?;
                require((1..=6).contains(&bid.face), Illegal::Face)?;
                let most = self.max_quantity();
                require((1..=most).contains(&bid.quantity), Illegal::Quantity(most))?;
                match standing {
                    Some(Move::Bid(standing)) => variant::raise(self, standing, bid),
                    _ => require(bid.face != ACE || !self.halves_aces(), Illegal::OpensOnAces),
                }
            }
        }
    }

    fn check_exact(&self) -> Result<(), Illegal> {
        if self.rules.has_exact_by_name() {
            return require(!self.special, Illegal::ExactInSpecialRound);
        }
        require(!self.rules.departs_by(HouseRule::NoExact), Illegal::ExactIsOff)?;
        require(self.rules.has_exact() && !self.special && self.players() > 2, Illegal::NoExact)
    }

    /// The bidding after a move by the player whose turn it is.
    pub fn play(&self, mv: Move) -> Result<Self, Illegal> {
        self.check(mv)?;
        Ok(if mv.is_challenge() {
            Self { challenge: Some(mv), ..*self }
        } else {
            let on_aces = matches!(mv, Move::Bid(Bid { face: ACE, .. }));
            let tamed = self.tamed || (on_aces && self.rules.departs_by(HouseRule::WildUntilBid));
            Self { standing: Some((self.turn, mv)), turn: self.after(self.turn), tamed, ..*self }
        })
    }

    /// Every legal move: bids by quantity and then face, or hands from low to high; then `exact`,
    /// then `liar`.
    pub fn legal(&self) -> Vec<Move> {
        let bids = (1..=self.max_quantity()).flat_map(|q| (1..=6).map(move |f| Move::bid(q, f)));
        bids.chain(Hand::ALL.map(Move::Call))
            .chain([Move::Exact, Move::Liar])
            .filter(|&mv| self.check(mv).is_ok())
            .collect()
    }

    /// The legal bids or calls, from the one that gives up the least room to the highest.
    pub fn raises(&self) -> Vec<Move> {
        let mut raises = self.legal();
        raises.retain(|mv| !mv.is_challenge());
        raises.sort_by_key(|mv| match *mv {
            Move::Bid(Bid { quantity, face: ACE }) if self.halves_aces() => (quantity * 2, 7),
            Move::Bid(bid) if self.rules.set.has_wild_aces() => (bid.quantity, bid.face),
            Move::Bid(bid) => (bid.face, bid.quantity),
            _ => (0, 0),
        });
        raises
    }

    /// What to tell a player whose move was refused: the lowest legal raise, or that none is left.
    pub fn advice(&self) -> String {
        let raises = self.raises();
        let on_aces = |mv: &&Move| matches!(mv, Move::Bid(bid) if bid.face == ACE);
        let Some(&lowest) = raises.first() else {
            return t!("No raise is left: call liar.").to_owned();
        };
        let aces =
            raises.iter().find(on_aces).filter(|&&aces| self.halves_aces() && aces != lowest);
        let lowest = crate::words::written(lowest);
        match (self.standing, aces) {
            (Some(_), Some(aces)) => {
                t!("The lowest legal raise is {lowest}, or {aces} on aces.", lowest, aces)
            }
            (Some(_), None) => t!("The lowest legal raise is {lowest}.", lowest),
            (None, _) => t!("The lowest legal opening is {lowest}.", lowest),
        }
    }

    /// The order in which cups are lifted: the challenger, the others counterclockwise, and the
    /// bidder last.
    pub fn reveal_order(&self) -> Vec<Seat> {
        let seats = usize::from(self.seats);
        let bidder = self.standing.map(|(seat, _)| seat);
        std::iter::once(self.turn)
            .chain(self.turn.clockwise(seats).rev().take(seats - 1))
            .filter(|&seat| self.dice[seat] > 0 && Some(seat) != bidder)
            .chain(bidder)
            .collect()
    }
}

/// The next seat clockwise from `seat` that holds dice, or `seat` if there is no other.
pub(crate) fn next_holding(dice: &[u8], seat: Seat) -> Seat {
    seat.clockwise(dice.len()).skip(1).find(|&next| dice[next] > 0).unwrap_or(seat)
}
