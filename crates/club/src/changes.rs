//! What must be signed to change a club. Whether the signer may is for the caller to check.

use liars_dice_protocol::{Hash, Key, Text};

use crate::{
    Club, ClubRecord, Election, KeptResult, Member, Outcome, Rank, Statement,
    membership::may_be_annulled,
    record::{MAX_LIST, MAX_RESULTS},
};

impl Club {
    /// Closes the season and starts the next, unless it was the last.
    pub fn next_season(&self) -> Option<Vec<Statement>> {
        let number = self.season().checked_add(1)?;
        let result = |outcome: &Outcome| {
            let cheats = outcome.places.iter().filter(|it| it.cheated && it.lasted == 0);
            let cheats = cheats.map(|it| it.key).collect();
            Some(KeptResult { game: outcome.game, winner: outcome.winner()?, cheats })
        };
        let open = self.games().filter(|it| self.owns(it) && !self.is_closed(it.game));
        let results: Vec<KeptResult> = open.filter_map(result).collect();
        let closings =
            results.chunks(MAX_RESULTS).map(|it| Statement::Closing { results: it.to_vec() });
        Some(closings.chain([Statement::Season { number }]).collect())
    }

    /// Gives `member` this rank.
    pub fn ruling(&self, member: &Member, rank: Rank) -> Statement {
        let after = self.membership().rulings().seen(&member.keys);
        let upheld = self.standing_words(|signer| member.keys.contains(&signer));
        Statement::Ruling { after, keys: member.keys.clone(), rank, upheld }
    }

    /// Lets every member admit others, or else only those who are allowed to.
    pub fn door(&self, open: bool) -> Vec<Statement> {
        let after: Vec<Hash> = self.membership().doors().take(MAX_LIST).collect();
        let upheld = self.standing_words(|signer| !open && !self.membership().is_admin(signer));
        let lists = upheld.chunks(MAX_LIST).chain(upheld.is_empty().then_some(&[][..]));
        lists
            .map(|it| Statement::Door { after: after.clone(), open, upheld: it.to_vec() })
            .collect()
    }

    /// The ids of the records that rest on the authority of these signers.
    fn standing_words(&self, is_theirs: impl Fn(Key) -> bool) -> Vec<Hash> {
        let theirs = self.records().filter(|record| is_theirs(record.signer()));
        theirs.filter(|it| self.membership().rests_on_its_signer(it)).map(ClubRecord::id).collect()
    }

    /// Makes two members one, under the name of `kept` unless the other is the founder.
    pub fn merger(&self, kept: &Member, other: &Member) -> Statement {
        let (kept, other) = if other.founder { (other, kept) } else { (kept, other) };
        let mergers = self.records().filter(|it| matches!(it.says(), Statement::Merger { .. }));
        Statement::Merger {
            serial: mergers.count() as u32,
            kept: kept.keys[0],
            other: other.keys[0],
        }
    }

    /// Parts `key` from whomever it is tied to or merged into, if that can be done.
    pub fn annulment(&self, key: Key) -> Option<Statement> {
        let joins = |record: &&ClubRecord| match record.says() {
            Statement::Merger { other, .. } => *other == key,
            says => says.entrant() == Some(key) && may_be_annulled(record),
        };
        let is_final = |it: &ClubRecord| it.says().tie() == Some((key, it.signer()));
        let ties: Vec<Hash> =
            self.records().filter(joins).map(ClubRecord::id).take(MAX_LIST).collect();
        (!ties.is_empty() && !self.records().any(is_final)).then_some(Statement::Annulment { ties })
    }

    /// Gives `member` this name.
    pub fn naming(&self, member: &Member, name: Text) -> Statement {
        let serial_of = |record: &ClubRecord| match record.says() {
            Statement::Naming { serial, .. } => Some(*serial),
            _ => None,
        };
        let theirs = self.records().filter(|record| member.keys.contains(&record.signer()));
        let serial = theirs.filter_map(serial_of).max().unwrap_or(0).saturating_add(1);
        Statement::Naming { serial, key: member.keys[0], name }
    }

    /// Makes each key of `member` an admin's, or votes for that.
    pub fn appointment(&self, member: &Member) -> Statement {
        Statement::Appointment { keys: member.keys.iter().copied().take(MAX_LIST).collect() }
    }

    /// How the votes for new admins stand.
    pub fn election(&self) -> Election {
        let records: Vec<&ClubRecord> = self.records().collect();
        Election::of(self.charter(), &records, self.membership().admins())
    }

    /// What the key `admin` signs to give a vote to `players`, whom it has met. So that more voters
    /// undo no election, it also appoints the other admins. For any other key, it is nothing.
    pub fn endorsements(&self, admin: Key, players: &[Key]) -> Vec<Statement> {
        let membership = self.membership();
        if !membership.is_admin(admin) {
            return Vec::new();
        }
        let others = membership.admins().iter().copied();
        let others = others.filter(|&key| key != admin && key != membership.founder());
        let keys: Vec<Key> = others.take(MAX_LIST).collect();
        let mut endorsements =
            Vec::from_iter((!keys.is_empty()).then_some(Statement::Appointment { keys }));
        let election = self.election();
        for &player in players.iter().filter(|&&key| membership.may_sit(key)) {
            let Some(member) = membership.member(player).filter(|member| !member.admin) else {
                continue;
            };
            let first = member.keys[0];
            for key in [first, player].into_iter().filter(|&key| !election.has_vote(key)) {
                let fits = |record: &&ClubRecord| match record.says().tie() {
                    _ if record.says().entrant() != Some(key) => false,
                    Some((_, to)) => to == first && !membership.is_annulled(record),
                    None => key == first,
                };
                endorsements.extend(self.records().find(fits).map(|it| it.says().clone()));
            }
        }
        endorsements
    }
}
