//! What lasts from round to round: the dice held, the score, and who opens.

use crate::{BadRules, Bidding, HouseRule, Outcome, RuleSet, Rules, Seat, bidding::next_holding};

/// A game between rounds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    rules: Rules,
    dice: Vec<u8>,
    losses: Vec<u32>,
    /// Who has already fallen to one die; each player has at most one special round.
    fallen: Vec<bool>,
    opener: Option<Seat>,
    special: bool,
}

impl Game {
    /// A new game for `seats` players.
    pub fn new(rules: Rules, seats: usize) -> Result<Self, BadRules> {
        rules.check(seats)?;
        Ok(Self {
            rules,
            dice: vec![rules.dice; seats],
            losses: vec![0; seats],
            fallen: vec![false; seats],
            opener: None,
            special: false,
        })
    }

    /// The rules in force.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// How many dice each seat holds. The loser of `common-hand` ends with none.
    pub fn dice(&self) -> &[u8] {
        &self.dice
    }

    /// The seats that hold dice, in rising order.
    pub fn players(&self) -> impl Iterator<Item = Seat> + '_ {
        Seat::all(self.dice.len()).filter(|&seat| self.dice[seat] > 0)
    }

    /// The dice or hands that each seat has lost, which is also the drinking tally.
    pub fn losses(&self) -> &[u32] {
        &self.losses
    }

    /// The hands that each seat has won, in `common-hand`.
    pub fn score(&self) -> Option<[u32; 2]> {
        (self.rules.set == RuleSet::CommonHand).then(|| [self.losses[1], self.losses[0]])
    }

    /// Who opens the coming round; `None` until there has been a showdown.
    pub const fn opener(&self) -> Option<Seat> {
        self.opener
    }

    /// Whether the coming round is a one-die or palifico round.
    pub const fn is_special(&self) -> bool {
        self.special
    }

    /// The last player with dice.
    pub fn winner(&self) -> Option<Seat> {
        let mut players = self.players();
        players.next().filter(|_| players.next().is_none())
    }

    /// Opens the coming round. Until there has been a showdown, `draw` picks the opener: it counts
    /// through the players that hold dice, wrapping round.
    pub fn open(&self, draw: u64) -> Bidding {
        let drawn = || self.players().nth((draw % self.players().count() as u64) as usize);
        let opener = self.opener.or_else(drawn).unwrap_or_default();
        Bidding::unchecked(self.rules, &self.dice, opener, self.special)
    }

    /// Applies a showdown of the round that [`open`](Self::open) began.
    pub fn apply(&mut self, outcome: &Outcome) {
        let costs = outcome.costs(self.rules, &self.dice);
        if outcome.brings_die(self.rules, &self.dice) {
            self.dice[outcome.challenger] += 1;
            debug_assert!(self.dice[outcome.challenger] <= self.rules.cup_size());
        }
        let mut first_fallen = None;
        for seat in outcome.bidder.clockwise(costs.len()).filter(|&seat| costs[seat] > 0) {
            self.dice[seat] -= costs[seat];
            self.losses[seat] += u32::from(costs[seat]);
            if self.dice[seat] == 1 && !std::mem::replace(&mut self.fallen[seat], true) {
                first_fallen.get_or_insert(seat);
            }
        }
        if let (RuleSet::CommonHand, Some(loser)) = (self.rules.set, outcome.loser) {
            self.lose_hand(loser);
        }
        debug_assert!(self.players().next().is_some(), "a showdown leaves someone with dice");
        let special_opener =
            first_fallen.filter(|_| self.rules.has_special_rounds() && self.players().count() >= 3);
        self.special = special_opener.is_some();
        let loser = outcome.loser.filter(|_| !self.rules.departs_by(HouseRule::WinnerOpens));
        self.pass_opening_to(special_opener.or(loser).unwrap_or(outcome.winner()));
    }

    /// Puts a player out and voids the round. The last player with dice cannot be dropped.
    pub fn drop_player(&mut self, seat: Seat) {
        if self.winner().is_some() || seat.index() >= self.dice.len() {
            return;
        }
        self.dice[seat] = 0;
        self.special &= self.opener != Some(seat) && self.players().count() >= 3;
        if let Some(opener) = self.opener {
            self.pass_opening_to(opener);
        }
    }

    fn lose_hand(&mut self, loser: Seat) {
        self.losses[loser] += 1;
        if self.losses[loser] >= u32::from(self.rules.hands) {
            self.dice[loser] = 0;
        }
    }

    fn pass_opening_to(&mut self, seat: Seat) {
        self.opener = Some(if self.dice[seat] > 0 { seat } else { next_holding(&self.dice, seat) });
    }
}

#[cfg(test)]
impl Game {
    /// A game that has come down to these dice.
    pub(crate) fn holding(rules: Rules, dice: &[u8]) -> Self {
        Self { dice: dice.to_vec(), ..Self::new(rules, dice.len()).unwrap() }
    }
}
