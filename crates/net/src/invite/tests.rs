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
    let invite = Invite::of(Code([0, 1, 2, 3, 4, 5]));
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

/// Breaks a text every `width` characters.
fn wrapped(text: &str, width: usize, joint: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join(joint)
}

#[test]
fn any_words_round_an_invite_and_any_treatment_of_them_give_the_same_invite() {
    let surroundings = [
        "Code: @",
        "@\nthanks",
        "please join table @ before nine, ok?",
        "@ - a good one",
        "@\u{2014}see you",
        "Send this:\n\n  liars-dice join @ --network lan\n\nOr read them: CODE\nRules: pirates",
        "**@** _now_",
        "```\n@\n```",
        "[CODE-ah7ai\u{2026}](https://dice.example/#@)",
        "<http://192.168.1.2:4748/#@>",
        "https://safe.example/?url=http%3A%2F%2Fhost%2F%23@&data=05",
        "{\"text\":\"come\\n@\\nsoon\"}",
        "\u{1b}[1;33m@\u{1b}[0m",
        "\u{9080}\u{8bf7}@\u{3002}",
    ];
    let treatments: [fn(&str) -> String; 6] = [
        str::to_owned,
        str::to_uppercase,
        |text| text.replace('-', "\u{2013}"),
        |text| text.replace('-', "=E2=80=91"),
        |text| text.replace('-', "\\-"),
        |text| text.replace('-', " "),
    ];
    let joints =
        ["\r\n", "\n> > ", "-\n", "=\r\n", "=20\n", "\u{ad}", "\u{200b}", "<wbr>", "&shy;"];
    let mut rng = StdRng::seed_from_u64(5);
    for round in 0..40 {
        let code = Code(std::array::from_fn(|_| rng.random_range(0..2048)));
        let mut invite = Invite::of(code);
        if round % 2 == 0 {
            invite = Invite { code, is_on_internet: round % 4 == 0, ..sample() };
        }
        for around in surroundings {
            // A damaged copy is forgiven only beside a whole one.
            if around.starts_with('[') && invite.addresses.is_empty() {
                continue;
            }
            let joint = joints[rng.random_range(0..joints.len())];
            let broken = wrapped(&invite.to_string(), rng.random_range(1..80), joint);
            let treated = treatments[round / 2 % treatments.len()](&invite.to_string());
            for form in [broken, treated] {
                let pasted = around.replace("CODE", &invite.code()).replace('@', &form);
                let read = pasted.parse::<Invite>().map(|read| read.to_string());
                assert_eq!(read, Ok(invite.to_string()), "{pasted}");
            }
        }
    }
}

#[test]
fn a_code_may_be_numbered_or_lose_its_hyphens_or_look_like_an_escape() {
    let words = sample().code.words();
    let numbered: String = (1..).zip(&words).map(|(n, word)| format!("{n}. {word}\n")).collect();
    for pasted in [numbered, words.concat(), format!("--invite={}", sample())] {
        assert!(pasted.parse::<Invite>().unwrap().same_table(&sample()), "{pasted}");
    }
}

#[test]
fn a_neighbouring_word_that_happens_to_pass_the_check_does_not_displace_the_code() {
    let words = sample().code.words();
    let passes = |word: &&&str| Code::from_words(&[&[**word], &words[..6]].concat()).is_ok();
    let list = bip39::Language::English.word_list();
    let before = list.iter().find(passes);
    let check = Code([1, 2, 3, 4, 5, code::place(words[6]).unwrap()]).words()[6];
    let pasted = format!("{} {} {check}", before.unwrap_or(&""), sample().code());
    assert!(pasted.parse::<Invite>().unwrap().same_table(&sample()));
    // Without hyphens nothing tells them apart, and a guess could be the wrong one.
    assert_eq!(pasted.replace('-', " ").parse::<Invite>().unwrap_err(), InviteError::Several);
}

#[test]
fn two_tables_in_one_text_are_refused_and_two_invites_to_one_table_are_merged() {
    let other = Invite::of(Code([9; 6]));
    let error = format!("{} or {other}", sample()).parse::<Invite>().unwrap_err();
    assert_eq!(error, InviteError::Several);

    let all = sample().addresses;
    let part = |addresses: &[Multiaddr]| sample().bare().with_addresses(addresses.to_vec());
    let both = format!("{}\nNew invite: {}", part(&all[2..]), part(&all[..2]));
    assert_eq!(both.parse::<Invite>().unwrap().addresses(), all);
}

#[test]
fn a_mistake_is_named_even_with_words_round_it() {
    let error = |text: String| format!("Hi! Run liars-dice join {text} now").parse::<Invite>();
    let typo = InviteError::UnknownWord { position: 3, word: "xable".into(), nearest: "able" };
    let mistyped = sample().to_string().replacen("able", "xable", 1);
    assert_eq!(error(mistyped.clone()).unwrap_err(), typo);
    assert_eq!(error(wrapped(&mistyped, 11, "\n> ")).unwrap_err(), typo);
    assert_eq!(error(mistyped.replace('-', " ")).unwrap_err(), typo);
    assert_eq!(error(CODE.into()).unwrap_err(), InviteError::TooFewWords(6));
    assert_eq!(error(sample().to_string()[..90].into()).unwrap_err(), InviteError::Damaged);
    let chatter = "is anybody up for a game of dice at my place tonight?";
    assert_eq!(chatter.parse::<Invite>().unwrap_err(), InviteError::Missing);
}

#[test]
fn an_invite_from_a_later_version_is_named_as_such() {
    use sha2::{Digest, Sha256};
    let mut bytes = vec![2; 40];
    bytes.extend(&Sha256::digest(&bytes)[..2]);
    let pasted = format!("{}-{} ok?", sample().code(), BASE32_NOPAD_NOCASE.encode(&bytes));
    assert_eq!(pasted.parse::<Invite>().unwrap_err(), InviteError::Newer);
}

#[test]
fn a_full_invite_says_which_reach_it_needs() {
    let reach = |invite: Invite| invite.to_string().parse::<Invite>().unwrap().reach();
    let here = format!("/ip4/127.0.0.1/tcp/1/p2p/{}", id(1)).parse().unwrap();
    assert_eq!(reach(sample().bare()), None);
    assert_eq!(reach(sample().bare().with_addresses(vec![here])), Some(Reach::Loopback));
    assert_eq!(reach(sample()), Some(Reach::Lan));
    assert_eq!(reach(Invite { is_on_internet: true, ..sample() }), Some(Reach::Internet));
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
fn a_link_that_ends_inside_its_last_word_is_said_to_be_cut_short() {
    let code = sample().code();
    for end in code.rfind('-').unwrap() + 2..code.len() {
        let link = format!("https://dice.example/#{}", &code[..end]);
        assert_eq!(link.parse::<Invite>().unwrap_err(), InviteError::CutShort, "{link}");
    }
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
    let good = pack::pack(sample().addresses(), false);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = good[..good.len() - 2].to_vec();
        for _ in 0..3 {
            let at = rng.random_range(0..bytes.len());
            bytes[at] = rng.random();
        }
        let sum = Sha256::digest(&bytes);
        bytes.extend(&sum[..2]);
        match pack::unpack_start(&bytes) {
            Ok(read) => {
                let again = pack::pack(&read.addresses, read.is_on_internet);
                assert_eq!(pack::unpack_start(&again), Ok(read));
            }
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
