//! Public items of the first release that one crate takes from another. cargo-semver-checks cannot
//! follow such a re-export, so this file uses each of them as a program of that time could.

use std::{
    any::TypeId,
    fmt::Debug,
    panic::{RefUnwindSafe, UnwindSafe},
    time::Duration,
};

use liars_dice::{Intent, Level, Terms, Text};
use liars_dice_tui::{Action, Known, Link, Setup, reveal_length};

/// Compiles only for a type that has kept the traits it had, and compares a value with its clone.
fn keeps_its_traits<T>(value: T)
where
    T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static,
{
    assert_eq!(value.clone(), value);
}

#[test]
fn the_full_screens_types_keep_their_variants_fields_and_traits() {
    let (name, terms) = (Text::name("Ann").unwrap(), Terms::new(Default::default()));
    keeps_its_traits([
        Action::Send(Intent::Leave),
        Action::AddBot(Level::Bosun),
        Action::Copy(String::new()),
        Action::Bell,
        Action::Skipped,
        Action::Close,
        Action::Interrupt,
    ]);
    keeps_its_traits([Known::Friend(name.clone()), Known::NewKey]);
    let link = Link::Direct(Some(Duration::ZERO));
    keeps_its_traits([link, link, Link::Relayed(Some(Duration::ZERO)), Link::Lost]);

    let length: fn(&Terms, usize) -> Duration = reveal_length;
    assert!(length(&terms, 8) <= terms.reveal_time());

    let new: fn(Text, Terms) -> Setup = Setup::new;
    keeps_its_traits(new(name.clone(), terms.clone()));
    let Setup { name: named, terms: agreed, bots, level, listed, internet, .. } =
        new(name.clone(), terms.clone());
    assert_eq!((named, agreed), (name, terms));
    assert_eq!((bots, level, listed, internet), (2_usize, Level::Bosun, false, false));
}

/// The tool checks each of these in the crate that defines it.
#[test]
fn each_re_export_is_still_the_type_that_it_was() {
    macro_rules! same {
        ($($exported:ty = $defined:ty,)*) => {
            $(assert_eq!(TypeId::of::<$exported>(), TypeId::of::<$defined>());)*
        };
    }
    same! {
        liars_dice::Acquaintance = liars_dice_store::Acquaintance,
        liars_dice::Event = liars_dice_protocol::Event,
        liars_dice::Home = liars_dice_store::Home,
        liars_dice::Intent = liars_dice_protocol::Intent,
        liars_dice::Invite = liars_dice_net::Invite,
        liars_dice::Key = liars_dice_protocol::Key,
        liars_dice::Level = liars_dice_bots::Level,
        liars_dice::Multiaddr = liars_dice_net::Multiaddr,
        liars_dice::Reach = liars_dice_net::Reach,
        liars_dice::Route = liars_dice_net::Route,
        liars_dice::Terms = liars_dice_protocol::Terms,
        liars_dice::Text = liars_dice_protocol::Text,
        liars_dice::rules::Rules = liars_dice_rules::Rules,
    }
}
