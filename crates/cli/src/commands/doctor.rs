//! `liars-dice doctor`

use std::io::{self, Write};

use liars_dice_language::t;
use liars_dice_net::{Diagnosis, Nat, NostrState, Probe, Reachability, diagnose, try_stun};
use liars_dice_view::describe_direct_path;

use crate::{
    Reach,
    exit::Exit,
    flags::{Common, StunFlags},
};

/// Say what this network allows, and what to try
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice doctor
  liars-dice doctor --relay ADDRESS
  liars-dice doctor --network internet")]
pub(crate) struct Args {
    #[command(flatten)]
    stun: StunFlags,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let options = common.options()?;
    let reach = options.reach.unwrap_or_default();
    let stun = match reach {
        Reach::Loopback => args.stun.stun,
        _ => args.stun.or_settings(common)?,
    };
    let (direct_path, found) = tokio::try_join!(
        try_stun(reach, &stun),
        diagnose(reach, &options.listen, &options.relays, &options.bootstrap, &options.nostr)
    )?;

    let mut report = DoctorReport::default();
    report.interfaces(&found, reach);
    report.multicast(&found, reach);
    report.relays(&found, reach);
    report.nostr(&found);
    report.found("STUN", direct_path.map_or(t!("none given"), describe_direct_path));
    report.internet(&found, reach);
    report.nat(&found);
    report.firewall(reach);

    let mut out = io::stdout().lock();
    for (subject, finding) in report.findings {
        writeln!(out, "{subject:<11} {finding}")?;
    }
    writeln!(out, "\n{}", t!("What to try:"))?;
    for advice in report.advice {
        writeln!(out, "- {advice}")?;
    }
    Ok(Exit::Done)
}

#[derive(Default)]
struct DoctorReport {
    findings: Vec<(&'static str, String)>,
    advice: Vec<&'static str>,
}

impl DoctorReport {
    fn found(&mut self, subject: &'static str, finding: impl Into<String>) {
        self.findings.push((subject, finding.into()));
    }

    fn interfaces(&mut self, found: &Diagnosis, reach: Reach) {
        let all: Vec<_> = found.interfaces.iter().map(ToString::to_string).collect();
        self.found(
            t!("Interfaces"),
            if all.is_empty() { t!("none").into() } else { all.join(", ") },
        );
        if reach == Reach::Loopback {
            self.advice
                .push(t!("Only this machine can join. To let others in, use --network lan."));
        } else if found.interfaces.iter().all(|ip| ip.is_loopback()) {
            self.advice.push(t!("Only this machine can join. Connect it to a network."));
        }
    }

    fn multicast(&mut self, found: &Diagnosis, reach: Reach) {
        let (finding, advice) = match (found.multicast_works, found.peers_nearby) {
            _ if reach == Reach::Loopback => {
                return self.found(t!("Multicast"), t!("not tried on loopback"));
            }
            (false, _) => (
                t!("blocked: this machine cannot hear its own query").into(),
                t!(
                    "On this network, send the full invite, or allow UDP port 5353 in the firewall."
                ),
            ),
            (true, 0) => (
                t!("works on this machine; nobody else answered").into(),
                t!("On this network, try the short code. Some Wi-Fi drops multicast: then send \
                     the full invite."),
            ),
            (true, peers) => (
                t!("works; libp2p programs that answered: {peers}", peers),
                t!("On this network, try the short code."),
            ),
        };
        self.found(t!("Multicast"), finding);
        self.advice.push(advice);
    }

    fn relays(&mut self, found: &Diagnosis, reach: Reach) {
        for probe in &found.relays {
            self.found(
                t!("Relay"),
                format!("{}\n{:12}{}", probe.address, "", relay_verdict(probe)),
            );
        }
        if found.relays.iter().any(|probe| probe.carried && probe.rtt.is_some()) {
            self.advice.push(t!(
                "For a friend elsewhere, open the table with this --relay and send the invite."
            ));
        } else if found.relays.iter().any(|probe| probe.rtt.is_some()) {
            self.advice
                .push(t!("The relay answers but will not carry a game. Wait, or use another."));
        } else if !found.relays.is_empty() {
            self.advice.push(t!(
                "Check that the relay is running, and that its TCP and UDP ports are open."
            ));
        } else {
            self.found(t!("Relay"), t!("none given"));
            if reach != Reach::Internet && found.nostr.is_empty() {
                self.advice.push(t!(
                    "For a friend elsewhere, try `liars-dice doctor --network internet`, or \
                         run `liars-dice relay` on a public machine."
                ));
            }
        }
    }

    fn nostr(&mut self, found: &Diagnosis) {
        for (relay, state) in &found.nostr {
            let verdict = match state {
                NostrState::Answers => t!("{relay} answers, and passes on our events", relay),
                NostrState::Refuses => {
                    t!("{relay} answers, but refuses or drops our events", relay)
                }
                NostrState::Trying | NostrState::Unreachable => {
                    t!("{relay} does not answer", relay)
                }
            };
            self.found("Nostr", verdict);
        }
        if has_nostr(found) {
            self.advice.push(t!(
                "A friend elsewhere can join through Nostr. Open the table with the same \
                     flags, and send the full invite."
            ));
        } else if !found.nostr.is_empty() {
            self.advice.push(t!(
                "No Nostr relay will carry a game. Check that this machine is online and \
                     that its clock is right, or name other relays with --nostr."
            ));
        }
    }

    fn internet(&mut self, found: &Diagnosis, reach: Reach) {
        if reach != Reach::Internet {
            return self.found(t!("Internet"), t!("not tried without --network internet"));
        }
        let answered = found.bootstrap.iter().filter(|probe| probe.seen_as.is_some()).count();
        self.found(
            "DHT",
            t!(
                "{answered} of {total} bootstrap nodes answered",
                answered,
                total = found.bootstrap.len()
            ),
        );
        self.found(
            "UPnP",
            if found.upnp_works {
                t!("the router opened a port")
            } else {
                t!("no router opened a port")
            },
        );
        let (finding, advice) = match (found.trial, found.public_relay_works) {
            _ if answered == 0 && has_nostr(found) => return,
            _ if answered == 0 => {
                return self.advice.push(t!(
                    "The DHT is out of reach. Check that this machine is online, or try \
                         another network."
                ));
            }
            (Some(Reachability::ByCode), true) => (
                t!("listed in the DHT, and reached through a public relay"),
                t!("For a friend elsewhere, open the table with --network internet. Their own \
                     network has not been tried."),
            ),
            (Some(Reachability::ByCode), false) => (
                t!("listed in the DHT, but not reached through a public relay"),
                t!("A friend elsewhere may not get in by the DHT alone. If not, let them open \
                     the table."),
            ),
            (Some(Reachability::ByInvite | Reachability::ThroughRelay), _) => (
                t!("has a public address or a relay, but the DHT did not list it"),
                t!("For a friend elsewhere, send the full invite: the code may not be found."),
            ),
            _ => (
                t!("no public relay gave it a reservation"),
                t!("A friend elsewhere cannot get in now. Let them open the table, or run \
                     `liars-dice relay` on a public machine."),
            ),
        };
        self.found(t!("Trial table"), finding);
        self.advice.extend(Some(advice).filter(|_| !has_nostr(found)));
    }

    fn firewall(&mut self, reach: Reach) {
        if reach != Reach::Loopback {
            self.found(t!("Firewall"), t!("not tried: only another machine can test it"));
            self.advice.push(t!(
                "If the system asks whether liars-dice may accept connections, allow it."
            ));
        }
    }

    fn nat(&mut self, found: &Diagnosis) {
        let finding = match found.nat {
            Nat::Unknown => {
                t!("unknown: it takes a relay or the DHT to see this machine from outside")
            }
            Nat::Absent => t!("none between here and those who answered"),
            Nat::Cone => t!("cone: hole punching can work, if the other side allows it too"),
            Nat::Symmetric => t!("symmetric: hole punching is unlikely to work"),
            Nat::ChangesPorts => {
                t!("changes ports, so perhaps symmetric; a second relay would tell")
            }
        };
        self.found("NAT", finding);
        if matches!(found.nat, Nat::Symmetric | Nat::ChangesPorts) {
            self.advice.push(t!(
                "Expect to play through a relay: keep it running until the game is over."
            ));
        }
    }
}

fn has_nostr(found: &Diagnosis) -> bool {
    found.nostr.iter().any(|(_, state)| *state == NostrState::Answers)
}

fn relay_verdict(probe: &Probe) -> String {
    let Some(rtt) = probe.rtt else { return t!("does not answer").into() };
    let offer = match (probe.carried, probe.is_meeting_point) {
        (true, true) => t!("relays, and finds a table by its code"),
        (true, false) => t!("relays, but needs the full invite"),
        (false, _) if probe.reserved => t!("gives a reservation, but carried no connection"),
        (false, _) => t!("gives no reservation"),
    };
    t!("answers in {ms} ms; {offer}", ms = rtt.as_millis(), offer)
}
