//! What the network is started with. A saved seat remembers it under these field names.

use liars_dice_net::{Config, Invite, Multiaddr, NostrRelay, Reach, Saved};
use liars_dice_protocol::{Identity, VERSION};
use serde::{Deserialize, Serialize};

use super::routine::ROUTINE;
use crate::{Network, Options, Update};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct NetworkSettings {
    #[serde(with = "as_text")]
    pub invite: Invite,
    pub reach: Reach,
    relays: Vec<Multiaddr>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    nostr: Vec<NostrRelay>,
    bootstrap: Vec<Multiaddr>,
    pub saved: Option<Saved>,
}

impl NetworkSettings {
    /// A full invite brings the reach of its table, unless the player has chosen one.
    pub fn new<S>(invite: Invite, options: &Options<S>) -> Self {
        // A relay in the settings, or an address to listen at, would be refused on loopback.
        let names_addresses =
            !(options.relays.is_empty() && options.nostr.is_empty() && options.listen.is_empty());
        let brought = invite.reach().filter(|&it| it != Reach::Loopback || !names_addresses);
        let reach = options.reach.or(brought).unwrap_or_default();
        Self::loopback(invite).overridden(options, reach)
    }

    pub fn loopback(invite: Invite) -> Self {
        Self {
            invite,
            reach: Reach::Loopback,
            relays: Vec::new(),
            nostr: Vec::new(),
            bootstrap: Vec::new(),
            saved: None,
        }
    }

    /// The same settings at this reach, with any relays or bootstrap nodes that `options` name instead.
    pub fn overridden<S>(self, options: &Options<S>, reach: Reach) -> Self {
        let or = |given: &Vec<Multiaddr>, kept| if given.is_empty() { kept } else { given.clone() };
        let (relays, bootstrap) =
            (or(&options.relays, self.relays), or(&options.bootstrap, self.bootstrap));
        let nostr = if options.nostr.is_empty() { self.nostr } else { options.nostr.clone() };
        Self { reach, relays, nostr, bootstrap, ..self }
    }

    /// Opens the table of a standing invite: by its code, and on its ports if they are free.
    pub fn reopen(&mut self, standing: &Invite) {
        self.invite = match standing.addresses() {
            [] => standing.clone(),
            _ => standing.code().parse().expect("a code is an invite"),
        };
        #[cfg(not(target_family = "wasm"))]
        self.saved.replace(Saved::ports_of(standing));
    }

    pub fn config(&self, identity: &Identity, listen: &[Multiaddr]) -> Config {
        Config {
            listen: listen.to_vec(),
            relays: self.relays.clone(),
            nostr: self.nostr.clone(),
            routine: ROUTINE,
            bootstrap: self.bootstrap.clone(),
            saved: self.saved.clone(),
            ..Config::new(identity.secret().into(), self.invite.clone(), self.reach, VERSION)
        }
    }

    /// The invite, with the command that a friend needs: the full invite names any relay itself.
    pub fn invitation(&self, net: Option<&impl Network>, resuming: bool) -> Update {
        let invite = net.map_or_else(|| self.invite.clone(), Network::invite);
        let mut command =
            format!("liars-dice {} {invite}", if resuming { "resume --invite" } else { "join" });
        // A flag that widened the friend's reach would overrule a limit in their own settings.
        let goes_without_saying = !resuming && invite.reach() == Some(Reach::Internet);
        if self.reach != Reach::default() && !goes_without_saying {
            command += &format!(" --network {}", self.reach);
        }
        command.extend(self.bootstrap.iter().map(|node| format!(" --bootstrap {node}")));
        Update::Invite {
            invite: invite.to_string(),
            code: invite.code(),
            command,
            url: net.and_then(Network::url),
        }
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Invite;

    pub fn serialize<S: Serializer>(invite: &Invite, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(invite)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Invite, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_invite_brings_its_reach_and_never_exceeds_a_chosen_one() {
        let at = |address: &str| Invite::generate().with_addresses(vec![address.parse().unwrap()]);
        let (near, home) = (at("/ip4/127.0.0.1/tcp/1"), at("/ip4/192.168.1.2/tcp/1"));
        for (invite, chosen, reach) in [
            (Invite::generate(), None, Reach::Lan),
            (near.clone(), None, Reach::Loopback),
            (home.clone(), None, Reach::Lan),
            (home, Some(Reach::Loopback), Reach::Loopback),
            (near.clone(), Some(Reach::Internet), Reach::Internet),
        ] {
            let mut options = Options::new(());
            options.reach = chosen;
            assert_eq!(NetworkSettings::new(invite, &options).reach, reach);
        }

        let mut options = Options::new(());
        options.relays.push("/ip4/192.168.1.3/tcp/1".parse().unwrap());
        assert_eq!(NetworkSettings::new(near, &options).reach, Reach::Lan);
    }
}
