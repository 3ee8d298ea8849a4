//! Some devices on one network, run in turn on one thread.

use std::time::Duration;

use liars_dice_client::Role;
use liars_dice_net::Invite;
use liars_dice_protocol::{Terms, Time};
use rand::{SeedableRng, rngs::StdRng};

use crate::{device::Device, network::Wires};

pub struct World {
    pub devices: Vec<Device>,
    pub wires: Wires,
    pub rng: StdRng,
}

impl World {
    pub fn new(seed: u64, names: &[&str]) -> Self {
        let (wires, rng) = (Wires::new(seed), StdRng::seed_from_u64(!seed));
        let mut world = Self { devices: Vec::new(), wires, rng };
        names.iter().for_each(|name| world.add(name));
        world
    }

    /// Devices that are set up as a tab is.
    pub fn of_phones(seed: u64, names: &[&str]) -> Self {
        let mut world = Self::new(seed, names);
        for device in &mut world.devices {
            device.options.notes_lobby = true;
            device.options.waits_for_table = true;
        }
        world
    }

    /// Opens the table's link, in place of whatever the device was showing.
    pub fn reload(&mut self, device: usize, invite: &Invite) {
        self.devices[device].kill();
        self.devices[device].start(Role::Return { invite: invite.clone() });
    }

    pub fn wait(&mut self, seconds: u64) {
        let until = self.now() + Duration::from_secs(seconds);
        self.run_until(|world| world.now() >= until);
    }

    pub fn add(&mut self, name: &str) {
        let rng = StdRng::from_rng(&mut self.rng);
        self.devices.push(Device::new(self.devices.len(), name, self.wires.clone(), rng));
    }

    pub fn now(&self) -> Time {
        self.wires.state().now
    }

    /// Runs each device that is awake, and moves the clock on.
    pub fn step(&mut self) {
        for (number, device) in self.devices.iter_mut().enumerate() {
            if !self.wires.state().asleep.contains(&number) {
                device.run();
            }
        }
        self.wires.state().advance();
    }

    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let limit = self.now() + Duration::from_secs(600);
        while !is_done(self) {
            assert!(self.now() < limit, "ten minutes passed");
            self.step();
        }
    }

    /// The first of these devices opens a table for them all, and the others join it.
    pub fn gather(&mut self, people: &[usize], terms: Terms) -> Invite {
        let seats = Some(people.len());
        self.devices[people[0]].start(Role::Open { terms, seats, bots: Vec::new(), listed: false });
        let invite = self.devices[people[0]].screen.invite.clone().unwrap();
        for &guest in &people[1..] {
            self.devices[guest].start(Role::Join { invite: invite.clone(), ask_first: true });
        }
        invite
    }

    /// Everyone at the table plays to the end, and goes home.
    #[track_caller]
    pub fn finish(&mut self) {
        let is_done = |device: &Device| !device.is_running() || device.screen.finish.is_some();
        self.run_until(|world| world.devices.iter().all(is_done));
        self.devices.iter_mut().for_each(Device::close);
        self.run_until(|world| !world.devices.iter().any(Device::is_running));
    }
}
