//! The addresses of a full invite, as few bytes.
//!
//! A version byte, the addresses, and two bytes of SHA-256. Addresses repeat their hosts, ports
//! and long ids, so each part is spelled out once and afterwards named by its number.

use libp2p::{Multiaddr, multiaddr::Protocol};
use sha2::{Digest, Sha256};

use super::InviteError;

const VERSION: u8 = 1;
/// A part in its binary form follows. Any lower byte is the number of an earlier part.
const NEW_PART: u8 = 254;
const END_OF_ADDRESS: u8 = 255;

fn checksum(bytes: &[u8]) -> [u8; 2] {
    let hash = Sha256::digest(bytes);
    [hash[0], hash[1]]
}

pub(super) fn pack(addresses: &[Multiaddr]) -> Vec<u8> {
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
    bytes.extend(checksum(&bytes));
    bytes
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<Multiaddr>, InviteError> {
    match bytes.split_last_chunk() {
        Some((body, sum)) if checksum(body) == *sum => match body {
            [VERSION, parts @ ..] => addresses(parts).ok_or(InviteError::Damaged),
            _ => Err(InviteError::Newer),
        },
        _ => Err(InviteError::Damaged),
    }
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
