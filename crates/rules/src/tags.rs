//! How rules are stored and sent: in the fixed fields of version 1, or with the tags of version 2.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, SeqAccess, Visitor},
};

use crate::{BadRules, HouseRule, RuleSet, Rules, USUAL_DICE};

/// Opens the bytes of version 2, where those of version 1 have the number of a rule set.
const VERSION_2: u32 = 0xf2;

/// Optional terms, each a name with a text. A term that has its usual value has no tag.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tags(BTreeMap<String, String>);

impl Tags {
    /// Adds the tag `name`, if there is a value for it.
    pub fn put(&mut self, name: &str, value: Option<impl fmt::Display>) {
        self.0.extend(value.map(|value| (name.to_owned(), value.to_string())));
    }

    /// Takes out the tag `name`, if it is there and `read` knows its value.
    pub fn take<T>(&mut self, name: &str, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = read(self.0.get(name)?)?;
        self.0.remove(name);
        Some(value)
    }

    /// Each name with its value, in the order of the names' bytes.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether there is no tag.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Rules {
    /// A tag for each house rule.
    pub fn tags(&self) -> Tags {
        let mut tags = Tags::default();
        self.house_rules().for_each(|rule| tags.put(rule.option(), Some(rule.value())));
        tags
    }

    /// The same rules with the house rules among `tags`, which it takes out.
    pub fn take_tags(self, tags: &mut Tags) -> Result<Self, BadRules> {
        HouseRule::ALL.iter().try_fold(self, |rules, &rule| {
            let named = tags.take(rule.option(), |value| (value == rule.value()).then_some(rule));
            named.map_or(Ok(rules), |rule| rules.with(rule).or(Err(BadRules::House)))
        })
    }
}

/// Rules as they are encoded. Whatever holds the rules may add tags of its own to theirs.
#[derive(Clone, Debug)]
pub struct TaggedRules(Fields);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Rules")]
struct Fields {
    set: RuleSet,
    dice: u8,
    any_face: bool,
    hands: u8,
    #[serde(default, skip_serializing_if = "Tags::is_empty")]
    tags: Tags,
}

impl TaggedRules {
    /// The tags, those of the house rules included.
    pub fn tags_mut(&mut self) -> &mut Tags {
        &mut self.0.tags
    }

    /// 1 if these rules use nothing that version 1 lacks, and otherwise 2.
    pub fn version(&self) -> u16 {
        let Fields { set, dice, tags, .. } = &self.0;
        if RuleSet::VERSION_1.contains(set) && *dice <= USUAL_DICE && tags.is_empty() {
            1
        } else {
            2
        }
    }

    /// The rules, and the tags that are no house rule.
    pub fn split(self) -> Result<(Rules, Tags), BadRules> {
        let Fields { set, dice, any_face, hands, mut tags } = self.0;
        let rules = Rules { set, dice, any_face, hands, house: 0 }.take_tags(&mut tags)?;
        Ok((rules, tags))
    }
}

impl From<Rules> for TaggedRules {
    fn from(rules: Rules) -> Self {
        let Rules { set, dice, any_face, hands, .. } = rules;
        Self(Fields { set, dice, any_face, hands, tags: rules.tags() })
    }
}

impl Serialize for TaggedRules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Fields { set, dice, any_face, hands, tags } = &self.0;
        if to.is_human_readable() {
            self.0.serialize(to)
        } else if self.version() == 1 {
            (set, dice, any_face, hands).serialize(to)
        } else {
            (VERSION_2, set, dice, any_face, hands, tags).serialize(to)
        }
    }
}

impl<'de> Deserialize<'de> for TaggedRules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            Fields::deserialize(from).map(Self)
        } else {
            from.deserialize_tuple(6, EitherVersion).map(Self)
        }
    }
}

struct EitherVersion;

impl<'de> Visitor<'de> for EitherVersion {
    type Value = Fields;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("rules of version 1 or 2")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Fields, A::Error> {
        let unknown = || de::Error::custom("these are not rules of version 1 or 2");
        let first: u32 = from.next_element()?.ok_or_else(unknown)?;
        let is_tagged = first == VERSION_2;
        let set = if is_tagged {
            from.next_element()?
        } else {
            RuleSet::VERSION_1.get(first as usize).copied()
        };
        Ok(Fields {
            set: set.ok_or_else(unknown)?,
            dice: from.next_element()?.ok_or_else(unknown)?,
            any_face: from.next_element()?.ok_or_else(unknown)?,
            hands: from.next_element()?.ok_or_else(unknown)?,
            tags: if is_tagged {
                from.next_element()?.ok_or_else(unknown)?
            } else {
                Tags::default()
            },
        })
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        TaggedRules::from(*self).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (rules, rest) = TaggedRules::deserialize(from)?.split().map_err(de::Error::custom)?;
        match rest.iter().next() {
            Some((name, _)) => Err(de::Error::custom(format_args!(
                "the house rule {name:?} is from a newer liars-dice"
            ))),
            None => Ok(rules),
        }
    }
}
