use libp2p::{PeerId, identity::Keypair};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;

const CODE: &str = "abandon-ability-able-about-above-absent";

fn id(seed: u8) -> PeerId {
    Keypair::ed25519_from_bytes([seed; 32]).unwrap().public().to_peer_id()
}

fn sample() -> Invite {
    let (me, relay) = (id(1), id(2));
    let addresses = [
        format!("/ip4/192.168.1.2/tcp/40001/p2p/{me}"),
        format!("/ip4/192.168.1.2/udp/40002/quic-v1/p2p/{me}"),
        format!("/ip6/fd00::2/tcp/40003/p2p/{me}"),
        format!("/dns4/relay.invalid/tcp/4001/p2p/{relay}/p2p-circuit/p2p/{me}"),
    ];
    let invite = Invite { code: Code([0, 1, 2, 3, 4, 5]), addresses: Vec::new(), is_new: false };
    invite.with_addresses(addresses.iter().map(|text| text.parse().unwrap()).collect())
}

#[test]
fn a_full_invite_is_one_short_shell_safe_token() {
    let text = sample().to_string();
    assert!(text.starts_with(CODE));
    let spelled_out: usize = sample().addresses().iter().map(|a| a.to_string().len()).sum();
    assert!(text.len() < spelled_out, "{text}");
    assert!(text.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-'));
}

#[test]
fn both_forms_survive_a_chat() {
    let invite = sample();
    for (text, addresses) in [(invite.to_string(), invite.addresses()), (invite.code(), &[])] {
        let mut pasted = vec![
            text.to_uppercase(),
            text.replace('-', " "),
            text.replace('-', ", "),
            text.replace('-', "\u{2011}"),
            format!("\u{feff} \u{201c}{text}\u{201d}.\r\n"),
            format!("`{text}`"),
            format!("liars-dice join {text} --network internet"),
            format!("Run: liars-dice --network lan watch '{text}'"),
        ];
        let wrapped = |at| format!("{}\r\n {}", &text[..at], &text[at..]);
        pasted.extend((0..text.len()).map(wrapped));
        for pasted in pasted {
            let read: Invite = pasted.parse().unwrap_or_else(|error| panic!("{pasted}: {error}"));
            assert!(read.same_table(&invite), "{pasted}");
            assert_eq!(read.addresses(), addresses, "{pasted}");
        }
    }
}

#[test]
fn a_mistyped_word_is_named_with_the_one_that_was_meant() {
    // One edit also leads to "cable" and "table"; the check word settles it.
    let error = sample().code().replace("able", "xable").parse::<Invite>().unwrap_err();
    assert_eq!(
        error,
        InviteError::UnknownWord { position: 3, word: "xable".into(), nearest: "able" }
    );
}

#[test]
fn wrong_swapped_and_missing_words_are_refused() {
    let code = sample().code();
    let error = |text: String| text.parse::<Invite>().unwrap_err();
    assert_eq!(error(code.replace("able", "table")), InviteError::WrongWord);
    assert_eq!(error(code.replace("about-above", "above-about")), InviteError::WrongWord);
    assert_eq!(error(CODE.into()), InviteError::TooFewWords(6));
    assert_eq!(error(String::new()), InviteError::TooFewWords(0));
    assert_eq!(error("a ".repeat(MAX_TEXT)), InviteError::TooLong);
}

#[test]
fn an_invite_that_is_cut_short_is_refused() {
    let (text, words) = (sample().to_string(), sample().code().len());
    for length in words + 2..text.len() {
        assert_eq!(text[..length].parse::<Invite>().unwrap_err(), InviteError::Damaged);
    }
}

#[test]
fn junk_with_a_good_checksum_never_panics() {
    use sha2::{Digest, Sha256};
    let mut rng = StdRng::seed_from_u64(4);
    let good = pack::pack(sample().addresses());
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = good[..good.len() - 2].to_vec();
        for _ in 0..3 {
            let at = rng.random_range(0..bytes.len());
            bytes[at] = rng.random();
        }
        let sum = Sha256::digest(&bytes);
        bytes.extend(&sum[..2]);
        match pack::unpack(&bytes) {
            Ok(addresses) => assert_eq!(pack::unpack(&pack::pack(&addresses)), Ok(addresses)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}

#[test]
fn debug_output_hides_the_secret() {
    assert!(!format!("{:?}", sample()).contains("abandon"));
}

#[test]
fn every_random_word_varies_over_the_whole_list() {
    let codes: Vec<_> = (0..200).map(|_| Code::generate()).collect();
    for word in 0..WORDS - 1 {
        assert_eq!(codes.iter().fold(0, |bits, code| bits | code.0[word]), 2047);
    }
}

#[test]
fn a_proof_serves_one_pair_of_keys_in_one_direction() {
    let (a, b, c) = ([1; 32], [2; 32], [3; 32]);
    let secret = Secret::stretched(&sample());
    let proof = secret.proof(&a, &b);
    assert!(secret.accepts(&proof, &a, &b));
    assert!(!secret.accepts(&proof, &b, &a));
    assert!(!secret.accepts(&proof, &c, &b));
    assert!(!secret.accepts(&proof, &a, &c));
    assert!(!Secret::plain(&sample()).accepts(&proof, &a, &b));
    assert!(!Secret::stretched(&Invite::generate()).accepts(&proof, &a, &b));
}
