//! Answering the others.

use liars_dice_protocol::{Hash, Key, wire};

use super::{
    Reading, Swap, SwapEffect,
    talk::{Answer, Ask, PIECE, bucket_of},
};

/// The most games in one answer.
const GAMES_LISTED: usize = PIECE / 64;

impl<R> Swap<R> {
    /// The answer of a peer that has no swap: it may be about to, or it `never` will.
    pub fn idle_answer(never: bool) -> Vec<u8> {
        wire::encode(&if never { Answer::Absent } else { Answer::Busy })
    }

    /// Takes a request.
    pub fn asked(&mut self, peer: Key, request: &[u8], reply: R) {
        let ask = wire::decode::<(Hash, Ask)>(request).ok().filter(|(club, _)| *club == self.id);
        let is_member = self.club.as_ref().is_some_and(|club| club.membership().may_sit(peer));
        let answer = match ask.map(|(_, ask)| ask) {
            None => Answer::Absent,
            Some(_) if !self.is_loaded || self.is_paused => Answer::Busy,
            Some(Ask::Status { seen }) => {
                self.partners.entry(peer).or_default().has_seen = seen;
                Answer::Status(self.status())
            }
            Some(Ask::Records { buckets, skip }) => {
                let differs =
                    |id| buckets[bucket_of(id)] != self.inventory().records[bucket_of(id)];
                let all = self.club.iter().flat_map(|club| club.records());
                let mut rest = all.filter(|it| differs(it.id())).skip(skip as usize).peekable();
                let (mut records, mut length) = (Vec::new(), 0);
                while let Some(record) = rest.next_if(|_| length < PIECE).map(|it| it.encode()) {
                    length += record.len();
                    records.push(record);
                }
                Answer::Records { skip, records, more: rest.peek().is_some() }
            }
            Some(Ask::Games { buckets, skip }) => {
                let differs = |id| buckets[bucket_of(id)] != self.inventory().games[bucket_of(id)];
                let all = self.marks.iter().map(|(&game, &mark)| (game, mark));
                let offered = all.filter(|&(id, _)| is_member && differs(id) && self.offers(id));
                let mut rest = offered.skip(skip as usize);
                let games = rest.by_ref().take(GAMES_LISTED).collect();
                Answer::Games { skip, games, more: rest.next().is_some() }
            }
            Some(Ask::Logs { game, offset }) if is_member && self.offers(game) => {
                return match self.served.as_ref().is_some_and(|(served, _)| *served == game) {
                    true => self.serve_piece(game, offset, reply),
                    false => self.read_logs(game, Reading::Serve(offset, reply)),
                };
            }
            Some(Ask::Logs { game, offset }) => {
                Answer::Logs { game, offset, piece: Vec::new(), more: false }
            }
        };
        self.effects.push_back(SwapEffect::Answer(reply, wire::encode(&answer)));
    }

    fn offers(&self, game: Hash) -> bool {
        self.club.as_ref().is_some_and(|club| {
            !self.summarised.contains(&game) && club.game(game).is_some_and(|it| club.owns(it))
        })
    }

    pub(super) fn serve_piece(&mut self, game: Hash, offset: u32, reply: R) {
        let logs = self.served.as_ref().and_then(|(_, logs)| logs.get(offset as usize..));
        let rest = logs.unwrap_or_default();
        let (piece, more) = (rest[..rest.len().min(PIECE)].to_vec(), rest.len() > PIECE);
        let answer = wire::encode(&Answer::Logs { game, offset, piece, more });
        self.effects.push_back(SwapEffect::Answer(reply, answer));
    }
}
