//! How a table plays, and how that is encoded in each version.

use std::{fmt, time::Duration};

use liars_dice_language::{t, tn};
use liars_dice_rules::{BadRules, RuleSet, Rules, Seat, TaggedRules, Tags, words};
use serde::{Deserialize, Serialize};

use crate::{BadGenesis, ClubTerm, Text};

/// How a table plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "EncodedTerms", try_from = "EncodedTerms")]
pub struct Terms {
    /// The rule set and its options.
    pub rules: Rules,
    /// Seconds that a player may take over any one step; 0 for no clock.
    pub turn_time: u32,
    /// Whether the people who are out can witness for the last two.
    pub witness: bool,
    /// Whether a place is kept for an appointed witness, who never holds dice. The game does not
    /// start without one, and it is the first to be called on.
    pub witness_seat: bool,
    /// Whether players may be shown the odds.
    pub hints: bool,
    /// Whether losers are told to take a drink.
    pub drinking: bool,
    /// What is at stake.
    pub wager: Option<Text>,
    /// Whether only the last placed owes that to the winner, and not everyone else.
    pub wager_on_last: bool,
    /// The number of games in a match, from 1 to [`MAX_BEST_OF`](Self::MAX_BEST_OF).
    pub best_of: Option<u8>,
    /// Whether spectators may chat.
    pub spectator_chat: bool,
    /// The club for which the game counts.
    pub club: Option<ClubTerm>,
    /// Tags that this release does not know. They are kept so that they can be refused by name.
    unknown: Tags,
}

impl Terms {
    /// The most games in a match.
    pub const MAX_BEST_OF: u8 = 99;

    /// The default terms for `rules`: a minute a turn, a witness, hints, and nothing at stake.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            turn_time: 60,
            witness: true,
            witness_seat: false,
            hints: true,
            drinking: false,
            wager: None,
            wager_on_last: false,
            best_of: None,
            spectator_chat: true,
            club: None,
            unknown: Tags::default(),
        }
    }

    /// A tag for each optional term that does not have its usual value.
    pub(crate) fn tags(&self) -> Tags {
        let mut tags = self.rules.tags();
        tags.put("witness_seat", self.witness_seat.then_some("kept"));
        tags.put("best_of", self.best_of);
        tags.put("wager_on", self.wager_on_last.then_some("last"));
        tags.put("spectator_chat", (!self.spectator_chat).then_some("off"));
        self.club.iter().for_each(|club| club.put_tags(&mut tags));
        self.unknown.iter().for_each(|(name, value)| tags.put(name, Some(value)));
        tags
    }

    /// The same terms, with the optional ones read from `tags`.
    pub(crate) fn with_tags(mut self, mut tags: Tags) -> Result<Self, BadRules> {
        self.rules = self.rules.take_tags(&mut tags)?;
        self.witness_seat = tags.take("witness_seat", |v| (v == "kept").then_some(())).is_some();
        let length = |value: &str| (1..=Self::MAX_BEST_OF).find(|games| games.to_string() == value);
        self.best_of = tags.take("best_of", length);
        self.spectator_chat =
            tags.take("spectator_chat", |value| (value == "off").then_some(())).is_none();
        self.wager_on_last = tags.take("wager_on", |v| (v == "last").then_some(())).is_some();
        self.club = ClubTerm::take_tags(&mut tags);
        Ok(Self { unknown: tags, ..self })
    }

    /// A term that only a newer release can play by, if there is one.
    pub fn newer_term(&self) -> Option<NewerTerm> {
        self.unknown.iter().next().map(|(name, _)| NewerTerm::named(name))
    }

    /// The turn time, if there is a clock.
    pub fn clock(&self) -> Option<Duration> {
        (self.turn_time > 0).then(|| Duration::from_secs(self.turn_time.into()))
    }

    /// How long after a showdown the bidding clocks wait, so that watching the reveal is free.
    pub fn reveal_time(&self) -> Duration {
        let most = Duration::from_secs(10);
        self.clock().map_or(most, |turn| most.min(turn / 6))
    }

    /// The terms in plain words, a sentence a line.
    pub fn describe(&self) -> Vec<String> {
        self.lines(" ")
    }

    /// The same, with each term on a line of its own.
    pub fn describe_each(&self) -> Vec<String> {
        self.lines("\n").iter().flat_map(|line| line.lines()).map(str::to_owned).collect()
    }

    fn lines(&self, gap: &str) -> Vec<String> {
        let Rules { set, dice, any_face, hands, .. } = self.rules;
        let length = match set {
            RuleSet::CommonHand => {
                tn!(hands, "One hand decides.", "The first to win {n} hands wins.")
            }
            _ => tn!(dice, "One die each.", "{n} dice each."),
        };
        let clock = match self.turn_time {
            0 => t!("No clock.").to_owned(),
            seconds => t!("{seconds} s a turn.", seconds),
        };
        let hints = if self.hints { t!("Odds may be shown.") } else { t!("No odds are shown.") };
        let optional = [
            (
                any_face && set == RuleSet::Pirates,
                t!("House rule: a higher quantity may name any face."),
            ),
            (
                self.witness_seat,
                t!("A witness, who holds no dice, lets the last two settle a timeout."),
            ),
            (
                !self.witness && !self.witness_seat,
                t!("No witness: if one of the last two goes silent, nobody wins."),
            ),
            (!self.spectator_chat, t!("Spectators may not chat.")),
            (self.drinking, t!("Whoever loses a round takes a drink.")),
        ];
        let house_rule =
            |rule| t!("House rule: {rule}.", rule = words::house_rule(self.rules, rule));
        let counts = |ClubTerm { name, season, .. }: &ClubTerm| {
            t!("This game counts for season {season} of the club {name}.", season, name)
        };
        (self.club.iter().map(counts))
            .chain([
                t!("Rules: {set} ({summary}).", set, summary = set.summary()),
                format!("{length}{gap}{clock}{gap}{hints}"),
            ])
            .chain(self.rules.house_rules().map(house_rule))
            .chain(
                optional.into_iter().filter(|(holds, _)| *holds).map(|(_, line)| line.to_owned()),
            )
            .chain(self.best_of.map(|games| t!("A match: the best of {games}.", games)))
            .chain(self.describe_wager())
            .collect()
    }

    /// The wager and whom it falls on, if there is one.
    pub fn describe_wager(&self) -> Option<String> {
        self.wager.as_ref().map(|wager| match self.wager_on_last {
            true => t!("Wager, for whoever comes last: {wager}", wager),
            false => t!("Wager: {wager}", wager),
        })
    }

    /// The one seat that owes the wager, given the seats in the order in which they went out. With
    /// none, everyone but the winner owes it.
    pub fn sole_debtor(&self, out: impl IntoIterator<Item = Seat>) -> Option<Seat> {
        out.into_iter().next().filter(|_| self.wager_on_last)
    }

    /// Whether `later` is the same in everything but a club's season.
    pub(crate) fn differs_only_in_season(&self, later: &Self) -> bool {
        let timeless = |terms: &Self| {
            let club = terms.club.clone().map(|club| ClubTerm { season: 1, ..club });
            Self { club, ..terms.clone() }
        };
        timeless(self) == timeless(later)
    }

    pub(crate) fn check(&self, seats: usize) -> Result<(), BadGenesis> {
        self.newer_term().map_or(Ok(()), Err)?;
        self.rules.check(seats)?;
        if self.best_of.is_some_and(|games| !(1..=Self::MAX_BEST_OF).contains(&games)) {
            return Err(BadGenesis::BestOf);
        }
        if self.club.as_ref().is_some_and(|club| !club.is_sound()) {
            return Err(BadGenesis::Club);
        } else if self.club.is_some() && !self.witness && !self.witness_seat {
            return Err(BadGenesis::ClubWitness);
        }
        let fits = self.wager.as_ref().is_none_or(|wager| wager.fits(Text::MAX_WAGER));
        if fits { Ok(()) } else { Err(BadGenesis::Wager) }
    }
}

/// Terms as they are stored and sent. Every tag of a table stands in one list, beside the rules.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Terms")]
pub(crate) struct EncodedTerms {
    pub rules: TaggedRules,
    turn_time: u32,
    witness: bool,
    hints: bool,
    drinking: bool,
    wager: Option<Text>,
}

impl From<Terms> for EncodedTerms {
    fn from(terms: Terms) -> Self {
        let mut rules = TaggedRules::from(terms.rules);
        *rules.tags_mut() = terms.tags();
        let Terms { turn_time, witness, hints, drinking, wager, .. } = terms;
        Self { rules, turn_time, witness, hints, drinking, wager }
    }
}

impl TryFrom<EncodedTerms> for Terms {
    type Error = BadRules;

    fn try_from(encoded: EncodedTerms) -> Result<Self, BadRules> {
        let EncodedTerms { rules, turn_time, witness, hints, drinking, wager } = encoded;
        let (rules, tags) = rules.split()?;
        Self { turn_time, witness, hints, drinking, wager, ..Self::new(rules) }.with_tags(tags)
    }
}

/// A tag, or a value of one, that this release does not know. It displays as cause and next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewerTerm {
    /// The start of its name, with `?` for whatever is unfit to show, and zeros after it.
    name: [u8; 24],
}

impl NewerTerm {
    fn named(name: &str) -> Self {
        let is_fit = |c: &u8| c.is_ascii_alphanumeric() || b"_-".contains(c);
        let mut shown = name.bytes().map(|c| Some(c).filter(is_fit).unwrap_or(b'?'));
        Self { name: std::array::from_fn(|_| shown.next().unwrap_or(0)) }
    }
}

impl fmt::Display for NewerTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = String::from_utf8_lossy(&self.name);
        let name = name.trim_end_matches('\0');
        f.write_str(&t!(
            "the table's term \"{name}\" is from a newer liars-dice; install the latest version",
            name
        ))
    }
}

impl std::error::Error for NewerTerm {}
