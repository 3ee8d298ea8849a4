//! Choosing a table's terms: the rows of the form, their values and what each means.

use liars_dice_bots::Level;
use liars_dice_language::t;
use liars_dice_protocol::{ClubTerm, Terms, Text};
use liars_dice_rules::{MAX_HOUSE_DICE, MAX_SEATS, RuleSet, Rules, USUAL_DICE, words};
use serde::{Deserialize, Serialize};

use crate::{
    guide::{how_to_play, skill},
    house_rows,
};

const TURN_TIMES: [u32; 6] = [0, 15, 30, 60, 120, 300];
const MATCHES: [Option<u8>; 5] = [None, Some(3), Some(5), Some(7), Some(9)];

/// What a form settles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The player's name.
    pub name: Text,
    /// The table's terms.
    pub terms: Terms,
    /// For a game against bots, how many.
    pub bots: usize,
    /// How well they play.
    #[serde(with = "by_name")]
    pub level: Level,
    /// Whether an open table is listed on the local network.
    pub listed: bool,
    /// Whether friends may be far away.
    pub internet: bool,
    /// The clubs for which an open table could count.
    #[serde(skip)]
    pub clubs: Vec<ClubTerm>,
    /// The rules as they were before the player began to step through the rule sets.
    #[serde(skip)]
    before_stepping: Option<Rules>,
}

/// One row of the form. `Wager` and `Name` are typed, `HouseRules` leads to the rows of
/// [`Setup::house_settings`], and the rest are picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Setup::describe` describes each")]
pub enum Setting {
    Rules,
    Bots,
    Level,
    Dice,
    Hands,
    Clock,
    Hints,
    Drinking,
    Wager,
    Reach,
    Listed,
    Name,
    HouseRules,
    Exact,
    Penalty,
    SpecialRounds,
    Wild,
    Opener,
    AnyFace,
    Witness,
    BestOf,
    SpectatorChat,
    Club,
    WagerOn,
}

/// A row of the form in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingView {
    /// What it is called.
    pub label: &'static str,
    /// Its present value.
    pub value: String,
    /// What it means.
    pub about: String,
}

impl Setup {
    /// Two medium bots, or an unlisted table on the local network.
    pub fn new(name: Text, terms: Terms) -> Self {
        let (listed, internet, clubs) = Default::default();
        Self {
            name,
            terms,
            bots: 2,
            level: Level::Bosun,
            listed,
            internet,
            clubs,
            before_stepping: None,
        }
    }

    /// The rows of the form that `open`s a table to friends, or else starts a game against bots.
    pub fn settings(&self, open: bool) -> Vec<Setting> {
        let hands = self.terms.rules.set == RuleSet::CommonHand;
        let rows = [
            (Setting::Club, open && !self.clubs.is_empty()),
            (Setting::Rules, true),
            (Setting::Bots, !open && !hands),
            (Setting::Level, !open),
            (Setting::Dice, !hands),
            (Setting::Hands, hands),
            (Setting::Clock, open),
            (Setting::Hints, true),
            (Setting::Drinking, true),
            (Setting::Wager, true),
            (Setting::Witness, open),
            (Setting::Reach, open),
            (Setting::Listed, open),
            (Setting::Name, true),
        ];
        rows.into_iter().filter_map(|(row, shown)| shown.then_some(row)).collect()
    }

    /// A form for changing the terms of a table that is open. Its name is a stand-in.
    pub fn of_terms(terms: Terms) -> Self {
        Self::new(Text::name(crate::page::label::STAND_IN).expect("it is a name"), terms)
    }

    /// The rows of that form.
    pub fn term_settings(&self) -> Vec<Setting> {
        let mut rows = self.settings(true);
        rows.retain(|row| !matches!(row, Setting::Reach | Setting::Listed | Setting::Name));
        rows
    }

    /// Moves a picked row on to its next value, or back to the one before.
    pub fn step(&mut self, setting: Setting, forward: bool) {
        let before_stepping = self.before_stepping.take();
        let Self { terms, bots, level, listed, internet, clubs, .. } = self;
        match setting {
            Setting::Club => {
                let mut at = clubs.iter().position(|club| Some(club) == terms.club.as_ref());
                cycle(&mut at, [None].into_iter().chain((0..clubs.len()).map(Some)), forward);
                terms.club = at.map(|at| clubs[at].clone());
            }
            Setting::Rules => {
                let mut set = terms.rules.set;
                cycle(&mut set, RuleSet::KNOWN.iter().copied(), forward);
                // A rule set on the way may have no use for a house rule, which the next one has.
                let chosen = *self.before_stepping.insert(before_stepping.unwrap_or(terms.rules));
                terms.rules =
                    chosen.with_set(set).with_any_face(chosen.any_face && set.has_wild_aces());
            }
            Setting::Exact
            | Setting::Penalty
            | Setting::SpecialRounds
            | Setting::Wild
            | Setting::Opener => {
                let choices = house_rows::choices(terms.rules, setting);
                cycle(&mut terms.rules, choices, forward);
            }
            Setting::AnyFace => terms.rules.any_face ^= true,
            Setting::Bots => cycle(bots, 1..MAX_SEATS, forward),
            Setting::Level => cycle(level, Level::ALL, forward),
            Setting::Dice => cycle(&mut terms.rules.dice, 1..=MAX_HOUSE_DICE, forward),
            Setting::Hands => cycle(&mut terms.rules.hands, 1..=7, forward),
            Setting::Clock => cycle(&mut terms.turn_time, TURN_TIMES, forward),
            Setting::Witness => terms.witness_seat ^= true,
            Setting::BestOf => cycle(&mut terms.best_of, MATCHES, forward),
            Setting::SpectatorChat => terms.spectator_chat ^= true,
            Setting::WagerOn => terms.wager_on_last ^= true,
            Setting::Hints => terms.hints ^= true,
            Setting::Drinking => terms.drinking ^= true,
            Setting::Reach => *internet ^= true,
            Setting::Listed => *listed ^= true,
            Setting::Wager | Setting::Name | Setting::HouseRules => {}
        }
    }

    /// Takes the typed rows, or says in a sentence what is wrong with them.
    pub fn fill_in(&mut self, name: &str, wager: &str) -> Result<(), String> {
        self.name = Text::name(name).map_err(words::sentence)?;
        let wager = Some(wager).filter(|wager| !wager.trim().is_empty());
        self.terms.wager = wager.map(Text::wager).transpose().map_err(words::sentence)?;
        Ok(())
    }

    /// What to play by: this, less whatever the kind of game has no use for.
    pub fn settled(&self, open: bool) -> Self {
        let mut setup = self.clone();
        if setup.terms.rules.set == RuleSet::CommonHand {
            setup.terms.rules.dice = USUAL_DICE;
            setup.bots = 1;
        }
        setup.terms.wager_on_last &= setup.terms.wager.is_some();
        if !open {
            setup.terms.turn_time = 0;
            setup.terms.witness_seat = false;
            setup.terms.club = None;
        }
        setup
    }

    /// A row in words.
    pub fn describe(&self, setting: Setting) -> SettingView {
        let Self { terms, bots, level, listed, internet, name, .. } = self;
        let yes = |yes: bool| if yes { t!("yes") } else { t!("no") }.to_owned();
        let rules = how_to_play(terms.rules).join(" ");
        let (label, value, about) = match setting {
            Setting::Rules => (t!("Rules"), terms.rules.set.to_string(), rules.as_str()),
            Setting::Bots => {
                (t!("Opponents"), bots.to_string(), t!("A bot sees no more than you do."))
            }
            Setting::Level => (
                t!("Their skill"),
                skill(*level),
                t!("A deckhand plays by feel, and a bosun by the odds. A captain reads your \
                     bids, and bluffs."),
            ),
            Setting::Dice => (
                t!("Dice each"),
                terms.rules.dice.to_string(),
                t!("Fewer dice make a shorter game."),
            ),
            Setting::Hands => (
                t!("Hands to win"),
                terms.rules.hands.to_string(),
                t!("The first to win this many wins the game."),
            ),
            Setting::Clock => {
                let time = terms.clock().map_or(t!("no clock").to_owned(), words::seconds);
                (t!("Time a turn"), time, t!("Whoever takes longer can be put out by the others."))
            }
            Setting::Witness => (
                t!("Witness"),
                yes(terms.witness_seat),
                t!("Keep a place for a friend with no dice, so that whoever walks out of the \
                     last two loses."),
            ),
            Setting::Hints => (
                t!("Show odds"),
                yes(terms.hints),
                t!("The chance that a bid is true, from your own dice alone."),
            ),
            Setting::Drinking => (
                t!("Drinking game"),
                yes(terms.drinking),
                t!("Whoever loses a round takes a drink, and the table keeps a tally."),
            ),
            Setting::Wager => (
                t!("Wager"),
                terms.wager.as_ref().map(Text::to_string).unwrap_or_default(),
                t!("Type a stake, such as \"the washing up\". Everyone signs it before the \
                     first roll."),
            ),
            Setting::WagerOn => (
                t!("Wager falls on"),
                if terms.wager_on_last { t!("the last placed") } else { t!("all the losers") }
                    .to_owned(),
                t!("Who owes the wager to the winner, if there is a wager."),
            ),
            Setting::Reach if *internet => (
                t!("Friends are"),
                t!("anywhere").to_owned(),
                t!("You meet through public servers, which see your address but not the game."),
            ),
            Setting::Reach => (
                t!("Friends are"),
                t!("on this network").to_owned(),
                t!("Nothing public is contacted, but for a relay that you or the invite name."),
            ),
            Setting::Listed => (
                t!("List nearby"),
                yes(*listed),
                t!("Anyone on this network can then see the table, and sit down with no invite."),
            ),
            Setting::HouseRules => return house_rows::summary(terms.rules),
            Setting::Exact
            | Setting::Penalty
            | Setting::SpecialRounds
            | Setting::Wild
            | Setting::Opener => {
                return house_rows::describe(terms.rules, setting);
            }
            Setting::AnyFace => (
                t!("Any face"),
                yes(terms.rules.any_face),
                t!("A higher quantity may name any face."),
            ),
            Setting::BestOf => (
                t!("Match"),
                terms
                    .best_of
                    .map_or(t!("single games").to_owned(), |games| t!("best of {games}", games)),
                t!("Rematches keep a score, and a match has a winner."),
            ),
            Setting::SpectatorChat => (
                t!("Spectator chat"),
                yes(terms.spectator_chat),
                t!("Whether those who only watch may talk to the table."),
            ),
            Setting::Club => (
                t!("Counts for"),
                terms.club.as_ref().map_or(t!("no club").to_owned(), |club| club.name.to_string()),
                t!("A club game goes into the season's standings. It takes three members, or \
                     two and a witness."),
            ),
            Setting::Name => (t!("Your name"), name.to_string(), t!("What the table calls you.")),
        };
        SettingView { label, value, about: about.to_owned() }
    }
}

fn cycle<T: Copy + PartialEq>(value: &mut T, all: impl IntoIterator<Item = T>, forward: bool) {
    let all: Vec<T> = all.into_iter().collect();
    let at = all.iter().position(|other| other == value).unwrap_or_default();
    *value = all[(at + if forward { 1 } else { all.len() - 1 }) % all.len()];
}

mod by_name {
    use liars_dice_bots::Level;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(level: &Level, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(level.name())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Level, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}
