//! Why a table or a relay is not reached, and whether other tabs will be reached directly.

use liars_dice_language::t;
use liars_dice_net_status::{DirectPath, Trouble};

use super::{Words, anywhere, say};

/// Whether a direct path is likely, in a sentence.
pub fn describe_direct_path(path: DirectPath) -> &'static str {
    match path {
        DirectPath::Likely => t!("A direct path between browsers is likely."),
        DirectPath::SymmetricNat => {
            t!(
                "A direct path to another home is unlikely, because this network changes ports. The \
             relays will carry the game."
            )
        }
        DirectPath::NoStunServer => {
            t!(
                "A direct path to another home is unlikely, because no STUN server answers. The relays \
             will carry the game."
            )
        }
    }
}

pub(super) fn words(trouble: Trouble) -> Words {
    let elsewhere = t!("If your friend is on another network, both of you can add \
                                 --network internet, or share a --relay");
    let check = t!("Check that the table is still open, and that you are on its network");
    match trouble {
        Trouble::Unreachable => say(
            t!("nobody answers at the invite's addresses"),
            t!(
                "Check that the table is still open, and that your friend's firewall lets \
                     liars-dice in. {elsewhere}",
                elsewhere
            ),
            t!(
                "Check that the table is still open, and that you are on its network. A browser may \
             keep a page from elsewhere off your Wi-Fi, so open the link that the table shows"
            ),
        ),
        Trouble::NotFound => say(
            t!("no table with this code was found on this network"),
            t!("Check that it is still open, and ask for the full invite. {elsewhere}", elsewhere),
            check,
        ),
        Trouble::WrongSecret => anywhere(
            t!("the peer at the invite's address is at another table"),
            t!("Ask for a fresh invite"),
        ),
        Trouble::OlderTable => anywhere(
            t!("the table runs an earlier liars-dice, with another version of the protocol"),
            t!("Ask your friend to install the latest, and to open the table again"),
        ),
        Trouble::NewerTable => say(
            t!("the table runs a newer liars-dice, with another version of the protocol"),
            t!("You must install the latest"),
            t!("Open the link that your friend's table shows, or reload the page"),
        ),
        Trouble::OlderPeer => anywhere(
            t!("someone with this table's invite runs an earlier liars-dice, and cannot connect"),
            t!("Ask them to install the latest"),
        ),
        Trouble::NewerPeer => say(
            t!("someone with this table's invite runs a newer liars-dice, and cannot connect"),
            t!("To play with them, you must install the latest"),
            t!("To play with them, whoever serves this page must install the latest"),
        ),
        Trouble::Full => anywhere(
            t!("the table is full, spectators included"),
            t!("Try again when someone has left"),
        ),
        Trouble::RelayUnreachable => say(
            t!("the relay does not answer, or has no room"),
            t!("Check its address and that it is running; `liars-dice doctor --relay ADDRESS` \
                 tests it"),
            t!("Ask whoever runs it to check it"),
        ),
        Trouble::RelayFull => anywhere(
            t!("the relay answers, but has no room for another player"),
            t!("It will be asked again from time to time; another relay may be quicker"),
        ),
        Trouble::NotFoundAtRelay => anywhere(
            t!("the relay answers, but no table with this code was found there"),
            t!("Check that the table is still open and uses the same relay, or ask for the full \
                 invite"),
        ),
        Trouble::GoneFromRelay => anywhere(
            t!("the relay answers, but nobody answers through it at the invite's addresses"),
            t!("Check that the table is still open, and ask for a fresh invite"),
        ),
        Trouble::TableRelayDown => anywhere(
            t!("the table's relay does not answer"),
            t!("Ask whoever runs it to check it, or have your friend open the table with another \
                 relay"),
        ),
        Trouble::DhtUnreachable => anywhere(
            t!("no node of the public DHT answers, so the table could not be looked up"),
            t!("Check that this machine is online. If this network blocks the DHT, try another, \
                 such as a phone's hotspot"),
        ),
        Trouble::NotFoundInDht => anywhere(
            t!("the public DHT answers, but no table with this code was found in it"),
            t!(
                "Ask your friend whether their lobby says that friends elsewhere can join, and ask \
                 for the full invite"
            ),
        ),
        Trouble::GoneFromInternet => anywhere(
            t!("nobody answers at the invite's addresses, and the public DHT knows no others"),
            t!("Ask your friend whether the table is still open, and whether their lobby says \
                 that friends elsewhere can join"),
        ),
        Trouble::FoundButUnreachable => anywhere(
            t!("no connection could be made to the table's addresses"),
            t!("It may have closed. If it is still open, ask your friend to open a new one, or \
                 try from another network"),
        ),
        Trouble::NeedsLan => say(
            t!("the table is not on this machine's loopback, which is all that your network \
                 setting allows"),
            t!("Add --network lan"),
            check,
        ),
        Trouble::NeedsInternet => say(
            t!(
                "nobody answers at the invite's addresses, and your network setting does not allow \
                 looking for the table on the internet"
            ),
            t!("Add --network internet"),
            check,
        ),
        Trouble::NoRelayWitness => say(
            t!("the relay sends no witness"),
            t!("It was started without --witness, or has no room. A friend can take the place \
                 with `liars-dice witness INVITE`"),
            t!("A friend can take the place by the table's link"),
        ),
        Trouble::NoNostrRelay => say(
            t!("none of the table's Nostr relays answers"),
            t!("Check that this machine is online, or try another network. `liars-dice doctor \
                 --nostr URL` tests a relay"),
            t!("Check that you are online, or try another network, such as mobile data"),
        ),
        Trouble::NotFoundOnNostr => anywhere(
            t!("a Nostr relay answers, but nobody at the table answers through it"),
            t!("Ask your friend to check that the table is still open, with its page in front if \
                 it is on a phone, and to send the link again"),
        ),
        Trouble::NostrOutage => anywhere(
            t!("no Nostr relay is taking your messages, so you are cut off from the table"),
            t!("It will reconnect by itself. If that takes long, try another network"),
        ),
    }
}
