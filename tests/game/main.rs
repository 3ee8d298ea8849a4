//! Games between real processes of the binary, on loopback.

#[cfg(unix)]
mod absence;
mod arena;
mod bad_input;
mod cheats;
#[cfg(unix)]
mod clubs;
#[cfg(unix)]
mod docs;
mod endings;
mod evening;
mod founding;
#[cfg(unix)]
mod frozen;
mod frozen_home;
mod home;
mod house_rules;
mod languages;
mod lobby;
mod own_bots;
mod page;
#[cfg(unix)]
mod paths;
mod plain;
mod referee;
mod relay;
mod resume;
#[path = "../support/rogue.rs"]
mod rogue;
mod rules;
mod settings;
mod stream;
#[path = "../support/mod.rs"]
mod support;
mod watch;
mod whole;
#[cfg(target_os = "linux")]
mod wine;
mod witness;
