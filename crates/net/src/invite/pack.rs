//! The addresses of a full invite, as few bytes.
//!
//! A version byte, the addresses, and two bytes of SHA-256. Addresses repeat their hosts, ports
//! and long ids, so each part is spelled out once and afterwards named by its number.
//!
//! An empty address at the end says that the table is on the internet.

use libp2p::{Multiaddr, multiaddr::Protocol};
use sha2::{Digest, Sha256};

use super::InviteError;

const VERSION: u8 = 1;
/// A part in its binary form follows. Any lower byte is the number of an earlier part.
const NEW_PART: u8 = 254;
const END_OF_ADDRESS: u8 = 255;

/// What a full invite adds to the code.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Directions {
    pub addresses: Vec<Multiaddr>,
    pub is_on_internet: bool,
}

fn checksum(bytes: &[u8]) -> [u8; 2] {
    let hash = Sha256::digest(bytes);
    [hash[0], hash[1]]
}

pub(super) fn pack(addresses: &[Multiaddr], is_on_internet: bool) -> Vec<u8> {
    let mut bytes = vec![VERSION];
    let mut seen = Vec::new();
    for address in addresses {
        for part in address {
            if let Some((number, _)) = (0..NEW_PART).zip(&seen).find(|(_, old)| **old == part) {
                bytes.push(number);
            } else {
                bytes.push(NEW_PART);
                bytes.extend(Multiaddr::from(part.clone()).to_vec());
                seen.push(part);
            }
        }
        bytes.push(END_OF_ADDRESS);
    }
    bytes.extend(is_on_internet.then_some(END_OF_ADDRESS));
    bytes.extend(checksum(&bytes));
    bytes
}

/// Reads the directions that `bytes` starts with. The rest is whatever followed the invite.
pub(super) fn unpack_start(bytes: &[u8]) -> Result<Directions, InviteError> {
    let is_ours = bytes.first() == Some(&VERSION);
    let mut hash = Sha256::new();
    let mut verdict = Err(InviteError::Damaged);
    for (at, window) in bytes.windows(3).enumerate() {
        hash.update(&window[..1]);
        let may_end = !is_ours || window[0] == END_OF_ADDRESS;
        if !may_end || hash.clone().finalize()[..2] != window[1..] {
            continue;
        }
        if !is_ours {
            // A wrong first letter also changes the version, but then no checksum holds.
            return Err(InviteError::Newer);
        }
        if let Some(mut addresses) = addresses(&bytes[1..=at]) {
            let is_on_internet = addresses.last().is_some_and(Multiaddr::is_empty);
            addresses.retain(|address| !address.is_empty());
            verdict = Ok(Directions { addresses, is_on_internet });
        }
    }
    verdict
}

fn addresses(mut bytes: &[u8]) -> Option<Vec<Multiaddr>> {
    let mut addresses = Vec::new();
    let mut address = Multiaddr::empty();
    let mut seen: Vec<Protocol> = Vec::new();
    while let Some(&tag) = bytes.split_off_first() {
        match tag {
            END_OF_ADDRESS => addresses.push(std::mem::replace(&mut address, Multiaddr::empty())),
            NEW_PART => {
                let (part, rest) = Protocol::from_bytes(bytes).ok()?;
                bytes = rest;
                address.push(part.clone());
                seen.push(part);
            }
            number => address.push(seen.get(usize::from(number))?.clone()),
        }
    }
    address.is_empty().then_some(addresses)
}
