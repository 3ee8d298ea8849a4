//! `liars-dice doctor`

use std::io::{self, Write};

use liars_dice_net::{Diagnosis, Nat, Probe, Reachability, diagnose};

use crate::{Reach, exit::Exit, flags::Common};

/// Say what this network allows, and what to try
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice doctor
  liars-dice doctor --relay ADDRESS
  liars-dice doctor --network internet")]
pub(crate) struct Args {}

pub(crate) async fn run(_: Args, common: &Common) -> anyhow::Result<Exit> {
    let options = common.options()?;
    let reach = options.reach.unwrap_or_default();
    let found = diagnose(reach, &options.listen, &options.relays, &options.bootstrap).await?;

    let mut report = DoctorReport::default();
    report.interfaces(&found, reach);
    report.multicast(&found, reach);
    report.relays(&found, reach);
    report.internet(&found, reach);
    report.nat(&found);
    report.firewall(reach);

    let mut out = io::stdout().lock();
    for (subject, finding) in report.findings {
        writeln!(out, "{subject:<12}{finding}")?;
    }
    writeln!(out, "\nWhat to try:")?;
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
        self.found("Interfaces", if all.is_empty() { "none".into() } else { all.join(", ") });
        if reach == Reach::Loopback {
            self.advice.push("Only this machine can join. To let others in, use --network lan.");
        } else if found.interfaces.iter().all(|ip| ip.is_loopback()) {
            self.advice.push("Only this machine can join. Connect it to a network.");
        }
    }

    fn multicast(&mut self, found: &Diagnosis, reach: Reach) {
        let (finding, advice) = match (found.multicast_works, found.peers_nearby) {
            _ if reach == Reach::Loopback => {
                return self.found("Multicast", "not tried on loopback");
            }
            (false, _) => (
                "blocked: this machine cannot hear its own query".into(),
                "On this network, send the full invite, or allow UDP port 5353 in the firewall.",
            ),
            (true, 0) => (
                "works on this machine; nobody else answered".into(),
                "On this network, try the short code. Some Wi-Fi drops multicast: then send the full invite.",
            ),
            (true, peers) => (
                format!("works; libp2p programs that answered: {peers}"),
                "On this network, try the short code.",
            ),
        };
        self.found("Multicast", finding);
        self.advice.push(advice);
    }

    fn relays(&mut self, found: &Diagnosis, reach: Reach) {
        for probe in &found.relays {
            self.found("Relay", format!("{}\n{:12}{}", probe.address, "", relay_verdict(probe)));
        }
        if found.relays.iter().any(|probe| probe.carried && probe.rtt.is_some()) {
            self.advice.push(
                "For a friend elsewhere, open the table with this --relay and send the invite.",
            );
        } else if found.relays.iter().any(|probe| probe.rtt.is_some()) {
            self.advice.push("The relay answers but will not carry a game. Wait, or use another.");
        } else if !found.relays.is_empty() {
            self.advice
                .push("Check that the relay is running, and that its TCP and UDP ports are open.");
        } else {
            self.found("Relay", "none given");
            if reach != Reach::Internet {
                self.advice.push(
                    "For a friend elsewhere, try `liars-dice doctor --network internet`, or run `liars-dice relay` on a public machine.",
                );
            }
        }
    }

    fn internet(&mut self, found: &Diagnosis, reach: Reach) {
        if reach != Reach::Internet {
            return self.found("Internet", "not tried without --network internet");
        }
        let answered = found.bootstrap.iter().filter(|probe| probe.seen_as.is_some()).count();
        self.found(
            "DHT",
            format!("{answered} of {} bootstrap nodes answered", found.bootstrap.len()),
        );
        self.found(
            "UPnP",
            if found.upnp_works { "the router opened a port" } else { "no router opened a port" },
        );
        let (finding, advice) = match (found.trial, found.public_relay_works) {
            _ if answered == 0 => {
                return self.advice.push(
                    "The DHT is out of reach. Check that this machine is online, or try another network.",
                );
            }
            (Some(Reachability::ByCode), true) => (
                "listed in the DHT, and reached through a public relay",
                "For a friend elsewhere, open the table with --network internet. Their own network has not been tried.",
            ),
            (Some(Reachability::ByCode), false) => (
                "listed in the DHT, but not reached through a public relay",
                "A friend elsewhere may not get in by the DHT alone. If not, let them open the table.",
            ),
            (Some(Reachability::ByInvite | Reachability::ThroughRelay), _) => (
                "has a public address or a relay, but the DHT did not list it",
                "For a friend elsewhere, send the full invite: the code may not be found.",
            ),
            _ => (
                "no public relay gave it a reservation",
                "A friend elsewhere cannot get in now. Let them open the table, or run `liars-dice relay` on a public machine.",
            ),
        };
        self.found("Trial table", finding);
        self.advice.push(advice);
    }

    fn firewall(&mut self, reach: Reach) {
        if reach != Reach::Loopback {
            self.found("Firewall", "not tried: only another machine can test it");
            self.advice
                .push("If the system asks whether liars-dice may accept connections, allow it.");
        }
    }

    fn nat(&mut self, found: &Diagnosis) {
        let finding = match found.nat {
            Nat::Unknown => "unknown: it takes a relay or the DHT to see this machine from outside",
            Nat::Absent => "none between here and those who answered",
            Nat::Cone => "cone: hole punching can work, if the other side allows it too",
            Nat::Symmetric => "symmetric: hole punching is unlikely to work",
            Nat::ChangesPorts => "changes ports, so perhaps symmetric; a second relay would tell",
        };
        self.found("NAT", finding);
        if matches!(found.nat, Nat::Symmetric | Nat::ChangesPorts) {
            self.advice
                .push("Expect to play through a relay: keep it running until the game is over.");
        }
    }
}

fn relay_verdict(probe: &Probe) -> String {
    let Some(rtt) = probe.rtt else { return "does not answer".into() };
    let offer = match (probe.carried, probe.is_meeting_point) {
        (true, true) => "relays, and finds a table by its code",
        (true, false) => "relays, but needs the full invite",
        (false, _) if probe.reserved => "gives a reservation, but carried no connection",
        (false, _) => "gives no reservation",
    };
    format!("answers in {} ms; {offer}", rtt.as_millis())
}
