//! A Nostr relay with no sockets, which can be made to misbehave.

use std::{collections::BTreeMap, time::Duration};

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Manner {
    #[default]
    Honest,
    /// Takes so many events from a client in any minute.
    Limits(usize),
    /// Says `OK`, and passes nothing on.
    Drops,
    /// Follows each event with junk, a damaged copy, and every event that it has ever seen.
    Replays,
    /// Refuses a date more than a minute before its clock or fifteen after, as strfry does. Its clock
    /// is so many seconds ahead.
    Skewed(i64),
}

#[derive(Default)]
pub struct NostrRelayLogic {
    pub manner: Manner,
    /// Each client's subscription, and its filter.
    subscriptions: BTreeMap<usize, (Value, Value)>,
    /// Each event that was taken, with its client and the time.
    pub taken: Vec<(usize, Duration, Value)>,
    pub refused: usize,
}

impl NostrRelayLogic {
    pub fn hang_up(&mut self, client: usize) {
        self.subscriptions.remove(&client);
    }

    /// Takes a client's message, and returns what is sent to whom.
    pub fn handle(&mut self, now: Duration, client: usize, text: &str) -> Vec<(usize, String)> {
        let message: Value = serde_json::from_str(text).unwrap();
        if message[0] == "REQ" {
            assert!(message[2]["since"].is_null(), "clocks differ");
            self.subscriptions.insert(client, (message[1].clone(), message[2].clone()));
            return vec![(client, json!(["EOSE", message[1]]).to_string())];
        }
        let event = &message[1];
        let content = event["content"].as_str().unwrap();
        assert!(content.len() <= 4096);
        let refusal = self.refusal(now, client, event);
        let verdict = json!(["OK", event["id"], refusal.is_none(), refusal.unwrap_or_default()]);
        let mut out = vec![(client, verdict.to_string())];
        self.refused += usize::from(refusal.is_some());
        if refusal.is_some() || self.manner == Manner::Drops {
            return out;
        }
        self.taken.push((client, now, event.clone()));
        for (&to, (id, filter)) in &self.subscriptions {
            let mut texts = Vec::new();
            if filter["kinds"][0] == event["kind"] && filter["#x"][0] == event["tags"][0][1] {
                texts.push(json!(["EVENT", id, event]).to_string());
            }
            if self.manner == Manner::Replays {
                texts.extend(["", "[]", "[\"EVENT\"]", "[\"OK\",7,false]"].map(String::from));
                texts.push("[".repeat(5000));
                for junk in ["", "AAAA", &content[4..], &content.to_uppercase()] {
                    texts.push(json!(["EVENT", id, { "content": junk }]).to_string());
                }
                texts.extend(self.taken.iter().map(|it| json!(["EVENT", id, it.2]).to_string()));
            }
            out.extend(texts.into_iter().map(|text| (to, text)));
        }
        out
    }

    fn refusal(&self, now: Duration, client: usize, event: &Value) -> Option<&'static str> {
        match self.manner {
            Manner::Limits(most) => {
                let is_recent = |at| now < at + Duration::from_secs(60);
                let recent = self.taken.iter().filter(|it| it.0 == client && is_recent(it.1));
                (recent.count() >= most).then_some("rate-limited: slow down")
            }
            Manner::Skewed(ahead) => {
                let clock = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 + ahead;
                let lead = event["created_at"].as_i64().unwrap() - clock;
                (!(-60..=900).contains(&lead)).then_some("invalid: created_at is off")
            }
            Manner::Honest | Manner::Drops | Manner::Replays => None,
        }
    }
}
