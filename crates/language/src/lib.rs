//! Puts the game's messages into the player's language.
//!
//! A message is written in English where it is used, and is looked up in the [`Catalogue`] that the
//! process has [chosen](choose). With none, or with no translation, it stays as it is.
//!
//! ```
//! use liars_dice_language::{t, tn, tp};
//!
//! let name = "{bid}";
//! assert_eq!(t!("Sit down"), "Sit down");
//! assert_eq!(t!("action" | "bid"), "bid");
//! assert_eq!(t!("{name} bids {bid}", name, bid = 1 + 2), "{bid} bids 3");
//! assert_eq!(tn!(2, "{name} has a die", "{name} has {n} dice", name), "{bid} has 2 dice");
//! assert_eq!(tp!(None, "You win", "{name} wins"), "You win");
//! ```

mod catalogue;
mod language;
mod message;
mod pseudo;
mod typed;

pub use self::{
    catalogue::{Catalogue, choose, chosen},
    language::Language,
    message::{fill, fill_person, fill_plural, text},
    pseudo::columns,
    typed::{fold, typed_place, unaccented},
};

/// Marks a message in a constant, for [`text`] to translate when it is shown. A context before `|`
/// tells a translator which sense is meant, and one that ends in "N columns" limits the width.
#[macro_export]
macro_rules! msg {
    ($english:literal $(| $in_context:literal)?) => {
        concat!($english $(, "\u{4}", $in_context)?)
    };
}

/// A message in the player's language: a `&'static str`, or a `String` if it has placeholders.
#[macro_export]
macro_rules! t {
    ($english:literal $(| $in_context:literal)? $(,)?) => {{
        $crate::check!(concat!($english $(, $in_context)?););
        $crate::text(concat!($english $(, "\u{4}", $in_context)?))
    }};
    ($english:literal $(| $in_context:literal)? $(, $name:ident $(= $value:expr)?)+ $(,)?) => {{
        $crate::check!(concat!($english $(, $in_context)?); $($name)+);
        $crate::fill(
            concat!($english $(, "\u{4}", $in_context)?),
            concat!($(stringify!($name), " "),+),
            &[$(&$crate::value!($name $($value)?)),+],
        )
    }};
}

/// The singular or the plural of a message, by a count that either may show as `{n}`.
#[macro_export]
macro_rules! tn {
    ($count:expr, $one:literal, $many:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        $crate::check!(concat!($one, $many, "{n}"); n $($name)*);
        $crate::fill_plural(
            $count as usize,
            &[$one, $many, concat!("n ", $(stringify!($name), " "),*)],
            &[$(&$crate::value!($name $($value)?)),*],
        )
    }};
}

/// One message to the reader, if `$who` is `None`, and another about the player called `{name}`.
#[macro_export]
macro_rules! tp {
    ($who:expr, $you:literal, $other:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        $crate::check!(concat!($you); $($name)*);
        $crate::check!(concat!($other); name $($name)*);
        $crate::fill_person(
            $who,
            &[$you, $other, concat!("name ", $(stringify!($name), " "),*)],
            &[$(&$crate::value!($name $($value)?)),*],
        )
    }};
}

/// Fails to compile unless the placeholders are exactly these names.
#[doc(hidden)]
#[macro_export]
macro_rules! check {
    ($english:expr; $($name:ident)*) => {
        if false {
            let _ = format_args!($english $(, $name = "")*);
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! value {
    ($name:ident) => {
        $name
    };
    ($name:ident $value:expr) => {
        $value
    };
}
