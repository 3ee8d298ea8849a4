//! Logs as people pass them on, and files past the limits.

use std::io::{self, BufReader, Read};

use liars_dice_protocol::Step;
use liars_dice_verify::{Fault, MAX_DEPTH, MAX_LINE_BYTES, Verdict, write_log};
use serde_json::Value;

use crate::{
    audit, fault,
    scenarios::{self, three_at},
};

#[test]
fn every_harmless_form_reads_back_as_the_same_log() {
    let log = scenarios::hostile_text().log();
    let each_line =
        |change: &dyn Fn(&str) -> String| log.lines().map(|l| change(l) + "\n").collect();
    let upper = |part: &str| {
        if part.len() >= 64 && hex::decode(part).is_ok() {
            part.to_uppercase()
        } else {
            part.into()
        }
    };
    let forms: [(&str, String); 9] = [
        ("CRLF", log.replace('\n', "\r\n")),
        ("BOM", format!("\u{feff}{log}")),
        ("blank lines", format!("\n \n{}", log.replace('\n', "\n\t\n\n"))),
        ("no final newline", log.trim_end().to_owned()),
        ("indented", each_line(&|line| format!("  {line}\t"))),
        ("spaced", log.replace("\":", "\" : ")),
        ("sorted keys", each_line(&|line| line.parse::<Value>().unwrap().to_string())),
        ("upper-case hex", log.split('"').map(upper).collect::<Vec<_>>().join("\"")),
        ("escapes", log.replace('🦜', "\\ud83e\\udd9c").replace("\"kind\"", "\"\\u006bind\"")),
    ];
    for (name, form) in forms {
        assert_ne!(form, log, "{name}");
        let (read, mut again) = (audit(form), Vec::new());
        assert_eq!(read.verdict, Verdict::Valid, "{name}");
        write_log(&read.ledger.unwrap(), &mut again).unwrap();
        assert_eq!(String::from_utf8(again).unwrap(), log, "{name}");
    }
}

#[test]
fn a_file_that_is_not_one_log_gets_its_cause() {
    let log = three_at(1, Step::Turn(0)).log();
    let utf16: Vec<u8> =
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let newer = r#"{"format":"liars-dice-log","version":4,"everything":["else"]}"#;
    let cases = [
        (b" \n".to_vec(), 1, Fault::Empty),
        (utf16, 1, Fault::NotText),
        (b"{\"event\":\"start\"}".to_vec(), 1, Fault::NoHeader),
        (newer.into(), 1, Fault::Newer(4)),
        (log.repeat(2).into(), log.lines().count() + 1, Fault::SecondHeader),
    ];
    for (bytes, line, expected) in cases {
        assert_eq!(fault(&audit(bytes)), Some((line, expected)));
    }
}

#[test]
fn each_limit_holds_at_its_edge() {
    let log = three_at(1, Step::Cut).log();
    let header = log.lines().next().unwrap();
    let padded =
        |bytes: usize| header.replacen(',', &format!(",{}", " ".repeat(bytes - header.len())), 1);
    assert_eq!(audit(padded(MAX_LINE_BYTES)).verdict, Verdict::Unfinished);
    assert_eq!(fault(&audit(padded(MAX_LINE_BYTES + 1))), Some((1, Fault::TooLong)));

    let nested =
        |depth: usize| format!("{header}\n{{\"x\":{}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(fault(&audit(nested(MAX_DEPTH - 1))), Some((2, Fault::Missing("round"))));
    assert_eq!(fault(&audit(nested(MAX_DEPTH))), Some((2, Fault::TooDeep)));
    let refused = audit(nested(30_000));
    assert_eq!((fault(&refused), refused.game), (Some((2, Fault::TooDeep)), None));
}

#[test]
fn an_endless_stream_is_refused_before_any_line_is_checked() {
    let log = three_at(1, Step::Cut).log();
    let refused = liars_dice_verify::audit(BufReader::new(log.as_bytes().chain(io::repeat(b'\n'))));
    assert_eq!((fault(&refused), refused.game), (Some((1, Fault::TooLarge)), None));
}

#[test]
fn no_message_of_an_honest_game_takes_over_450_bytes() {
    let log = three_at(1, Step::Cut).finish().log();
    assert!(log.lines().skip(1).all(|line| line.len() < 450));
}
