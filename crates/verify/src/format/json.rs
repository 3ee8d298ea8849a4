//! JSON that can be read in only one way.
//!
//! A derived parser takes a list for an object and `null` for a missing field, and a general one
//! keeps the last of two equal keys. Each would let a log show `jq` something that was never signed.

use std::{borrow::Cow, fmt};

use liars_dice_protocol::Text;
use liars_dice_rules::Tags;
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor, value::StrDeserializer},
};

use crate::{limits::MAX_DEPTH, verdict::Fault};

pub(crate) enum JsonValue<'a> {
    Null,
    Flag(bool),
    Number(u64),
    Text(Cow<'a, str>),
    List(Vec<JsonValue<'a>>),
    Object(JsonObject<'a>),
    /// A negative or fractional number, which no field takes.
    Other,
}

/// The fields of an object that have not been taken yet.
pub(crate) struct JsonObject<'a>(Vec<(Cow<'a, str>, JsonValue<'a>)>);

impl<'a> JsonObject<'a> {
    pub fn parse(line: &'a [u8]) -> Result<Self, Fault> {
        let text = str::from_utf8(line).map_err(|_| Fault::NotText)?;
        let mut json = serde_json::Deserializer::from_str(text);
        match AtDepth(0).deserialize(&mut json).and_then(|value| json.end().map(|()| value)) {
            Ok(JsonValue::Object(object)) => Ok(object),
            Ok(_) => Err(Fault::NotJson(1)),
            // The visitor takes every kind of value, so only its limit gives this kind of error.
            Err(error) if error.is_data() => Err(Fault::TooDeep),
            Err(error) => Err(Fault::NotJson(error.column())),
        }
    }

    /// Takes a field, which `read` must accept as being `what`.
    pub fn take<T>(
        &mut self,
        key: &'static str,
        what: &'static str,
        read: impl FnOnce(JsonValue<'a>) -> Option<T>,
    ) -> Result<T, Fault> {
        let at = self.0.iter().position(|(name, _)| name == key).ok_or(Fault::Missing(key))?;
        let (_, value) = self.0.swap_remove(at);
        if self.0.iter().any(|(name, _)| name == key) {
            return Err(Fault::Repeated(key));
        }
        read(value).ok_or(Fault::Value { key, what })
    }

    pub fn number<T: TryFrom<u64>>(&mut self, key: &'static str) -> Result<T, Fault> {
        self.take(key, "a whole number in range", JsonValue::number)
    }

    pub fn flag(&mut self, key: &'static str) -> Result<bool, Fault> {
        self.take(key, "true or false", |value| match value {
            JsonValue::Flag(flag) => Some(flag),
            _ => None,
        })
    }

    pub fn hex<T: for<'de> Deserialize<'de>>(&mut self, key: &'static str) -> Result<T, Fault> {
        self.take(key, "hex of the right length", JsonValue::string)
    }

    /// Takes a string that `read` knows.
    pub fn word<T>(
        &mut self,
        key: &'static str,
        what: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        self.take(key, what, |value| read(&value.text()?))
    }

    /// Refuses whatever was not taken.
    pub fn finish(self) -> Result<(), Fault> {
        let shown = |name: &str| Text::harmless(name).chars().take(40).collect();
        self.0.first().map_or(Ok(()), |(name, _)| Err(Fault::Unknown(shown(name))))
    }
}

impl<'a> JsonValue<'a> {
    pub fn number<T: TryFrom<u64>>(self) -> Option<T> {
        let Self::Number(number) = self else { return None };
        number.try_into().ok()
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let Self::Text(text) = self else { return None };
        Some(text)
    }

    /// A value of a type that is written as a string.
    pub fn string<T: for<'de> Deserialize<'de>>(self) -> Option<T> {
        T::deserialize(StrDeserializer::<de::value::Error>::new(&self.text()?)).ok()
    }

    pub fn string_or_null<T: for<'de> Deserialize<'de>>(self) -> Option<Option<T>> {
        if matches!(self, Self::Null) { Some(None) } else { self.string().map(Some) }
    }

    pub fn object(self) -> Option<JsonObject<'a>> {
        let Self::Object(object) = self else { return None };
        Some(object)
    }

    /// An object whose values are all strings, and in which no key is repeated.
    pub fn tags(self) -> Option<Tags> {
        let (fields, mut tags) = (self.object()?.0, Tags::default());
        let count = fields.len();
        for (name, value) in fields {
            tags.put(&name, Some(value.text()?));
        }
        (tags.iter().count() == count).then_some(tags)
    }

    pub fn list<T>(self, read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        let Self::List(items) = self else { return None };
        items.into_iter().map(read).collect()
    }
}

/// Reads a value that stands inside this many others.
#[derive(Clone, Copy)]
struct AtDepth(usize);

impl AtDepth {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.0 < MAX_DEPTH { Ok(Self(self.0 + 1)) } else { Err(E::custom("too deep")) }
    }
}

impl<'a> DeserializeSeed<'a> for AtDepth {
    type Value = JsonValue<'a>;

    fn deserialize<D: Deserializer<'a>>(self, from: D) -> Result<JsonValue<'a>, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for AtDepth {
    type Value = JsonValue<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Flag(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Number(number))
    }

    fn visit_i64<E>(self, _: i64) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Other)
    }

    fn visit_f64<E>(self, _: f64) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Other)
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<JsonValue<'a>, E> {
        Ok(JsonValue::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<JsonValue<'a>, A::Error> {
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(JsonValue::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<JsonValue<'a>, A::Error> {
        let (inner, mut fields) = (self.deeper()?, Vec::with_capacity(8));
        while let Some((JsonValue::Text(key), value)) = map.next_entry_seed(inner, inner)? {
            fields.push((key, value));
        }
        Ok(JsonValue::Object(JsonObject(fields)))
    }
}
