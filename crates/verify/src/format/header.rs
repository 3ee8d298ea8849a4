//! The first line: the format's version, and the genesis with every player's signature.

use liars_dice_protocol::{
    BadGenesis, Founding, Genesis, Hash, Key, Ledger, Nonce, Player, Signature, Terms, Text,
};
use liars_dice_rules::{RuleSet, Rules, Tags};
use serde::Serialize;

use super::json::{JsonObject, JsonValue};
use crate::{
    limits::{NEWEST_VERSION, VERSION},
    verdict::Fault,
};

const FORMAT: &str = "liars-dice-log";

#[derive(Serialize)]
pub(super) struct Header<'a> {
    format: &'static str,
    version: u64,
    game: Hash,
    terms: FlatTerms<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Tags>,
    players: Vec<Signatory<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness_signature: Option<Signature>,
}

#[derive(Serialize)]
struct FlatTerms<'a> {
    rules: &'static str,
    dice: u8,
    any_face: bool,
    hands: u8,
    turn_time: u32,
    witness: bool,
    hints: bool,
    drinking: bool,
    wager: &'a Option<Text>,
}

#[derive(Serialize)]
struct Signatory<'a> {
    name: &'a Text,
    key: Key,
    nonce: Nonce,
    owner: Option<Key>,
    signature: Signature,
}

impl<'a> Header<'a> {
    pub fn of(ledger: &'a Ledger) -> Self {
        let Genesis { terms, players, .. } = ledger.genesis();
        let Terms { rules, turn_time, witness, hints, drinking, ref wager, .. } = *terms;
        let Rules { set, dice, any_face, hands, .. } = rules;
        let rules = set.name();
        let signatory = |(player, &signature): (&'a Player, _)| {
            let Player { ref name, key, nonce, owner, .. } = *player;
            Signatory { name, key, nonce, owner, signature }
        };
        let version = ledger.genesis().version().into();
        Self {
            format: FORMAT,
            version,
            game: ledger.id(),
            terms: FlatTerms {
                rules,
                dice,
                any_face,
                hands,
                turn_time,
                witness,
                hints,
                drinking,
                wager,
            },
            tags: (version > VERSION).then(|| ledger.genesis().tags()),
            players: players.iter().zip(&ledger.founding().signatures).map(signatory).collect(),
            witness_signature: ledger.founding().signatures.get(players.len()).copied(),
        }
    }
}

/// The genesis and the signatures that a header holds. The signatures are not checked here.
pub(crate) fn read(mut header: JsonObject<'_>) -> Result<Founding, Fault> {
    header.word("format", FORMAT, |name| (name == FORMAT).then_some(())).map_err(|fault| {
        match fault {
            Fault::Repeated(_) => fault,
            _ => Fault::NoHeader,
        }
    })?;
    // The version is read before the rest, since a newer header may have any other fields.
    let version =
        header.take("version", "a number from 1", |v| v.number().filter(|&v: &u64| v > 0))?;
    let tags = match version {
        VERSION => Tags::default(),
        2..=NEWEST_VERSION => {
            header.take("tags", "an object of texts, each named once", JsonValue::tags)?
        }
        newer => return Err(Fault::Newer(newer)),
    };
    let game: Hash = header.hex("game")?;
    let terms = read_terms(header.take("terms", "an object", JsonValue::object)?)?;
    let genesis = Genesis::new(terms, Vec::new()).with_tags(tags.clone());
    let mut genesis = genesis.map_err(BadGenesis::Rules)?;
    // An unknown tag may bring unknown fields with it, so it is named before they are.
    if let Some(term) = genesis.terms.newer_term() {
        return Err(BadGenesis::Newer(term).into());
    }
    let players =
        header.take("players", "a list of objects", |list| list.list(JsonValue::object))?;
    let (players, mut signatures): (_, Vec<Signature>) =
        players.into_iter().map(read_player).collect::<Result<_, _>>()?;
    if genesis.witness.is_some() {
        signatures.push(header.hex("witness_signature")?);
    }
    header.finish()?;

    genesis.players = players;
    if genesis.tags() != tags {
        let what = "only those that change something, each in its one spelling";
        return Err(Fault::Value { key: "tags", what });
    } else if u64::from(genesis.version()) != version {
        return Err(Fault::Version(genesis.version()));
    } else if genesis.id() != game {
        return Err(Fault::GameId);
    }
    Ok(Founding::new(genesis, signatures))
}

fn read_terms(mut from: JsonObject<'_>) -> Result<Terms, Fault> {
    let named = |name: &str| RuleSet::KNOWN.iter().copied().find(|set| set.name() == name);
    let rules = Rules::new(from.word("rules", "the name of a rule set", named)?)
        .with_dice(from.number("dice")?)
        .with_any_face(from.flag("any_face")?)
        .with_hands(from.number("hands")?);
    let mut terms = Terms::new(rules);
    terms.turn_time = from.number("turn_time")?;
    terms.witness = from.flag("witness")?;
    terms.hints = from.flag("hints")?;
    terms.drinking = from.flag("drinking")?;
    terms.wager = from.take("wager", "text or null", JsonValue::string_or_null)?;
    from.finish().map(|()| terms)
}

fn read_player(mut from: JsonObject<'_>) -> Result<(Player, Signature), Fault> {
    let name = from.take("name", "text", JsonValue::string)?;
    let owner = from.take("owner", "a key or null", JsonValue::string_or_null)?;
    let player = Player::new(from.hex("key")?, name, from.hex("nonce")?, owner);
    let signature = from.hex("signature")?;
    from.finish().map(|()| (player, signature))
}
