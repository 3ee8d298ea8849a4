//! What a sync carries: a summary of the messages held, and the messages that it lacks.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    Ledger, Seats, Status, Verified,
    packet::{Answer, Progress, Summary},
    round::Round,
};

/// An answer stops at the first round boundary past this many messages.
const PAGE: usize = 300;

/// Neither a summary nor an answer ever lists more messages than this.
const MAX_MESSAGES: usize = 1500;

fn short_id(message: &Verified, quarter: u8) -> [u8; 8] {
    message.id.0.as_chunks().0[usize::from(quarter % 4)]
}

pub(super) fn progress(ledger: &Ledger) -> Progress {
    Progress { over: ledger.status() != Status::Playing, round: ledger.current().number() }
}

pub(super) fn summarise(ledger: &Ledger, round: &Round, quarter: u8) -> Summary {
    let held = ledger.leaves().chain(round.messages()).chain(ledger.ahead());
    Summary {
        progress: progress(ledger),
        step: ledger.current().line().step,
        game: ledger.id(),
        round: round.number(),
        state: round.state(),
        quarter,
        have: held.take(MAX_MESSAGES).map(|message| short_id(message, quarter)).collect(),
        frauds: ledger.frauds().map(|fraud| (fraud.seat, fraud.round)).collect(),
        is_probe: false,
    }
}

pub(super) fn answer(ledger: &Ledger, summary: &Summary, unheard: Seats) -> Answer {
    let have: BTreeSet<[u8; 8]> = summary.have.iter().copied().collect();
    let lacks = |message: &&Arc<Verified>| !have.contains(&short_id(message, summary.quarter));
    let unproven = ledger.frauds().filter(|fraud| {
        !summary.frauds.iter().any(|&(seat, round)| seat == fraud.seat && round <= fraud.round)
    });
    let forked = match ledger.status() {
        Status::Forked(fork) if fork.round < summary.round => ledger.round(fork.round),
        _ => None,
    };
    let proofs =
        unproven.flat_map(|fraud| &fraud.proof).chain(forked.into_iter().flat_map(Round::messages));
    let mut messages: Vec<_> = ledger.leaves().chain(proofs).filter(lacks).collect();

    let diverged = ledger.round(summary.round).is_some_and(|round| round.state() != summary.state);
    let mut more = false;
    if !diverged {
        for round in ledger.rounds().iter().skip((summary.round as usize).saturating_sub(1)) {
            more = messages.len() >= PAGE && round.number() > summary.round;
            if more {
                break;
            }
            messages.extend(round.messages().filter(lacks));
        }
        messages.extend(ledger.ahead().filter(|m| !more && m.round >= summary.round).filter(lacks));
    }
    Answer {
        progress: progress(ledger),
        unheard: unheard.iter().collect(),
        clock: None,
        given_up: None,
        diverged: diverged.then_some(summary.round),
        more: more || messages.len() > MAX_MESSAGES,
        messages: messages
            .into_iter()
            .take(MAX_MESSAGES)
            .map(|message| message.signed.clone())
            .collect(),
    }
}
